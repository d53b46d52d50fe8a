//! Keeps a drag whole when frames are slow.
//!
//! In one frame, egui's controls see only where the pointer ended up. If a press and the movement after it arrive together,
//! that movement is lost. If a release and a later movement do, a slider jumps there. So such events wait for the next frame.

use egui::Event;

#[derive(Default)]
pub struct HeldEvents(Vec<Event>);

impl HeldEvents {
    /// Leaves in `events` what this frame is to see. Returns whether others wait for another frame.
    pub fn deal(&mut self, events: &mut Vec<Event>) -> bool {
        self.0.append(events);
        events.extend(self.0.drain(..count_for_one_frame(&self.0)));
        !self.0.is_empty()
    }
}

/// A frame ends before the pointer moves on from a press or a release, and before the release that ends a movement.
fn count_for_one_frame(events: &[Event]) -> usize {
    let (mut has_button, mut has_moved) = (false, false);
    let starts_next_frame = |event: &Event| match event {
        Event::PointerMoved(_) => {
            has_moved = true;
            has_button
        }
        Event::PointerButton { pressed, .. } => {
            let ends_drag = !pressed && has_moved && !has_button;
            has_button = true;
            ends_drag
        }
        _ => false,
    };
    let next = events.iter().position(starts_next_frame);
    next.unwrap_or(events.len())
}

#[cfg(test)]
mod tests {
    use egui::{PointerButton, pos2};

    use super::*;

    fn moved(x: f32) -> Event {
        Event::PointerMoved(pos2(x, 15.0))
    }

    fn button(x: f32, pressed: bool) -> Event {
        Event::PointerButton {
            pos: pos2(x, 15.0),
            button: PointerButton::Primary,
            pressed,
            modifiers: Default::default(),
        }
    }

    #[test]
    fn a_drag_that_arrives_all_at_once_is_followed_from_its_press_to_its_release() {
        let (ctx, mut held) = (egui::Context::default(), HeldEvents::default());
        let drag = [
            button(20.0, true),
            moved(50.0),
            moved(80.0),
            button(80.0, false),
        ];
        let mut arriving =
            [vec![], [&[moved(20.0)], &drag[..], &[moved(5.0)]].concat()].into_iter();
        let (mut travel, mut last_place) = (0.0, 0.0);
        for _ in 0..8 {
            let mut input = egui::RawInput {
                events: arriving.next().unwrap_or_default(),
                ..Default::default()
            };
            held.deal(&mut input.events);
            let mut output = ctx.run_ui(input, |ui| {
                let response = ui.allocate_response(egui::vec2(200.0, 40.0), egui::Sense::DRAG);
                travel += response.drag_delta().x;
                last_place = response
                    .interact_pointer_pos()
                    .map_or(last_place, |at| at.x);
            });
            output.textures_delta.clear();
        }
        assert_eq!((travel, last_place), (60.0, 80.0));
    }

    #[test]
    fn a_double_click_takes_one_frame() {
        let mut events = vec![moved(20.0)];
        events.extend([true, false, true, false].map(|pressed| button(20.0, pressed)));
        assert!(!HeldEvents::default().deal(&mut events));
        assert_eq!(events.len(), 5);
    }
}
