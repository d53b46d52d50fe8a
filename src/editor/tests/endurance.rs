//! A long day's work, at random.

use super::driver::Driver;
use crate::{
    editor::{
        actions::{Action, Purpose},
        commands::Command,
    },
    preset::{
        MapRole, Preset,
        table::{self, Node},
    },
    scene::Part,
    testing::{compass, write_sky},
};

/// Moves one parameter within its slider, or now and then to an end of its hard range.
fn edit(preset: &mut Preset, random: &mut fastrand::Rng) {
    let mut paths = Vec::new();
    table::walk(preset, &mut |path, field| {
        paths.extend((!field.value.node().numbers().is_empty()).then(|| path.to_owned()))
    });
    // Clips would crowd out all else, and the largest bake is only slow.
    paths.retain(|path| {
        !path.ends_with("bake.size") && (!path.contains("clips") || random.u8(..20) == 0)
    });
    let field = table::find(preset, &paths[random.usize(..paths.len())]).unwrap();
    let soft = field.meta.soft;
    let hard = field.meta.hard;
    let mut number =
        || [hard.0, hard.1, soft.0 + (soft.1 - soft.0) * random.f32()][random.usize(..24).min(2)];
    match field.value.node() {
        Node::Number(value) => *value = number(),
        Node::Count(value) => *value = number() as u32,
        Node::Pair(value) => *value = glam::vec2(number(), number()),
        Node::Triple(value) => *value = glam::vec3(number(), number(), number()),
        Node::Flag(value) => *value ^= true,
        Node::Choice(choice) => choice.select(random.usize(..choice.labels().len())),
        Node::Text(_) | Node::Path(_) | Node::Group(_) => {}
    }
}

/// Metal does not report it.
#[cfg(not(target_os = "macos"))]
fn gpu_bytes(user: &mut Driver) -> u64 {
    user.settle();
    let gpu = &user.editor().graphics.renderer.gpu;
    gpu.finish(gpu.encoder("all work so far")).unwrap();
    gpu.device
        .generate_allocator_report()
        .expect("the driver reports its memory")
        .total_allocated_bytes
}

#[test]
fn two_thousand_random_steps_lose_nothing_and_leak_nothing() {
    for (name, seed) in [("diamond", 1), ("sprout", 2)] {
        let mut user = Driver::new(name);
        let mut random = fastrand::Rng::with_seed(seed);
        let start = user.preset().clone();
        let skies = ["a.exr", "b.png", "c.ktx2"].map(|file| user.path(file));
        skies
            .iter()
            .for_each(|path| drop(write_sky(path, 16, compass)));
        #[cfg(not(target_os = "macos"))]
        let bytes_before = gpu_bytes(&mut user);
        for step in 1..=1000 {
            let sky = skies[random.usize(..skies.len())].clone();
            match random.u8(..20) {
                0..=2 => user
                    .editor()
                    .workspace
                    .actions
                    .push(Action::Command(Command::Undo)),
                3 => user
                    .editor()
                    .workspace
                    .actions
                    .push(Action::Command(Command::Redo)),
                4 => user.editor().workspace.actions.push(Action::Chosen(
                    Purpose::Load(Part::Map(MapRole::SHADED[random.usize(..4)])),
                    sky,
                )),
                5 => {
                    _ = user.harness.set_size(egui::vec2(
                        random.u32(400..1500) as f32,
                        random.u32(150..900) as f32,
                    ))
                }
                _ => edit(&mut user.editor().workspace.document.preset, &mut random),
            }
            user.harness.step();
            if step % 100 == 0 {
                user.preset().save(&user.path("saved.ron")).unwrap();
                assert_eq!(
                    &Preset::load(&user.path("saved.ron")).unwrap(),
                    user.preset(),
                    "{name}, step {step}"
                );
                assert!(
                    user.editor().workspace.lend().0.store.bytes() < 256 << 20,
                    "{name}, step {step}"
                );
            }
        }
        user.wait_until(|user| user.editor().workspace.tasks.running().is_empty());
        assert_ne!(user.preset(), &start);
        while user.editor().workspace.document.can_undo() {
            user.editor().workspace.document.undo();
        }
        assert_eq!(user.preset(), &start);
        user.editor().graphics.renderer.gpu.check().unwrap();
        #[cfg(not(target_os = "macos"))]
        {
            user.harness.set_size(egui::vec2(1280.0, 720.0));
            let bytes_after = gpu_bytes(&mut user);
            assert!(bytes_before > 0);
            assert!(
                bytes_after <= bytes_before * 5 / 4,
                "{name}: from {bytes_before} to {bytes_after}"
            );
        }
    }
}
