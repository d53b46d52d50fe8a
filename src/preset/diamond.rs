//! The diamond material's parameters.

use glam::Vec3;

use super::{
    Cut, Effects, Import, MapRole, MapSource, Optics, Slot, StonePose, StoneSource, color_of,
    table::{choice, meta, section},
};
use crate::limits;

section! {
    Diamond {
        stone: StoneSource = StoneSource::Cut(Cut::default()),
            meta("Stone", "`Cut((...))`, `Cabochon((...))`, `Bead((...))`, `Crystal((...))`, `Cluster((...))`, `Rough((...))`, or `File(\"path\")` for a mesh or a faceting design.");
        import: Import = Import::default(), meta("Import", "How a stone file is read.");
        pose: StonePose = StonePose::default(), meta("Pose", "Turns the stone apart from the camera.");
        width_mm: f32 = 6.5,
            meta("Width", "The stone's real width, for its carats. It changes no picture or export.").slider(1.0, 30.0, "mm").within(0.01, 10000.0);
        specific_gravity: f32 = 0.0,
            meta("Specific gravity", "For its carats; 0 takes that of the named gem whose optics are nearest.").slider(0.0, 7.0, "g/cm³").within(0.0, 30.0).rare();
        mode: DiamondMode = DiamondMode::Cubemap, meta("Mode", "The cheapest shader, the physics at a game's price, or the physics in full.");
        ior: f32 = 2.4,
            meta("Refractive index", "How strongly the stone bends yellow light.").slider(1.0, 3.0, "n").within(1.0, 100.0).unity("_Ior");
        color: Vec3 = Vec3::ONE,
            meta("Back reflect", "The interior map mirrored in the back facets: its strength, and its colour.").gain_with_color(2.0).unity("_Color");
        tint: Vec3 = Vec3::ONE,
            meta("Tint", "In Cubemap mode, it multiplies the gem's colour. An engine gets their product.").color().rare().unity("_Tint");
        back_strength: f32 = 0.3,
            meta("Back refract", "The environment seen through the back facets.").gain(2.0).unity("_BackStrength");
        back_gamma: f32 = 2.2,
            meta("Back gamma", "Deepens the darks of the back refraction.").slider(0.5, 5.0, "exp").within(0.0, 100.0).unity("_BackGamma");
        front_strength: f32 = 1.0,
            meta("Front refract", "The interior map seen through the front facets.").gain(2.0).unity("_FrontStrength");
        reflect_strength: f32 = 0.5,
            meta("Front reflect", "The environment mirrored in the front facets.").gain(2.0).unity("_ReflectStrength");
        dispersion_mix: f32 = 0.25,
            meta("Dispersion mix", "How much the dispersion map colours envColor, which multiplies the front reflection.").slider(0.0, 1.0, "of 1").at_least(0.0).unity("_DispersionMix");
        fresnel_mix: f32 = 0.0,
            meta("Fresnel mix", "How much envColor follows the true Fresnel curve.").share().unity("_FresnelMix");
        specular_power: f32 = 40.0,
            meta("Specular power", "Higher gives a tighter highlight of the light.").slider(1.0, 2000.0, "exp").at_least(0.0).logarithmic().unity("_SpecularPower");
        specular_strength: f32 = 1.0,
            meta("Specular", "The brightness of the light's highlight.").gain(10.0).unity("_SpecularStrength");
        one_pass: bool = false,
            meta("One pass", "For phones: guess the back facet from the front one, so that the mesh is drawn once.").rare();
        refract_map: Slot = MapRole::Refract.default_slot(),
            meta("Interior map", "The view from inside the stone, looking out.").unity("_RefractTex");
        colored_interior: bool = false,
            meta("Coloured interior", "A baked or loaded interior map holds the gem's colour itself, so the shader does not add it. Off, the bake is colourless, and one map serves every colour.").rare();
        env_light_map: Slot = MapRole::EnvLight.default_slot(),
            meta("Light map", "Where the lights are, usually grey. It makes envColor.").unity("_EnvLightTex");
        dispersion_map: Slot = MapRole::Dispersion.default_slot(),
            meta("Dispersion map", "Rainbow patches, which colour envColor.").unity("_DispersionTex");
        traced: Traced = Traced::default(), meta("Traced optics", "Used by the Quick and Traced modes, and by the bake.");
        effects: Effects = Effects::default(), meta("Effects", "All that the gem has besides clear glass. Cubemap mode shows them through a baked interior map.");
        quick: Quick = Quick::default(), meta("Quick shader", "Used by Quick mode.");
        bake: Bake = Bake::default(), meta("Bake", "How a `Baked` interior map is made.");
    }
}

