// Exports as Bevy itself draws them, against the editor's own picture. Each case is a few lines of a game's Rust.
// BEVY_CASES narrows them to the names that match it.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { test } from 'node:test';
import { glisten, here, meanColor, pixelsOf, psnr, shrunk, WITH_EFFECTS, writeSky } from '../clients/support.js';

const SIDE = 192;
/** Both draw this many times larger, at one sample a pixel, and are averaged down. */
const FACTOR = 2;
const PLAIN = ['display=(tone_map: Clip)', 'flare.strength=0', 'shadow.enabled=false', 'ground.enabled=false'];
const STONE_VIEW = { eye: [1, 2, 3], fov: 32 };
const FIGURE_VIEW = { eye: [0.8, 0.5, 3.4], fov: 40 };
const WAVES = 'environment=(source: File("sky.png"))';
const ODD_NAME = 'Red "one" {}';

const FIGURES = { drizzle: ['drizzle'], sprout: ['sprout', 'engine.scene_light=true'], jelly: ['jelly'] };
/** A preset and settings for each module. */
const EXPORTS = {
  cubemap: ['diamond', `engine.variants=[(name: ${JSON.stringify(ODD_NAME)}, color: (1, 0.2, 0.1))]`],
  one_pass: ['diamond', 'material.one_pass=true', 'environment=(source: File("sky.png"), export_8bit: true)'],
  quick: ['quick-diamond'],
  probe: ['quick-diamond', 'engine.scene_probe=true', 'material.specular_strength=0'],
  traced: ['traced-ruby', 'material.traced.max_hits=8'],
  ...Object.fromEntries(WITH_EFFECTS.map((stone) => [stone.replace('-', '_'), [stone, 'material.mode=Quick']])),
  ...FIGURES,
  ring: ['halo', 'material.stone_environment=None', WAVES],
  halo: ['halo'],
  band: ['band'],
};

writeSky('sky.png', (direction) => direction.map((part) => 0.5 + 0.45 * Math.sin(5 * part)));
mkdirSync('assets');
const SKY = glisten('convert sky.png -o assets/sky --for bevy --size 128 --compress bc6h').replace(/^wrote .*\n/gm, '');
glisten('environment halo -o studio.exr --size 128');
const STUDIO = glisten('convert studio.exr -o assets/studio --for bevy --size 128').replace(/^wrote .*\n/gm, '');
/** What `convert` prints is for a system that has these two. */
const under = (printed) => `{ let mut commands = world.commands(); ${printed} }`;

const spawn = (of, place = 'Transform::IDENTITY') => `world.spawn((${of}::Subject::default(), ${place}));`;
const paint = (color, more = '') => `StandardMaterial { base_color: Color::linear_rgb(${color}), ${more} ..default() }`;
const FURNITURE = `
  solid(world, Plane3d::new(Vec3::Y, Vec2::splat(9.0)), [0.0, -1.2, 0.0], ${paint('0.2, 0.22, 0.3')});
  solid(world, Cuboid::new(1.0, 3.0, 0.4), [-0.6, 0.0, -1.8], ${paint('0.5, 0.2, 0.1')});
  world.spawn((DirectionalLight { illuminance: 2500.0, shadow_maps_enabled: true, ..default() }, Transform::from_xyz(-2.0, 4.0, 3.0).looking_at(Vec3::ZERO, Vec3::Y)));`;
const wall = (z) => `solid(world, Cuboid::new(9.0, 9.0, 0.01), [0.0, 0.0, ${z}], ${paint('0.0, 0.0, 1.0', 'unlit: true,')});`;
const playing = (of, clip, seconds) => `let mut player = the::<${of}::Player>(world); player.play("${clip}"); (player.seconds, player.speed) = (${seconds}, 0.0);`;

/** A piece is exported in metres, and the editor gives it a radius of 1. The web export states the true one. */
function ringScale(of) {
  const [preset] = EXPORTS[of];
  glisten(`export ${preset} --to three -o measured/${of}`, ['ground.enabled=false']);
  const radius = Number(/"radius":([\d.e-]+)/.exec(readFileSync(`measured/${of}/data.js`, 'utf8'))[1]);
  return `Transform::from_scale(Vec3::splat(${(1 / radius).toFixed(3)}))`;
}

const stone = (name, of, more = {}) => ({ name, of, ...STONE_VIEW, stage: FURNITURE + spawn(of), effects: true, ...more, change: `${of in FIGURES || of === 'ring' ? '' : 'fit_as_editor(world);'} ${more.change ?? ''}` });
const figure = (name, of, more = {}) => stone(name, of, { ...FIGURE_VIEW, change: playing(of, '', '0.0'), rendered: ['material.clip=""'], ...more });
const sorting = (of, [behind, before]) => [[behind, false], [before, true]].map(([z, isHidden]) => ({
  name: `${of} ${isHidden ? 'behind' : 'before'} a wall`, of, eye: [0, 0, 4], fov: 32, size: [32, 32], effects: true, stage: spawn(of) + wall(z),
  check: (pixels) => assert.equal(pixels[4 * 528] + pixels[4 * 528 + 1] < 3 && pixels[4 * 528 + 2] > 250, isHidden),
}));

