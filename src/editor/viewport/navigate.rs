//! Moving the camera, the light and the environment with the pointer and the keys.

use egui::{Key, PointerButton, Response, Ui};
use glam::{Quat, Vec3};

use super::screen::Screen;
use crate::preset::{Camera, Preset};

/// Dragging across the viewport's height turns by this many radians.
const TURN: f32 = 3.5;
const KEY_STEP: f32 = std::f32::consts::PI / 24.0;
/// Short of the pole, where the camera's up would flip.
const STEEPEST: f32 = 1.5705;

pub fn navigate(
    ui: &Ui,
    response: &Response,
    screen: &Screen,
    preset: &mut Preset,
    takes_keys: bool,
) {
    let (modifiers, drag) = (ui.input(|input| input.modifiers), response.drag_delta());
    let turn = drag * TURN / screen.rect.height();
    let is_primary = response.dragged_by(PointerButton::Primary);
    match () {
        _ if drag == egui::Vec2::ZERO => {}
        _ if response.dragged_by(PointerButton::Secondary) && modifiers.shift => {
            let rotation_deg = preset.environment.rotation_deg + turn.x.to_degrees();
            preset.environment.rotation_deg = (rotation_deg + 180.0).rem_euclid(360.0) - 180.0;
        }
        _ if is_primary && modifiers.command => {
            let rotation = Quat::from_axis_angle(screen.lens.up, turn.x)
                * Quat::from_axis_angle(screen.lens.right, turn.y);
            preset.light.direction = rotation * preset.light.direction.normalize_or(Vec3::Y);
        }
        _ if is_primary && !modifiers.shift => orbit(&mut preset.camera, turn),
        _ => {
            let shift = screen.shift(preset.camera.target, drag);
            (preset.camera.eye, preset.camera.target) =
                (preset.camera.eye - shift, preset.camera.target - shift);
        }
    }
    ui.input(|input| {
        let presses = |key| {
            if takes_keys && input.modifiers.matches_logically(egui::Modifiers::NONE) {
                input.num_presses(key) as f32
            } else {
                0.0
            }
        };
        let step = egui::vec2(
            presses(Key::ArrowRight) - presses(Key::ArrowLeft),
            presses(Key::ArrowDown) - presses(Key::ArrowUp),
        );
        if step != egui::Vec2::ZERO {
            orbit(&mut preset.camera, step * KEY_STEP);
        }
        let wheel = if response.hovered() {
            input.smooth_scroll_delta().y / 400.0 + input.zoom_delta().ln()
        } else {
            0.0
        };
        let closer =
            wheel + 0.12 * (presses(Key::Plus) + presses(Key::Equals) - presses(Key::Minus));
        if closer != 0.0 {
            let camera = &mut preset.camera;
            camera.eye = camera.target
                - camera.basis()[2] * (camera.distance() * (-closer).exp()).clamp(0.05, 1000.0);
        }
    });
}

fn orbit(camera: &mut Camera, turn: egui::Vec2) {
    let [right, _, forward] = camera.basis();
    let elevation = ((-forward.y).clamp(-1.0, 1.0).asin() + turn.y).clamp(-STEEPEST, STEEPEST);
    let level = Quat::from_rotation_y(-turn.x) * right.cross(Vec3::Y);
    camera.eye =
        camera.target + (level * elevation.cos() + Vec3::Y * elevation.sin()) * camera.distance();
}
