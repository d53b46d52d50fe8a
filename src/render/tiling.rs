//! How a large picture is cut into tiles.

use glam::{UVec2, Vec2, uvec2};

#[derive(Clone, Copy)]
pub struct Tiling {
    /// A picture of more pixels is drawn in tiles, and takes its flare from a copy of this many.
    pub most_whole_pixels: u32,
    pub side: u32,
    /// How far a tile is drawn past the part that is kept. It must cover the reach of any pass that reads
    /// neighbouring pixels, or tiles would meet in seams.
    pub overlap: u32,
}

impl Default for Tiling {
    fn default() -> Self {
        Self {
            most_whole_pixels: 2560 * 1440,
            side: 1536,
            overlap: 0,
        }
    }
}

/// A rectangle of the whole picture, in pixels.
#[derive(Clone, Copy)]
pub struct Area {
    pub origin: UVec2,
    pub size: UVec2,
}

impl Area {
    /// How many of its pixels lie between these corners.
    pub fn overlap_with(&self, least: Vec2, most: Vec2) -> f32 {
        let start = self.origin.as_vec2().max(least);
        let end = (self.origin + self.size).as_vec2().min(most);
        (end - start).max(Vec2::ZERO).element_product()
    }
}

#[derive(Clone, Copy)]
pub struct Tile {
    pub drawn: Area,
    pub kept: Area,
}

impl Tile {
    pub fn whole(size: UVec2) -> Self {
        let area = Area {
            origin: UVec2::ZERO,
            size,
        };
        Self {
            drawn: area,
            kept: area,
        }
    }

    /// Where the kept part starts in the drawn one.
    pub fn margin(&self) -> UVec2 {
        self.kept.origin - self.drawn.origin
    }
}

impl Tiling {
    /// They come in reading order.
    pub fn tiles(self, size: UVec2) -> Vec<Tile> {
        let counts = (size + self.side - 1) / self.side;
        let tile = |index: u32| {
            let start = uvec2(index % counts.x, index / counts.x) * self.side;
            let [drawn, kept] = [self.overlap, 0].map(|margin| {
                let origin = start.saturating_sub(UVec2::splat(margin));
                Area {
                    origin,
                    size: (start + self.side + margin).min(size) - origin,
                }
            });
            Tile { drawn, kept }
        };
        (0..counts.element_product()).map(tile).collect()
    }
}
