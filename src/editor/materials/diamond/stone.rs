//! The Stone tab: cuts, files, the facet diagram and the pose.

use std::{path::PathBuf, rc::Rc, sync::LazyLock};

use egui::{Align2, FontId, Painter, Rect, Sense, Ui, vec2};

use super::{
    commands::WIREFRAME,
    diagram::{SIDE, TOP},
    import,
};
use crate::{
    editor::{
        actions::{Action, Purpose},
        panel_context::PanelContext,
        panels::slots,
        tasks::{Outcome, Work},
        widgets,
    },
    geometry::Stone,
    preset::{
        Cut, CutShape, Diamond, Gem, Preset, Rest, StoneSource,
        table::{field_names, param, params},
    },
    scene::Part,
};

const CUTS_IN_A_ROW: usize = 5;
const CUT_HEIGHT: f32 = 56.0;
const CUT_LABEL_HEIGHT: f32 = 14.0;
const DIAGRAM_HEIGHT: f32 = 116.0;
/// A facet whose normal rises less than this is on the girdle.
const UPRIGHT: f32 = 1e-3;

pub fn show(ui: &mut Ui, panel: &mut PanelContext) {
    let stone = panel
        .live
        .scene()
        .and_then(|scene| scene.shared_asset::<Stone>());
    ui.separator();
    cut_picker(ui, panel.preset);
    slots::file_row(ui, panel, Part::Model);
    let Some((stone, diamond)) = stone.zip(panel.preset.diamond_mut()) else {
        return;
    };
    ui.separator();
    diagrams(ui, &stone);
    // In one scope, so that a line that comes or goes does not take the focus from a field below.
    ui.scope(|ui| {
        describe(ui, &stone);
        offer_stated_optics(ui, &stone, diamond);
    });
    ui.horizontal(|ui| {
        panel.command_button(ui, WIREFRAME, "Wireframe");
        write_button(ui, panel);
    });
    panel.section(ui, param!(Diamond.pose), true, pose);
    let help = "The stone's real size, and what it weighs.";
    panel.heading(ui, "Size", help, true, |ui, panel| size(ui, panel, &stone));
    match panel.preset.diamond_mut().map(|diamond| &diamond.stone) {
        Some(StoneSource::File(_)) => {
            let help = "How the stone's file is read.";
            panel.heading(ui, "Import", help, true, |ui, panel| {
                import::rows(ui, panel, &stone);
            });
        }
        _ => panel.heading(
            ui,
            "Proportions",
            "How the stone is cut.",
            true,
            proportions,
        ),
    }
}

fn pose(ui: &mut Ui, panel: &mut PanelContext) {
    panel.rows(ui, &params![Diamond: pose.rest]);
    if panel
        .preset
        .diamond()
        .is_some_and(|diamond| diamond.pose.rest == Rest::AsPosed)
    {
        panel.rows(ui, &params![Diamond: pose.tilt_deg]);
    }
    panel.rows(ui, &params![Diamond: pose.turn_deg, pose.spin_deg]);
}

fn size(ui: &mut Ui, panel: &mut PanelContext, stone: &Stone) {
    panel.rows(ui, &params![Diamond: width_mm]);
    let Some(diamond) = panel.preset.diamond() else {
        return;
    };
    let (measures, volume_mm3) = stone.measures_at_width(diamond.width_mm);
    let [width, length, depth] = measures.to_array();
    let density = diamond.density();
    let carats = Gem::carats(volume_mm3, density);
    ui.label(format!(
        "{carats:.2} ct, {length:.2} × {width:.2} × {depth:.2} mm"
    ))
    .on_hover_text(format!("{volume_mm3:.1} mm³, at {density:.2} g/cm³"));
    panel.more(ui, "size", |ui, panel| {
        panel.rows(ui, &params![Diamond: specific_gravity]);
    });
}

/// A dome is tilted to face the camera, and a crystal stands upright. A cut keeps the pose that there is.
pub fn take_shape(preset: &mut Preset, shape: StoneSource) {
    /// How far a dome's top should point above the camera.
    const ABOVE_CAMERA_DEG: f32 = 35.0;
    let to_camera = -preset.camera.basis()[2];
    let Some(diamond) = preset.diamond_mut() else {
        return;
    };
    match shape {
        StoneSource::Cabochon(_) => {
            diamond.pose.rest = Rest::AsPosed;
            diamond.pose.tilt_deg = (to_camera.angle_between(glam::Vec3::Y).to_degrees()
                - ABOVE_CAMERA_DEG)
                .max(0.0)
                .round();
            diamond.pose.turn_deg = to_camera.x.atan2(to_camera.z).to_degrees().round();
        }
        StoneSource::Crystal(_) | StoneSource::Cluster(_) => {
            (diamond.pose.rest, diamond.pose.tilt_deg) = (Rest::AsPosed, 0.0)
        }
        _ => {}
    }
    diamond.stone = shape;
}

