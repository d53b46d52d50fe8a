//! Tabs, text fields, picture buttons and captions.

use std::path::{Path, PathBuf};

use egui::{Response, Sense, TextEdit, Ui, Vec2};

use super::style;
use crate::editor::desktop::takes_drops;

/// A row of tabs, or of any few choices, that fills the width.
pub fn tabs<T: Copy + PartialEq>(ui: &mut Ui, current: &mut T, options: &[(T, &str)]) -> bool {
    const GAP: f32 = 2.0;
    let before = *current;
    let width = (ui.available_width() - GAP * (options.len() - 1) as f32) / options.len() as f32;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = GAP;
        for (value, label) in options {
            if ui
                .add_sized(
                    [width.floor(), 24.0],
                    egui::Button::new(*label).selected(current == value),
                )
                .clicked()
            {
                *current = *value;
            }
        }
    });
    *current != before
}

/// A row of a menu or a list, with its shortcut. Faint letters would be lost on a selected row.
pub fn keyed_row(row: egui::Button<'_>, keys: String, is_selected: bool) -> egui::Button<'_> {
    if is_selected {
        row.right_text(keys)
    } else {
        row.shortcut_text(keys)
    }
}

#[derive(Clone)]
struct Draft {
    replaces: String,
    text: String,
}

/// A text field that holds its own draft while it has the focus. Returns the draft when it is entered or left.
/// The draft is dropped if `shown` changes, since the field then belongs to something else.
pub fn draft_field(
    ui: &mut Ui,
    name: &str,
    shown: &str,
    hint: &'static str,
    width: f32,
) -> Option<String> {
    let id = ui.make_persistent_id(name);
    let draft = ui.data(|data| data.get_temp::<Draft>(id));
    let draft = draft.filter(|draft| draft.replaces == shown);
    let mut text = draft.map_or_else(|| shown.to_owned(), |draft| draft.text);
    let response = ui
        .add_sized(
            [width, style::ROW],
            TextEdit::singleline(&mut text).id(id).hint_text(hint),
        )
        .accessible_name(name);
    if response.has_focus() {
        let replaces = shown.to_owned();
        ui.data_mut(|data| data.insert_temp(id, Draft { replaces, text }));
        return None;
    }
    ui.data_mut(|data| data.remove::<Draft>(id));
    let is_abandoned = ui.input(|input| input.key_pressed(egui::Key::Escape));
    (response.lost_focus() && !is_abandoned && text != shown).then_some(text)
}

/// By field: the path that it showed, and what has been typed over it.
#[derive(Default)]
pub struct PathDrafts(egui::IdMap<(String, String)>);

/// Like [`draft_field`], but a path that was not taken stays, to be corrected, until Esc or until `shown` changes.
pub fn path_field(
    ui: &mut Ui,
    name: &str,
    shown: &str,
    width: f32,
    drafts: &mut PathDrafts,
) -> Option<String> {
    let id = ui.make_persistent_id(name);
    let draft = drafts.0.remove(&id);
    let draft = draft.filter(|(replaces, _)| replaces == shown);
    let is_refused = draft.is_some() && !ui.memory(|memory| memory.has_focus(id));
    let mut text = draft.map_or_else(|| shown.to_owned(), |(_, text)| text);
    let hint = if takes_drops() {
        "Type or drop a file"
    } else {
        "Type a path"
    };
    let field = TextEdit::singleline(&mut text)
        .id(id)
        .hint_text(hint)
        .text_color_opt(is_refused.then(|| ui.visuals().warn_fg_color));
    let is_left = ui
        .add_sized([width, style::ROW], field)
        .accessible_name(name)
        .lost_focus();
    let is_abandoned = is_left
        && (text.trim().is_empty() || ui.input(|input| input.key_pressed(egui::Key::Escape)));
    if is_abandoned || text == shown {
        return None;
    }
    drafts.0.insert(id, (shown.to_owned(), text.clone()));
    is_left.then_some(text)
}

fn complaint_id() -> egui::Id {
    egui::Id::unique("complaint")
}

/// Says why what was typed was not taken as it was.
pub fn complain(ctx: &egui::Context, text: String) {
    ctx.data_mut(|data| data.insert_temp(complaint_id(), text));
}

pub fn take_complaint(ctx: &egui::Context) -> Option<String> {
    ctx.data_mut(|data| data.remove_temp(complaint_id()))
}

/// Gives a [`draft_field`] the focus, with its text selected, so that typing replaces it.
pub fn focus_draft_field(ui: &Ui, name: &str, shown: &str) {
    use egui::text::{CCursor, CCursorRange};
    let id = ui.make_persistent_id(name);
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(
        CCursor::new(0),
        CCursor::new(shown.chars().count()),
    )));
    state.store(ui.ctx(), id);
    ui.data_mut(|data| data.remove::<Draft>(id));
    ui.memory_mut(|memory| memory.request_focus(id));
}

