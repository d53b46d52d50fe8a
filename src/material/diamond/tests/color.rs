//! One colour serves every mode.

use glam::Vec3;

use crate::{
    preset::{DiamondMode, GEMS, Preset, shipped},
    testing::{preset, render},
};

fn mean_light(preset: &Preset) -> Vec3 {
    let picture = render(preset, "final", 48);
    let middle = (16..32).flat_map(|y| (16..32).map(move |x| (x, y)));
    middle
        .map(|(x, y)| picture.at(x, y).truncate().min(Vec3::ONE))
        .sum::<Vec3>()
        / 256.0
}

#[test]
fn a_gem_has_its_colour_in_every_mode_whichever_it_was_chosen_in() {
    for (name, channel) in [("Ruby", 0), ("Emerald", 1), ("Sapphire", 2)] {
        let gem = GEMS.iter().find(|gem| gem.name == name).unwrap();
        for &chosen_in in DiamondMode::ALL {
            let mut preset = preset("diamond", &["flare.strength=0"]);
            let diamond = preset.diamond_mut().unwrap();
            diamond.set_mode(chosen_in);
            diamond.set_optics(gem.default_optics());
            for &mode in DiamondMode::ALL {
                let diamond = preset.diamond_mut().unwrap();
                diamond.set_mode(mode);
                assert_eq!(diamond.gem().map(|gem| gem.name), Some(name));
                let light = mean_light(&preset);
                let is_coloured =
                    light.max_position() == channel && light[channel] > 1.5 * light.min_element();
                assert!(
                    is_coloured,
                    "{name}, from {chosen_in:?} to {mode:?}: {light}"
                );
            }
        }
    }
}

#[test]
fn going_to_another_mode_and_back_keeps_a_shipped_gems_colour_and_picture() {
    for original in shipped::names().filter_map(shipped::preset) {
        let Some(diamond) = original.diamond() else {
            continue;
        };
        let picture = render(&original, "final", 32);
        for &mode in DiamondMode::ALL {
            let returned = diamond.in_mode(mode).in_mode(diamond.mode);
            assert_eq!(returned.optics(), diamond.optics());
            let mut preset = original.clone();
            *preset.diamond_mut().unwrap() = returned;
            let is_same =
                preset == original || render(&preset, "final", 32).pixels == picture.pixels;
            assert!(is_same, "{}, through {mode:?}", original.name);
        }
    }
}

#[test]
fn cubemap_mode_multiplies_by_the_gems_colour_once_whatever_the_interior_map() {
    let absorption = Vec3::new(0.1, 1.0, 0.5);
    for source in ["Interior", "Baked"] {
        let picture = |term, absorption: Vec3| {
            let map = format!("material.refract_map=(source: {source})");
            let Vec3 { x, y, z } = absorption;
            let color = format!("material.traced.absorption=({x}, {y}, {z})");
            render(
                &preset("diamond", &[&map, &color, "material.bake.size=16"]),
                term,
                24,
            )
        };
        for term in ["back-refract", "back-reflect", "front-refract"] {
            let [clear, colored] = [Vec3::ZERO, absorption].map(|absorption| {
                picture(term, absorption)
                    .pixels
                    .iter()
                    .sum::<glam::Vec4>()
                    .truncate()
            });
            let share = colored / clear;
            assert!(
                share.abs_diff_eq((-2.0 * absorption).exp(), 1e-3),
                "{source}, {term}: {share}"
            );
        }
    }
}

#[test]
fn an_untuned_stone_enters_cubemap_mode_with_contrast_and_a_highlight_and_tuning_is_kept() {
    let ruby = preset("traced-ruby", &[]).diamond().unwrap().clone();
    let untuned = preset(
        "",
        &["material.mode=Traced", "material.specular_strength=0"],
    );
    let mut cubemap = untuned.diamond().unwrap().in_mode(DiamondMode::Cubemap);
    assert_eq!(cubemap.refract_map, ruby.refract_map);
    assert!(cubemap.specular_strength > 1.0);
    assert_eq!(cubemap.in_mode(DiamondMode::Traced).specular_strength, 0.0);
    assert_eq!(
        ruby.in_mode(DiamondMode::Cubemap)
            .in_mode(DiamondMode::Traced),
        ruby
    );

    cubemap.front_strength = 0.123;
    let returned = cubemap
        .in_mode(DiamondMode::Traced)
        .in_mode(DiamondMode::Cubemap);
    assert_eq!(returned, cubemap);
}
