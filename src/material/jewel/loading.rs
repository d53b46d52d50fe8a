//! The recipes of a piece, and of its shadow.

use std::sync::Arc;

use anyhow::Result;

use super::size;
use crate::{
    geometry::jewellery::{
        Jewellery,
        alter::{Alterations, Twin},
        engraving::{Cutting, Relief},
    },
    job::Progress,
    preset::{FilePath, Jewel, JewelPose, Pair, PieceSource, Recut},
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

/// A piece with all that the preset does to its geometry.
#[derive(Clone, Debug, PartialEq)]
pub struct PieceRecipe {
    source: PieceSource,
    hidden: Vec<String>,
    keeps_frame: bool,
    recuts: Vec<Recut>,
    /// The engravings, with only what else gives them their size. `None` for a piece that has none.
    engraved: Option<Jewel>,
    twin: Option<Twin>,
}

impl PieceRecipe {
    pub fn of(jewel: &Jewel) -> Self {
        Self {
            source: jewel.source(),
            hidden: jewel.hidden.clone(),
            keeps_frame: jewel.keep_frame,
            recuts: jewel.recuts.clone(),
            engraved: (!jewel.engravings.is_empty()).then(|| Jewel {
                model: jewel.model.clone(),
                engravings: jewel.engravings.clone(),
                ring_size: jewel.ring_size,
                stone_width_mm: jewel.stone_width_mm,
                width_mm: jewel.width_mm,
                ..Jewel::default()
            }),
            twin: (jewel.pair != Pair::Single).then(|| Twin {
                is_mirrored: jewel.pair == Pair::Mirrored,
                gap: jewel.pair_gap,
                pose: jewel.pose.clone(),
            }),
        }
    }

    pub fn request(&self) -> Request {
        if self.hidden.is_empty()
            && self.recuts.is_empty()
            && self.engraved.is_none()
            && self.twin.is_none()
        {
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
        let mut cuttings = Vec::new();
        if let Some(jewel) = &self.engraved {
            let radius_mm = size::radius_mm_or_usual(jewel, &whole);
            for engraving in &jewel.engravings {
                let relief = Relief::of(engraving, &mut |path| reads.note(path))?;
                cuttings.extend(relief.map(|relief| Cutting {
                    engraving: engraving.clone(),
                    relief: relief.into(),
                    radius_mm,
                }));
            }
        }
        Ok(Asset::new(whole.altered(&Alterations {
            recuts: &self.recuts,
            cuttings: &cuttings,
            hidden: &self.hidden,
            keeps_frame: self.keeps_frame,
            twin: self.twin.clone(),
        })?))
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
