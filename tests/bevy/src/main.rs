//! Photographs each scene that `bevy.test.js` has written, and saves it in the folder that it names.

use std::time::Duration;

use bevy::{
    app::ScheduleRunnerPlugin,
    camera::{RenderTarget, ScalingMode},
    core_pipeline::{prepass::DepthPrepass, tonemapping::Tonemapping},
    light::GlobalAmbientLight,
    prelude::*,
    render::{
        RenderPlugin,
        render_resource::TextureFormat,
        view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk},
    },
    window::ExitCondition,
};

// It declares the exports as modules, and has `add_exports`, `FOLDER` and `SHOTS`.
include!(env!("GLISTEN_SCENES"));

/// A scene is drawn this many times once all of it has loaded, since pipelines take a few frames to be made.
const SETTLING_FRAMES: u32 = 5;

struct Shot {
    size: [u32; 2],
    eye: [f32; 3],
    fov_deg: f32,
    is_orthographic: bool,
    /// Whether MSAA and the depth prepass are on.
    has_effects: bool,
    /// It spawns the scene, and may spawn the camera too.
    stage: fn(&mut World, &AssetServer),
    /// It runs once the scene has been drawn, before the frames that are photographed.
    change: fn(&mut World),
}

#[derive(Resource, Default)]
struct Progress {
    shot: usize,
    frames: u32,
}

fn main() -> AppExit {
    let mut app = App::new();
    let window = WindowPlugin {
        primary_window: None,
        exit_condition: ExitCondition::DontExit,
        ..default()
    };
    let render = RenderPlugin {
        synchronous_pipeline_compilation: true,
        ..default()
    };
    app.add_plugins(DefaultPlugins.set(window).set(render))
        .add_plugins(ScheduleRunnerPlugin::run_loop(Duration::ZERO))
        .insert_resource(GlobalAmbientLight::NONE)
        .init_resource::<Progress>()
        .add_systems(Update, photograph);
    add_exports(&mut app);
    app.run()
}

fn photograph(world: &mut World) {
    let Progress {
        shot: number,
        frames,
    } = *world.resource::<Progress>();
    let Some(shot) = SHOTS.get(number) else {
        world.write_message(AppExit::Success);
        return;
    };
    if frames == 0 {
        set_stage(world, shot);
    } else if !has_loaded(world) {
        return;
    } else if frames == SETTLING_FRAMES {
        (shot.change)(world);
    } else if frames == 2 * SETTLING_FRAMES {
        let target = world
            .query::<&RenderTarget>()
            .single(world)
            .unwrap()
            .clone();
        let next = move |_: On<ScreenshotCaptured>, mut progress: ResMut<Progress>| {
            *progress = Progress {
                shot: number + 1,
                frames: 0,
            };
        };
        world
            .spawn(Screenshot(target))
            .observe(save_to_disk(format!("{FOLDER}/{number}.png")))
            .observe(next);
    }
    world.resource_mut::<Progress>().frames += 1;
}

fn has_loaded(world: &mut World) -> bool {
    let mut models = world.query_filtered::<(), (With<WorldAssetRoot>, Without<Children>)>();
    let mut skies = world.query::<&EnvironmentMapLight>();
    let images = world.resource::<Assets<Image>>();
    let is_there = |sky: &EnvironmentMapLight| {
        images.contains(&sky.specular_map) && images.contains(&sky.diffuse_map)
    };
    models.iter(world).next().is_none() && skies.iter(world).all(is_there)
}

fn set_stage(world: &mut World, shot: &Shot) {
    let mut tops = world.query_filtered::<Entity, (With<Transform>, Without<ChildOf>)>();
    for entity in tops.iter(world).collect::<Vec<_>>() {
        world.despawn(entity);
    }
    let asset_server = world.resource::<AssetServer>().clone();
    (shot.stage)(world, &asset_server);
    world.flush();

    let spawned = world
        .query_filtered::<Entity, With<Camera3d>>()
        .iter(world)
        .next();
    let camera = spawned.unwrap_or_else(|| world.spawn(Camera3d::default()).id());
    let [width, height] = shot.size;
    let picture = world.add_asset(Image::new_target_texture(
        width,
        height,
        TextureFormat::Rgba8UnormSrgb,
        None,
    ));
    let (eye, fov) = (Vec3::from(shot.eye), shot.fov_deg.to_radians());
    let projection = if shot.is_orthographic {
        let viewport_height = 2.0 * eye.length() * (fov / 2.0).tan();
        Projection::from(OrthographicProjection {
            scaling_mode: ScalingMode::FixedVertical { viewport_height },
            ..OrthographicProjection::default_3d()
        })
    } else {
        Projection::from(PerspectiveProjection { fov, ..default() })
    };
    let mut camera = world.entity_mut(camera);
    let place = Transform::from_translation(eye).looking_at(Vec3::ZERO, Vec3::Y);
    camera.insert((
        RenderTarget::from(picture),
        projection,
        place,
        Tonemapping::None,
        Msaa::Off,
    ));
    if shot.has_effects {
        camera.insert((Msaa::Sample4, DepthPrepass));
    }
}

/// The editor centres a stone's box, and puts its farthest vertex at distance 1.
#[allow(dead_code, reason = "BEVY_CASES may leave out the cases that call it")]
fn fit_as_editor(world: &mut World) {
    world.resource_scope(|world, meshes: Mut<Assets<Mesh>>| {
        for (mesh, mut place) in world
            .query_filtered::<(&Mesh3d, &mut Transform), With<ChildOf>>()
            .iter_mut(world)
        {
            let positions = meshes
                .get(mesh)
                .unwrap()
                .attribute(Mesh::ATTRIBUTE_POSITION)
                .unwrap();
            let points = || {
                positions
                    .as_float3()
                    .unwrap()
                    .iter()
                    .copied()
                    .map(Vec3::from)
            };
            let center = points()
                .fold(Vec3::MAX, Vec3::min)
                .midpoint(points().fold(Vec3::MIN, Vec3::max));
            let radius = points()
                .map(|point| point.distance(center))
                .fold(0.0, f32::max);
            *place = *place
                * Transform::from_scale(Vec3::splat(radius.recip()))
                * Transform::from_translation(-center);
        }
    });
}

/// One of Bevy's own objects.
fn solid(world: &mut World, shape: impl Into<Mesh>, at: [f32; 3], material: StandardMaterial) {
    let (mesh, material) = (world.add_asset(shape.into()), world.add_asset(material));
    world.spawn((
        Mesh3d(mesh),
        MeshMaterial3d::<StandardMaterial>(material),
        Transform::from_translation(at.into()),
    ));
}

/// The one component of its kind in the scene.
#[allow(dead_code, reason = "BEVY_CASES may leave out the cases that call it")]
fn the<T: Component<Mutability = bevy::ecs::component::Mutable>>(world: &mut World) -> Mut<'_, T> {
    world.query::<&mut T>().single_mut(world).unwrap()
}