/** A GLB has the engine's lighting, so only its hue can be the editor's. */
function model(preset, view, scale = '1.0') {
  glisten(`export ${preset} --to gltf -o assets/${preset}`);
  const stage = `${under(STUDIO)} world.spawn((WorldAssetRoot(asset_server.load("${preset}/${preset}.glb#Scene0")), Transform::from_scale(Vec3::splat(${scale}))));`;
  return { name: `the GLB of ${preset}`, ...view, stage };
}

const ALL_CASES = [
  ...['cubemap', 'one_pass', 'quick', 'traced', ...WITH_EFFECTS.map((name) => name.replace('-', '_'))].map((of) => stone(`the stone ${of}`, of)),
  stone('a stone without MSAA, orthographic', 'quick', { effects: false, orthographic: true }),
  stone('a colour variant', 'cubemap', { stage: `world.spawn(cubemap::Subject::variant(${JSON.stringify(ODD_NAME)}).unwrap());`, rendered: ['material.tint=(1, 0.2, 0.1)'] }),
  stone('a change in the game reaches both passes', 'cubemap', {
    change: 'let tuned = &mut the::<cubemap::Subject>(world).properties; (tuned.tint, tuned.ior) = (Vec3::new(0.0, 0.5, 1.0), 1.5);',
    rendered: ['material.tint=(0, 0.5, 1)', 'material.ior=1.5'],
  }),
  stone('a glow that changes in the game', 'magic_crystal', { change: 'the::<magic_crystal::Subject>(world).properties.effects_glow = Vec3::X;', rendered: ['material.effects.glow=(1, 0, 0)'] }),
  stone("a stone under the scene's own sky", 'probe', { stage: under(SKY) + spawn('probe'), rendered: [WAVES] }),
  ...sorting('quick', ['-1.1', '1.1']),
  ...sorting('cubemap', ['-1.1', '1.1']),
  figure('a character', 'drizzle'),
  figure('a character, moved, turned and scaled', 'drizzle', {
    stage: spawn('drizzle', 'Transform { translation: Vec3::new(0.2, 0.1, -0.3), rotation: Quat::from_rotation_y(0.610865), scale: Vec3::new(1.1, 0.8, 0.9) }'),
    rendered: ['material.clip=""', 'material.body=(position: (0.2, 0.1, -0.3), rotation_deg: (0, 35, 0), scale: (1.1, 0.8, 0.9))'],
  }),
  figure('a character with an expression, orthographic', 'drizzle', {
    orthographic: true,
    change: `${playing('drizzle', '', '0.0')} player.set_expression("surprised");`,
    rendered: ['material.clip=""', 'material.eyes.left=6', 'material.eyes.right=6', 'material.mouth.index=2'],
  }),
  figure("a character in a clip, under the scene's light", 'sprout', {
    stage: `${spawn('sprout')} world.spawn((DirectionalLight { illuminance: 3135.0, color: Color::linear_rgb(0.2, 1.0, 0.5), ..default() }, Transform::from_xyz(1.0, 2.0, 1.0).looking_at(Vec3::ZERO, Vec3::Y)));`,
    change: playing('sprout', 'walk', '0.3'),
    rendered: ['material.clip="walk"', 'light=(direction: (1, 2, 1), color: (0.2, 1, 0.5))'],
    flags: '--time 0.3',
  }),
  figure('jelly attacks', 'jelly', { change: playing('jelly', 'attack', '0.3'), rendered: ['material.clip="attack"'], flags: '--time 0.3' }),
  ...sorting('sprout', ['0.3', '0.75']),
  {
    name: 'the sky that convert prints',
    ...STONE_VIEW,
    fov: 80,
    stage: under(SKY),
    check: (pixels) => {
      const settings = [WAVES, 'background=Environment', 'display=(tone_map: Clip)', `camera=(eye: (${STONE_VIEW.eye}), target: (0, 0, 0), fov_deg: 80)`];
      glisten(`render skybox -o sky-ours.png --size ${FACTOR * SIDE}x${FACTOR * SIDE} --samples 1`, settings);
      const ours = pixelsOf(readFileSync('sky-ours.png'));
      return isClose(psnr(pixels, ours, ours), 30);
    },
  },
  // The engine lights the metal, and the stones see none of it, so a ring is held to less.
  stone('a ring', 'ring', { stage: under(SKY) + spawn('ring', ringScale('ring')), flags: '--samples 8', least: 17 }),
  { name: 'a band without stones', ...STONE_VIEW, stage: under(STUDIO) + spawn('band', ringScale('band')), check: (pixels) => assert.ok(pixels.filter((red, at) => at % 4 === 0 && red > pixels[at + 2] + 40).length > 5000) },
  { ...model('traced-ruby', STONE_VIEW, '0.7'), check: (pixels) => hasHue(pixels, 0) },
  { ...model('jelly', { eye: [0.5, 1.6, 4], fov: 45 }), check: (pixels) => hasHue(pixels, 1, [192, 150]) },
  { ...model('traced-sapphire', STONE_VIEW, '0.7'), check: (pixels) => hasHue(pixels, 2) },
  {
    name: 'the picture for the manual',
    eye: [0, 2.6, 8],
    fov: 24,
    size: [1280, 560],
    effects: true,
    stage: `${under(STUDIO)} ${FURNITURE} ${spawn('jelly', 'Transform::from_xyz(2.2, -0.35, 0.0).with_scale(Vec3::splat(1.45))')} ${spawn('halo', `${ringScale('halo')}.with_translation(Vec3::new(-0.1, -0.75, 0.6))`)}
      ${spawn('traced', 'Transform::from_xyz(-2.4, -0.2, 0.0).with_rotation(Quat::from_rotation_x(0.3)).with_scale(Vec3::splat(0.7))')}`,
    check: (pixels) => assert.ok(new Set(pixels).size > 200),
  },
];
const CASES = ALL_CASES.filter(({ name }) => new RegExp(process.env.BEVY_CASES ?? '').test(name));

