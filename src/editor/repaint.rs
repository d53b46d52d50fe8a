//! Keeps the window's pixels, and paints only what has changed. egui paints all of every frame, which is most of a
//! software renderer's work while the view is dragged.

use egui::{Color32, Context, FullOutput, Rect, epaint::ClippedShape};
use egui_wgpu::{RenderState, ScreenDescriptor};

use super::{
    presenter::{Presented, Presenter},
    widgets::style,
};

/// Smoothing and rounding reach this many pixels past a shape's bounds.
const FRINGE: f32 = 3.0;

pub struct Repainter {
    window: RenderState,
    presenter: Presenter,
    sheets: Option<Sheets>,
    painted: Option<Painting>,
}

/// All that a frame's pixels depend on, but for textures.
struct Painting {
    shapes: Vec<ClippedShape>,
    screen: Rect,
    pixels_per_point: f32,
    background: Color32,
}

/// Changes are painted on `scratch` and copied to `kept`, since only a whole texture is quick to clear.
struct Sheets {
    scratch: wgpu::Texture,
    kept: wgpu::Texture,
    presented: Presented,
}

impl Repainter {
    /// A GPU would gain nothing, and the presenter would decode an sRGB texture twice.
    pub fn suits(window: &RenderState) -> bool {
        crate::render::tuning_for(&window.adapter.get_info()).repaints_changes_only
            && !window.target_format.is_srgb()
    }

    pub fn new(window: &RenderState) -> Self {
        Self {
            window: window.clone(),
            presenter: Presenter::new(window),
            sheets: None,
            painted: None,
        }
    }

    /// Takes eframe's turn at it, which would come too late. Returns whether any has changed.
    fn update_textures(&self, output: &mut FullOutput) -> bool {
        let RenderState { device, queue, .. } = &self.window;
        let changed = std::mem::take(&mut output.textures_delta.set);
        let mut renderer = self.window.renderer.write();
        for (id, deltas) in &changed {
            for delta in deltas {
                renderer.update_texture(device, queue, *id, delta);
            }
        }
        !changed.is_empty()
    }

    fn sheets(&self, size: wgpu::Extent3d) -> Sheets {
        use wgpu::TextureUsages as Uses;
        let sheet = |label, usage| {
            self.window.device.create_texture(&wgpu::TextureDescriptor {
                label: Some(label),
                size,
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: self.window.target_format,
                usage,
                view_formats: &[],
            })
        };
        let kept = sheet("window: kept", Uses::COPY_DST | Uses::TEXTURE_BINDING);
        Sheets {
            scratch: sheet("window: scratch", Uses::RENDER_ATTACHMENT | Uses::COPY_SRC),
            presented: self.presenter.of(&kept.create_view(&Default::default())),
            kept,
        }
    }

    /// Brings the kept pixels of `places` up to date.
    fn paint(&self, ctx: &Context, sheets: &Sheets, painting: &Painting, places: &[Rect]) {
        let RenderState { device, queue, .. } = &self.window;
        let shapes = painting.shapes.iter().filter(|shape| {
            let reach = painting.pixels_of(shape);
            places.iter().any(|place| place.intersects(reach))
        });
        let meshes = ctx.tessellate(shapes.cloned().collect(), painting.pixels_per_point);
        let screen = ScreenDescriptor {
            size_in_pixels: [sheets.kept.width(), sheets.kept.height()],
            pixels_per_point: painting.pixels_per_point,
        };
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut renderer = self.window.renderer.write();
        let uploads = renderer.update_buffers(device, queue, &mut encoder, &meshes, &screen);
        let mut pass = cleared(&mut encoder, &sheets.scratch, painting.background);
        renderer.render(&mut pass, &meshes, &screen);
        drop(pass);
        for place in places {
            copy(&mut encoder, &sheets.scratch, &sheets.kept, *place);
        }
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
    }
}

impl egui::Plugin for Repainter {
    fn debug_name(&self) -> &'static str {
        "repainter"
    }

    fn output_hook(&mut self, ctx: &Context, output: &mut FullOutput) {
        let screen = ctx.viewport_rect();
        let pixels = (screen.size() * output.pixels_per_point).round();
        let largest = self.window.device.limits().max_texture_dimension_2d as f32;
        let has_new_textures = self.update_textures(output);
        let before = self.painted.take().filter(|_| !has_new_textures);
        if pixels.min_elem() < 1.0 || pixels.max_elem() > largest {
            return;
        }
        let size = extent(pixels);
        let sheets = self.sheets.take().filter(|it| it.kept.size() == size);
        let sheets = sheets.unwrap_or_else(|| self.sheets(size));
        let whole = ClippedShape::new(screen, sheets.presented.shape(screen));
        let painting = Painting {
            shapes: std::mem::replace(&mut output.shapes, vec![whole]),
            screen,
            pixels_per_point: output.pixels_per_point,
            background: style::panel_color(&ctx.global_style().visuals),
        };
        let places = before.and_then(|before| painting.changes_since(&before));
        let places = places.unwrap_or_else(|| vec![painting.all_pixels()]);
        self.paint(ctx, &sheets, &painting, &places);
        self.sheets = Some(sheets);
        self.painted = Some(painting);
    }
}

