{% extends "bevy/module.rs" %}

{% block build %}
        app.add_systems(PostUpdate, animate.before(TransformSystems::Propagate).before(bevy::asset::AssetEventSystems));
{% endblock %}

{% block required %}, Player{% endblock %}

{% block subject %}
pub struct Clip {
    pub name: &'static str,
    pub seconds: f32,
    pub looped: bool,
    /// They are evenly spaced, with one at each end.
    frames: std::ops::Range<usize>,
}

const REST: Clip = Clip { name: "", seconds: 1.0, looped: false, frames: 0..1 };
pub const CLIPS: &[Clip] = &[
{% for clip in own.contents.clips %}
    Clip { name: {{ clip.name | rust_string }}, seconds: {{ clip.seconds }}, looped: {{ "true" if clip.looped else "false" }}, frames: {{ clip.frames | join("..") }} },
{% endfor %}
];
/// Each has the left eye's, the right eye's and the mouth's cells, counted from 1.
pub const EXPRESSIONS: &[(&str, Vec3)] = &[
{% for expression in own.contents.expressions %}
    ({{ expression.name | rust_string }}, Vec3::new({{ expression.picks | join(".0, ") }}.0)),
{% endfor %}
];

/// Where each part of a frame starts. It begins with the body's position, quaternion and scale.
const SHADOW: usize = 10;
const PICKS: usize = 15;
const POSE: usize = 18;
const FRAME_LENGTH: usize = POSE + 4 * ({{ own.pose_rows }} - 1);
/// Keeps the shadow clear of a floor at the character's feet.
const SHADOW_LIFT: f32 = 0.002;

/// Every [`Subject`] has one, which plays its clips.
#[derive(Component)]
pub struct Player {
    /// How far into the clip it is.
    pub seconds: f32,
    pub speed: f32,
    clip: &'static Clip,
    picks: Option<Vec3>,
}

impl Default for Player {
    fn default() -> Self {
        let mut player = Self { seconds: 0.0, speed: 1.0, clip: &REST, picks: None };
        player.play({{ own.contents.playing | rust_string }});
        player
    }
}

impl Player {
    /// Starts a clip. An unknown name gives the rest pose.
    pub fn play(&mut self, name: &str) {
        self.clip = CLIPS.iter().find(|clip| clip.name == name).unwrap_or(&REST);
        self.seconds = 0.0;
    }

    /// Holds an expression, whatever the clip shows. An unknown name gives the face back to the clip.
    pub fn set_expression(&mut self, name: &str) {
        self.picks = EXPRESSIONS.iter().find(|(own, _)| *own == name).map(|(_, picks)| *picks);
    }

    /// Whether a clip that does not loop has come to its end.
    pub fn is_finished(&self) -> bool {
        !self.clip.looped && self.seconds >= self.clip.seconds
    }

    fn frame(&self, motion: &[f32]) -> Vec<f32> {
        let Clip { seconds, looped, frames, .. } = self.clip;
        let share = if *looped { (self.seconds / seconds).rem_euclid(1.0) } else { (self.seconds / seconds).clamp(0.0, 1.0) };
        let at = share * (frames.len() - 1) as f32;
        let [from, to] = [at.floor(), at.ceil()].map(|index| &motion[(frames.start + index as usize) * FRAME_LENGTH..][..FRAME_LENGTH]);
        let mut frame: Vec<_> = from.iter().zip(to).map(|(from, to)| from + (to - from) * at.fract()).collect();
        self.picks.unwrap_or(Vec3::from_slice(&from[PICKS..])).write_to_slice(&mut frame[PICKS..]);
        frame
    }
}

#[derive(Resource)]
struct Parts {
    motion: Vec<f32>,
    material: GlistenMaterial,
    body: Handle<Mesh>,
    shadow: Handle<Mesh>,
    shadow_image: Handle<Image>,
}

impl FromWorld for Parts {
    fn from_world(world: &mut World) -> Self {
        Self {
            motion: floats(include_bytes!({{ files.motion | rust_string }})),
            material: GlistenMaterial::new(world, LOOKS[0].1),
            body: world.add_asset(Cuboid::new({{ own.box | join(", ") }})),
            shadow: world.add_asset(Plane3d::default()),
            shadow_image: decoded(world, include_bytes!({{ files.shadow_image | rust_string }}), "png", true, ImageAddressMode::ClampToEdge),
        }
    }
}

#[derive(Component)]
struct Rig {
    body: Entity,
    shadow: Entity,
    decal: Handle<StandardMaterial>,
}

fn assemble(
    added: On<Add, Subject>,
    parts: Res<Parts>,
    mut materials: ResMut<Assets<GlistenMaterial>>,
    mut decals: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    let material = materials.add(parts.material.clone());
    let decal = decals.add(StandardMaterial {
        base_color: Color::linear_rgb({{ own.shadow_color | join(", ") }}),
        base_color_texture: Some(parts.shadow_image.clone()),
        unlit: true,
        alpha_mode: AlphaMode::Blend,
        ..default()
    });
    let stance = {{ transform(stance) | indent }};
    let stance = commands.spawn((stance, Visibility::default(), ChildOf(added.entity))).id();
    let body = commands.spawn((Mesh3d(parts.body.clone()), MeshMaterial3d(material.clone()), ChildOf(stance))).id();
    let shadow = (Mesh3d(parts.shadow.clone()), MeshMaterial3d(decal.clone()), bevy::light::NotShadowCaster);
    let shadow = commands.spawn((shadow, ChildOf(added.entity))).id();
    commands.entity(added.entity).insert((Worn(vec![(0, material)]), Rig { body, shadow, decal }));
}

fn animate(
    time: Res<Time>,
    parts: Res<Parts>,
    mut characters: Query<(&mut Player, &Rig, &Worn)>,
    mut transforms: Query<&mut Transform>,
    mut materials: ResMut<Assets<GlistenMaterial>>,
    mut decals: ResMut<Assets<StandardMaterial>>,
) {
    for (mut player, rig, Worn(worn)) in &mut characters {
        player.seconds += player.speed * time.delta_secs();
        let frame = player.frame(&parts.motion);
        let vector = |start: usize| Vec3::from_slice(&frame[start..]);
        if let Ok([mut body, mut shadow]) = transforms.get_many_mut([rig.body, rig.shadow]) {
            *body = Transform { translation: vector(0), rotation: Quat::from_slice(&frame[3..]).normalize(), scale: vector(7) };
            shadow.translation = vector(SHADOW) + Vec3::Y * SHADOW_LIFT;
            shadow.scale = Vec3::splat(frame[SHADOW + 3].max(0.001));
        }
        if let Some(mut material) = materials.get_mut(&worn[0].1) {
            let rows = frame[POSE..].chunks(4).map(Vec4::from_slice).chain([vector(PICKS).extend(0.0)]);
            material.pose.iter_mut().zip(rows).for_each(|(row, posed)| *row = posed);
        }
        if let Some(mut decal) = decals.get_mut(&rig.decal) {
            decal.base_color.set_alpha(frame[SHADOW + 4]);
        }
    }
}
{% endblock %}
