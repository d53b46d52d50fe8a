//! Messages over the viewport. Faults stay until they are dismissed; news fades.

use std::time::{Duration, Instant};

use egui::{Align2, Rect, RichText, Ui, vec2};

const NEWS_TIME: Duration = Duration::from_secs(5);
const REMARK_TIME: Duration = Duration::from_secs(15);
const MOST_SHOWN: usize = 4;

struct Notice {
    text: String,
    /// `None` for a fault.
    ends: Option<Instant>,
}

impl Notice {
    /// Returns whether it was dismissed.
    fn show(&self, ui: &mut Ui) -> bool {
        let color = match self.ends {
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
        self.add(text.into(), Some(Instant::now() + NEWS_TIME));
    }

    /// News that takes longer to read, such as what an export left out.
    pub fn remark(&mut self, text: impl Into<String>) {
        self.add(text.into(), Some(Instant::now() + REMARK_TIME));
    }

    pub fn fault(&mut self, text: impl Into<String>) {
        self.add(text.into(), None);
    }

    /// Shows the error, if there is one and it is not the user's own cancel.
    pub fn check<T>(&mut self, result: anyhow::Result<T>) -> Option<T> {
        match result {
            Err(error) if error.is::<crate::job::Cancelled>() => {
                self.news("Cancelled; nothing was written.")
            }
            Err(error) => self.fault(format!("{error:#}")),
            Ok(value) => return Some(value),
        }
        None
    }

    fn add(&mut self, text: String, ends: Option<Instant>) {
        self.0.retain(|other| other.text != text);
        self.0.push(Notice { text, ends });
        self.0.drain(..self.0.len().saturating_sub(MOST_SHOWN));
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn show(&mut self, ctx: &egui::Context, over: Rect) {
        self.0
            .retain(|notice| notice.ends.is_none_or(|ends| ends > Instant::now()));
        if let Some(ends) = self.0.iter().filter_map(|notice| notice.ends).min() {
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
