//! What the editor remembers between runs.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::files;

const FILE: &str = "settings.ron";
const LOCK_FILE: &str = "settings.lock";
const MOST_RECENT: usize = 10;
/// In points.
const SANE_SIZES: std::ops::Range<f32> = 100.0..16384.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum LookTab {
    Material,
    Scene,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ExportTab {
    #[default]
    Picture,
    Animation,
    Cubemap,
    Engine,
    Set,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub window_size: [f32; 2],
    pub left_width: f32,
    pub right_width: f32,
    /// By its title. A material that has no such tab shows its first.
    pub left_tab: String,
    pub look_tab: LookTab,
    pub shows_left: bool,
    pub shows_right: bool,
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
            left_tab: String::new(),
            look_tab: LookTab::Material,
            shows_left: true,
            shows_right: true,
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
        let Ok(text) = fs::read_to_string(home.join(FILE)) else {
            return Self::default();
        };
        match ron::from_str::<Self>(&text) {
            Ok(settings) if settings.is_sane() => return settings,
            Ok(_) => log::warn!("{FILE} is ignored: its sizes are out of range"),
            Err(error) => log::warn!("{FILE} is ignored: {error}"),
        }
        Self::default()
    }

    fn is_sane(&self) -> bool {
        let [width, height] = self.window_size;
        [width, height, self.left_width, self.right_width]
            .iter()
            .all(|size| SANE_SIZES.contains(size))
    }

    /// The recent files stay as they are stored, since other windows add to them too.
    pub fn save(&self, home: &Path) -> Result<()> {
        Self::update_stored(home, |stored| {
            *stored = Self {
                recent: std::mem::take(&mut stored.recent),
                ..self.clone()
            };
        })
    }

    /// Stores it at once, and takes in what other windows have stored.
    pub fn remember(&mut self, home: &Path, path: &Path) -> Result<()> {
        self.put_first(path);
        Self::update_stored(home, |stored| {
            stored.put_first(path);
            self.recent.clone_from(&stored.recent);
        })
    }

    fn put_first(&mut self, path: &Path) {
        self.recent.retain(|other| other != path);
        self.recent.insert(0, path.to_owned());
        self.recent.truncate(MOST_RECENT);
    }

    /// One window at a time.
    fn update_stored(home: &Path, change: impl FnOnce(&mut Self)) -> Result<()> {
        fs::create_dir_all(home)?;
        let lock = File::create(home.join(LOCK_FILE))?;
        lock.lock()?;
        let mut stored = Self::load(home);
        change(&mut stored);
        let text = ron::ser::to_string_pretty(&stored, Default::default())?;
        files::write(&home.join(FILE), text.as_bytes())
    }
}
