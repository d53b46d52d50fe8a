// Exports as Godot itself imports and draws them, against the editor's own picture.
// With GODOT_RENDERERS, every case runs in each renderer that it lists. Without, the quick ones run in Compatibility.
// GODOT_CASES narrows them to the names that match it.

import assert from 'node:assert/strict';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { test } from 'node:test';
import { ELABORATE, glisten, godot, here, pixelsOf, psnr, shrunk, WITH_EFFECTS, writeSky } from './support.js';

const renderers = process.env.GODOT_RENDERERS?.split(',');
const SIDE = 192;
/** Both draw this many times larger, at one sample a pixel, and are averaged down. Quick's picture depends on its size. */
const FACTOR = 2;
/** Godot's default is no curve, and it has neither our flare nor our ground. */
const PLAIN = ['display=(tone_map: Clip)', 'flare.strength=0', 'shadow.enabled=false', 'ground.enabled=false'];
const STONE_VIEW = { eye: [1, 2, 3], fov: 32 };
const FIGURE_VIEW = { eye: [0.8, 0.5, 3.4], fov: 32 };
const OF_SCENE = ['engine.scene_light=true', 'engine.scene_probe=true'];
const RED = 'engine.variants=[(name: "Red \\"one\\"", color: (1, 0.2, 0.1))]';

/**
 * A preset and settings for each mode of a stone, by its folder. Each gets all of `casesOfMode`.
 * @type {Record<string, string[]>}
 */
const MODES = {
  cubemap: ['diamond', RED],
  quick: ['quick-diamond'],
  traced: ['traced-ruby', 'material.traced.max_hits=8'],
};
/** @type {Record<string, string[]>} */
const CHARACTERS = { drizzle: ['drizzle'], sprout: ['sprout', 'engine.scene_light=true'], bolt: ['bolt'], jelly: ['jelly'], elaborate: ['sprout', ...ELABORATE] };
/** @type {Record<string, string[]>} */
const EXPORTS = {
  ...MODES,
  ...CHARACTERS,
  ...Object.fromEntries(WITH_EFFECTS.map((stone) => [stone, [stone, 'material.mode=Quick']])),
  others: ['quick-diamond', 'material.effects=(frost: 0.2, needles: 0.5, zoning: 1, zone_bands: 2)'],
  baked: ['game-ruby'],
  onePass: ['diamond', 'material.one_pass=true', 'environment=(source: File("sky.png"), export_8bit: true)'],
  probe: ['diamond', ...OF_SCENE, 'material.back_strength=0', 'material.specular_strength=0'],
  fire: ['traced-diamond'],
};

/**
 * @typedef {object} Case
 * @property {string} name
 * @property {string} of A key of EXPORTS.
 * @property {boolean} [quick]
 * @property {Record<string, any>} shot What photograph.gd does with the export.
 * @property {string[]} [rendered] Settings that tell `glisten render` the same.
 * @property {string} [flags] And its flags.
 * @property {(file: string, one: Case) => string | void} [check] Judges what Godot wrote, in place of `looksAsOurs`.
 */

/**
 * A blue wall stands first behind the subject's nearest surface, and then before it.
 * @param {string} of
 * @param {number[]} depths
 * @returns {Case[]}
 */
function casesOfSorting(of, depths) {
  const against = (blended, z, isHidden) => ({
    name: `${of} ${isHidden ? 'behind' : 'before'} ${blended ? 'a blended' : 'an opaque'} wall`,
    of,
    quick: !blended,
    shot: { eye: [0, 0, 4], fov: 32, wall: { z, blended }, side: 32 },
    check: (file) => {
      const [red, green, blue] = pixelsOf(readFileSync(`${file}.png`)).subarray(4 * (32 * 16 + 16));
      assert.equal(red + green < 3 && blue > 250, isHidden, `${[red, green, blue]}`);
    },
  });
  return [false, true].flatMap((blended) => [against(blended, depths[0], false), against(blended, depths[1], true)]);
}

/**
 * @param {string} of
 * @param {object} view
 * @param {Record<string, string>} parameters They bring every term into sight.
 * @returns {Case}
 */
function caseOfProperties(of, view, parameters) {
  return {
    name: `every property of ${of} changes the picture`,
    of,
    shot: { ...view, side: 64, parameters, tries_properties: true },
    check: (file) => {
      const changes = Object.entries(JSON.parse(readFileSync(`${file}.json`, 'utf8')));
      assert.ok(changes.length > 5);
      assert.deepEqual(changes.filter(([, hasEffect]) => !hasEffect), []);
      return `${changes.length} properties`;
    },
  };
}

/**
 * @param {string} of
 * @returns {Case[]}
 */
function casesOfMode(of) {
  return [
    { name: `${of} stone`, of, quick: true, shot: STONE_VIEW },
    { name: `${of} stone on a MultiMesh`, of, shot: { ...STONE_VIEW, instanced: true } },
    { name: `${of} stone, orthographic, with MSAA or SSAO`, of, shot: { ...STONE_VIEW, orthographic: true, effects: true } },
    ...casesOfSorting(of, [-1.1, 1.1]),
    caseOfProperties(of, STONE_VIEW, { specular_power: '4.0', specular_strength: '0.5' }),
  ];
}

