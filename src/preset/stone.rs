//! Which stone is shown, and how it lies.

use serde::{Deserialize, Serialize};

use super::{
    Bead, Cabochon, Cluster, Crystal, FilePath, Rough,
    table::{Node, Param, choice, meta, section},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum StoneSource {
    Cut(Cut),
    Cabochon(Cabochon),
    Bead(Bead),
    Crystal(Crystal),
    Cluster(Cluster),
    Rough(Rough),
    File(FilePath),
}

impl Param for StoneSource {
    fn node(&mut self) -> Node<'_> {
        match self {
            Self::Cut(cut) => cut.node(),
            Self::Cabochon(cabochon) => cabochon.node(),
            Self::Bead(bead) => bead.node(),
            Self::Crystal(crystal) => crystal.node(),
            Self::Cluster(cluster) => cluster.node(),
            Self::Rough(rough) => rough.node(),
            Self::File(path) => path.node(),
        }
    }
}

impl StoneSource {
    /// Every cut in its usual proportions, and then every other shape that is built from sliders.
    pub fn standard_shapes() -> impl Iterator<Item = Self> {
        let cuts = CutShape::ALL
            .iter()
            .map(|shape| Self::Cut(shape.standard_cut()));
        cuts.chain([
            Self::Cabochon(Cabochon::default()),
            Self::Bead(Bead::default()),
            Self::Crystal(Crystal::default()),
            Self::Cluster(Cluster::default()),
            Self::Rough(Rough::default()),
        ])
    }

    pub fn label(&self) -> &'static str {
        match self {
            Self::Cut(cut) => cut.shape.label(),
            Self::Cabochon(_) => "Cabochon",
            Self::Bead(_) => "Bead",
            Self::Crystal(_) => "Crystal",
            Self::Cluster(_) => "Cluster",
            Self::Rough(_) => "Rough",
            Self::File(_) => "File",
        }
    }
}

section! {
    Cut {
        shape: CutShape = CutShape::Round, meta("Shape", "The outline and the pattern of facets.");
        table: f32 = 53.0, meta("Table", "The flat top, as a share of the width.").bounded(20.0, 90.0, "%");
        crown_deg: f32 = 34.5, meta("Crown angle", "The slope of the main facets above the girdle.").bounded(10.0, 55.0, "°");
        pavilion_deg: f32 = 40.75,
            meta("Pavilion angle", "The slope of the main facets below the girdle.").bounded(25.0, 60.0, "°");
        girdle: f32 = 3.0, meta("Girdle", "The height of the rim, as a share of the width.").bounded(0.0, 15.0, "%");
        star: f32 = 55.0, meta("Star", "How far the star facets reach from table to girdle.").bounded(20.0, 85.0, "%");
        lower_halves: f32 = 80.0,
            meta("Lower halves", "How far the lower girdle facets reach toward the culet.").bounded(40.0, 95.0, "%");
        culet: f32 = 0.0, meta("Culet", "A flat facet at the tip, as a share of the width.").bounded(0.0, 20.0, "%");
        length_to_width: f32 = 1.0, meta("Length to width", "Stretches the outline.").bounded(0.7, 3.0, ": 1");
        fine_girdle: bool = true,
            meta("Fine girdle", "Gives a curved outline enough facets to keep within 0.15% of the true curve.");
    }
}

choice! {
    CutShape {
        Round = "Round",
        Oval = "Oval",
        Pear = "Pear",
        Marquise = "Marquise",
        Cushion = "Cushion",
        Princess = "Princess",
        Emerald = "Emerald",
        Heart = "Heart",
    }
}

impl CutShape {
    /// The proportions that this shape is usually cut to.
    pub fn standard_cut(self) -> Cut {
        let (table, crown_deg, pavilion_deg, length_to_width) = match self {
            Self::Round => (53.0, 34.5, 40.75, 1.0),
            Self::Oval => (56.0, 36.0, 43.0, 1.35),
            Self::Pear => (56.0, 36.0, 43.0, 1.5),
            Self::Marquise => (56.0, 36.0, 44.0, 1.9),
            Self::Cushion => (58.0, 35.0, 42.0, 1.05),
            Self::Princess => (70.0, 35.0, 40.0, 1.0),
            Self::Emerald => (62.0, 36.0, 45.0, 1.4),
            Self::Heart => (56.0, 34.5, 41.0, 0.95),
        };
        Cut {
            shape: self,
            table,
            crown_deg,
            pavilion_deg,
            length_to_width,
            ..Cut::default()
        }
    }
}

section! {
    Import {
        up_axis: UpAxis = UpAxis::Auto,
            meta("Up axis", "The axis of a mesh that points through the table. `Auto` finds the table, and takes Y if there is none.");
        piece: u32 = 0,
            meta("Piece", "Which connected piece of the file to take, from 1; 0 takes all.").slider(0.0, 20.0, "no.");
        shading: Shading = Shading::Auto,
            meta("Shading", "`Auto` shades a rounded mesh, such as a cabochon, smoothly, and a faceted one flat, whatever normals the file has.");
        keep_normals: bool = false,
            meta("Keep normals", "In Cubemap mode, shade with the file's normals, as an engine would.");
        make_convex: bool = false,
            meta("Make convex", "Fills the mesh's dents, so that it traces faster and can be exported as a traced stone.");
    }
}

choice! {
    Shading {
        Auto = "By its shape",
        Smooth = "Smooth",
        Flat = "Flat facets",
    }
}

choice! {
    UpAxis {
        Auto = "Automatic",
        Y = "+Y",
        Z = "+Z",
        X = "+X",
        NegY = "-Y",
        NegZ = "-Z",
        NegX = "-X",
    }
}

section! {
    StonePose {
        rest: Rest = Rest::AsPosed,
            meta("Placement", "Lays the stone down, in place of its tilt. On the pavilion it tips toward the front, and `spin_deg` picks the facet.");
        tilt_deg: f32 = 0.0, meta("Tilt", "Leans the table toward the front.").angle();
        turn_deg: f32 = 0.0, meta("Turn", "Turns the tilted stone about the vertical.").angle();
        spin_deg: f32 = 0.0, meta("Spin", "Turns the stone about its own axis.").angle();
    }
}

choice! {
    Rest {
        AsPosed = "As posed",
        Table = "On its table",
        Pavilion = "On a pavilion facet",
    }
}
