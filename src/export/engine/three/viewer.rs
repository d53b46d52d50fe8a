//! What `<glisten-viewer>` needs besides the material: a poster, the light on the ground, and the views.

use anyhow::Result;
use glam::{UVec2, Vec2, Vec3, Vec4};
use minijinja::HtmlEscape;
use serde_json::{Value, json};
use webp_animation::EncodingType;

use crate::{
    export::{
        Exporter,
        engine::{textures::half_exr, webp::still_webp},
    },
    files,
    job::Progress,
    material::engine::{css_color, numbers},
    picture::{Image, color::luminance},
    preset::{Background, MapRole, Preset, STANDARD_VIEWS},
    render::{Renderer, Shot, Staged, lens::Lens, terms},
    scene::Scene,
};

const GROUND_SIDE: u32 = 192;
const POSTER_QUALITY: f32 = 85.0;
/// Stands in for an environment that the material's export does not have.
const PLAIN_BACKGROUND: Vec3 = Vec3::splat(0.03);

/// Where a page without a bundler gets three.js.
pub fn imports() -> Value {
    const LIBRARY: &str = "https://cdn.jsdelivr.net/npm/three@0.186.1";
    json!({
        "three": format!("{LIBRARY}/build/three.module.js"),
        "three/addons/": format!("{LIBRARY}/examples/jsm/"),
    })
}

pub fn snippet(preset: &Preset, folder: &str) -> String {
    const UNSAFE: &percent_encoding::AsciiSet = &percent_encoding::NON_ALPHANUMERIC
        .remove(b'-')
        .remove(b'_')
        .remove(b'.');
    let folder = percent_encoding::utf8_percent_encode(folder, UNSAFE);
    format!(
        r#"<script type="importmap">{imports}</script>
<script type="module" src="{folder}/viewer.js"></script>
<glisten-viewer subject="{subject}" poster="{folder}/poster.webp" alt="{alt}"></glisten-viewer>"#,
        imports = json!({ "imports": imports() }),
        subject = files::safe_stem(&preset.name),
        alt = HtmlEscape(&preset.name),
    )
}

pub struct Viewer {
    /// As the page shows it: in the exported shader, with no depth of field.
    pub scene: Scene,
    /// The width that the subject needs, where the first view's height is 1.
    pub width: f32,
}

impl Viewer {
    pub fn new(exporter: &Exporter, preset: &Preset, progress: &Progress) -> Result<Self> {
        let mut preset = preset.clone();
        preset.camera = preset.view(STANDARD_VIEWS[0])?;
        preset.camera.aperture = 0.0;
        let has_sky = preset
            .material
            .map_needs()
            .iter()
            .any(|need| need.role == MapRole::Environment);
        if preset.background == Background::Environment && !has_sky {
            preset.background = Background::Color(PLAIN_BACKGROUND);
        }
        let scene = exporter.store.scene(&preset, progress)?;
        let lens = Lens::of(&preset.camera);
        let seen = preset
            .material
            .outline(&scene)
            .into_iter()
            .filter_map(|point| lens.project(point));
        let reach = seen.map(Vec2::abs).fold(Vec2::ZERO, Vec2::max);
        // A close-up that cuts the subject off above or below is meant to, and is left as it is.
        let width = if reach.y <= 1.0 {
            (1.06 * reach.x).max(1.0)
        } else {
            1.0
        };
        Ok(Self { scene, width })
    }

    /// `about.js`, without its poster.
    pub fn about(&self) -> Result<Value> {
        let preset = &self.scene.preset;
        let view = |name: String| {
            let mut camera = preset.view(&name)?;
            let is_saved = preset
                .views
                .iter()
                .any(|view| view.name.eq_ignore_ascii_case(&name));
            if !is_saved && name != STANDARD_VIEWS[0] {
                camera.fit(&preset.material.outline(&self.scene), 1.0, 0.12);
            }
            Ok(
                json!({ "name": name, "eye": numbers(camera.eye.to_array()), "target": numbers(camera.target.to_array()), "fov": camera.fov_deg }),
            )
        };
        let backdrop = match preset.background {
            Background::Color(color) => color,
            Background::Environment => PLAIN_BACKGROUND,
        };
        Ok(json!({
            "name": files::safe_stem(&preset.name),
            "title": preset.name,
            "backdrop": css_color(backdrop),
            "ink": if luminance(backdrop) > 0.18 { "#222" } else { "#eee" },
            "views": preset.view_names().into_iter().map(view).collect::<Result<Vec<_>>>()?,
            "hasGround": preset.ground.enabled,
            "imports": imports(),
        }))
    }

    /// The files of the poster and of the ground.
    pub fn pictures(&self, renderer: &mut Renderer, progress: &Progress) -> Result<[Vec<u8>; 2]> {
        let staged = renderer.stage(&self.scene)?;
        let ground = self.ground(renderer, &staged, &progress.span(0.0, 0.4))?;
        let [side, most_samples] = renderer.gpu.tuning.poster;
        let shot = Shot::of(&self.scene.preset, UVec2::splat(side));
        let shot = Shot {
            lens: shot.lens.widened(self.width),
            samples: shot.samples.min(most_samples),
            ..shot
        };
        let poster = renderer.encoded(&staged, &shot, &progress.span(0.4, 1.0))?;

        Ok([
            still_webp(&poster, EncodingType::new_lossy(), POSTER_QUALITY)?,
            half_exr(&ground, 3)?,
        ])
    }

    /// A lit ground's light from above, where open ground has 1. For a painted ground, it is the shadow's darkness.
    fn ground(
        &self,
        renderer: &mut Renderer,
        staged: &Staged,
        progress: &Progress,
    ) -> Result<Image> {
        let preset = &self.scene.preset;
        if !preset.has_lit_ground() {
            let image = self
                .scene
                .shadow_image()
                .map_or(Image::new(1, 1), |image| image.to_image());
            let [width, height] =
                [image.width, image.height].map(|side| side.min(GROUND_SIDE as usize));
            let image = image.shrunk(width, height);
            return Ok(Image::from_fn(width, height, |x, y| {
                Vec4::splat(image.at(x, y).w)
            }));
        }
        let shot = |term: terms::Term| {
            let term = terms::index(preset, term.name)?;
            anyhow::Ok(Shot {
                lens: Lens::from_above(preset.ground.radius),
                term,
                samples: 1,
                ..Shot::of(preset, UVec2::splat(GROUND_SIDE))
            })
        };
        let layers = renderer.linear_series(
            staged,
            &[shot(terms::GROUND_SHADOW)?, shot(terms::CAUSTIC)?],
            progress,
        )?;
        // One map serves every variant, so it cannot have the colour of any one stone.
        let has_variants = preset.variant_count() > 0 || !preset.engine.variants.is_empty();
        Ok(Image::from_fn(
            GROUND_SIDE as usize,
            GROUND_SIDE as usize,
            |x, y| {
                let light = layers[0].at(x, y) + layers[1].at(x, y);
                if has_variants {
                    Vec4::splat(luminance(light.truncate()))
                } else {
                    light
                }
            },
        ))
    }
}
