//! Messages over the viewport. Faults stay until they are dismissed or their cause has gone; news fades.

use std::time::{Duration, Instant};

use egui::{Align2, Rect, RichText, Ui, vec2};

use crate::error_text::explain;

const NEWS_TIME: Duration = Duration::from_secs(5);
const REMARK_TIME: Duration = Duration::from_secs(15);
const MOST_SHOWN: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum End {
    At(Instant),
    /// When the user tries something else.
    NextAttempt,
    /// When the file that it is about loads, or is no longer used.
    FileMended,
}

struct Notice {
    text: String,
    end: End,
}

impl Notice {
    fn fades_at(&self) -> Option<Instant> {
        match self.end {
            End::At(time) => Some(time),
            End::NextAttempt | End::FileMended => None,
        }
    }

    /// Returns whether it was dismissed.
    fn show(&self, ui: &mut Ui) -> bool {
        let color = match self.fades_at() {
            Some(_) => ui.visuals().strong_text_color(),
            None => ui.visuals().warn_fg_color,
        };
        let message = |ui: &mut Ui| ui.label(RichText::new(&self.text).color(color));
        let dismiss = |ui: &mut Ui| ui.small_button("×").accessible_name("Dismiss");
        let row = |ui: &mut Ui| {
            egui::Sides::new()
                .shrink_left()
                .wrap()
                .show(ui, message, dismiss)
        };
        let (_, button) = egui::Frame::popup(ui.style()).show(ui, row).inner;
        button.clicked()
    }
}

#[derive(Default)]
pub struct Notices(Vec<Notice>);

impl Notices {
    pub fn news(&mut self, text: impl Into<String>) {
        self.add(text.into(), End::At(Instant::now() + NEWS_TIME));
    }

    /// News of a move through the history, which outdates all but the faults of files.
    pub fn step(&mut self, text: String) {
        self.0
            .retain(|notice| matches!(notice.end, End::FileMended));
        self.news(text);
    }

    /// News that takes longer to read, such as what an export left out.
    pub fn remark(&mut self, text: impl Into<String>) {
        self.add(text.into(), End::At(Instant::now() + REMARK_TIME));
    }

    pub fn fault(&mut self, text: impl Into<String>) {
        self.add(text.into(), End::NextAttempt);
    }

    /// Shows what loading has newly said, and drops the faults that are no longer among `failures`.
    pub fn follow_files(&mut self, said: Vec<String>, failures: &[&str]) {
        let is_failure = |text: &str| failures.iter().any(|failure| text.starts_with(failure));
        self.0
            .retain(|notice| notice.end != End::FileMended || is_failure(&notice.text));
        for text in said {
            let end = if is_failure(&text) {
                End::FileMended
            } else {
                End::NextAttempt
            };
            self.add(text, end);
        }
    }

    pub fn begin_attempt(&mut self) {
        self.0.retain(|notice| notice.end != End::NextAttempt);
    }

    /// Shows the error, if there is one and it is not the user's own cancel.
    pub fn check<T>(&mut self, result: anyhow::Result<T>) -> Option<T> {
        match result {
            Err(error) if error.is::<crate::job::Cancelled>() => {
                match error.downcast_ref::<crate::job::PartlyDone>() {
                    Some(kept) => self.news(format!("Cancelled; {kept}.")),
                    None => self.news("Cancelled; nothing was changed."),
                }
            }
            Err(error) => self.fault(explain(&error)),
            Ok(value) => return Some(value),
        }
        None
    }

    fn add(&mut self, text: String, end: End) {
        self.0.retain(|other| other.text != text);
        self.0.push(Notice { text, end });
        self.0.drain(..self.0.len().saturating_sub(MOST_SHOWN));
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn show(&mut self, ctx: &egui::Context, over: Rect) {
        self.0
            .retain(|notice| notice.fades_at().is_none_or(|ends| ends > Instant::now()));
        if let Some(ends) = self.0.iter().filter_map(Notice::fades_at).min() {
            ctx.request_repaint_after(ends.saturating_duration_since(Instant::now()));
        }
        if self.0.is_empty() {
            return;
        }
        let area = egui::Area::new(egui::Id::unique("notices"))
            .order(egui::Order::Tooltip)
            .pivot(Align2::CENTER_BOTTOM);
        area.fixed_pos(over.center_bottom() - vec2(0.0, 12.0))
            .show(ctx, |ui| {
                ui.set_width((over.width() - 48.0).clamp(200.0, 560.0));
                self.0.retain(|notice| !notice.show(ui));
            });
    }
}
