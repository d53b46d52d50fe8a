//! The recipes of a stone, and of what is made from it.

use std::sync::Arc;

use anyhow::{Context, Result};

use crate::{
    geometry::{Stone, contact_shadow::contact_shadow, facet_table::FacetTable, percentage},
    job::Progress,
    preset::{Diamond, FilePath, Import, StonePose, StoneSource},
    scene::{Asset, Bitmap, Reads, Recipe, Request, Resource, Store, Texels},
};

impl Resource for Stone {
    fn bytes(&self) -> usize {
        Stone::bytes(self)
    }
}

impl Resource for FacetTable {
    fn bytes(&self) -> usize {
        FacetTable::bytes(self)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct StoneRecipe {
    source: StoneSource,
    import: Import,
}

impl StoneRecipe {
    pub fn of(diamond: &Diamond) -> Self {
        Self {
            source: diamond.stone.clone(),
            import: diamond.import.clone(),
        }
    }

    pub fn load(
        &self,
        store: &Store,
        reads: &mut Reads,
        progress: &Progress,
    ) -> Result<Arc<Stone>> {
        store.get(&Request::of(self.clone()), reads, progress)
    }
}

impl Recipe for StoneRecipe {
    fn make(&self, _: &Store, reads: &mut Reads, progress: &Progress) -> Result<Asset> {
        let Some(FilePath(path)) = self.file() else {
            return Stone::built(&self.source)
                .context("the cut")
                .map(Asset::new);
        };
        let stone = Stone::read(path, &self.import, &mut |path| reads.note(path))?;
        if stone.is_open {
            progress.notice(format!(
                "{}: the mesh is open, so light leaks through its holes",
                path.display()
            ));
        }
        if let Some(change) = stone.convex_change.filter(|_| stone.is_nearly_convex()) {
            progress.notice(format!(
                "{}: the mesh is not quite convex; Make convex (import.make_convex) would change {} of its volume and trace faster",
                path.display(),
                percentage(change)
            ));
        }
        Ok(Asset::new(stone))
    }

    fn is_quick(&self) -> bool {
        self.file().is_none()
    }

    fn file(&self) -> Option<&FilePath> {
        match &self.source {
            StoneSource::File(path) => Some(path),
            _ => None,
        }
    }
}

#[derive(Debug, PartialEq)]
pub struct FacetTableRecipe(pub StoneRecipe);

impl Recipe for FacetTableRecipe {
    fn make(&self, store: &Store, reads: &mut Reads, progress: &Progress) -> Result<Asset> {
        let stone = self.0.load(store, reads, progress)?;
        Ok(Asset::new(FacetTable::new(&stone)))
    }

    fn is_quick(&self) -> bool {
        self.0.is_quick()
    }
}

#[derive(Debug, PartialEq)]
pub struct ShadowRecipe {
    pub stone: StoneRecipe,
    pub pose: StonePose,
}

impl Recipe for ShadowRecipe {
    fn make(&self, store: &Store, reads: &mut Reads, progress: &Progress) -> Result<Asset> {
        let stone = self.stone.load(store, reads, progress)?;
        let shadow = contact_shadow(stone.corners(), stone.world_from_stone(&self.pose));
        Ok(Asset::new(Bitmap::new(&shadow, Texels::Half)))
    }

    fn is_quick(&self) -> bool {
        true
    }
}
