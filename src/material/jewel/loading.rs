//! The recipes of a piece, and of its shadow.

use std::sync::Arc;

use anyhow::Result;

use crate::{
    geometry::jewellery::Jewellery,
    job::Progress,
    preset::{FilePath, JewelPose, PieceSource},
    scene::{Asset, Bitmap, Reads, Recipe, Request, Resource, Store, Texels},
};

impl Resource for Jewellery {
    fn bytes(&self) -> usize {
        Jewellery::bytes(self)
    }
}

impl PieceSource {
    pub fn load(
        &self,
        store: &Store,
        reads: &mut Reads,
        progress: &Progress,
    ) -> Result<Arc<Jewellery>> {
        store.get(&Request::of(self.clone()), reads, progress)
    }
}

impl Recipe for PieceSource {
    fn make(&self, _: &Store, reads: &mut Reads, _: &Progress) -> Result<Asset> {
        Ok(Asset::new(match self {
            Self::Ring { design, size_mm } => Jewellery::from_design(design, *size_mm)?,
            Self::File(path) => Jewellery::read(&path.0, &mut |path| reads.note(path))?,
        }))
    }

    fn is_quick(&self) -> bool {
        self.file().is_none()
    }

    fn file(&self) -> Option<&FilePath> {
        match self {
            Self::Ring { .. } => None,
            Self::File(path) => Some(path),
        }
    }
}

#[derive(Debug, PartialEq)]
pub struct ShadowRecipe {
    pub piece: PieceSource,
    pub pose: JewelPose,
    pub hidden: Vec<String>,
}

impl Recipe for ShadowRecipe {
    fn make(&self, store: &Store, reads: &mut Reads, progress: &Progress) -> Result<Asset> {
        let piece = self.piece.load(store, reads, progress)?;
        let shadow = piece.shadow(&self.pose, &self.hidden);
        Ok(Asset::new(Bitmap::new(&shadow, Texels::Half)))
    }

    fn is_quick(&self) -> bool {
        true
    }
}
