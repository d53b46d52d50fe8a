//! How a material asks for assets of its own, such as its model, so that loading need not know them.

use std::{any::Any, fmt::Debug, ops::Deref, sync::Arc};

use anyhow::Result;

use super::{Asset, Reads, Store};
use crate::{job::Progress, preset::FilePath};

/// All the inputs of one asset. The store makes it again only for a recipe that differs, or when a file has changed.
pub trait Recipe: Comparable + Debug + Send + Sync {
    /// Runs on a background thread. It notes in `reads` every file that it opens or looks for.
    fn make(&self, store: &Store, reads: &mut Reads, progress: &Progress) -> Result<Asset>;

    /// Whether it is made within a few frames, so that it can follow a slider.
    fn is_quick(&self) -> bool;

    /// The file that the preset names for it.
    fn file(&self) -> Option<&FilePath> {
        None
    }
}

/// Equality between values whose types may differ. Deriving `PartialEq` provides it.
pub trait Comparable: Any {
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<T: Any + PartialEq> Comparable for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

#[derive(Clone, Debug)]
pub struct AnyRecipe(pub(super) Arc<dyn Recipe>);

impl Deref for AnyRecipe {
    type Target = dyn Recipe;

    fn deref(&self) -> &Self::Target {
        self.0.as_ref()
    }
}

impl PartialEq for AnyRecipe {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().equals(other.0.as_ref())
    }
}
