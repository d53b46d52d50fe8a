//! A user's hands and eyes.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, atomic::AtomicBool},
    time::{Duration, Instant},
};

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Vec2, accesskit::Role};
use egui_kittest::{
    Harness, Node,
    kittest::{NodeT, Queryable},
};
use tempfile::TempDir;

use crate::{
    editor::{
        app::{Editor, Startup},
        commands::Command,
        document::Document,
        recovery::Recovery,
        settings::Settings,
    },
    preset::{Character, Diamond, Preset},
};

pub struct Driver {
    pub harness: Harness<'static, Editor>,
    pub window: egui_wgpu::RenderState,
    pub folder: Arc<TempDir>,
    pub interrupted: Arc<AtomicBool>,
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

pub fn orange_ball() -> Preset {
    Preset::parse(include_str!("orange_ball.ron"), Path::new("")).unwrap()
}

impl Driver {
    pub fn new(name: &str) -> Self {
        Self::with(name, &[])
    }

    pub fn with(name: &str, assignments: &[&str]) -> Self {
        Self::of(crate::testing::preset(name, assignments))
    }

    pub fn of(preset: Preset) -> Self {
        Self::start(
            Document::new(preset, None),
            tempfile::tempdir().unwrap().into(),
        )
    }

    /// Editors that share a folder share their settings and recovery files.
    pub fn start(document: Document, folder: Arc<TempDir>) -> Self {
        let home = folder.path().join("home");
        let settings = Settings::load(&home);
        let recovery = Arc::new(Mutex::new(Recovery::new(&home)));
        let interrupted = Arc::<AtomicBool>::default();
        let startup = Startup {
            document,
            settings,
            home,
            recovery,
            interrupted: interrupted.clone(),
            gate: Default::default(),
            native_dialogs: false,
            shows_start: false,
        };
        let builder = Harness::builder()
            .with_size([1280.0, 720.0])
            .with_pixels_per_point(0.5)
            .with_step_dt(0.02)
            .allow_missing_glyphs();
        let mut window = None;
        let harness = builder
            .wgpu_setup(crate::editor::wgpu_setup())
            .build_eframe(|creation| {
                window = creation.wgpu_render_state.clone();
                Editor::new(creation, startup).unwrap()
            });
        let mut driver = Self {
            harness,
            window: window.unwrap(),
            folder,
            interrupted,
        };
        driver.settle();
        driver
    }

    /// Another editor beside this one, or after it.
    pub fn open(folder: &Arc<TempDir>, path: &Path) -> Self {
        Self::start(Document::open(path).unwrap(), folder.clone())
    }

    pub fn editor(&mut self) -> &mut Editor {
        self.harness.state_mut()
    }

    pub fn preset(&self) -> &Preset {
        &self.harness.state().workspace.document.preset
    }

    pub fn diamond(&self) -> &Diamond {
        self.preset().diamond().unwrap()
    }

    pub fn character(&self) -> &Character {
        self.preset().character().unwrap()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        dunce::canonicalize(self.folder.path()).unwrap().join(name)
    }

