//! A row for any parameter, from its entry in the table. Widgets work on copies, which are written back only when the
//! user has changed them, so that merely showing a panel never alters a preset.

use egui::{DragValue, Response, RichText, Slider, SliderClamping, Ui, vec2};

use super::{color, controls::complain, style, typed_number};
use crate::preset::table::{self, Choice, Field, Meta, Node, Param};

const LABEL_WIDTH: f32 = 104.0;
const VALUE_WIDTH: f32 = 72.0;
const RESET_WIDTH: f32 = 18.0;
/// Dragging a value this many points covers its slider's range.
const DRAG_LENGTH: f64 = 300.0;

/// A label, then a control that is given its width, then room for a reset button.
pub fn labelled<R>(
    ui: &mut Ui,
    label: &str,
    help: &str,
    control: impl FnOnce(&mut Ui, f32) -> R,
) -> R {
    row(ui, label, help, None, control).0
}

/// The hue of a colour whose strength has a slider of its own.
pub fn hue_row(ui: &mut Ui, label: &str, help: &str, color: &mut glam::Vec3) {
    let mut hue = color::hue_of(*color);
    labelled(ui, label, help, |ui, width| {
        color::edit(ui, label, &mut hue, width)
    });
    if hue != color::hue_of(*color) {
        *color = hue * color.max_element();
    }
}

/// Also returns whether reset was clicked. Its button doubles as the mark of a changed value.
fn row<R>(
    ui: &mut Ui,
    label: &str,
    help: &str,
    reset_to: Option<&str>,
    control: impl FnOnce(&mut Ui, f32) -> R,
) -> (R, bool) {
    let contents = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let width = ui.available_width() - LABEL_WIDTH - RESET_WIDTH - 8.0;
        let left_aligned = egui::Layout::left_to_right(egui::Align::Center);
        ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, style::ROW), left_aligned, |ui| {
            ui.set_min_width(LABEL_WIDTH);
            ui.add(egui::Label::new(label).wrap()).on_hover_text(help);
        });
        let result = ui.allocate_ui_with_layout(vec2(width, style::ROW), left_aligned, |ui| {
            ui.set_min_width(width);
            control(ui, width)
        });
        let button = egui::Button::new(
            egui::RichText::new("↺")
                .monospace()
                .size(15.0)
                .color(style::ACCENT),
        )
        .frame(false);
        let reset = reset_to.is_some_and(|value| {
            ui.add_sized([RESET_WIDTH - 2.0, style::ROW], button)
                .accessible_name(format!("Reset {label}"))
                .on_hover_text(format!("Reset to {value}"))
                .clicked()
        });
        (result.inner, reset)
    };
    ui.push_id(label, |ui| ui.horizontal(contents).inner).inner
}

/// Shows nothing for groups and paths. Returns whether the value changed.
pub fn field(ui: &mut Ui, field: Field<'_>, default: Option<&mut dyn Param>) -> bool {
    let Field { meta, value, .. } = field;
    if matches!(value.node(), Node::Group(_) | Node::Path(_)) {
        return false;
    }
    let before = value.to_ron();
    let default = default
        .map(|default| default.to_ron())
        .filter(|default| *default != before);
    let unit = match meta.unit_in_words() {
        unit if unit.is_empty() || unit.eq_ignore_ascii_case(meta.label) => String::new(),
        unit => format!("\nUnit: {unit}"),
    };
    let help = format!(
        "{}{unit}{}",
        meta.help,
        meta.unity_name
            .map_or(String::new(), |name| format!("\nIn Unity: {name}"))
    );
    let ((), reset) = row(ui, meta.label, &help, default.as_deref(), |ui, width| {
        control(ui, value.node(), meta, width)
    });
    if let Some(default) = default.filter(|_| reset) {
        value
            .set_ron(&default)
            .expect("it was written by the same type");
    }
    value.to_ron() != before
}

