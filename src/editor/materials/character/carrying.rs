//! What goes along when a shape is sculpted: the shapes that it carries, and the face.

use crate::{
    material::character::Figure,
    preset::{Ball, Character},
};

pub fn reshape(character: &mut Character, index: usize, change: impl FnOnce(&mut Ball)) {
    let before = character.balls[index].clone();
    let mut after = before.clone();
    change(&mut after);
    let is_moved = (after.center, after.rotation_deg) != (before.center, before.rotation_deg);
    let wearer = is_moved
        .then(|| Figure::under_face(character))
        .flatten()
        .filter(|_| character.face.follows);
    let wearer = wearer.map(|shape| (shape.ball, character.balls[shape.ball].center));
    let is_paired_anew = after.mirror != before.mirror;
    character.balls[index] = after;
    character.bring_descendants(index, &before);
    if let Some((wearer, was_at)) = wearer {
        let wearer = &character.balls[wearer];
        let shift = wearer.center - was_at;
        character.face.position += if wearer.mirror {
            shift.with_x(0.0)
        } else {
            shift
        };
    }
    if is_paired_anew && character.prop_roots().get(before.prop.as_str()) == Some(&index) {
        let members = character
            .balls
            .iter_mut()
            .filter(|ball| ball.prop == before.prop);
        members.for_each(|ball| ball.mirror = !before.mirror);
    }
}
