//! Which gem, metal or surface a solid is, once a rule has settled its kind.

use glam::Vec3;

use super::{guess::Evidence, naming::Named};
use crate::preset::{
    ALLOYS, Alloy, GEMS, Gem, Look, MetalLook, Optics, SurfaceLook, absorption_of, color_of,
};

/// The colours that metals have.
#[derive(Clone, Copy, PartialEq)]
pub enum Hue {
    White,
    Yellow,
    Rose,
    /// Any other colour, and any that is too dark.
    Other,
}

impl Hue {
    pub fn of(color: Vec3) -> Self {
        const DARKEST: f32 = 0.25;
        let hue = color / color.max_element().max(1e-6);
        let is_warm = hue.x >= hue.y - 0.02 && hue.y > 0.3 && hue.z < hue.y + 0.1;
        match () {
            _ if color.max_element() < DARKEST => Self::Other,
            _ if hue.min_element() > 0.8 => Self::White,
            _ if !is_warm => Self::Other,
            _ if hue.y - hue.z < 0.5 * (1.0 - hue.z) - 0.08 => Self::Rose,
            _ => Self::Yellow,
        }
    }

    pub fn is_warm(self) -> bool {
        matches!(self, Self::Yellow | Self::Rose)
    }
}

/// Presets are read by people, so a guess keeps three decimals.
fn rounded(value: f32) -> f32 {
    (value.clamp(0.0, 1.0) * 1000.0).round() / 1000.0
}

/// The colour that its maps multiply, or else its whole colour. Black is kept just above 0, which means "the alloy's".
fn base_color(it: &Evidence) -> Vec3 {
    let color = if it.appearance.is_textured {
        it.material.color.filter(|color| color.is_finite())
    } else {
        it.appearance.color
    };
    color
        .unwrap_or(Vec3::ONE)
        .map(rounded)
        .max(Vec3::splat(0.001))
}

pub fn surface(it: &Evidence) -> Look {
    /// What shows of a clear sheet, such as a watch glass, that is too thin to refract.
    const CLEAR_SHEET: f32 = 0.1;
    let material = it.material;
    let default = SurfaceLook::default();
    Look::Surface(SurfaceLook {
        color: it
            .appearance
            .color
            .map_or(default.color, |_| base_color(it)),
        metallic: rounded(material.metallic.unwrap_or(0.0)),
        roughness: rounded(material.roughness.unwrap_or(default.roughness)),
        opacity: rounded(if material.is_clear {
            CLEAR_SHEET
        } else {
            material.opacity.unwrap_or(1.0)
        }),
        textured: it.appearance.is_textured,
    })
}

pub fn metal(it: &Evidence) -> Look {
    /// A rougher figure is an exporter's default, and not a finish.
    const ROUGHEST: f32 = 0.6;
    let hue = it.appearance.color.map(Hue::of);
    let mut look = MetalLook::of(alloy(it, hue));
    // A highlight's exponent says little of a finish, so only a format that knows metalness is believed.
    let roughness = it.material.metallic.and(it.material.roughness);
    if let Some(roughness) = roughness.filter(|roughness| *roughness < ROUGHEST) {
        look.roughness = rounded(roughness.max(look.roughness));
    }
    if it.appearance.is_textured {
        look.textured = true;
        look.f0 = base_color(it);
        if it.material.maps.metal_rough.is_some() {
            look.roughness = rounded(it.material.roughness.unwrap_or(1.0));
        }
    } else if keeps_own_color(it) {
        look.f0 = base_color(it);
    }
    Look::Metal(look)
}

/// Blackened, aged and anodised metals have a colour that no alloy has, and it is kept.
fn keeps_own_color(it: &Evidence) -> bool {
    const DULLEST_ALLOY: f32 = 0.5;
    let (Some(color), Some(metallic)) = (it.appearance.color, it.appearance.metallic) else {
        return false;
    };
    let is_odd = Hue::of(color) == Hue::Other;
    let mut words = it.names.iter().map(|(_, words)| words);
    if words.any(|words| words.says_gold() || words.alloy().is_some()) {
        is_odd && metallic >= 0.5
    } else {
        is_odd || (metallic >= 0.5 && color.max_element() < DULLEST_ALLOY)
    }
}