const SWITCHED_ON = Object.fromEntries(['bands', 'rim', 'outline', 'occlusion'].map((part) => [`${part}_enabled`, '1.0']));

/** @type {Case[]} */
const ALL_CASES = [
  ...Object.keys(MODES).flatMap(casesOfMode),
  ...[...WITH_EFFECTS, 'others'].map((of) => ({ name: `the effects of ${of}`, of, quick: ['opal', 'magic-crystal'].includes(of), shot: STONE_VIEW })),
  { name: 'cubemap stone with a baked map', of: 'baked', shot: STONE_VIEW },
  { name: 'cubemap stone in one pass, with an 8-bit map', of: 'onePass', shot: STONE_VIEW },
  {
    name: 'colour variant',
    of: 'cubemap',
    shot: { ...STONE_VIEW, material: 'res://cubemap/diamond-red-one.tres' },
    rendered: ['material.tint=(1, 0.2, 0.1)'],
  },
  {
    name: 'one edit reaches both passes',
    of: 'cubemap',
    quick: true,
    shot: { ...STONE_VIEW, parameters: { tint: 'Color(0, 0.7354, 1, 1)', ior: '1.5' } },
    rendered: ['material.tint=(0, 0.5, 1)', 'material.ior=1.5'],
  },
  {
    name: "the scene's own sky in a cubemap stone",
    of: 'probe',
    shot: { ...STONE_VIEW, sky: [1, 0, 0] },
    rendered: ['environment=(source: Lights((count: 0, floor: 1)), tint: (1, 0, 0))'],
    check: isAsRedAsOurs,
  },
  { name: 'traced diamond with dispersion', of: 'fire', shot: STONE_VIEW },
  { name: 'character', of: 'drizzle', shot: FIGURE_VIEW },
  {
    name: 'character, moved, turned and scaled, with MSAA or SSAO',
    of: 'drizzle',
    shot: { ...FIGURE_VIEW, effects: true, place: { position: [0.2, 0.1, -0.3], rotation: [10, 35, -12], scale: [1.1, 0.8, 0.9] } },
    rendered: ['material.body=(position: (0.2, 0.1, -0.3), rotation_deg: (10, 35, -12), scale: (1.1, 0.8, 0.9))'],
  },
  {
    name: 'character with a softer blend and a wide outline, set in the game',
    of: 'drizzle',
    shot: { ...FIGURE_VIEW, fov: 40, parameters: { blend: '5.0', outline_enabled: '1.0', outline_width: '0.06', eyes_left: '2.0' } },
    rendered: ['material.blend=5', 'material.outline=(enabled: true, width: 0.06)', 'material.eyes.left=2'],
  },
  { name: 'character with every kind of shape, orthographic', of: 'bolt', shot: { ...FIGURE_VIEW, orthographic: true } },
  {
    name: "character in a clip, under the scene's light",
    of: 'sprout',
    quick: true,
    shot: { ...FIGURE_VIEW, clip: 'walk', seconds: 0.3, light: { direction: [1, 2, 1], color: [0.2, 1, 0.5] } },
    rendered: ['material.clip="walk"', 'light=(direction: (1, 2, 1), color: (0.2, 1, 0.5))'],
    flags: '--time 0.3',
  },
  {
    name: 'character with a skeleton, follow-through and a face that follows',
    of: 'bolt',
    shot: { ...FIGURE_VIEW, clip: 'wave', seconds: 0.44 },
    rendered: ['material.clip="wave"'],
    flags: '--time 0.44',
  },
  {
    name: 'character of jelly, squashed, with props and patterns',
    of: 'jelly',
    quick: true,
    shot: { ...FIGURE_VIEW, fov: 42, clip: 'attack', seconds: 0.3 },
    rendered: ['material.clip="attack"'],
    flags: '--time 0.3',
  },
  { name: 'character of boxes, tubes and finishes', of: 'elaborate', shot: FIGURE_VIEW },
  ...casesOfSorting('sprout', [0.3, 0.75]),
  ...['drizzle', 'bolt', 'jelly'].map((of) => caseOfProperties(of, FIGURE_VIEW, SWITCHED_ON)),
];
const CASES = ALL_CASES.filter(({ name, quick }) => (quick || renderers) && new RegExp(process.env.GODOT_CASES ?? '').test(name));

/** @type {Map<Case, Buffer>} */
const ourPictures = new Map();

/** @param {Case} one */
function ourPicture({ of, shot, rendered = [], flags = '--time 0' }) {
  const [preset, ...exported] = EXPORTS[of];
  const projection = shot.orthographic ? 'Orthographic' : 'Perspective';
  const camera = `camera=(eye: (${shot.eye}), target: (0, 0, 0), fov_deg: ${shot.fov}, projection: ${projection})`;
  const rest = of in CHARACTERS ? ['material.clip=""'] : [];
  glisten(`render ${preset} -o ours.png --size ${FACTOR * SIDE}x${FACTOR * SIDE} --transparent --samples 1 ${flags}`, [...PLAIN, ...exported, ...rest, ...rendered, camera]);
  return readFileSync('ours.png');
}