function isClose(decibels, least) {
  assert.ok(decibels >= least, `${decibels} dB`);
  return `${decibels.toFixed(1)} dB`;
}

function hasHue(pixels, channel, at = [192, 192]) {
  const color = meanColor(pixels, FACTOR * SIDE, at, 30);
  assert.ok(color.every((other, index) => index === channel || other < 0.85 * color[channel]), `${color}`);
}

function looksAsOurs(pixels, { of, eye, fov, orthographic, rendered = [], flags = '--time 0', least = 30 }, file) {
  const [preset, ...exported] = EXPORTS[of];
  const camera = `camera=(eye: (${eye}), target: (0, 0, 0), fov_deg: ${fov}, projection: ${orthographic ? 'Orthographic' : 'Perspective'})`;
  glisten(`render ${preset} -o ${file}-ours.png --size ${FACTOR * SIDE}x${FACTOR * SIDE} --transparent ${flags.includes('--samples') ? '' : '--samples 1 '}${flags}`, [...PLAIN, ...exported, ...rendered, camera]);
  const ours = shrunk(pixelsOf(readFileSync(`${file}-ours.png`)), SIDE, FACTOR);
  return isClose(psnr(shrunk(pixels, SIDE, FACTOR), ours, ours), least);
}

const folder = resolve(process.env.KEEP ?? '', 'bevy');
mkdirSync(folder, { recursive: true });
const modules = Object.keys(EXPORTS).filter((of) => CASES.some(({ stage }) => stage.includes(`${of}::`)));
for (const of of modules) glisten(`export ${EXPORTS[of][0]} --to bevy -o ${of}`, [...PLAIN, ...EXPORTS[of].slice(1)]);
const shot = ({ size = [FACTOR * SIDE, FACTOR * SIDE], eye, fov, orthographic, effects, stage, change = '' }) => `Shot {
  size: [${size}], eye: [${eye.map((part) => part.toFixed(2))}], fov_deg: ${fov}.0, is_orthographic: ${Boolean(orthographic)}, has_effects: ${Boolean(effects)},
  stage: |world, asset_server| { let _ = asset_server; ${stage} },
  change: |world| { let _ = &world; ${change} },
}`;
writeFileSync('scenes.rs', `${modules.map((of) => `#[path = ${JSON.stringify(resolve(of, 'mod.rs'))}] mod ${of};`).join('\n')}
  fn add_exports(app: &mut App) { let _ = &app; ${modules.map((of) => `app.add_plugins(${of}::GlistenPlugin);`).join('')} }
  const FOLDER: &str = ${JSON.stringify(folder)};
  const SHOTS: &[Shot] = &[${CASES.map(shot)}];`);

const env = { ...process.env, GLISTEN_SCENES: resolve('scenes.rs'), BEVY_ASSET_ROOT: resolve('.'), NO_COLOR: '1' };
const { status, stderr, error } = spawnSync('cargo', ['run', '--quiet', '--locked', '--manifest-path', here('../bevy/Cargo.toml')], { encoding: 'utf8', env, maxBuffer: 1e8 });

test('the modules compile without a warning, and Bevy logs no error', () => {
  assert.ok(status === 0 && !/ERROR|^warning/m.test(stderr), error ?? stderr.slice(0, 6000));
});

for (const [index, one] of status === 0 ? CASES.entries() : []) {
  test(one.name, (context) => {
    const figureOfMerit = (one.check ?? looksAsOurs)(pixelsOf(readFileSync(`${folder}/${index}.png`)), one, `${folder}/${index}`);
    if (figureOfMerit) context.diagnostic(figureOfMerit);
  });
}
