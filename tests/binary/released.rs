//! What releases have offered, on which scripts rely. An entry leaves only with an upgrade step in `CHANGELOG.md`.

use super::Desk;

const PRESETS: &str = "diamond diamond-sunset diamond-night traced-diamond traced-moissanite traced-ruby \
    traced-sapphire traced-emerald game-diamond game-ruby sprout wisp bolt bramble photo-sapphire \
    photo-diamond photo-sunlit quick-diamond solitaire halo drizzle winkle mothball";

const LAYOUTS: &str = "equirect hcross vcross vcross-unturned hstrip vstrip grid3x2 grid2x3 faces";

/// Each command with every flag that it had. There is no file called `absent.ron`.
const COMMANDS: &[&str] = &[
    "absent.ron --set name=\"a\"",
    "render absent.ron --output a.png --set name=\"a\" --size 8x8 --term final --samples 1 --transparent --time -1 \
        --animate loop --frames 0-1 --fps 240",
    "render absent.ron -o a.png --all-terms",
    "check absent.ron diamond --set name=\"a\"",
    "convert absent.ron --output a.dds --layout faces --size 8 --for bevy --prefilter --8bit --from-layout hcross \
        --from-color-space auto",
    "capture absent.ron --output a.dds --set name=\"a\" --layout faces --size 8 --for bevy --prefilter --8bit \
        --samples 1 --from -1,0,0 --inward --transparent",
    "bake absent.ron --output a.dds --set name=\"a\" --layout faces --size 8 --for bevy --prefilter --8bit --samples 1",
    "match absent.ron --output a.ron --set name=\"a\"",
    "stone absent.ron --output a.obj --up y --piece 1 --set name=\"a\"",
    "export absent.ron --to unity --output a --force --set name=\"a\"",
    "collect absent.ron --output a.ron --set name=\"a\"",
    "bench absent.ron --set name=\"a\" --size 8x8 --samples 1 --work frame --json",
    "capture absent.ron -o a.png",
    "bake absent.ron -o a.png",
    "match absent.ron -o a.ron",
    "collect absent.ron -o a.ron",
];

/// A command up to a flag, and the words that the flag took.
const CHOICES: &[(&str, &str)] = &[
    ("render absent.ron -o a.png --animate", "frames sheet loop"),
    ("convert absent.ron -o a.png --layout", LAYOUTS),
    ("convert absent.ron -o a.png --from-layout", LAYOUTS),
    (
        "convert absent.ron -o a.png --for",
        "unity godot three bevy unreal",
    ),
    (
        "convert absent.ron -o a.png --from-color-space",
        "auto srgb linear",
    ),
    ("stone absent.ron -o a.obj --up", "y z x neg-y neg-z neg-x"),
    ("export absent.ron -o a --to", "unity godot three gltf"),
    ("bench absent.ron --work", "frame bake stone load"),
];

/// Wrong usage exits with 2, so a command that gets as far as its missing file was understood.
#[test]
fn released_commands_and_flags_are_understood() {
    let desk = Desk::new();
    for command in COMMANDS {
        desk.fails(command, 1, "absent.ron");
    }
    for (command, words) in CHOICES {
        for word in words.split_whitespace() {
            desk.fails(&format!("{command} {word}"), 1, "absent.ron");
        }
        desk.fails(&format!("{command} unheard-of"), 2, "unheard-of");
    }
    for command in ["presets", "help", "--help", "-h", "--version", "-V"] {
        assert!(!desk.run(command).stdout.is_empty(), "{command}");
    }
}

#[test]
fn released_preset_names_open() {
    Desk::new().run(&format!("check {PRESETS}"));
}
