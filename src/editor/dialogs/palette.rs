//! The command palette: any command, job or shipped preset by a few of its letters.

use egui::{Button, Key, Modifiers};

use crate::{
    editor::{
        actions::{Action, Successor},
        commands::Command,
        jobs::JOBS,
        widgets,
    },
    preset::shipped,
};

const WIDTH: f32 = 460.0;
const MOST_SHOWN: usize = 12;

struct Entry {
    label: String,
    tip: &'static str,
    keys: String,
    action: Action,
}

pub struct Palette {
    /// Those that could be run when it was opened.
    commands: Vec<Command>,
    query: String,
    selected: usize,
}

impl Palette {
    pub fn new(commands: Vec<Command>) -> Self {
        Self {
            commands,
            query: String::new(),
            selected: 0,
        }
    }

    /// Those whose label has every word come first, and then those whose tip helps out.
    fn matches(&self, ctx: &egui::Context) -> Vec<Entry> {
        let commands = self.commands.iter().map(|&command| Entry {
            label: command.label().into(),
            tip: command.tip(),
            keys: command.keys(|shortcut| ctx.format_shortcut(shortcut)),
            action: Action::Command(command),
        });
        let opening = |label, tip, successor| Entry {
            label,
            tip,
            keys: String::new(),
            action: Action::Leave(successor),
        };
        let jobs = JOBS
            .iter()
            .map(|job| opening(job.title.into(), job.outcome, Successor::Job(job)));
        let presets = shipped::names().map(|name| {
            opening(
                format!("Open {name}"),
                "A shipped preset",
                Successor::Shipped(name),
            )
        });

        let query = widgets::Query::new(&self.query);
        let fits = |text: &str| query.finds(text);
        let entries = commands.chain(jobs).chain(presets);
        let mut found: Vec<_> = entries
            .filter(|entry| fits(&format!("{} {}", entry.label, entry.tip)))
            .collect();
        found.sort_by_key(|entry| !fits(&entry.label));
        found.truncate(MOST_SHOWN);
        found.extend((!self.query.trim().is_empty()).then(|| Entry {
            label: format!("Find “{}” among the parameters", self.query),
            tip: Command::Search.tip(),
            keys: String::new(),
            action: Action::Search(self.query.clone()),
        }));
        found
    }

    /// Returns whether it stays open.
    pub fn show(&mut self, ctx: &egui::Context, actions: &mut Vec<Action>) -> bool {
        let id = egui::Id::unique("palette");
        let area = egui::Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, [0.0, 80.0]);
        let modal = egui::Modal::new(id).area(area).show(ctx, |ui| {
            ui.set_width(WIDTH);
            let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
                .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
            let field =
                egui::TextEdit::singleline(&mut self.query).hint_text("Find a command or a preset");
            let field = ui
                .add(field.desired_width(f32::INFINITY))
                .accessible_name("Command");
            if !field.has_focus() {
                field.request_focus();
            }
            let found = self.matches(ctx);
            let moved = (self.selected + usize::from(down)).saturating_sub(usize::from(up));
            self.selected = if field.changed() {
                0
            } else {
                moved.min(found.len().saturating_sub(1))
            };
            let tip = found.get(self.selected).map_or("", |entry| entry.tip);
            let mut chosen = None;
            for (index, entry) in found.into_iter().enumerate() {
                let is_selected = index == self.selected;
                let row = Button::selectable(is_selected, entry.label);
                let row = widgets::keyed_row(row, entry.keys, is_selected);
                if ui.add(row.min_size([WIDTH, 22.0].into())).clicked() || (enter && is_selected) {
                    chosen = Some(entry.action);
                }
            }
            ui.separator();
            widgets::hint(ui, tip);
            chosen
        });
        let stays_open = modal.inner.is_none() && !modal.should_close();
        actions.extend(modal.inner);
        stays_open
    }
}
