//! The character's body and lighting. Presets call this material `Kirby`.

use glam::{Affine3A, EulerRot, Quat, Vec3, vec3};

use super::{
    Clip, Expression, Eyes, Face, MatcapSource, Mouth,
    table::{choice, meta, section},
};

section! {
    Character {
        blend: f32 = 15.0,
            meta("Join sharpness", "How shapes blend together. Higher gives crisper joins, and lower melts them more.").slider(3.0, 100.0, "/u").within(0.01, 10000.0).logarithmic().unity("_Blend");
        color_sharpness: f32 = 3.0,
            meta("Colour sharpness", "How sharply colours meet, as a multiple of the join sharpness.").slider(1.0, 30.0, "×").within(1.0, 1000.0).logarithmic().unity("_ColorSharpness");
        balls: Vec<Ball> = vec![Ball { name: "body".into(), radius: 0.6, ..Ball::default() }],
            meta("Shapes", "The shapes that melt into the body.");
        body: Transform = Transform::default(), meta("Transform", "Moves, turns and scales the whole character.");
        tint: Vec3 = Vec3::ONE, meta("Tint", "Multiplies every shape's colour.").color().unity("_Color");
        ambient: Vec3 = vec3(0.05, 0.04, 0.06), meta("Ambient", "Light added everywhere.").color().unity("_Ambient");
        highlight: Highlight = Highlight::default(), meta("Highlight", "A hard toon highlight of the light.");
        matcap: Matcap = Matcap::default(), meta("Matcap", "A picture of a shiny ball, strongest at the edges.");
        bands: Bands = Bands::default(), meta("Toon bands", "Steps the light into flat bands.");
        rim: Rim = Rim::default(), meta("Rim light", "A light along the edges.");
        outline: Outline = Outline::default(), meta("Outline", "A line around the body and where it overlaps itself.");
        occlusion: Occlusion = Occlusion::default(), meta("Occlusion", "Soft shade in creases.");
        jelly: Jelly = Jelly::default(), meta("Jelly", "How light passes through the shapes whose finish is Jelly.");
        face: Face = Face::default(), meta("Face area", "Where on the front the eyes and mouth may show.");
        eyes: Eyes = Eyes::default(), meta("Eyes", "An atlas with one eye a cell.");
        mouth: Mouth = Mouth::default(), meta("Mouth", "An atlas with one mouth a cell.");
        expressions: Vec<Expression> = Vec::new(), meta("Expressions", "Named picks of both eyes and the mouth.");
        clips: Vec<Clip> = Vec::new(), meta("Clips", "Animations.");
        clip: String = String::new(), meta("Clip", "The name of the clip that plays; empty for the rest pose.");
    }
}

