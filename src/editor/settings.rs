//! What the editor remembers between runs.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::panels::{LookTab, SubjectTab};
use crate::files;

const FILE: &str = "settings.ron";
const MOST_RECENT: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub window_size: [f32; 2],
    pub left_width: f32,
    pub right_width: f32,
    pub subject_tab: SubjectTab,
    pub look_tab: LookTab,
    pub shows_terms: bool,
    pub light_theme: bool,
    pub recent: Vec<PathBuf>,
    pub library_folder: Option<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            window_size: [1280.0, 800.0],
            left_width: 310.0,
            right_width: 320.0,
            subject_tab: SubjectTab::Maps,
            look_tab: LookTab::Material,
            shows_terms: true,
            light_theme: false,
            recent: Vec::new(),
            library_folder: None,
        }
    }
}

impl Settings {
    /// Missing or damaged settings give the defaults, since nothing in them is work.
    pub fn load(home: &Path) -> Self {
        let text = std::fs::read_to_string(home.join(FILE)).unwrap_or_default();
        let is_sane = |settings: &Self| {
            settings
                .window_size
                .iter()
                .chain([&settings.left_width, &settings.right_width])
                .all(|size| (100.0..16384.0).contains(size))
        };
        ron::from_str(&text)
            .ok()
            .filter(is_sane)
            .unwrap_or_default()
    }

    pub fn save(&self, home: &Path) -> anyhow::Result<()> {
        files::write(
            &home.join(FILE),
            ron::ser::to_string_pretty(self, Default::default())?.as_bytes(),
        )
    }

    pub fn remember(&mut self, path: &Path) {
        self.recent.retain(|other| other != path);
        self.recent.insert(0, path.to_owned());
        self.recent.truncate(MOST_RECENT);
    }
}