choice! {
    DiamondMode {
        Cubemap = "Cubemap",
        Quick = "Quick",
        Traced = "Traced",
    }
}

section! {
    Traced {
        dispersion: f32 = 0.044,
            meta("Dispersion", "The jewellers' B-G figure, which gives fire.").slider(0.0, 0.2, "B-G").within(0.0, 10.0).unity("_Dispersion");
        absorption: Vec3 = Vec3::ZERO,
            meta("Absorption", "The gem's colour in every mode, as the Beer-Lambert coefficient of each channel.").slider(0.0, 5.0, "/u").at_least(0.0).unity("_Absorption");
        max_hits: u32 = 96,
            meta("Bounces", "Light still inside after this many bounces is spread evenly, so none is lost.").bounded(1.0, limits::MAX_HITS as f32, "max").unity("_MaxHits");
        draft_hits: u32 = 18,
            meta("Draft bounces", "A lower limit for a picture's first sample, which is all that a moving view and an engine draw.").bounded(1.0, limits::MAX_HITS as f32, "max").rare();
    }
}

section! {
    Quick {
        hits: u32 = 12,
            meta("Bounces", "How many internal bounces are followed. More look deeper, and fewer draw faster.").slider(2.0, 32.0, "max").within(1.0, limits::MAX_HITS as f32).unity("_Hits");
    }
}

section! {
    Bake {
        size: u32 = 256,
            meta("Size", "The edge of a face.").slider(32.0, 1024.0, "px").within(1.0, limits::FACE_SIDE as f32).logarithmic();
        point: Vec3 = Vec3::ZERO, meta("Point", "Where inside the stone the map is seen from.").length(-0.5, 0.5);
        environment: Option<Slot> = None, meta("Environment", "`Some((...))` lights the bake with a slot of its own.");
    }
}

impl Diamond {
    pub fn optics(&self) -> Optics {
        Optics {
            ior: self.ior,
            dispersion: self.traced.dispersion,
            absorption: self.traced.absorption,
            effects: self.effects,
        }
    }

    pub fn set_optics(&mut self, optics: Optics) {
        self.ior = optics.ior;
        self.traced.dispersion = optics.dispersion;
        self.traced.absorption = optics.absorption;
        self.set_effects(optics.effects);
    }

    /// Cubemap mode would show little of a stone's first effect, so that brings Quick mode with it.
    pub fn set_effects(&mut self, effects: Effects) {
        let is_first = self.effects.in_use().is_empty() && !effects.in_use().is_empty();
        if is_first && self.mode == DiamondMode::Cubemap {
            self.set_mode(DiamondMode::Quick);
        }
        self.effects = effects;
    }

    /// A built-in pattern is colourless whatever `colored_interior` says.
    pub fn interior_has_color(&self) -> bool {
        let source = &self.refract_map.source;
        self.colored_interior && matches!(source, MapSource::Baked | MapSource::File(_))
    }

    /// What Cubemap mode multiplies by, besides `tint`, to show the gem's colour once.
    pub fn cubemap_gem_color(&self) -> Vec3 {
        if self.interior_has_color() {
            Vec3::ONE
        } else {
            color_of(self.traced.absorption)
        }
    }
}