/// A path as people type and paste them: perhaps in quotes, or starting with `~`.
pub fn typed_path(text: &str) -> PathBuf {
    let path = Path::new(text.trim().trim_matches(['"', '\'']));
    let at_home = path.strip_prefix("~").ok().zip(std::env::home_dir());
    at_home.map_or_else(|| path.to_owned(), |(rest, home)| home.join(rest))
}

/// A space to paint a picture in, which can be clicked and reached by keyboard.
pub fn picture_button(
    ui: &mut Ui,
    name: &str,
    size: Vec2,
    selected: bool,
    paint: impl FnOnce(&egui::Painter, egui::Rect),
) -> Response {
    let plate = ui.visuals().extreme_bg_color;
    opaque_picture_button(ui, name, size, selected, |painter, rect| {
        painter.rect_filled(rect, 0.0, plate);
        paint(painter, rect);
    })
}

pub fn opaque_picture_button(
    ui: &mut Ui,
    name: &str,
    size: Vec2,
    selected: bool,
    paint: impl FnOnce(&egui::Painter, egui::Rect),
) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| egui::WidgetInfo::selected(egui::Role::Button, true, selected, name));
    if ui.is_rect_visible(rect) {
        paint(&ui.painter_at(rect), rect);
        let stroke = match selected || response.has_focus() {
            true => egui::Stroke::new(2.0, style::ACCENT),
            false if response.hovered() => ui.visuals().widgets.hovered.fg_stroke,
            false => ui.visuals().widgets.noninteractive.bg_stroke,
        };
        ui.painter()
            .rect_stroke(rect, 0.0, stroke, egui::StrokeKind::Inside);
    }
    response
}

/// Names a painted area for screen readers and tests.
pub fn named(response: Response, name: &str) -> Response {
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, name));
    response
}

pub fn paint_texture(painter: &egui::Painter, texture: egui::TextureId, rect: egui::Rect) {
    painter.image(
        texture,
        rect,
        egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0)),
        egui::Color32::WHITE,
    );
}

/// Light text on a dark plate, which reads over any picture.
pub fn caption(
    painter: &egui::Painter,
    at: egui::Pos2,
    anchor: egui::Align2,
    text: &str,
) -> egui::Rect {
    let galley = painter.layout_no_wrap(
        text.into(),
        egui::FontId::proportional(12.0),
        egui::Color32::WHITE,
    );
    let rect = anchor.anchor_size(at, galley.size() + egui::vec2(10.0, 4.0));
    painter.rect_filled(rect, 3.0, egui::Color32::from_black_alpha(170));
    painter.galley(
        rect.min + egui::vec2(5.0, 2.0),
        galley,
        egui::Color32::WHITE,
    );
    rect
}

/// A caption that screen readers find too.
pub fn named_caption(ui: &Ui, at: egui::Pos2, anchor: egui::Align2, text: &str) -> egui::Rect {
    let rect = caption(ui.painter(), at, anchor, text);
    named(
        ui.interact(rect, egui::Id::unique(("caption", text)), Sense::hover()),
        text,
    );
    rect
}

pub fn megabytes(bytes: usize) -> String {
    format!("{:.2} MiB", bytes as f32 / (1 << 20) as f32)
}

pub fn warning(ui: &mut Ui, text: impl Into<String>) {
    ui.add(egui::Label::new(egui::RichText::new(text).color(ui.visuals().warn_fg_color)).wrap());
}

pub fn hint(ui: &mut Ui, text: impl Into<String>) {
    ui.add(egui::Label::new(egui::RichText::new(text).weak().size(12.0)).wrap());
}