    /// The time limit only turns a hang into a failure.
    #[track_caller]
    pub fn wait_until(&mut self, mut is_so: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        let mut streak = 0;
        while streak < 3 {
            self.harness.step();
            streak = if is_so(self) { streak + 1 } else { 0 };
            assert!(
                start.elapsed() < Duration::from_secs(300),
                "it never happened; the window shows {:?}",
                self.texts()
            );
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    /// Until all loading and drawing is done.
    #[track_caller]
    pub fn settle(&mut self) {
        self.wait_until(|driver| driver.editor().is_idle());
    }

    /// Until what was asked for is done, though the picture may still be refining.
    #[track_caller]
    fn react(&mut self) -> &mut Self {
        self.wait_until(|driver| {
            driver.editor().workspace.tasks.running().is_empty()
                && driver.editor().workspace.actions.is_empty()
        });
        self
    }

    pub fn texts(&self) -> Vec<String> {
        self.harness
            .root()
            .children_recursive()
            .filter_map(|node| node.accesskit_node().label().or(node.value()))
            .collect()
    }

    pub fn shows(&self, text: &str) -> bool {
        self.texts().iter().any(|shown| shown.contains(text))
    }

    /// The topmost control of that name, or else the text.
    #[track_caller]
    pub fn find<'a>(&'a self, label: &'a str) -> Node<'a> {
        let found = self
            .harness
            .query_all_by_label(label)
            .max_by_key(|node| node.accesskit_node().role() != Role::Label);
        found.unwrap_or_else(|| panic!("there is no {label:?} among {:?}", self.texts()))
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) -> &mut Self {
        self.find(label).scroll_to_me();
        self.harness.run_steps(3);
        self.find(label).click();
        self.react()
    }

    #[track_caller]
    pub fn choose(&mut self, list: &str, option: &str) -> &mut Self {
        self.click(list).click(option)
    }

    /// Replaces a field's text, and enters it.
    #[track_caller]
    pub fn enter(&mut self, label: &str, text: impl AsRef<Path>) -> &mut Self {
        self.find(label).focus();
        self.harness.run_steps(2);
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness
            .event(Event::Text(text.as_ref().display().to_string()));
        self.press(Key::Enter)
    }

    /// Answers the prompt for a path with a file in the test's folder.
    #[track_caller]
    pub fn give_path(&mut self, name: &str) -> &mut Self {
        self.enter("Path", self.path(name))
    }

    pub fn press(&mut self, key: Key) -> &mut Self {
        self.harness.key_press(key);
        self.react()
    }

    /// By its shortcut.
    pub fn command(&mut self, command: Command) -> &mut Self {
        let shortcut = command.shortcut().unwrap();
        self.harness
            .key_press_modifiers(shortcut.modifiers, shortcut.logical_key);
        self.react()
    }

    pub fn drop_file(&mut self, path: PathBuf) -> &mut Self {
        self.harness
            .input_mut()
            .dropped_files
            .push(Arc::new(Dropped(path)));
        self.react()
    }

    /// With no distance, it is a click.
    pub fn drag_from(
        &mut self,
        from: Pos2,
        by: Vec2,
        button: PointerButton,
        modifiers: Modifiers,
    ) -> &mut Self {
        self.harness.hover_at(from);
        self.harness.event(Event::ModifiersChanged(modifiers));
        self.harness.event(Event::PointerButton {
            pos: from,
            button,
            pressed: true,
            modifiers,
        });
        (1..=4).for_each(|step| self.harness.hover_at(from + by * step as f32 / 4.0));
        self.harness.event(Event::PointerButton {
            pos: from + by,
            button,
            pressed: false,
            modifiers,
        });
        self.harness.event(Event::ModifiersChanged(Modifiers::NONE));
        self.react()
    }

    #[track_caller]
    pub fn drag(&mut self, label: &str, by: [f32; 2]) -> &mut Self {
        self.drag_from(
            self.center_of(label),
            by.into(),
            PointerButton::Primary,
            Modifiers::NONE,
        )
    }

    #[track_caller]
    pub fn center_of(&self, label: &str) -> Pos2 {
        self.find(label).rect().center()
    }

    /// The viewport as the window shows it, once it has come to rest.
    pub fn look(&mut self) -> image::RgbaImage {
        self.harness.remove_cursor();
        self.settle();
        let rect = self.find("Viewport").rect().shrink2(egui::vec2(8.0, 40.0))
            * self.harness.ctx.pixels_per_point();
        let window = self.harness.render().unwrap();
        image::imageops::crop_imm(
            &window,
            rect.left() as u32,
            rect.top() as u32,
            rect.width() as u32,
            rect.height() as u32,
        )
        .to_image()
    }
}

/// The mean of red, green and blue, from 0 to 255.
pub fn mean(picture: &image::RgbaImage) -> glam::Vec3 {
    picture
        .pixels()
        .map(|pixel| glam::vec3(pixel[0].into(), pixel[1].into(), pixel[2].into()))
        .sum::<glam::Vec3>()
        / picture.pixels().len() as f32
}