/**
 * @param {string} file
 * @param {Case} one
 */
function looksAsOurs(file, one) {
  const png = ourPictures.get(one) ?? ourPicture(one);
  ourPictures.set(one, png);
  writeFileSync(`${file}-ours.png`, png);
  const ours = shrunk(pixelsOf(png), SIDE, FACTOR);
  const decibels = psnr(shrunk(pixelsOf(readFileSync(`${file}.png`)), SIDE, FACTOR), ours, ours);
  assert.ok(decibels >= 30, `${decibels} dB`);
  return `${decibels.toFixed(1)} dB`;
}

/**
 * Godot's own mirror draws the sky, and it adds light at grazing angles, so the pictures are not alike pixel by pixel.
 * @param {string} file
 * @param {Case} one
 */
function isAsRedAsOurs(file, one) {
  const ours = pixelsOf(ourPicture(one));
  const redness = (pixels) => pixels.reduce((sum, red, at) => (at % 4 === 0 && ours[at + 3] === 255 ? sum + red - pixels[at + 1] : sum), 0);
  const ratio = redness(pixelsOf(readFileSync(`${file}.png`))) / redness(ours);
  assert.ok(ratio > 0.9 && ratio < 2, `${ratio}`);
  return `${ratio.toFixed(2)} times as red`;
}

const folders = new Set(CASES.map(({ of }) => of));
writeSky('sky.png', (direction) => direction.map((part) => 0.5 + 0.45 * Math.sin(5 * part)));
mkdirSync('project');
writeFileSync('project/project.godot', 'config_version=5\n[rendering]\ndriver/depth_prepass/enable=true\n');
copyFileSync(here('photograph.gd'), 'project/photograph.gd');
for (const folder of folders) {
  const [preset, ...settings] = EXPORTS[folder];
  glisten(`export ${preset} --to godot -o project/${folder}`, [...PLAIN, ...settings]);
}
const shots = CASES.map(({ of, shot }) => ({ scene: `res://${of}/${EXPORTS[of][0]}.tscn`, side: FACTOR * SIDE, ...shot }));
writeFileSync('project/shots.json', JSON.stringify(shots));
glisten('export sprout --to gltf -o project/rigged');
copyFileSync(here('play.gd'), 'project/play.gd');
godot('project', ['--headless', '--import']);

const played = godot('project', ['--headless', '--script', 'play.gd']).match(/^\{.*$/gm).map((line) => JSON.parse(line));

test("Godot plays a GLB's clip, with its expression", () => {
  const [start, raised] = played;
  assert.deepEqual([start.expressions, raised.expressions], [[], ['happy']]);
  assert.ok(start.arm_deg < 1 && Math.abs(raised.arm_deg - 58) < 2, `${raised.arm_deg}`);
});

test("Godot's automatic LODs keep every expression until the whole character is under 40 pixels", () => {
  const { face_lods: ofFace, skin_lods: ofSkin } = played[0];
  const HEIGHT = 1.5;
  assert.ok(ofFace.every((error) => error > HEIGHT / 40) && ofSkin.length > 0, `${ofFace} and ${ofSkin}`);
});

for (const mode of Object.keys(MODES).filter((name) => folders.has(name))) {
  test(`Godot compresses a ${mode} stone to the stated size, and makes no LODs of it`, (context) => {
    const text = (file) => readFileSync(`project/${mode}/${file}`, 'utf8');
    const imported = readdirSync(`project/${mode}`).filter((file) => file.endsWith('.import')).map(text);
    const files = imported.map((settings) => /^dest_files=\["res:\/\/(.*?)"/m.exec(settings)[1]);
    const bytes = files.reduce((sum, file) => sum + statSync(`project/${file}`).size, 0);
    const stated = 1000 * /(\d+) kB of GPU memory/.exec(text('README.txt'))[1];
    context.diagnostic(`${bytes} bytes, against ${stated}`);
    assert.ok(bytes < 1.5e6 && Math.abs(bytes - stated) < 0.03 * stated);
    assert.equal(imported.filter((settings) => settings.includes('generate_lods=false')).length, 1);
  });
}

const BANNERS = { gl_compatibility: '- Compatibility -', mobile: '- Forward Mobile -', forward_plus: '- Forward+ -' };

for (const renderer of renderers ?? ['gl_compatibility']) {
  test(`Godot's ${renderer} renderer`, async (suite) => {
    const folder = resolve(process.env.KEEP ?? '', renderer);
    mkdirSync(folder, { recursive: true });
    const printed = godot('project', ['--rendering-method', renderer, '--resolution', '64x64', '--script', 'photograph.gd', '--', folder]);
    // Godot falls back to another renderer without an error.
    assert.ok(printed.includes(BANNERS[renderer]), printed);
    for (const [index, one] of CASES.entries()) {
      await suite.test(one.name, (context) => {
        const figure = (one.check ?? looksAsOurs)(join(folder, `${index}`), one);
        if (figure) context.diagnostic(figure);
      });
    }
  });
}
