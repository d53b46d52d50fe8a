//! The gem that a diamond is made of. Its colour is `traced.absorption`, in every mode.

use glam::Vec3;

use crate::preset::{Diamond, DiamondMode, Gem, Traced, absorption_of};

impl Diamond {
    pub fn gem(&self) -> Option<&'static Gem> {
        self.optics().variety().map(|(gem, _)| gem)
    }

    /// In g/cm³.
    pub fn density(&self) -> f32 {
        if self.specific_gravity > 0.0 {
            self.specific_gravity
        } else {
            self.optics().nearest_gem().density
        }
    }

    /// What Cubemap mode multiplies all light by that has been inside the stone.
    pub(super) fn cubemap_color(&self) -> Vec3 {
        self.tint * self.cubemap_gem_color()
    }

    /// The absorption of a real stone that has the colour on show, which a tint is part of.
    pub(super) fn shown_absorption(&self) -> Vec3 {
        let is_tinted = self.mode == DiamondMode::Cubemap && self.tint != Vec3::ONE;
        if is_tinted && !self.interior_has_color() {
            absorption_of(self.cubemap_color())
        } else {
            self.traced.absorption
        }
    }

    /// What the bake traces. It is colourless unless the map is to hold the gem's colour, because
    /// the shader would colour it a second time.
    pub(super) fn as_baked(&self) -> Traced {
        let mut traced = self.traced.clone();
        if !self.colored_interior {
            traced.absorption = Vec3::ZERO;
        }
        traced
    }
}
