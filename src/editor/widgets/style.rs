//! One spacing and one accent for both themes.

use egui::{Color32, Theme, vec2};

/// Each axis, with the colour that 3D programs give it and the way that it points.
pub const AXES: [(&str, Color32, &str); 3] = [
    ("X", Color32::from_rgb(225, 100, 100), "to the right"),
    ("Y", Color32::from_rgb(100, 170, 80), "up"),
    ("Z", Color32::from_rgb(100, 145, 235), "to the front"),
];
pub const ACCENT: Color32 = Color32::from_rgb(74, 144, 226);
/// The height of a control.
pub const ROW: f32 = 20.0;

/// The window is cleared to the panels' colour, which a software renderer does far faster than it paints them.
pub fn panel_color(visuals: &egui::Visuals) -> Color32 {
    if visuals.dark_mode {
        Color32::from_rgb(30, 31, 36)
    } else {
        Color32::from_gray(246)
    }
}

pub fn choose_theme(ctx: &egui::Context, light: bool) {
    ctx.set_theme(if light { Theme::Light } else { Theme::Dark });
}

pub fn install(ctx: &egui::Context) {
    ctx.all_styles_mut(|style| {
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.button_padding = vec2(6.0, 2.0);
        style.spacing.interact_size.y = ROW;
        style.spacing.slider_rail_height = 4.0;
        // This is as high as a menu can be. The gem picker needs more than egui's own 400.
        style.spacing.default_area_size.y = 600.0;
        style.spacing.scroll = egui::style::ScrollStyle::thin();
        style.interaction.selectable_labels = false;
        // Every frame of an animation costs a software renderer dearly.
        style.animation_time = 0.0;
        let visuals = &mut style.visuals;
        visuals.panel_fill = Color32::TRANSPARENT;
        visuals.slider_trailing_fill = true;
        visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.45 };
        visuals.text_cursor.blink = false;
        visuals.weak_text_alpha = 0.72;
        if visuals.dark_mode {
            visuals.window_fill = Color32::from_rgb(36, 37, 43);
            visuals.extreme_bg_color = Color32::from_rgb(17, 18, 21);
            visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(196);
            visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(212);
            let control = Color32::from_rgb(52, 54, 62);
            visuals.widgets.inactive.bg_fill = control;
            visuals.widgets.inactive.weak_bg_fill = control;
            visuals.selection.bg_fill = Color32::from_rgb(46, 98, 164);
            visuals.selection.stroke.color = Color32::WHITE;
            visuals.warn_fg_color = Color32::from_rgb(255, 184, 92);
        } else {
            visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(40);
            let control = Color32::from_rgb(222, 225, 231);
            visuals.widgets.inactive.bg_fill = control;
            visuals.widgets.inactive.weak_bg_fill = control;
            visuals.selection.bg_fill = Color32::from_rgb(150, 194, 245);
            visuals.selection.stroke.color = Color32::from_rgb(10, 42, 88);
            visuals.warn_fg_color = Color32::from_rgb(170, 70, 0);
        }
    });
}