fn control(ui: &mut Ui, node: Node<'_>, meta: &Meta, width: f32) {
    match node {
        Node::Number(value) => *value = number(ui, f64::from(*value), meta, width, false) as f32,
        Node::Count(value) => *value = number(ui, f64::from(*value), meta, width, true) as u32,
        Node::Flag(value) => drop(
            ui.checkbox(value, "")
                .accessible_name(meta.label)
                .on_hover_text(meta.help),
        ),
        Node::Text(text) => drop(
            ui.add_sized([width, style::ROW], egui::TextEdit::singleline(text))
                .accessible_name(meta.label),
        ),
        Node::Triple(value) if meta.is_gain => strength(ui, value, meta, width),
        Node::Triple(value) if meta.is_color => color::edit(ui, meta.label, value, width),
        Node::Triple(value) => components(ui, value.as_mut(), meta, width),
        Node::Pair(value) => components(ui, value.as_mut(), meta, width),
        Node::Choice(choice) => choice_box(ui, choice, meta.label, width),
        Node::Path(_) | Node::Group(_) => {}
    }
}

fn drag_value(
    ui: &mut Ui,
    value: &mut f64,
    meta: &Meta,
    width: f32,
    is_count: bool,
    (prefix, suffix): (RichText, &str),
) -> Response {
    let least = if is_count {
        meta.hard.0.max(0.0)
    } else {
        meta.hard.0
    };
    let span = f64::from(meta.soft.1 - meta.soft.0);
    // One of three boxes in a row has little room between its axis and its unit.
    let is_crowded = !prefix.is_empty() && !suffix.is_empty();
    let decimals = if is_count {
        0
    } else if is_crowded || value.abs() >= 100.0 {
        1
    } else if span < 1.0 {
        4
    } else {
        3
    };
    let speed = if meta.is_logarithmic {
        (*value * 0.01).max(0.01)
    } else {
        span / DRAG_LENGTH
    };
    let ctx = ui.ctx().clone();
    let allowed = f64::from(least)..=f64::from(meta.hard.1);
    let parse = |text: &str| {
        let parsed = typed_number::parse(text, meta);
        match &parsed {
            Ok(value) if allowed.contains(value) => {}
            Ok(value) if value < allowed.start() => {
                complain(&ctx, format!("{} is at least {least}.", meta.label))
            }
            Ok(_) => complain(&ctx, format!("{} is at most {}.", meta.label, meta.hard.1)),
            Err(error) => complain(&ctx, error.to_string()),
        }
        parsed.ok()
    };
    let drag = DragValue::new(value)
        .range(allowed.clone())
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .speed(if is_count { speed.max(0.1) } else { speed })
        .custom_formatter(move |value, _| {
            let text = format!("{value:.decimals$}");
            if text.contains('.') {
                text.trim_end_matches('0').trim_end_matches('.').into()
            } else {
                text
            }
        })
        .custom_parser(parse)
        .max_decimals(decimals)
        .clip_text(true)
        .prefix(prefix)
        .suffix(suffix);
    ui.add_sized([width, style::ROW], drag)
}

fn suffix(meta: &Meta) -> String {
    match meta.unit {
        "°" => "°".into(),
        unit if unit.is_empty() || meta.is_bare_number() => String::new(),
        unit => format!(" {unit}"),
    }
}

fn number(ui: &mut Ui, value: f64, meta: &Meta, width: f32, is_count: bool) -> f64 {
    let mut slid = value;
    let mut typed = value;
    ui.spacing_mut().slider_width = width - VALUE_WIDTH - 4.0;
    let slider = Slider::new(&mut slid, f64::from(meta.soft.0)..=f64::from(meta.soft.1))
        .show_value(false)
        .clamping(SliderClamping::Edits)
        .logarithmic(meta.is_logarithmic)
        .smallest_positive(0.1);
    let was_slid = ui
        .add(if is_count { slider.integer() } else { slider })
        .accessible_name(format!("{} slider", meta.label))
        .changed();
    let around = (RichText::default(), &*suffix(meta));
    let was_typed = drag_value(ui, &mut typed, meta, VALUE_WIDTH, is_count, around)
        .accessible_name(meta.label)
        .on_hover_text(meta.help)
        .changed();
    let edited = match (was_slid, was_typed) {
        (false, false) => return value,
        (true, _) => slid,
        (false, true) => typed,
    };
    if is_count { edited.round() } else { edited }
}

