//! The Animate tab: clips, and the key under the playhead.

use egui::Ui;

use super::{CharacterEditor, commands::ONION_SKIN, naming::unique_name, pose};
use crate::{
    editor::{
        panel_context::{PanelContext, Playhead},
        widgets,
    },
    material::character::skeleton::pose_name,
    preset::{
        Character, Clip, Key, shipped,
        table::{field_names, param, params},
    },
};

const REST: &str = "Rest pose";

pub fn show(ui: &mut Ui, panel: &mut PanelContext, editor: &mut CharacterEditor) {
    let selected = editor
        .selection
        .ball(panel.preset)
        .and(editor.selection.shape);
    let Some(character) = panel.preset.character_mut() else {
        return;
    };
    ui.separator();
    if clips(ui, character) {
        let moves = character
            .active_clip()
            .is_some_and(|clip| clip.keys.len() > 1);
        panel.view.playhead = Playhead {
            time_s: 0.0,
            is_playing: moves,
        };
    }
    ui.separator();
    if character.active_clip().is_some() {
        clip_settings(ui, character);
        ui.separator();
        let shape = selected.map(|shape| pose_name(&character.balls[shape.ball], shape.is_mirror));
        ui.add_enabled_ui(!panel.view.playhead.is_playing, |ui| {
            pose::show(
                ui,
                character,
                panel.view.playhead.time_s,
                shape,
                &mut editor.copied_key,
            )
        });
        ui.separator();
        widgets::labelled(ui, ONION_SKIN.label(), ONION_SKIN.tip(), |ui, _| {
            ui.checkbox(&mut editor.shows_onion_skin, "")
                .accessible_name(ONION_SKIN.label());
        });
        panel.rows(ui, &params![Character: face.follows]);
    } else {
        widgets::hint(
            ui,
            "Pick a clip to play or edit it. The standard clips move shapes named body, head, arm, foot and cheek.",
        );
    }
    panel.plain_section(ui, param!(Preset.turntable), false);
}

/// Returns whether another clip was picked.
fn clips(ui: &mut Ui, character: &mut Character) -> bool {
    let before = character.clip.clone();
    ui.horizontal_wrapped(|ui| {
        for name in [""]
            .into_iter()
            .chain(character.clips.iter().map(|clip| clip.name.as_str()))
        {
            let button = egui::Button::new(if name.is_empty() { REST } else { name })
                .selected(character.clip == name);
            if ui
                .add(button.wrap_mode(egui::TextWrapMode::Extend))
                .clicked()
            {
                character.clip = name.into();
            }
        }
    });
    ui.horizontal(|ui| {
        if ui.button("New clip").clicked() {
            character.clip = unique_name("clip", character.clips.iter().map(|clip| &clip.name));
            character.clips.push(Clip {
                name: character.clip.clone(),
                keys: vec![Key::default()],
                ..Clip::default()
            });
        }
        if ui
            .add_enabled(
                character.active_clip().is_some(),
                egui::Button::new("Delete clip"),
            )
            .clicked()
        {
            let name = std::mem::take(&mut character.clip);
            character.clips.retain(|clip| clip.name != name);
        }
        if ui
            .button("Add standard clips")
            .on_hover_text(
                "Idle, walk, run, jump, wave, hurt, attack and inflate, with their expressions.",
            )
            .clicked()
        {
            shipped::add_standard_motion(character);
        }
    });
    character.clip != before
}

fn clip_settings(ui: &mut Ui, character: &mut Character) {
    let typed = widgets::labelled(
        ui,
        "Name",
        "Game scripts find the clip by it.",
        |ui, width| widgets::draft_field(ui, "Clip name", &character.clip, "", width),
    );
    let renamed = typed
        .filter(|name| !name.trim().is_empty())
        .map(|name| unique_name(name.trim(), character.clips.iter().map(|clip| &clip.name)));
    let Some(clip) = character.active_clip_mut() else {
        return;
    };
    let old_length_s = clip.length_s;
    widgets::fields(
        ui,
        clip,
        &mut Clip::default(),
        &field_names![Clip: length_s, looped],
    );
    if clip.length_s != old_length_s {
        // The keys keep their places in the clip, so its length sets its speed.
        let stretch = clip.length_s / old_length_s;
        clip.keys.iter_mut().for_each(|key| key.time_s *= stretch);
    }
    if let Some(name) = renamed {
        clip.name.clone_from(&name);
        character.clip = name;
    }
}

/// For the export dialog.
pub fn exported_clip_row(ui: &mut Ui, character: &mut Character) {
    widgets::labelled(ui, "Clip", "The clip that plays.", |ui, width| {
        let mut names = vec![REST];
        names.extend(character.clips.iter().map(|clip| clip.name.as_str()));
        let shown = if character.clip.is_empty() {
            REST
        } else {
            &character.clip
        };
        match widgets::combo(ui, "Exported clip", shown, &names, width) {
            Some(0) => character.clip.clear(),
            Some(index) => character.clip = names[index].into(),
            None => {}
        }
    });
}
