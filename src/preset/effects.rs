//! All that a gem can have besides clear glass: haze, a glow, a play of colour and so on.

use glam::{Vec3, vec3};

use super::table::{self, Param, choice, field_names, meta, section};

section! {
    /// Lengths are in the stone's own radius, and patterns turn with the stone.
    #[derive(Copy)]
    Effects {
        haze: f32 = 0.0,
            meta("Haze", "How much light is scattered inside. Below 1 it is misty, and from 4 it is milky.").slider(0.0, 8.0, "/u").within(0.0, 1000.0);
        haze_forward: f32 = 0.0,
            meta("Forward", "0 scatters evenly. Toward 1, the haze only blurs what lies behind it.").slider(0.0, 0.9, "of 1").within(-0.99, 0.99);
        frost: f32 = 0.0, meta("Frost", "The roughness of the surface. Sea glass is about 0.4.").share();
        glow: Vec3 = Vec3::ZERO, meta("Glow", "The light that the stone makes for each unit of depth.").gain_with_color(10.0);
        glow_radius: f32 = 0.0,
            meta("Glow radius", "The glow fades this far from the middle. 0 makes it even.").length(0.0, 1.0).within(0.0, 100.0);
        cracks: f32 = 0.0, meta("Cracks", "How many cracks there are. They flash, and show rainbows.").share();
        crack_glow: Vec3 = Vec3::ZERO, meta("Crack glow", "The light that the cracks make.").gain_with_color(10.0);
        needles: f32 = 0.0, meta("Needles", "How many fine needles cross the stone.").share();
        specks: f32 = 0.0, meta("Specks", "How many specks float in it, or show on an opaque stone.").share();
        inclusion_color: Vec3 = vec3(1.0, 0.62, 0.18), meta("Inclusion colour", "The colour of needles and specks.").color().within(0.0, 1.0);
        zoning: f32 = 0.0, meta("Zoning", "How fully a second colour takes its zones.").share();
        zone_color: Vec3 = vec3(0.94, 0.53, 0.04), meta("Zone colour", "The second colour.").color().within(0.0, 1.0);
        zone_bands: f32 = 0.0,
            meta("Bands", "0 gives each colour half of the stone, about 1 gives clouds, and more gives bands as in agate.").slider(0.0, 12.0, "/u").within(0.0, 100.0);
        play_of_color: f32 = 0.0, meta("Play of colour", "The strength of opal's flashes.").share();
        play_size: f32 = 0.3, meta("Patch size", "The width of a patch of colour.").length(0.04, 0.8).within(0.01, 10.0);
        play_warmth: f32 = 0.75, meta("Warmth", "0 flashes only blue and green. 1 reaches to orange and red.").share();
        sheen: f32 = 0.0, meta("Sheen", "The strength of the cloud that floats in moonstone.").share();
        sheen_color: Vec3 = vec3(0.12, 0.36, 1.0), meta("Sheen colour", "The colour of the cloud.").color().within(0.0, 1.0);
        sheen_patches: f32 = 0.0, meta("Patchiness", "Breaks the cloud into blue, green and gold streaks, as in labradorite.").share();
        star: f32 = 0.0, meta("Star", "The strength of the bands of light. They need a domed stone and a lamp.").share();
        star_color: Vec3 = vec3(0.8, 0.88, 1.0), meta("Star colour", "The colour of the bands.").color().within(0.0, 1.0);
        star_bands: u32 = 3, meta("Star bands", "1 is a cat's eye, and 3 is a star of six rays.").bounded(1.0, 6.0, "no.");
        opaque: f32 = 0.0, meta("Opaque", "The share of the light that a body in the gem's colour stops just under the polish.").share();
        veins: f32 = 0.0, meta("Veins", "Clouds the body, and from about 0.3 runs a web of veins through it.").share();
        vein_color: Vec3 = vec3(0.045, 0.028, 0.014), meta("Vein colour", "The colour of the veins.").color().within(0.0, 1.0);
        pearl: f32 = 0.0, meta("Pearl", "How fully the stone is covered in mother-of-pearl of the gem's colour.").share();
        overtone: f32 = 0.75, meta("Overtone", "The pink and green in a pearl's lustre.").share();
        seed: u32 = 1, meta("Pattern", "Picks another pattern for every effect that has one.").slider(0.0, 100.0, "no.").within(0.0, 9999.0);
    }
}

choice! {
    Effect {
        Haze = "Haze",
        Frost = "Frost",
        Glow = "Glow",
        Cracks = "Cracks",
        Inclusions = "Inclusions",
        Zoning = "Zoning",
        PlayOfColor = "Play of colour",
        Sheen = "Sheen",
        Star = "Star or cat's eye",
        Opaque = "Opaque",
        Pearl = "Pearl",
    }
}

