//! Editing single faces, and the seam check.

use std::sync::Arc;

use egui::Ui;

use crate::{
    cubemap::{
        Map,
        seams::{self, SeamReport},
    },
    editor::{
        actions::{Action, Purpose},
        panel_context::PanelContext,
        widgets,
    },
    job::Job,
    preset::{CubeFace, FaceEdit, MapRole},
    scene::LoadedMap,
};

pub fn edit(ui: &mut Ui, panel: &mut PanelContext, role: MapRole, face: CubeFace) {
    let Some(slot) = panel.preset.slot_mut(role) else {
        return;
    };
    let edit = slot.face_edit(face);
    let untouched = FaceEdit::untouched(face);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.add_sized(
            [22.0, widgets::style::ROW],
            egui::Label::new(egui::RichText::new(face.label()).strong()),
        );
        if ui
            .button("Turn")
            .on_hover_text("A quarter turn clockwise.")
            .clicked()
        {
            slot.set_face_edit(seams::compose(
                &edit,
                &FaceEdit {
                    turns: 1,
                    ..untouched.clone()
                },
            ));
        }
        if ui
            .button("Flip")
            .accessible_name("Flip face")
            .on_hover_text("Mirror it left to right.")
            .clicked()
        {
            slot.set_face_edit(seams::compose(
                &edit,
                &FaceEdit {
                    flip: true,
                    ..untouched.clone()
                },
            ));
        }
        ui.menu_button("Swap with", |ui| {
            for &other in CubeFace::ALL.iter().filter(|other| **other != face) {
                if ui.button(other.label()).clicked() {
                    slot.set_face_edit(FaceEdit {
                        face,
                        ..slot.face_edit(other)
                    });
                    slot.set_face_edit(FaceEdit {
                        face: other,
                        ..edit.clone()
                    });
                }
            }
        });
        if ui
            .button("Replace…")
            .on_hover_text("Take this face from another image.")
            .clicked()
        {
            panel
                .actions
                .push(Action::Ask(Purpose::ReplaceFace(role, face)));
        }
        if ui
            .add_enabled(!slot.faces.is_empty(), egui::Button::new("Reset all"))
            .on_hover_text("Undo every face edit.")
            .clicked()
        {
            slot.faces.clear();
        }
    });
}

/// It follows the map by itself, and changes nothing unasked.
#[derive(Default)]
pub struct SeamCheck {
    checked: Option<Arc<LoadedMap>>,
    running: Option<Job<SeamReport>>,
    report: Option<SeamReport>,
}

impl SeamCheck {
    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.running.is_some()
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        panel: &mut PanelContext,
        role: MapRole,
        loaded: &Arc<LoadedMap>,
    ) {
        if let Map::Panorama(_) = loaded.map {
            return widgets::hint(ui, "A panorama has no seams between faces.");
        }
        if self
            .checked
            .as_ref()
            .is_none_or(|checked| !Arc::ptr_eq(checked, loaded))
        {
            let map = loaded.clone();
            let check = move |_: &_| {
                if let Map::Cube(cube) = &map.map {
                    Ok(seams::check(cube))
                } else {
                    anyhow::bail!("not a cube")
                }
            };
            *self = Self {
                checked: Some(loaded.clone()),
                running: Some(Job::spawn(panel.wake, check)),
                report: None,
            };
        }
        if let Some(report) = self.running.as_ref().and_then(Job::poll) {
            self.running = None;
            self.report = report
                .inspect_err(|error| log::warn!("the seams were not checked: {error:#}"))
                .ok();
        }
        let Some(SeamReport {
            error,
            worst_edge: [first, second],
            better,
        }) = &self.report
        else {
            return widgets::hint(ui, "Checking the seams…");
        };
        let differ = format!(
            "The 12 edges differ by {:.1}%, most between {} and {}.",
            100.0 * error,
            first.label(),
            second.label()
        );
        let Some(((edits, left), slot)) = better.as_ref().zip(panel.preset.slot_mut(role)) else {
            let verdict = if *error < seams::INVISIBLE {
                "All 12 edges meet.".into()
            } else {
                differ + " No other order is better."
            };
            return widgets::hint(ui, verdict);
        };
        widgets::warning(ui, differ);
        let offer = egui::Button::new(format!("Use a better order ({:.1}%)", 100.0 * left));
        if ui
            .add_enabled(!panel.live.loader.is_busy(), offer)
            .clicked()
        {
            let composed = edits
                .each_ref()
                .map(|edit| seams::compose(&slot.face_edit(edit.from), edit));
            composed
                .into_iter()
                .for_each(|edit| slot.set_face_edit(edit));
        }
    }
}
