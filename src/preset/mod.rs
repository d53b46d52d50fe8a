//! The document: plain data that knows neither the GPU nor the window.

mod alterations;
mod animation;
mod character;
mod diamond;
mod effects;
mod face;
mod file;
mod format_1;
#[cfg(test)]
mod format_tests;
mod gem_list;
mod gems;
mod hierarchy;
mod jewel;
mod lamp;
mod material;
mod metals;
mod path;
mod pictures;
mod shapes;
pub mod shipped;
mod sky;
mod slot;
mod stage;
mod stone;
mod switching;
pub mod table;
#[cfg(test)]
mod tests;
mod tracks;
mod validate;
mod views;

pub use self::{
    alterations::*,
    animation::*,
    character::*,
    diamond::*,
    effects::*,
    face::*,
    gem_list::*,
    gems::*,
    jewel::*,
    lamp::*,
    material::Material,
    metals::{ALLOYS, Alloy, MetalFinish},
    path::FilePath,
    pictures::*,
    shapes::*,
    sky::*,
    slot::*,
    stage::*,
    stone::*,
    views::*,
};
use table::{Node, meta, section};

/// The format that this build writes.
pub const VERSION: u32 = 2;

section! {
    Preset {
        version: u32 = VERSION, meta("Version", "The format's version. Required.");
        name: String = String::new(), meta("Name", "Shown in the preset browser, and given to exported materials.");
        notes: String = String::new(), meta("Notes", "Free text. Comments do not survive saving; notes do.");
        camera: Camera = Camera::default(), meta("Camera", "Where the picture is taken from.");
        views: Vec<SavedView> = Vec::new(), meta("Views", "Cameras that are saved by name. One called `hero`, `front`, `side` or `top` replaces that standard view.");
        light: Light = Light::default(), meta("Light", "One distant light.");
        environment: Slot = MapRole::Environment.default_slot(),
            meta("Environment", "The surroundings.").unity("_EnvTex");
        background: Background = Background::Environment,
            meta("Background", "`Environment`, or `Color((r, g, b))`, which gets no exposure or tone map.").color();
        ground: Ground = Ground::default(), meta("Ground", "A floor that fades into the background: painted, or lit as a real one is.");
        shadow: Shadow = Shadow::default(), meta("Shadow", "A soft shadow, painted on the ground. A lit ground has its own.");
        flare: Flare = Flare::default(), meta("Flare", "Stars on the brightest points of the subject.");
        display: Display = Display::default(), meta("Display", "How linear light becomes a picture.");
        turntable: Turntable = Turntable::default(), meta("Turntable", "Spins the subject as time passes.");
        pictures: Pictures = Pictures::default(), meta("Set of pictures", "What a set makes of each model or preset, when this preset is its template.");
        engine: EngineOptions = EngineOptions::default(), meta("Engine export", "Choices for exported materials.");
        material: Material = Material::Diamond(Box::default()),
            meta("Material", "`Diamond((...))`, `Kirby((...))`, `Jewel((...))`, or `Sky((...))` for the environment alone. Required.");
    }
}

section! {
    EngineOptions {
        scene_light: bool = false,
            meta("Scene's light", "Light the material with the scene's main light instead of the preset's.");
        scene_probe: bool = false,
            meta("Scene's probe", "Reflect the scene's reflection probe instead of the exported environment.");
        triangles: u32 = 8000,
            meta("Triangles", "The most that a character's glTF has.").slider(500.0, 40000.0, "triangles").within(200.0, 200_000.0).logarithmic();
        variants: Vec<Variant> = Vec::new(),
            meta("Colour variants", "Further materials that share the shader, mesh and maps.");
    }
}

section! {
    Variant {
        name: String = "Variant".into(), meta("Name", "Added to the material's name.");
        color: glam::Vec3 = glam::Vec3::ONE,
            meta("Colour", "Replaces a character's tint, or the gem's colour: as it shows in Cubemap mode, and after one unit of travel in the other modes.").color();
    }
}

impl Preset {
    pub fn for_each_path(&mut self, visit: &mut dyn FnMut(&mut FilePath)) {
        table::walk(self, &mut |_, field| {
            if let Node::Path(path) = field.value.node() {
                visit(path);
            }
        });
    }
}
