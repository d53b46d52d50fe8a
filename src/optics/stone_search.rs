//! How the renderer finds where a ray meets a stone.

use std::sync::Arc;

use glam::Vec4;

use super::shaders::{CONVEX_PATH, EXIT_TABLE, GATHER_CONVEX};
use crate::{
    geometry::{
        Stone,
        bvh::Bvh,
        planes::{Convex, MOST_RECESSED},
    },
    render::{
        Staging,
        program::{Constant, HIERARCHY, TRIANGLES, Variant},
        shader_file::{ShaderFile, shader},
    },
};

const CROSSING: ShaderFile = shader!("optics/stone/crossing");
const PLANES: ShaderFile = shader!("optics/stone/planes");
const GATHER_MESH: ShaderFile = shader!("optics/portable/gather_mesh");

#[derive(Clone, Copy)]
pub enum StoneSearch {
    /// A convex stone's planes, with its table of exits.
    Planes { candidate_bits: usize },
    /// Triangles in a hierarchy.
    Mesh { keeps_normals: bool, inside: Inside },
}

/// How light is followed once it is in a mesh.
#[derive(Clone, Copy)]
pub enum Inside {
    /// What has left need not be followed.
    Convex,
    /// By tables, and not by the hierarchy.
    Recessed {
        candidate_bits: usize,
    },
    Any,
}

/// When the light that leaves a convex stone is looked up.
#[derive(Clone, Copy)]
pub enum Lookups {
    AtOnce,
    /// Quicker for a picture on a software renderer. A GPU and photons are slower for it.
    Queued,
}

impl StoneSearch {
    #[cfg(test)]
    pub const ALL: [Self; 5] = [
        Self::Planes { candidate_bits: 8 },
        Self::Planes { candidate_bits: 10 },
        Self::Mesh {
            keeps_normals: false,
            inside: Inside::Any,
        },
        Self::Mesh {
            keeps_normals: false,
            inside: Inside::Recessed { candidate_bits: 8 },
        },
        Self::Mesh {
            keeps_normals: true,
            inside: Inside::Convex,
        },
    ];

    pub fn of(stone: &Stone, wants_file_normals: bool) -> Self {
        let keeps_normals =
            stone.shading_normals(wants_file_normals).is_some() && stone.bvh.is_some();
        if let Some(convex) = stone.convex.as_ref().filter(|_| !keeps_normals) {
            return Self::Planes {
                candidate_bits: convex.candidate_bits(),
            };
        }
        let inside = match &stone.recessed {
            Some(recessed) => Inside::Recessed {
                candidate_bits: recessed.outer.candidate_bits(),
            },
            None if stone.is_convex => Inside::Convex,
            None => Inside::Any,
        };
        Self::Mesh {
            keeps_normals,
            inside,
        }
    }

    /// Whether all wavelengths together could pass the 65,535 loop iterations after which lavapipe
    /// silently ends an invocation's loops.
    pub fn has_long_loops(self, stone: &Stone) -> bool {
        const FEW_RECESSED: usize = 256;
        let mut recessed = stone.recessed.iter();
        self.candidate_bits() != Some(8) || recessed.any(|it| it.triangles.len() > FEW_RECESSED)
    }

    fn candidate_bits(self) -> Option<usize> {
        match self {
            Self::Planes { candidate_bits }
            | Self::Mesh {
                inside: Inside::Recessed { candidate_bits },
                ..
            } => Some(candidate_bits),
            Self::Mesh { .. } => None,
        }
    }

    pub fn bind(self, stone: &Arc<Stone>, staging: &mut Staging<'_>) {
        if let Self::Planes { .. } = self {
            let convex = stone.convex.as_ref().expect("it was chosen for its planes");
            return bind_planes(convex, stone, staging);
        }
        let bvh = stone.bvh.as_ref().expect("any other stone has a hierarchy");
        staging.hierarchy(stone, || bvh);
        if let Some(recessed) = &stone.recessed {
            bind_planes(&recessed.outer, stone, staging);
            staging.asset_buffer("recessed", stone, || {
                let mut triangles = recessed.triangles.clone();
                triangles.resize(MOST_RECESSED, Default::default());
                triangles
            });
        }
    }

    /// With `tracing`, it also has the `gather` that follows light inside.
    pub fn variant(self, tracing: Option<Lookups>) -> Variant {
        let mut variant = match self {
            Self::Planes { .. } => Variant {
                files: vec![CROSSING, shader!("optics/stone/stone_planes")],
                ..Variant::default()
            },
            Self::Mesh { keeps_normals, .. } => Variant {
                files: vec![
                    CROSSING,
                    TRIANGLES,
                    HIERARCHY,
                    shader!("optics/stone/stone_mesh"),
                ],
                constants: vec![("KEEPS_NORMALS", Constant::Flag(keeps_normals))],
                ..Variant::default()
            },
        };
        if let Some(bits) = self.candidate_bits() {
            variant.files.extend([EXIT_TABLE, PLANES]);
            let bits = Constant::Count(bits as u32);
            variant.constants.push(("CANDIDATE_BITS", bits));
        }
        if let Some(lookups) = tracing {
            variant.files.extend(self.gather(lookups));
        }
        variant
    }

    /// The stone as the one part of a piece, for [`Substance::traced`](super::substance::Substance::traced).
    pub fn as_piece(self) -> Variant {
        let mut variant = Variant::default().with_files([
            TRIANGLES,
            HIERARCHY,
            shader!("optics/piece/lone_stone"),
        ]);
        let Self::Planes { candidate_bits } = self else {
            return variant.with_files([shader!("optics/piece/no_planes")]);
        };
        variant
            .constants
            .push(("CANDIDATE_BITS", Constant::Count(candidate_bits as u32)));
        variant.with_files([PLANES])
    }

    /// A piece's tracer meets even a convex stone by its triangles. Call it besides [`Self::bind`].
    pub fn bind_as_piece(self, stone: &Arc<Stone>, staging: &mut Staging<'_>) {
        if let Self::Planes { .. } = self {
            staging.hierarchy(stone, || Bvh::of_stone(stone));
        }
    }

    fn gather(self, lookups: Lookups) -> Vec<ShaderFile> {
        let gather_convex = match lookups {
            Lookups::AtOnce => GATHER_CONVEX,
            Lookups::Queued => shader!("optics/stone/gather_queued"),
        };
        let Self::Mesh { inside, .. } = self else {
            return vec![CONVEX_PATH, gather_convex];
        };
        match inside {
            Inside::Convex => vec![
                shader!("optics/stone/exit_mesh"),
                CONVEX_PATH,
                gather_convex,
            ],
            Inside::Recessed { .. } => vec![shader!("optics/stone/surface_recessed"), GATHER_MESH],
            Inside::Any => vec![shader!("optics/stone/surface_mesh"), GATHER_MESH],
        }
    }
}

fn bind_planes(convex: &Convex, stone: &Arc<Stone>, staging: &mut Staging<'_>) {
    staging.asset_buffer("planes", stone, || {
        let mut planes = convex.planes.clone();
        planes.resize(1 << convex.candidate_bits(), Vec4::ZERO);
        planes
    });
    staging.table(["exits", "exit_texture"], stone, || convex.exits.as_slice());
}