fn alloy(it: &Evidence, hue: Option<Hue>) -> &'static Alloy {
    let words = || it.names.iter().map(|(_, words)| words);
    let called = |name: &str| ALLOYS.iter().find(|alloy| alloy.name == name);
    let [yellow, rose, white] = ["yellow", "rose", "white"]
        .map(|color| called(&format!("18k {color} gold")).expect("it is listed"));
    let says_gold = words().any(|words| words.says_gold());
    let named = words()
        .find_map(|words| {
            words
                .alloy()
                .map(Some)
                .or(words.says_gold().then_some(None))
        })
        .flatten();
    let is_warm = |alloy: &Alloy| Hue::of(alloy.f0).is_warm();
    // Names often outlive a change of colour, so a warm colour counts first. Grey may be a colour that was never set.
    let alloy = match (hue, named) {
        (Some(Hue::Yellow | Hue::Rose), Some(named))
            if is_warm(named) && !named.name.ends_with("gold") =>
        {
            named
        }
        (Some(Hue::Yellow), Some(named)) if named.name == rose.name => named,
        (Some(Hue::Yellow), _) => yellow,
        (Some(Hue::Rose), _) => rose,
        (_, Some(named)) => named,
        (Some(Hue::White), None) if !says_gold => white,
        (Some(Hue::Other), None) if !says_gold && it.appearance.metallic.is_some() => {
            called("Stainless steel").expect("it is listed")
        }
        _ => yellow,
    };
    let karat = words().find_map(|words| words.karat());
    let in_karat = |karat| {
        called(&alloy.name.replace("18k", &format!("{karat}k")))
            .or(called(&format!("{karat}k gold")))
    };
    karat.and_then(in_karat).unwrap_or(alloy)
}

/// The cosine between two colours, which is 1 for the same hue and saturation.
fn likeness(a: Vec3, b: Vec3) -> f32 {
    a.normalize_or_zero().dot(b.normalize_or_zero())
}

pub fn gem(it: &Evidence) -> Look {
    /// A colour whose weakest channel is above this share of its strongest is only the tint of a renderer's glass.
    const PALE: f32 = 0.7;
    const BLACK: f32 = 0.05;
    const SAME_HUE: f32 = 0.95;
    let named = it.names.iter().find_map(|(_, words)| words.gem());
    // Viewers mirror a stone's surroundings in a dark metal, and that colour is not the stone's.
    let is_black = |color: &Vec3| {
        color.max_element() < BLACK
            && it.appearance.metallic.is_none_or(|metallic| metallic < 0.5)
            && !it.material.is_see_through()
    };
    let is_colored = |color: &Vec3| color.min_element() < PALE * color.max_element();
    // A material that stones share with the metal has the metal's colour.
    let is_metals = it.names[0].1.named() == Some(Named::Metal);
    let color = it
        .appearance
        .color
        .filter(|color| !is_metals && (is_colored(color) || is_black(color)));
    let stated_ior = it.material.ior.filter(|ior| (1.52..3.0).contains(ior));

    let mut optics = match (named, stated_ior) {
        (Some((gem, color)), _) => gem.optics(color.unwrap_or(&gem.colors[0])),
        (None, Some(ior)) => Optics {
            ior,
            dispersion: dispersion_near(ior),
            ..Optics::default()
        },
        (None, None) => color.map_or(&GEMS[0], usual_gem_of).default_optics(),
    };
    if let Some(color) = color {
        let is_as_named = named.is_some_and(|(_, chosen)| {
            chosen.is_some() || likeness(color, color_of(optics.absorption)) > SAME_HUE
        });
        if !is_as_named {
            // A viewer needs a darker colour than light really takes, since it traces no path through the stone.
            let brightened = if is_black(&color) || optics.effects.opaque > 0.0 {
                color
            } else {
                color / color.max_element().powf(0.75)
            };
            optics.absorption =
                (absorption_of(brightened.max(Vec3::splat(0.01))) * 1000.0).round() / 1000.0;
        }
    }
    Look::Gem(optics)
}

fn dispersion_near(ior: f32) -> f32 {
    let nearest = GEMS
        .iter()
        .min_by(|a, b| (a.ior - ior).abs().total_cmp(&(b.ior - ior).abs()));
    nearest.map_or(0.0, |gem| gem.dispersion)
}

/// The gem that a stone of this colour most often is.
fn usual_gem_of(color: Vec3) -> &'static Gem {
    const COMMON: [&str; 8] = [
        "Ruby",
        "Sapphire",
        "Emerald",
        "Amethyst",
        "Citrine",
        "Topaz",
        "Peridot",
        "Morganite",
    ];
    let score = |gem: &&Gem| likeness(color, color_of(gem.colors[0].absorption));
    let common = GEMS.iter().filter(|gem| COMMON.contains(&gem.name));
    common
        .max_by(|a, b| score(a).total_cmp(&score(b)))
        .expect("they are listed")
}
