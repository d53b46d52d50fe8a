//! The real window, on a display of its own.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use super::Desk;

/// It is killed, as by `kill -9`, when dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

struct Screen {
    desk: Desk,
    display: String,
    _server: Running,
}

impl Screen {
    fn new() -> Self {
        let arguments = [
            "-displayfd",
            "1",
            "-screen",
            "0",
            "1280x800x24",
            "-noreset",
            "-nolisten",
            "tcp",
        ];
        let mut server = Running(
            Command::new("Xvfb")
                .args(arguments)
                .stdout(Stdio::piped())
                .spawn()
                .expect("Xvfb"),
        );
        let number = BufReader::new(server.0.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        Self {
            desk: Desk::new(),
            display: format!(":{number}"),
            _server: server,
        }
    }

    fn open(&self, arguments: &str) -> Running {
        Running(
            self.desk
                .command(arguments)
                .env("DISPLAY", &self.display)
                .env("XDG_DATA_HOME", self.desk.path("home"))
                .spawn()
                .unwrap(),
        )
    }

    fn shell(&self, line: &str) -> bool {
        Command::new("sh")
            .args(["-c", line])
            .env("DISPLAY", &self.display)
            .current_dir(self.desk.path(""))
            .output()
            .unwrap()
            .status
            .success()
    }

    /// The time limit only turns a hang into a failure.
    fn wait_for(&self, what: &str, is_so: impl Fn() -> bool) {
        let start = Instant::now();
        while !is_so() {
            assert!(start.elapsed() < Duration::from_secs(120), "no {what}");
            std::thread::sleep(Duration::from_millis(200));
        }
    }

    fn wait_for_title(&self, title: &str) {
        self.wait_for(title, || {
            self.shell(&format!(
                "xdotool search --onlyvisible --name '^{title} - Glisten' windowfocus"
            ))
        });
    }

    fn wait_for_orange(&self) {
        self.wait_for("orange figure", || {
            assert!(self.shell("import -window root shot.png"));
            self.desk
                .picture("shot.png")
                .pixels()
                .filter(|pixel| pixel[0] > 200 && pixel[0].saturating_sub(pixel[1]) > 40)
                .count()
                > 30_000
        });
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick; scripts/test runs it"]
fn the_window_draws_takes_a_drag_and_recovers_it_after_a_kill() {
    let screen = Screen::new();
    let preset = include_str!("../../src/editor/tests/orange_ball.ron");
    fs::write(screen.desk.path("a.ron"), preset).unwrap();
    let saved = screen.desk.text("a.ron");
    let editor = screen.open("a.ron");
    assert!(saved.contains("eye: (0.8, 0.7, 4.4)"));
    screen.wait_for_title("a.ron");
    screen.wait_for_orange();
    assert!(screen.shell("xdotool mousemove 400 120 sleep 0.5 mousedown 1 sleep 0.5 mousemove 430 130 sleep 0.5 mousemove 460 130 sleep 0.5 mouseup 1"));
    screen.wait_for_title("a.ron \\*");
    screen.wait_for("recovery file", || {
        screen.shell("ls home/glisten/recovery/*/work.ron")
    });
    drop(editor);
    assert_eq!(screen.desk.text("a.ron"), saved);

    let mut editor = screen.open("");
    screen.wait_for_title("Diamond");
    screen.wait_for("recovery", || {
        screen.shell("xdotool key Return sleep 1 search --name '^a.ron \\* - Glisten'")
    });
    screen.wait_for_orange();
    assert!(screen.shell("xdotool key ctrl+s"));
    screen.wait_for_title("a.ron");
    assert!(screen.shell("xdotool key ctrl+q"));
    assert!(editor.0.wait().unwrap().success());
    assert!(!screen.desk.text("a.ron").contains("eye: (0.8, 0.7, 4.4)"));
    assert_eq!(
        fs::read_dir(screen.desk.path("home/glisten/recovery"))
            .unwrap()
            .count(),
        0
    );
}

#[test]
#[ignore = "needs Xvfb and xdotool; scripts/test runs it"]
fn sigterm_closes_the_window_and_keeps_unsaved_work() {
    let screen = Screen::new();
    let mut editor = screen.open("diamond --set material.ior=1.75");
    screen.wait_for_title("Diamond \\*");
    assert!(screen.shell(&format!("kill -TERM {}", editor.0.id())));
    assert!(editor.0.wait().unwrap().success());
    assert!(screen.shell("grep 'ior: 1.75' home/glisten/recovery/*/work.ron"));
    assert!(screen.desk.path("home/glisten/settings.ron").exists());
    let is_temporary = |path: &PathBuf| path.to_string_lossy().contains("/.glisten-");
    assert!(!screen.desk.contents().keys().any(is_temporary));
}
