//! Stones that are built from sliders and are not cut in facets.

mod crystals;
mod rounded;
#[cfg(test)]
mod tests;
mod union;

use anyhow::{Result, bail};
use glam::{Affine3A, DVec3};

use super::{Stone, halfspaces, soup::Soup};
use crate::{
    cubemap::noise::random,
    preset::{Shading, StoneSource},
};

/// The crystals of a cluster, which are stretched copies of one.
pub struct Crystals {
    pub shape: Box<Stone>,
    /// Each one's place in the cluster.
    pub cluster_from_shape: Vec<Affine3A>,
}

/// Polygons that are wound outward.
type Faces = Vec<Vec<DVec3>>;

impl Stone {
    pub fn built(source: &StoneSource) -> Result<Self> {
        let (faces, shading) = match source {
            StoneSource::Cut(cut) => return Self::from_cut(cut),
            StoneSource::Cabochon(cabochon) => (rounded::cabochon(cabochon), Shading::Smooth),
            StoneSource::Bead(bead) => (rounded::bead(bead), Shading::Smooth),
            StoneSource::Crystal(crystal) => (
                halfspaces::faces(&crystals::crystal(crystal))?,
                Shading::Flat,
            ),
            StoneSource::Rough(rough) => {
                (halfspaces::faces(&crystals::rough(rough))?, Shading::Flat)
            }
            StoneSource::Cluster(cluster) => {
                return Ok(crystals::cluster(cluster)?.with_tracer(false));
            }
            StoneSource::File(path) => bail!("{} has to be read", path.0.display()),
        };
        Ok(Self::of_soup(Soup::of_faces(&faces)?, shading)?.with_tracer(false))
    }
}

/// A number from -1 to 1.
fn signed_random(seed: u32, index: usize, stream: u32) -> f64 {
    2.0 * f64::from(random(seed, index, stream)) - 1.0
}

/// Three of them. They take the streams from `stream` on.
fn random_vector(seed: u32, index: usize, stream: u32) -> DVec3 {
    DVec3::from([0, 1, 2].map(|axis| signed_random(seed, index, stream + axis)))
}
