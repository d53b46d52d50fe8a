//! What each engine wants of a map.

use crate::preset::{Layout, table::choice};

choice! {
    Target {
        /// A horizontal cross in EXR
        Unity = "Unity",
        /// A panorama in EXR, rolled by a quarter
        Godot = "Godot",
        /// Six faces in HDR, turned by half
        Three = "three.js",
        /// A prefiltered KTX2 cube, and a diffuse one beside it
        Bevy = "Bevy",
        /// A panorama in HDR
        Unreal = "Unreal",
    }
}

impl Target {
    pub fn layout(self) -> Layout {
        match self {
            Self::Unity | Self::Bevy => Layout::Hcross,
            Self::Godot | Self::Unreal => Layout::Equirect,
            Self::Three => Layout::Faces,
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Unity | Self::Godot => "exr",
            Self::Three | Self::Unreal => "hdr",
            Self::Bevy => "ktx2",
        }
    }

    /// The turn after which the engine shows the map as we do.
    pub fn rotation_deg(self, is_panorama: bool) -> f32 {
        match (self, is_panorama) {
            (Self::Godot, true) => 90.0,
            (Self::Three, false) => 180.0,
            _ => 0.0,
        }
    }

    pub fn import_steps(self) -> &'static str {
        match self {
            Self::Unity => {
                "Set the texture's Shape to Cube and Mapping to 6 Frames Layout. Not tried in Unity."
            }
            Self::Godot => {
                "Use it as the Panorama of a PanoramaSkyMaterial. Tried in Godot 4.6. Its Compatibility renderer darkens any HDR sky, so give that one a PNG."
            }
            Self::Three => {
                "Load the faces with HDRCubeTextureLoader, or CubeTextureLoader for PNG. Tried in three.js."
            }
            Self::Bevy => {
                "Load it as a cube image. A sky also gets a _diffuse file, for EnvironmentMapLight. Tried in Bevy 0.19."
            }
            Self::Unreal => {
                "Drag it into the Content Browser, which makes a Texture Cube. Not tried in Unreal."
            }
        }
    }
}