section! {
    Ball {
        name: String = "ball".into(), meta("Name", "Clips find the shape by it.");
        center: Vec3 = Vec3::ZERO, meta("Centre", "Its place in the character.").length(-1.5, 1.5);
        radius: f32 = 0.25, meta("Radius", "Its size.").length(0.01, 1.0).within(0.0, 1000.0);
        color: Vec3 = vec3(0.95, 0.36, 0.48), meta("Colour", "Its colour.").color();
        shape: ShapeKind = ShapeKind::Sphere, meta("Shape", "Ellipsoids make feet, capsules limbs, tubes tails and horns, and wedges blades.");
        role: ShapeRole = ShapeRole::Add, meta("Role", "Whether it adds to the body, carves it, or only paints it.");
        stretch: Vec3 = Vec3::ONE,
            meta("Stretch", "Half its width, height and depth, as a share of the radius.").slider(0.1, 4.0, "×").within(0.01, 100.0);
        rotation_deg: Vec3 = Vec3::ZERO, meta("Rotation", "Turns it about Z, then X, then Y.").angle();
        tip: Vec3 = vec3(0.0, 0.3, 0.0), meta("Tip", "A capsule's or a tube's far end, from its centre.").length(-1.0, 1.0);
        taper: f32 = 1.0, meta("Taper", "How wide it is at its tip or its top, against its base.").slider(0.0, 2.0, "×").within(0.0, 100.0);
        bend: Vec3 = vec3(0.1, 0.0, 0.0), meta("Bend", "How far a tube's middle lies from the straight line.").length(-0.5, 0.5);
        rounding: f32 = 0.35, meta("Rounding", "How round its edges are.").share();
        thickness: f32 = 0.35, meta("Thickness", "The radius of a torus's wire, as a share of the radius.").slider(0.05, 1.0, "×").within(0.001, 100.0);
        blend: f32 = 1.0,
            meta("Join sharpness", "How this shape blends into the rest, as a multiple of the character's join sharpness. Higher is crisper.").slider(0.2, 10.0, "×").within(0.05, 100.0).logarithmic();
        finish: Finish = Finish::Usual, meta("Finish", "Standard takes the character's highlight and matcap as they are.");
        pattern: Pattern = Pattern::Plain, meta("Pattern", "It moves with the shape.");
        pattern_color: Vec3 = vec3(1.0, 0.9, 0.7), meta("Pattern colour", "Of the stripes, the spots, or the top of the gradient.").color();
        pattern_size: f32 = 0.5,
            meta("Pattern size", "How far apart the marks are, or how far a gradient reaches from the middle, as a share of the radius.").slider(0.05, 3.0, "×").within(0.01, 100.0).logarithmic();
        prop: String = String::new(),
            meta("Prop", "Shapes with the same name here melt and carve only among themselves, and the first of them carries the others. Empty for the body.");
        repeat: u32 = 1, meta("Repeat", "How many copies form a ring around its parent's centre, as for spikes and petals.").slider(1.0, 16.0, "×").within(1.0, 256.0);
        repeat_axis: RepeatAxis = RepeatAxis::Y, meta("Repeat axis", "The parent's own axis that the repeats go round.");
        parent: String = String::new(), meta("Parent", "The shape that carries it. A mirror image is carried by its parent's, if that has one.");
        pivot: Vec3 = Vec3::ZERO, meta("Pivot", "The point that keys turn and scale it about, from its centre.").length(-1.0, 1.0);
        follow_through: f32 = 0.0, meta("Follow-through", "In clips it lags and settles, as ears and tails do.").share();
        softness: f32 = 0.01, meta("Softness", "The width of a painted edge.").length(0.0, 0.2).at_least(0.0);
        mirror: bool = false, meta("Mirror", "Repeat it on the other side of X.");
        hidden: bool = false, meta("Hidden", "Leave it out of the picture and of exports.");
    }
}

choice! {
    ShapeKind {
        Sphere = "Sphere",
        Ellipsoid = "Ellipsoid",
        Capsule = "Capsule",
        Box = "Rounded box",
        Torus = "Torus",
        Tube = "Curved tube",
        Cone = "Cone",
        Cylinder = "Cylinder",
        Wedge = "Wedge",
    }
}

choice! {
    Finish {
        Usual = "Standard",
        Matte = "Matte",
        Glossy = "Glossy",
        Metal = "Metal",
        Glowing = "Glowing",
        Jelly = "Jelly",
    }
}

choice! {
    Pattern {
        Plain = "Plain",
        Stripes = "Stripes",
        Spots = "Spots",
        Gradient = "Gradient",
        Bumps = "Bumps",
    }
}

choice! {
    RepeatAxis {
        X = "X, sideways",
        Y = "Y, upright",
        Z = "Z, forward",
    }
}

choice! {
    ShapeRole {
        Add = "Add",
        Carve = "Carve",
        Paint = "Paint",
    }
}

section! {
    Transform {
        position: Vec3 = Vec3::ZERO, meta("Position", "Moves the character.").length(-2.0, 2.0);
        rotation_deg: Vec3 = Vec3::ZERO, meta("Rotation", "Turns it about Z, then X, then Y.").angle();
        scale: Vec3 = Vec3::ONE, meta("Scale", "Scales it along its own axes.").slider(0.25, 2.0, "×").within(0.001, 1000.0);
    }
}

pub fn rotation_from_degrees(degrees: Vec3) -> Quat {
    Quat::from_euler(
        EulerRot::YXZ,
        degrees.y.to_radians(),
        degrees.x.to_radians(),
        degrees.z.to_radians(),
    )
}

/// Of the angles that give this rotation, those nearest to `near`, so that a key does not spin the long way round.
pub fn degrees_near(rotation: Quat, near: Vec3) -> Vec3 {
    let (y, x, z) = rotation.to_euler(EulerRot::YXZ);
    let direct = vec3(x, y, z).map(f32::to_degrees);
    let [first, second] = [
        direct,
        vec3(180.0 - direct.x, direct.y + 180.0, direct.z + 180.0),
    ]
    .map(|degrees| degrees + 360.0 * ((near - degrees) / 360.0).round());
    if first.distance(near) <= second.distance(near) {
        first
    } else {
        second
    }
}

impl Transform {
    pub fn matrix(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(
            self.scale,
            rotation_from_degrees(self.rotation_deg),
            self.position,
        )
    }
}