impl Effect {
    pub fn help(self) -> &'static str {
        match self {
            Self::Haze => "A misty or milky inside, as in rose quartz and jade.",
            Self::Frost => "A matt surface, as on sea glass.",
            Self::Glow => "Light of its own, which also falls on a lit ground.",
            Self::Cracks => "Thin sheets inside that flash, and can glow.",
            Self::Inclusions => "Needles and specks, as in rutilated quartz and amber.",
            Self::Zoning => "A second colour, as in ametrine and agate.",
            Self::PlayOfColor => "Opal's patches of pure colour.",
            Self::Sheen => "The floating cloud of moonstone and labradorite.",
            Self::Star => "Bands of light that glide over a dome.",
            Self::Opaque => "A solid body, as in onyx, turquoise and lapis.",
            Self::Pearl => "A pearl's lustre.",
        }
    }

    /// The names of its fields in [`Effects`].
    pub fn fields(self) -> Vec<&'static str> {
        match self {
            Self::Haze => field_names![Effects: haze, haze_forward].into(),
            Self::Frost => field_names![Effects: frost].into(),
            Self::Glow => field_names![Effects: glow, glow_radius].into(),
            Self::Cracks => field_names![Effects: cracks, crack_glow].into(),
            Self::Inclusions => field_names![Effects: needles, specks, inclusion_color].into(),
            Self::Zoning => field_names![Effects: zoning, zone_color, zone_bands].into(),
            Self::PlayOfColor => {
                field_names![Effects: play_of_color, play_size, play_warmth].into()
            }
            Self::Sheen => field_names![Effects: sheen, sheen_color, sheen_patches].into(),
            Self::Star => field_names![Effects: star, star_color, star_bands].into(),
            Self::Opaque => field_names![Effects: opaque, veins, vein_color].into(),
            Self::Pearl => field_names![Effects: pearl, overtone].into(),
        }
    }

    /// Whether it reads the seed.
    pub fn has_pattern(self) -> bool {
        !matches!(self, Self::Haze | Self::Frost | Self::Glow | Self::Star)
    }
}

impl Effects {
    pub fn has(&self, effect: Effect) -> bool {
        let strength = match effect {
            Effect::Haze => self.haze,
            Effect::Frost => self.frost,
            Effect::Glow => self.glow.max_element(),
            Effect::Cracks => self.cracks,
            Effect::Inclusions => self.needles.max(self.specks),
            Effect::Zoning => self.zoning,
            Effect::PlayOfColor => self.play_of_color,
            Effect::Sheen => self.sheen,
            Effect::Star => self.star,
            Effect::Opaque => self.opaque,
            Effect::Pearl => self.pearl,
        };
        strength > 0.0
    }

    pub fn in_use(&self) -> EffectSet {
        Effect::ALL
            .iter()
            .copied()
            .filter(|effect| self.has(*effect))
            .collect()
    }

    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// Gives it a strength at which it shows well.
    pub fn add(&mut self, effect: Effect) {
        match effect {
            Effect::Haze => self.haze = 1.0,
            Effect::Frost => self.frost = 0.3,
            Effect::Glow => (self.glow, self.glow_radius) = (vec3(0.5, 1.6, 3.0), 0.35),
            Effect::Cracks => self.cracks = 0.5,
            Effect::Inclusions => self.needles = 0.5,
            Effect::Zoning => self.zoning = 1.0,
            Effect::PlayOfColor => self.play_of_color = 0.9,
            Effect::Sheen => self.sheen = 0.9,
            Effect::Star => self.star = 0.9,
            Effect::Opaque => self.opaque = 1.0,
            Effect::Pearl => self.pearl = 1.0,
        }
    }

    /// Fits an effect that has just been added to the gem's colour and its other effects.
    pub fn suit(&mut self, effect: Effect, gem_color: Vec3) {
        let hue = gem_color / gem_color.max_element().max(1e-6);
        match effect {
            Effect::Glow if hue.min_element() < 0.7 => {
                self.glow = (hue.powf(0.5) * 300.0).round() / 100.0
            }
            // Plain cracks would be lost in the glow.
            Effect::Cracks => self.crack_glow = 0.6 * self.glow,
            _ => {}
        }
    }

    pub fn remove(&mut self, effect: Effect) {
        let mut default = Self::default();
        for name in effect.fields() {
            let [own, default] = [&mut *self, &mut default]
                .map(|effects| table::find(effects, name).expect("it is a field").value);
            own.set_ron(&default.to_ron())
                .expect("it was written by the same type");
        }
    }

    /// The strongest light that it makes.
    pub fn emission(&self) -> f32 {
        let of_cracks = if self.has(Effect::Cracks) {
            self.crack_glow
        } else {
            Vec3::ZERO
        };
        self.glow.max(of_cracks).max_element()
    }

    /// Each field's name, and its value as a shader sees it.
    pub fn numbers(mut self) -> Vec<(String, Vec<f32>)> {
        let fields = self.fields().into_iter();
        fields
            .map(|field| (field.name.into_owned(), field.value.node().numbers()))
            .collect()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct EffectSet(u32);

impl EffectSet {
    pub fn has(self, effect: Effect) -> bool {
        self.0 >> effect as u32 & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Effect> {
        Effect::ALL
            .iter()
            .copied()
            .filter(move |effect| self.has(*effect))
    }

    /// The names of the fields that these effects read.
    pub fn fields(self) -> Vec<&'static str> {
        let seed = field_names![Effects: seed]
            .into_iter()
            .filter(|_| self.iter().any(Effect::has_pattern));
        self.iter().flat_map(Effect::fields).chain(seed).collect()
    }
}

impl FromIterator<Effect> for EffectSet {
    fn from_iter<I: IntoIterator<Item = Effect>>(effects: I) -> Self {
        Self(
            effects
                .into_iter()
                .fold(0, |bits, effect| bits | 1 << effect as u32),
        )
    }
}
