//! The common jobs, which the start page offers.

use anyhow::{Context, Result};

use super::settings::{ExportTab, LookTab, Settings};
use crate::preset::{Preset, shipped};

#[derive(Debug, PartialEq)]
pub struct StarterJob {
    pub title: &'static str,
    /// A JPEG of its preset.
    pub picture: &'static [u8],
    pub preset: &'static str,
    pub left_tab: &'static str,
    pub look_tab: LookTab,
    pub export_tab: ExportTab,
    /// What it ends in.
    pub outcome: &'static str,
    /// What to do once it is open.
    pub steps: &'static str,
}

impl StarterJob {
    /// Without the shipped name, which exports would take.
    pub fn starter(&self) -> Result<Preset> {
        Ok(Preset {
            name: String::new(),
            notes: String::new(),
            ..shipped::preset(self.preset).context("not shipped")?
        })
    }

    /// Shows the tabs that it needs.
    pub fn show_tabs(&self, settings: &mut Settings) {
        settings.left_tab = self.left_tab.into();
        settings.look_tab = self.look_tab;
        settings.shows_terms = true;
        settings.shows_left = true;
        settings.shows_right = true;
    }
}

/// This many of [`JOBS`], from the start, are what the editor is for first of all.
pub const FIRST_JOBS: usize = 2;

pub const JOBS: &[StarterJob] = &[
    StarterJob {
        title: "The cubemap diamond",
        picture: include_bytes!("../../assets/start/diamond.jpg"),
        preset: "diamond",
        left_tab: "Maps",
        look_tab: LookTab::Material,
        export_tab: ExportTab::Cubemap,
        outcome: "Four cubemap slots, back refract, front reflect, envColor and specular",
        steps: "Cubemap slots are on the left, and sliders on the right. Click a term below to preview it. Ctrl+S saves RON, and Export writes a cubemap.",
    },
    StarterJob {
        title: "The Kirby material",
        picture: include_bytes!("../../assets/start/drizzle.jpg"),
        preset: "drizzle",
        left_tab: "Shapes",
        look_tab: LookTab::Material,
        export_tab: ExportTab::Cubemap,
        outcome: "A ray-marched toon character of melting balls, with a matcap, eyes and a mouth",
        steps: "Shapes and the face are on the left, and the shading on the right. Click a term below to preview it. Ctrl+S saves RON, and Export writes a cubemap.",
    },
    StarterJob {
        title: "A gem for a game",
        picture: include_bytes!("../../assets/start/quick-diamond.jpg"),
        preset: "quick-diamond",
        left_tab: "Stone",
        look_tab: LookTab::Material,
        export_tab: ExportTab::Engine,
        outcome: "For Godot, Unity, Bevy or three.js",
        steps: "Choose a cut on the left and a gem on the right. Export then writes the material for your engine.",
    },
    StarterJob {
        title: "A product shot",
        picture: include_bytes!("../../assets/start/photo-sapphire.jpg"),
        preset: "photo-sapphire",
        left_tab: "Stone",
        look_tab: LookTab::Material,
        export_tab: ExportTab::Picture,
        outcome: "A picture or a video, with true caustics",
        steps: "Choose a cut and a gem. The lamps, the ground and the lens are under Scene. Export writes the picture.",
    },
    StarterJob {
        title: "A ring",
        picture: include_bytes!("../../assets/start/solitaire.jpg"),
        preset: "solitaire",
        left_tab: "Piece",
        look_tab: LookTab::Material,
        export_tab: ExportTab::Picture,
        outcome: "Catalogue pictures and a web page",
        steps: "Click a part and choose its metal or gem, or open your own model with File > Open. Export writes pictures or a web page.",
    },
    StarterJob {
        title: "A skybox",
        picture: include_bytes!("../../assets/start/skybox.jpg"),
        preset: "skybox",
        left_tab: "Sky",
        look_tab: LookTab::Material,
        export_tab: ExportTab::Cubemap,
        outcome: "A cubemap in any engine's layout",
        steps: "Choose a sky on the left, or load a panorama there, and drag to look around. Export writes it as a cubemap.",
    },
];
