//! The frame that the dialogs share.

/// Clear of the menu bar.
const TOP: f32 = 58.0;
/// What the bars and the title leave to the contents.
const HEIGHT_MARGIN: f32 = 128.0;

/// A window of ours: it opens in the middle, sizes itself, and closes on Esc. Returns whether it stays open.
pub fn window(
    ctx: &egui::Context,
    title: &str,
    width: f32,
    contents: impl FnOnce(&mut egui::Ui),
) -> bool {
    let mut is_open = true;
    let screen = ctx.content_rect();
    let had_focus = ctx
        .memory(|memory| memory.focused().is_some() || memory.top_modal_layer().is_some())
        || egui::Popup::is_any_open(ctx);
    let window = egui::Window::new(title)
        .open(&mut is_open)
        .collapsible(false)
        .resizable(false);
    let shown = window
        .default_pos([screen.center().x - width / 2.0, TOP])
        .show(ctx, |ui| {
            ui.set_width(width);
            let most_height = screen.height() - HEIGHT_MARGIN;
            egui::ScrollArea::vertical()
                .max_height(most_height)
                .min_scrolled_height(most_height)
                .show(ui, contents);
        });
    let is_on_top = shown.is_some_and(|shown| ctx.top_layer_id() == Some(shown.response.layer_id));
    is_open
        && !(is_on_top
            && !had_focus
            && ctx.input_mut(|input| input.consume_key(egui::Modifiers::NONE, egui::Key::Escape)))
}
