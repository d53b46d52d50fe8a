//! Stones that are not cut in facets: polished domes and beads, and crystals as they grow.

use super::table::{Meta, choice, meta, section};

const SEED: Meta = meta("Variation", "Picks another stone of this kind.").slider(0.0, 100.0, "no.");

section! {
    Cabochon {
        outline: CabochonOutline = CabochonOutline::Oval, meta("Outline", "Its shape from above.");
        length_to_width: f32 = 1.3, meta("Length to width", "Stretches the outline.").bounded(0.7, 3.0, ": 1");
        dome: f32 = 45.0, meta("Dome", "The height of the dome, as a share of the width.").bounded(10.0, 100.0, "%");
    }
}

choice! {
    CabochonOutline {
        Oval = "Round or oval",
        Pear = "Pear",
        Marquise = "Marquise",
        Cushion = "Cushion",
        Heart = "Heart",
    }
}

section! {
    Bead {
        height_to_width: f32 = 1.0, meta("Height to width", "Below 1 it is a button, and above 1 an egg.").bounded(0.4, 2.5, ": 1");
        lumpiness: f32 = 0.0, meta("Lumpiness", "Makes it uneven, as a baroque pearl or a tumbled pebble is.").share();
        seed: u32 = 1, SEED;
    }
}

section! {
    Crystal {
        sides: u32 = 6, meta("Sides", "Quartz has six.").bounded(3.0, 12.0, "no.");
        height_to_width: f32 = 2.4, meta("Height to width", "From end to end.").bounded(1.0, 6.0, ": 1");
        points: u32 = 2, meta("Points", "With 1, it stands on a flat end.").bounded(1.0, 2.0, "no.");
        unevenness: f32 = 0.4, meta("Unevenness", "Makes its faces differ in size.").share();
        seed: u32 = 1, SEED;
    }
}

section! {
    Cluster {
        count: u32 = 13, meta("Crystals", "How many grow from its foot.").bounded(2.0, MOST_CRYSTALS as f32, "no.");
        spread_deg: f32 = 52.0, meta("Spread", "How far the outer ones lean.").bounded(5.0, 75.0, "°");
        height_to_width: f32 = 4.2, meta("Height to width", "Of each crystal.").bounded(2.0, 7.0, ": 1");
        seed: u32 = 1, SEED;
    }
}

/// One row of the Quick shader's table holds this many.
pub const MOST_CRYSTALS: usize = 20;

section! {
    Rough {
        faces: u32 = 36, meta("Faces", "How many times it has been chipped.").bounded(12.0, 120.0, "no.");
        unevenness: f32 = 0.5, meta("Unevenness", "How far it is from a ball.").share();
        seed: u32 = 1, SEED;
    }
}