section! {
    Highlight {
        enabled: bool = true, meta("Enabled", "Show the highlight.");
        tightness: f32 = 0.8,
            meta("Tightness", "Higher gives a smaller spot; at 1 it is gone.").slider(0.0, 1.0, "of 1").unity("_HighlightTightness");
    }
}

section! {
    Matcap {
        enabled: bool = true, meta("Enabled", "Show the matcap.");
        source: MatcapSource = MatcapSource::Softbox,
            meta("Image", "`File(\"path\")`, `Softbox`, `Pearl` or `Dusk`.").unity("_MatcapTex");
        bias: f32 = 0.1, meta("Fresnel bias", "How much shows where the surface faces the camera.").slider(0.0, 1.0, "×").unity("_FresnelBias");
        intensity: f32 = 0.6, meta("Intensity", "Scales both the image and the Fresnel term.").gain(2.0).unity("_FresnelIntensity");
        power: f32 = 3.0,
            meta("Fresnel power", "Higher keeps the shine closer to the edge.").slider(0.5, 8.0, "exp").at_least(0.0).unity("_FresnelPower");
        tint: Vec3 = Vec3::ONE, meta("Matcap tint", "Multiplies the image.").color().unity("_MatcapTint");
        transposed: bool = false, meta("Transposed", "Swap u and v, as the Unity tutorial does.").rare();
    }
}

section! {
    Bands {
        enabled: bool = false, meta("Enabled", "Replace the smooth light by bands.");
        count: u32 = 3, meta("Count", "How many bands.").slider(2.0, 6.0, "bands").within(2.0, 64.0);
        softness: f32 = 0.06, meta("Softness", "The width of the step between two bands.").share();
        shade: Vec3 = vec3(0.45, 0.35, 0.6), meta("Shade colour", "Multiplies the darkest band.").color();
    }
}

section! {
    Rim {
        enabled: bool = false, meta("Enabled", "Show the rim light.");
        color: Vec3 = vec3(0.5, 0.45, 0.4), meta("Colour", "The light added at the edge.").color();
        width: f32 = 0.35, meta("Width", "How far in from the edge it reaches.").share();
    }
}

section! {
    Outline {
        enabled: bool = false, meta("Enabled", "Show the outline.");
        color: Vec3 = vec3(0.03, 0.01, 0.03), meta("Colour", "The ink.").color();
        width: f32 = 0.015, meta("Width", "The thickness of the line.").length(0.0, 0.06).within(0.0, 10.0);
    }
}

section! {
    Occlusion {
        enabled: bool = false, meta("Enabled", "Shade the creases.");
        strength: f32 = 0.6, meta("Strength", "How dark a crease gets.").share();
        reach: f32 = 0.2, meta("Distance", "How far off a shape still shades.").length(0.02, 0.6).within(0.001, 100.0);
    }
}

section! {
    Jelly {
        depth: f32 = 0.7,
            meta("Clarity", "Higher is clearer. Jelly of this thickness shows its shape's full colour, and thinner parts are paler.").length(0.05, 3.0).within(0.001, 1000.0).logarithmic().unity("_JellyDepth");
        ior: f32 = 1.25, meta("Refraction", "How strongly it bends and magnifies what is inside.").slider(1.0, 1.8, "IOR").within(1.0, 4.0).unity("_JellyRefraction");
        backlight: Vec3 = Vec3::splat(0.9), meta("Light behind", "The light that shines through it.").color().unity("_JellyBacklight");
        glow: f32 = 0.25, meta("Inner glow", "A soft light in its own colour, strongest where it is thick.").gain(2.0).unity("_JellyGlow");
        bubbles: f32 = 0.25, meta("Bubbles", "How many bubbles hang in it.").share().unity("_JellyBubbles");
        bubble_size: f32 = 0.045, meta("Bubble size", "The radius of the largest.").length(0.02, 0.12).within(0.01, 10.0).unity("_JellyBubbleSize");
    }
}

impl Character {
    pub fn has_jelly(&self) -> bool {
        self.has_finish(Finish::Jelly)
    }

    pub fn has_finish(&self, finish: Finish) -> bool {
        self.balls
            .iter()
            .any(|ball| ball.finish == finish && !ball.hidden)
    }
}

impl Ball {
    /// A capsule's or a tube's far end, from its centre. It is zero for other shapes.
    pub fn tip_offset(&self) -> Vec3 {
        match self.shape {
            ShapeKind::Capsule | ShapeKind::Tube => {
                rotation_from_degrees(self.rotation_deg) * self.tip
            }
            _ => Vec3::ZERO,
        }
    }

    /// With its mirror image and its repeats.
    pub fn copies(&self) -> usize {
        (1 + usize::from(self.mirror)) * self.repeat as usize
    }
}