impl Painting {
    fn all_pixels(&self) -> Rect {
        Rect::from_min_size(
            egui::Pos2::ZERO,
            (self.screen.size() * self.pixels_per_point).round(),
        )
    }

    /// The whole pixels that a shape can touch.
    fn pixels_of(&self, shape: &ClippedShape) -> Rect {
        let bounds = shape.transform_after_tessellation * shape.shape.visual_bounding_rect();
        let [bounds, clip] = [bounds, shape.clip_rect].map(|rect| rect * self.pixels_per_point);
        let reach = bounds.expand(FRINGE).intersect(clip);
        Rect::from_min_max(reach.min.floor(), reach.max.ceil()).intersect(self.all_pixels())
    }

    /// The pixels that may differ, or `None` for all. A picture counts as changed in every frame.
    fn changes_since(&self, before: &Self) -> Option<Vec<Rect>> {
        let frame = |it: &Self| {
            (
                it.screen,
                it.pixels_per_point,
                it.background,
                it.shapes.len(),
            )
        };
        if frame(self) != frame(before) {
            return None;
        }
        let pairs = self.shapes.iter().zip(&before.shapes);
        let changed = pairs.filter(|(new, old)| new != old);
        let mut places = Vec::<Rect>::new();
        for place in changed.flat_map(|(new, old)| [new, old].map(|it| self.pixels_of(it))) {
            if place.is_positive() && !places.iter().any(|other| other.contains_rect(place)) {
                places.push(place);
            }
        }
        Some(places)
    }
}

fn extent(pixels: egui::Vec2) -> wgpu::Extent3d {
    wgpu::Extent3d {
        width: pixels.x as u32,
        height: pixels.y as u32,
        depth_or_array_layers: 1,
    }
}

fn cleared(
    encoder: &mut wgpu::CommandEncoder,
    sheet: &wgpu::Texture,
    color: Color32,
) -> wgpu::RenderPass<'static> {
    let [r, g, b, a] = color.to_normalized_gamma_f32().map(f64::from);
    let target = wgpu::RenderPassColorAttachment {
        view: &sheet.create_view(&Default::default()),
        depth_slice: None,
        resolve_target: None,
        ops: wgpu::Operations {
            load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
            store: wgpu::StoreOp::Store,
        },
    };
    let descriptor = wgpu::RenderPassDescriptor {
        label: Some("window: changes"),
        color_attachments: &[Some(target)],
        ..Default::default()
    };
    encoder.begin_render_pass(&descriptor).forget_lifetime()
}

fn copy(encoder: &mut wgpu::CommandEncoder, from: &wgpu::Texture, to: &wgpu::Texture, place: Rect) {
    let origin = wgpu::Origin3d {
        x: place.min.x as u32,
        y: place.min.y as u32,
        z: 0,
    };
    let [from, to] = [from, to].map(|sheet| wgpu::TexelCopyTextureInfo {
        origin,
        ..sheet.as_image_copy()
    });
    encoder.copy_texture_to_texture(from, to, extent(place.size()));
}

#[cfg(test)]
mod tests {
    use egui::{Shape, pos2, vec2};

    use super::*;

    fn squares_at(lefts: &[f32]) -> Painting {
        let screen = Rect::from_min_size(pos2(0.0, 0.0), vec2(200.0, 100.0));
        let square = |left: &f32| {
            let rect = Rect::from_min_size(pos2(*left, 20.0), vec2(10.0, 10.0));
            ClippedShape::new(screen, Shape::rect_filled(rect, 0.0, Color32::RED))
        };
        Painting {
            shapes: lefts.iter().map(square).collect(),
            screen,
            pixels_per_point: 2.0,
            background: Color32::BLACK,
        }
    }

    #[test]
    fn only_the_old_and_the_new_place_of_a_shape_change() {
        let before = squares_at(&[10.0, 50.0]);
        assert_eq!(before.changes_since(&before), Some(Vec::new()));
        let places = squares_at(&[10.0, 195.0]).changes_since(&before).unwrap();
        let spans: Vec<_> = places.iter().map(|it| (it.left(), it.right())).collect();
        assert_eq!(spans, [(387.0, 400.0), (97.0, 123.0)]);
        assert_eq!(squares_at(&[10.0]).changes_since(&before), None);
    }
}