fn cut_picker(ui: &mut Ui, preset: &mut Preset) {
    static SAMPLES: LazyLock<Vec<(StoneSource, Stone)>> = LazyLock::new(|| {
        let sample = |shape| Stone::built(&shape).ok().map(|stone| (shape, stone));
        StoneSource::standard_shapes().filter_map(sample).collect()
    });
    let gaps = ui.spacing().item_spacing.x * (CUTS_IN_A_ROW - 1) as f32;
    let width = ((ui.available_width() - gaps) / CUTS_IN_A_ROW as f32).floor();
    for row in SAMPLES.chunks(CUTS_IN_A_ROW) {
        ui.horizontal(|ui| {
            for (shape, sample) in row {
                let is_current = preset
                    .diamond()
                    .is_some_and(|diamond| diamond.stone.label() == shape.label());
                if cut_button(ui, shape, sample, width, is_current).clicked() && !is_current {
                    take_shape(preset, shape.clone());
                }
            }
        });
    }
}

fn cut_button(
    ui: &mut Ui,
    shape: &StoneSource,
    sample: &Stone,
    width: f32,
    is_current: bool,
) -> egui::Response {
    let visuals = ui.visuals().clone();
    let paint = |painter: &Painter, rect: Rect| {
        let above_label = rect.with_max_y(rect.bottom() - CUT_LABEL_HEIGHT);
        let view = match shape {
            StoneSource::Cut(_) => TOP,
            _ => SIDE.filling(),
        };
        view.paint(painter, above_label.shrink(2.0), sample, &visuals);
        painter.text(
            rect.center_bottom() - vec2(0.0, 3.0),
            Align2::CENTER_BOTTOM,
            shape.label(),
            FontId::proportional(10.5),
            visuals.text_color(),
        );
    };
    let size = vec2(width, CUT_HEIGHT);
    widgets::picture_button(ui, shape.label(), size, is_current, paint)
}

fn diagrams(ui: &mut Ui, stone: &Stone) {
    let size = vec2(ui.available_width(), DIAGRAM_HEIGHT);
    let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
    let (left, right) = rect.split_left_right_at_fraction(0.5);
    TOP.paint(ui.painter(), left, stone, ui.visuals());
    SIDE.paint(ui.painter(), right, stone, ui.visuals());
}

fn describe(ui: &mut Ui, stone: &Stone) {
    let planes = stone.convex.iter().flat_map(|convex| &convex.planes);
    let on_girdle = planes.filter(|plane| plane.y.abs() < UPRIGHT).count();
    let others = stone.facet_count.saturating_sub(on_girdle);
    ui.label(match on_girdle {
        _ if stone.is_smooth() => format!("Smooth, with {} triangles", stone.triangles.len()),
        _ if stone.cluster.is_some() => format!("One solid of {} triangles", stone.triangles.len()),
        0 => format!("{others} facets"),
        _ => format!("{others} facets, and {on_girdle} on the girdle"),
    });
    if stone.is_open {
        widgets::warning(ui, "The mesh is open, so light leaks through its holes.");
    } else if !stone.is_convex && !stone.is_smooth() && stone.cluster.is_none() {
        widgets::hint(
            ui,
            "Not convex: light can enter again, tracing is slower, and engines get the Quick or the Cubemap shader.",
        );
    }
}

fn offer_stated_optics(ui: &mut Ui, stone: &Stone, diamond: &mut Diamond) {
    let stated = stone.optics.over(diamond.optics());
    if stated == diamond.optics() {
        return;
    }
    let mut offer = format!("Use the design's index {}", stated.ior);
    if stone.optics.dispersion.is_some() {
        offer += &format!(" and dispersion {}", stated.dispersion);
    }
    if ui.button(offer).clicked() {
        diamond.ior = stated.ior;
        diamond.traced.dispersion = stated.dispersion;
    }
}

fn write_button(ui: &mut Ui, panel: &mut PanelContext) {
    let button = ui
        .button("Export stone…")
        .on_hover_text("As OBJ or GLB, with the normals that it is shaded by.");
    if button.clicked() {
        panel.actions.push(Action::Ask(Purpose::Write {
            title: "Write the stone as .obj or .glb",
            suffix: ".obj",
            work: Rc::new(write),
        }));
    }
}

fn write(path: PathBuf) -> Work {
    Work::new("Writing the stone", move |exporter, preset, progress| {
        exporter
            .write_stone(preset, &path, progress)
            .map(Outcome::Wrote)
    })
    .writing()
}

fn proportions(ui: &mut Ui, panel: &mut PanelContext) {
    let stone = panel.preset.diamond_mut().map(|diamond| &mut diamond.stone);
    let cut = match stone {
        Some(StoneSource::Cut(cut)) => cut,
        Some(shape) => {
            let opened = panel
                .defaults
                .diamond()
                .map(|diamond| diamond.stone.clone());
            let mut usual = opened.into_iter().chain(StoneSource::standard_shapes());
            if let Some(mut usual) = usual.find(|usual| usual.label() == shape.label()) {
                let names = widgets::leaf_names(shape, false);
                widgets::fields(ui, shape, &mut usual, &names);
            }
            return;
        }
        None => return,
    };
    let hidden: &[&str] = match cut.shape {
        CutShape::Emerald => &field_names![Cut: shape, star, lower_halves, fine_girdle],
        CutShape::Princess => &field_names![Cut: shape, fine_girdle],
        _ => &field_names![Cut: shape],
    };
    let mut names = widgets::leaf_names(cut, false);
    names.retain(|name| !hidden.contains(&name.as_str()));
    let mut usual = match panel.defaults.diamond().map(|diamond| &diamond.stone) {
        Some(StoneSource::Cut(opened)) if opened.shape == cut.shape => opened.to_owned(),
        _ => cut.shape.standard_cut(),
    };
    widgets::fields(ui, cut, &mut usual, &names);
}