/// A colour's brightest channel, which keeps its hue as it changes.
fn strength(ui: &mut Ui, color: &mut glam::Vec3, meta: &Meta, width: f32) {
    let old = color.max_element();
    let new = number(ui, f64::from(old), meta, width, false) as f32;
    if new != old {
        *color = color::hue_of(*color) * new;
    }
}

fn components(ui: &mut Ui, values: &mut [f32], meta: &Meta, width: f32) {
    let each = (width - 4.0 * (values.len() - 1) as f32) / values.len() as f32;
    ui.spacing_mut().button_padding.x = 1.0;
    let is_in_space = values.len() == style::AXES.len();
    for (value, (axis, color, direction)) in values.iter_mut().zip(style::AXES) {
        let mut copy = f64::from(*value);
        let suffix = if meta.unit == "°" { "°" } else { "" };
        let (mut letter, mut help) = (RichText::default(), meta.help.to_owned());
        if is_in_space {
            letter = RichText::new(format!("{axis} ")).size(9.0).color(color);
            help += &format!("\nThe {axis} axis points {direction}.");
        }
        if drag_value(ui, &mut copy, meta, each.floor(), false, (letter, suffix))
            .accessible_name(format!("{} {axis}", meta.label))
            .on_hover_text(help)
            .changed()
        {
            *value = copy as f32;
        }
    }
}

fn choice_box(ui: &mut Ui, choice: &mut dyn Choice, name: &str, width: f32) {
    let labels = choice.labels();
    if let Some(index) = combo(ui, name, labels[choice.index()], labels, width) {
        choice.select(index);
    }
}

/// Returns the index of the option that was clicked.
pub fn combo(
    ui: &mut Ui,
    name: &str,
    shown: &str,
    options: &[impl AsRef<str>],
    width: f32,
) -> Option<usize> {
    let list = |ui: &mut Ui| {
        let clicks = options.iter().map(|option| {
            ui.selectable_label(option.as_ref() == shown, option.as_ref())
                .clicked()
        });
        clicks
            .collect::<Vec<_>>()
            .into_iter()
            .position(|clicked| clicked)
    };
    let show = |ui: &mut Ui| {
        egui::ComboBox::from_id_salt(name)
            .selected_text(shown)
            .width(width)
            .height(400.0)
            .truncate()
            .show_ui(ui, list)
    };
    let response = ui.allocate_ui(vec2(width, style::ROW), show).inner;
    response.response.accessible_name(name);
    response.inner.flatten()
}

/// The rows of the named fields, in the order given. Returns whether any changed.
pub fn fields(
    ui: &mut Ui,
    group: &mut dyn Param,
    defaults: &mut dyn Param,
    names: &[impl AsRef<str>],
) -> bool {
    let mut changed = false;
    for name in names {
        if let Ok(found) = table::find(group, name.as_ref()) {
            changed |= field(
                ui,
                found,
                table::find(defaults, name.as_ref())
                    .ok()
                    .map(|default| default.value),
            );
        }
    }
    changed
}

/// The names of a group's common fields, or of its rare ones.
pub fn leaf_names(group: &mut dyn Param, rare: bool) -> Vec<String> {
    group
        .fields()
        .into_iter()
        .filter(|field| field.meta.is_rare == rare)
        .map(|field| field.name.into_owned())
        .collect()
}

/// A row for a value that is not in the preset. Returns the new value, if it was changed.
pub fn edited<T: Param>(
    ui: &mut Ui,
    meta: &'static Meta,
    mut value: T,
    mut default: T,
) -> Option<T> {
    let field = Field {
        name: meta.label.into(),
        meta,
        value: &mut value,
    };
    self::field(ui, field, Some(&mut default)).then_some(value)
}
