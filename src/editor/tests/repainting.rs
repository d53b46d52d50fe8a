//! The window that keeps its pixels, beside one that paints them all.

use egui::Color32;

use super::driver::Driver;
use crate::editor::{commands::Command, repaint::Repainter, widgets::style};

/// Of 255, from blending in another order.
const ROUNDING: u8 = 2;

#[test]
fn painting_only_the_changes_shows_the_same_window() {
    let [mut plain, mut sparing] = [(); 2].map(|()| Driver::new("diamond"));
    let repainter = Repainter::new(&sparing.window);
    sparing.harness.ctx.add_plugin(repainter);
    let steps: [fn(&mut Driver) -> &mut Driver; 7] = [
        |user| user.drag("Viewport", [60.0, 20.0]),
        |user| user.drag("Front refract slider", [40.0, 0.0]),
        |user| user.click("View"),
        |user| user.press(egui::Key::Escape).command(Command::Help),
        |user| user.command(Command::Help).command(Command::LeftPanel),
        |user| user.click("View").click("Light theme"),
        |user| {
            user.harness.set_size(egui::vec2(1000.0, 640.0));
            user
        },
    ];
    let mut before = image::RgbaImage::default();
    for (index, step) in steps.into_iter().enumerate() {
        let [whole, kept] = [&mut plain, &mut sparing].map(|user| {
            step(user).settle();
            user.harness.render().unwrap()
        });
        assert!(whole != before, "step {index} changed nothing");
        let background = style::panel_color(&plain.harness.ctx.global_style().visuals);
        // The harness clears to nothing, where the window clears to its panels' colour.
        let gaps = whole.pixels().zip(kept.pixels()).flat_map(|(whole, kept)| {
            let [r, g, b, a] = whole.0;
            let shown = background.blend(Color32::from_rgba_premultiplied(r, g, b, a));
            (0..4).map(move |channel| shown[channel].abs_diff(kept[channel]))
        });
        let widest = gaps.max().unwrap();
        assert!(widest <= ROUNDING, "off by {widest} after step {index}");
        before = whole;
    }
}
