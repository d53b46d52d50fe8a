//! How stones lie, and what they weigh.

use glam::Vec3;

use crate::{
    geometry::Stone,
    preset::{Cut, CutShape, GEMS, Gem, Optics, Rest, StonePose},
    testing::assert_fails,
};

#[test]
fn every_cut_rests_on_a_facet() {
    for shape in CutShape::ALL {
        let stone = Stone::from_cut(&shape.standard_cut()).unwrap();
        for (rest, spin_deg) in [
            (Rest::Table, 0.0),
            (Rest::Pavilion, 0.0),
            (Rest::Pavilion, 77.0),
        ] {
            let pose = StonePose {
                rest,
                spin_deg,
                ..StonePose::default()
            };
            let turn = stone.world_from_stone(&pose);
            let heights = stone.positions.iter().map(|point| (turn * *point).y);
            let lowest = heights.clone().fold(0.0, f32::min);
            let feet = heights.filter(|height| height - lowest < 1e-3).count();
            let table_y = (turn * Vec3::Y).y;
            let is_that_way_up = match rest {
                Rest::Table => table_y < -0.999,
                _ => (0.3..0.95).contains(&table_y),
            };
            assert!(
                feet >= 3 && is_that_way_up,
                "{shape:?} {rest:?}: {feet} feet, {table_y}"
            );
        }
    }
}

#[test]
fn a_brilliant_of_six_and_a_half_millimetres_weighs_a_carat() {
    let stone = Stone::from_cut(&Cut::default()).unwrap();
    let (measures, volume) = stone.measures_at_width(6.5);
    // The trade's estimate for a round brilliant.
    let estimate = measures.x * measures.y * measures.z * 0.0061;
    let carats = Gem::carats(volume, GEMS[0].density);
    assert!(
        (carats / estimate - 1.0).abs() < 0.04 && (0.95..1.1).contains(&carats),
        "{carats}"
    );
}

#[test]
fn every_gem_is_found_by_its_name_and_by_its_optics() {
    assert!(GEMS.len() >= 20);
    for gem in GEMS {
        for color in gem.colors {
            let optics = Optics::named(&format!("{}-{}", color.name, gem.name)).unwrap();
            assert_eq!(optics.nearest_gem().name, gem.name);
        }
    }
    assert_fails(
        Optics::named("green sapphire"),
        &["green sapphire", "pink sapphire"],
    );
}
