//! The look of each named built-in map is part of the preset format. These figures pin it.

use glam::Vec4;

use super::{Cube, Map, generate};
use crate::{
    picture::color::srgb_bytes,
    preset::{Lights, Rainbow},
};

/// `quarters` is the mean colour of each quarter of each face, as a display shows it.
#[track_caller]
fn assert_look(map: Map, peak: f32, quarters: &str) {
    assert!((map.range().1 / peak - 1.0).abs() < 0.001);
    let shown = Cube::from_fn(64, |direction| map.sample(direction).min(Vec4::ONE));
    let means = shown.0.iter().flat_map(|face| face.shrunk(2, 2).pixels);
    let quarters: Vec<_> = quarters.split_whitespace().collect();
    assert_eq!(quarters.len(), 24);
    for (mean, hex) in means.zip(quarters) {
        let found = srgb_bytes(mean.truncate());
        let [_, wanted @ ..] = u32::from_str_radix(hex, 16).unwrap().to_be_bytes();
        // Systems round their sines differently.
        let is_close = |channel: usize| found[channel].abs_diff(wanted[channel]) <= 1;
        assert!((0..3).all(is_close), "{found:02x?} for {hex}");
    }
}

#[test]
fn studio_keeps_its_look() {
    assert_look(
        generate::studio(),
        72.872,
        "8a8a8a a7a8aa 595b5f 4c4d51 a7a7a8 959596 595b5f 4c4d51 d0d0d0 b8b8b9 808081 999a9d
         91949a 8f9298 8f9298 91949a 313234 38393c 46474a 4f5154 6d6d6e 959595 46474a 4f5154",
    );
}

#[test]
fn sunset_keeps_its_look() {
    assert_look(
        generate::sunset(),
        906.613,
        "947e9b a9889a 554451 594650 b4959f e3c6a2 6a4f52 9f7154 495d96 7b7199 a1979e 495d96
         4a383a 161f37 161f37 2b2738 e5cea7 b1939d a98259 6f5151 8c7b9e 8f7c9f 524353 524353",
    );
}

#[test]
fn night_keeps_its_look() {
    assert_look(
        generate::night(),
        66.48,
        "724f77 504f55 3c1a32 231b1b 717f98 8b8496 29313e 403d4e b3c6de 656f86 626c83 414759
         222732 10131d 475161 232833 797979 505d72 393335 222536 5d6a81 938e95 292b3c 4b3c3b",
    );
}

#[test]
fn interior_keeps_its_look() {
    assert_look(
        generate::interior(),
        2.207,
        "6d7a7c 4a484d 6b7179 787c87 73777f 737a7e 5f6665 595e65 5a5f64 5c6067 50535a 6d7177
         484d53 6f767d 535150 585c5d 6f767d 636f72 48524f 4b4f54 6c7178 7d858c 7c8489 70777f",
    );
}

#[test]
fn lights_keeps_its_look() {
    assert_look(
        generate::lights(&Lights::default()),
        1.0,
        "9a9a9a b1b1b1 a4a4a4 a7a7a7 acacac 9d9d9d 8b8b8b 9d9d9d a1a1a1 858585 b0b0b0 878787
         8e8e8e 888888 878787 9e9e9e 848484 cfcfcf 8a8a8a a0a0a0 858585 969696 a3a3a3 989898",
    );
}

#[test]
fn rainbow_keeps_its_look() {
    assert_look(
        generate::rainbow(&Rainbow::default()),
        2.0,
        "d6b1c8 dde5e0 e7dfe1 c7ccda ddcebd e3e2d5 dbe0cd cdd4e4 dac2cf dab4e2 e1d9d9 d9cadf
         efd9b2 daddda dcc3b9 d0bbcf e3cdd9 ded78a d6d0bb d8dbe2 d2cdb5 ecc598 e1c1b5 d8c6c9",
    );
}

#[test]
fn a_lamp_lights_a_card_by_its_strength_whatever_its_size_and_a_flag_hides_it() {
    use super::{Map, lamps, skylight::Skylight};
    use crate::preset::{Lamp, LampShape};

    let on_card = |lamps: &[Lamp]| {
        let mut map = Map::Panorama(crate::picture::Image::new(1024, 512));
        lamps::paint(&mut map, lamps, 1.0, &Default::default()).unwrap();
        Skylight::of(&map.images()[0]).irradiance.y / std::f32::consts::PI
    };
    let lamp = |shape, width_deg: f32, strength| Lamp {
        shape,
        direction: glam::Vec3::Y,
        size_deg: glam::vec2(width_deg, width_deg / 2.0),
        strength,
        ..Lamp::default()
    };
    for shape in [LampShape::Box, LampShape::Disc] {
        for width_deg in [4.0, 120.0] {
            let light = on_card(&[lamp(shape, width_deg, 0.7)]);
            assert!(
                (light - 0.7).abs() < 0.02,
                "{shape:?} of {width_deg}: {light}"
            );
        }
    }
    assert!(
        on_card(&[
            lamp(LampShape::Box, 10.0, 1.0),
            lamp(LampShape::Flag, 40.0, 1.0)
        ]) < 1e-4
    );
}
