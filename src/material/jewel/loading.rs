//! The recipes of a piece, and of its shadow.

use std::sync::Arc;

use anyhow::Result;

use crate::{
    geometry::jewellery::Jewellery,
    job::Progress,
    preset::{FilePath, Jewel, JewelPose, PieceSource},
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

/// A piece without its hidden parts.
#[derive(Clone, Debug, PartialEq)]
pub struct PieceRecipe {
    source: PieceSource,
    hidden: Vec<String>,
    keeps_frame: bool,
}

impl PieceRecipe {
    pub fn of(jewel: &Jewel) -> Self {
        Self {
            source: jewel.source(),
            hidden: jewel.hidden.clone(),
            keeps_frame: jewel.keep_frame,
        }
    }

    pub fn request(&self) -> Request {
        if self.hidden.is_empty() {
            Request::of(self.source.clone())
        } else {
            Request::of(self.clone())
        }
    }

    pub fn load(
        &self,
        store: &Store,
        reads: &mut Reads,
        progress: &Progress,
    ) -> Result<Arc<Jewellery>> {
        store.get(&self.request(), reads, progress)
    }
}

impl Recipe for PieceRecipe {
    fn make(&self, store: &Store, reads: &mut Reads, progress: &Progress) -> Result<Asset> {
        let whole = self.source.load(store, reads, progress)?;
        Ok(Asset::new(whole.without(&self.hidden, self.keeps_frame)))
    }

    fn is_quick(&self) -> bool {
        self.source.is_quick()
    }

    fn file(&self) -> Option<&FilePath> {
        self.source.file()
    }
}

#[derive(Debug, PartialEq)]
pub struct ShadowRecipe {
    pub piece: PieceRecipe,
    pub pose: JewelPose,
}

impl Recipe for ShadowRecipe {
    fn make(&self, store: &Store, reads: &mut Reads, progress: &Progress) -> Result<Asset> {
        let piece = self.piece.load(store, reads, progress)?;
        let shadow = piece.shadow(&self.pose);
        Ok(Asset::new(Bitmap::new(&shadow, Texels::Half)))
    }

    fn is_quick(&self) -> bool {
        true
    }
}
