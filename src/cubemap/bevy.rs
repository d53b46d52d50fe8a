//! The lines of Rust that light a Bevy scene with a map.

use std::path::Path;

use crate::files;

/// Bevy's default camera multiplies light by 2^-9.7 / 1.2, or 1 / 998 (`Exposure::BLENDER`).
/// This undoes that, so that a texel of 1 is shown as 1, as it is here.
const BRIGHTNESS: f32 = 1000.0;

/// `Skybox::image` became an `Option`, and `into` suits both forms.
pub fn rust_lines(specular: &Path, diffuse: &Path) -> String {
    let specular = asset_path(specular);
    let diffuse = asset_path(diffuse);
    format!(
        "let sky: Handle<Image> = asset_server.load({specular:?});
commands.spawn((
    Camera3d::default(),
    bevy::core_pipeline::Skybox {{
        image: sky.clone().into(),
        brightness: {BRIGHTNESS:?},
        ..default()
    }},
    EnvironmentMapLight {{
        diffuse_map: asset_server.load({diffuse:?}),
        specular_map: sky,
        intensity: {BRIGHTNESS:?},
        ..default()
    }},
));"
    )
}

/// From the `assets` folder that holds the file, or else as if it lay directly in one.
fn asset_path(path: &Path) -> String {
    let place = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let parts: Vec<_> = place.iter().map(|part| part.to_string_lossy()).collect();
    match parts.iter().rposition(|part| part == "assets") {
        Some(assets) => parts[assets + 1..].join("/"),
        None => files::name(path),
    }
}
