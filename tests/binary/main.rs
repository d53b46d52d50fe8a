//! The built program, from outside.

mod care;
mod commands;
mod defaults;
mod engines;
mod released;
#[cfg(target_os = "linux")]
mod window;

use std::{
    collections::BTreeMap,
    fs,
    path::PathBuf,
    process::{Command, Output},
};

/// Each file with its bytes, and each folder with `None`.
type Contents = BTreeMap<PathBuf, Option<Vec<u8>>>;

/// An empty folder to run the program in.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn picture(&self, name: &str) -> image::RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    fn contents(&self) -> Contents {
        let mut contents = Contents::new();
        let mut folders = vec![self.path("")];
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder).unwrap() {
                let path = entry.unwrap().path();
                folders.extend(path.is_dir().then(|| path.clone()));
                contents.insert(path.clone(), fs::read(path).ok());
            }
        }
        contents
    }

    /// Arguments are split at spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_glisten"));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path())
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    #[track_caller]
    fn run(&self, arguments: &str) -> Output {
        let output = self.command(arguments).output().unwrap();
        assert!(
            output.status.success(),
            "{arguments}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        output
    }

    #[track_caller]
    fn fails(&self, arguments: &str, code: i32, mention: &str) {
        let Output { status, stderr, .. } = self.command(arguments).output().unwrap();
        let message = String::from_utf8_lossy(&stderr);
        assert!(
            status.code() == Some(code) && message.contains(mention),
            "{arguments}: {status}, {message}"
        );
    }
}
