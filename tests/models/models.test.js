// Our GLB files and skies as Godot and Blender open and light them. Bevy's turn is in tests/bevy.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { test } from 'node:test';
import { glisten, godot, here, meanColor, pixelsOf, psnr, writeSky } from '../clients/support.js';

const SIDE = 192;
const STONE = { eye: [1, 2, 3], target: [0, 0, 0], fov: 32, scale: 1, side: SIDE, samples: 24, sky: 'studio.exr', godot_sky: 'godot-studio.exr' };
const FIGURE = { ...STONE, eye: [1, 1.6, 4.4], target: [0.1, 0.75, 0], fov: 26 };
const RING = { ...STONE, scale: 80 };
const camera = ({ eye, target, fov }) => `camera=(eye: (${eye}), target: (${target}), fov_deg: ${fov})`;

mkdirSync('project');
process.chdir('project');
writeSky('waves.png', (direction) => direction.map((part) => 0.5 + 0.45 * Math.sin(5 * part)));
glisten('environment halo -o studio.exr --size 128');
glisten('environment traced-diamond -o lamps.exr --size 256');
glisten('convert studio.exr -o godot-studio.exr --for godot --size 128');
glisten('convert waves.png -o godot-waves.exr --for godot --size 128');

function model(preset, settings = [], folder = preset) {
  glisten(`export ${preset} --to gltf -o ${folder}`, settings);
  return `${folder}/${preset}.glb`;
}

const count = (pixels, isSo) => pixels.filter((red, at) => at % 4 === 0 && isSo(red, pixels[at + 1], pixels[at + 2])).length;
const hasHue = (channel, at = [SIDE / 2, SIDE / 2]) => (pixels) => {
  const color = meanColor(pixels, SIDE, at, 12);
  assert.ok(color.every((other, index) => index === channel || other < 0.85 * color[channel]), `${color}`);
};
const isGoldWithARedStone = (pixels) => {
  const [gold, ruby] = [count(pixels, (red, green, blue) => green > 1.2 * blue && red > green && green > 0.6 * red), count(pixels, (red, green) => red > 1.5 * green + 20)];
  assert.ok(gold > 1500 && ruby > 200, `${gold} and ${ruby} pixels`);
};
/** The ink of the eyes and the mouth is the only dark thing on the body. */
const hasFace = ([left, top, right, bottom]) => (pixels) => {
  const isWithin = (at) => (at / 4) % SIDE >= left && (at / 4) % SIDE < right && at / 4 / SIDE >= top && at / 4 / SIDE < bottom;
  const ink = pixels.filter((_, at) => at % 4 === 0 && isWithin(at) && Math.max(...pixels.subarray(at, at + 3)) < 90).length;
  assert.ok(ink > 40, `${ink} pixels`);
};
const RUBY_RING = ['material.looks.1.look=Gem((ior: 1.768, dispersion: 0.018, absorption: (0.08, 2.2, 1.3)))'];
const JELLY = model('jelly');

/** In both programs. */
const MODELS = [
  { name: 'a ruby is red', ...STONE, model: model('traced-ruby'), check: hasHue(0) },
  { name: 'an emerald is green', ...STONE, model: model('traced-emerald'), check: hasHue(1) },
  { name: 'a ring is gold, with its ruby', ...RING, model: model('solitaire', RUBY_RING), check: isGoldWithARedStone },
  { name: 'jelly is green', ...FIGURE, model: JELLY, check: hasHue(1, [100, 140]) },
  { name: 'jelly has its face', ...FIGURE, model: JELLY, check: hasFace([55, 95, 115, 140]) },
  { name: 'and so has drizzle', ...FIGURE, model: model('drizzle'), check: hasFace([55, 55, 125, 110]) },
];

function ours(name, preset, settings, flags) {
  glisten(`render ${preset} -o ${name}.png --size ${SIDE}x${SIDE} ${flags}`, ['display=(tone_map: Clip)', 'flare.strength=0', ...settings]);
  return pixelsOf(readFileSync(`${name}.png`));
}

function folderFor(program) {
  const folder = resolve(process.env.KEEP ?? '', program);
  mkdirSync(folder, { recursive: true });
  return folder;
}

async function inGodot(suite, renderer, shots) {
  writeFileSync('project.godot', 'config_version=5\n');
  writeFileSync('shots.json', JSON.stringify(shots));
  copyFileSync(here('../models/models.gd'), 'models.gd');
  const folder = folderFor(`godot-${renderer}`);
  godot('.', ['--headless', '--import']);
  godot('.', ['--rendering-method', renderer, '--resolution', '64x64', '--script', 'models.gd', '--', folder]);
  for (const [index, { name, check }] of shots.entries()) await suite.test(name, (context) => check(pixelsOf(readFileSync(`${folder}/${index}.png`)), context));
}

test('Godot', async (suite) => {
  glisten('export solitaire --to godot -o piece', RUBY_RING);
  const swung = (seconds) => ({ ...FIGURE, fov: 34, model: JELLY, clip: 'attack', seconds, swap: 'sword_prop' });
  const clubAt = (pixels) => pixels.findIndex((red, at) => at % 4 === 0 && red > 2 * pixels[at + 1] + 40 && pixels[at + 2] > 0.9 * red) / 4 / SIDE;
  const tops = [];
  const shots = [
    ...MODELS,
    { name: 'a piece is one scene', ...RING, model: 'piece/solitaire.tscn', check: isGoldWithARedStone },
    { name: 'a swapped sword is raised', ...swung(0), check: (pixels) => assert.ok(tops.push(clubAt(pixels)) && tops[0] > 0) },
    { name: 'with the face of the attack', ...swung(0), check: hasFace([65, 95, 115, 130]) },
    { name: 'and comes down in the attack', ...swung(0.56), check: (pixels) => assert.ok(clubAt(pixels) > tops[0] + 15, `${clubAt(pixels)} against ${tops}`) },
  ];
  // Lavapipe crashes in the other renderers' skinning.
  await inGodot(suite, 'gl_compatibility', shots);
});

test("Godot's default renderer", (suite) => {
  const view = { ...STONE, fov: 80, godot_sky: 'godot-waves.exr' };
  const check = (pixels, context) => {
    const wanted = ours('sky', 'skybox', ['environment=(source: File("waves.png"))', camera(view)], '--samples 1');
    context.diagnostic(`${psnr(pixels, wanted, wanted).toFixed(1)} dB`);
    assert.ok(psnr(pixels, wanted, wanted) >= 30);
  };
  return inGodot(suite, 'forward_plus', [{ name: 'a converted sky lies as in the editor', ...view, check }]);
});

test('Blender', async (suite) => {
  const stage = ['environment=(source: File("lamps.exr"))', 'background=Environment', 'ground.enabled=false', 'shadow.enabled=false', 'material.specular_strength=0', camera(STONE)];
  const fire = (dispersion) => [`material.traced.dispersion=${dispersion}`, 'material.traced.max_hits=96', 'material.pose=()'];
  const tracesAsWeDo = (dispersion, other, least) => ({
    name: `a diamond with a dispersion of ${dispersion} is traced as we trace it`,
    ...STONE,
    is_measured: true,
    sky: 'lamps.exr',
    samples: 512,
    model: model('traced-diamond', fire(dispersion), `fire-${dispersion}`),
    check: (pixels, context) => {
      const stone = ours('mask', 'traced-diamond', stage, '--samples 4 --term normal');
      const [same, different] = [dispersion, other].map((value) => psnr(pixels, ours('fire', 'traced-diamond', [...stage, ...fire(value)], '--samples 64'), stone));
      context.diagnostic(`${same.toFixed(1)} dB, and ${different.toFixed(1)} dB from ours with ${other}`);
      assert.ok(same >= least && same > different + 2);
    },
  });
  // The fringes lie in the same places, but Cycles gives a single wavelength a stronger colour than we do.
  const shots = [...MODELS, tracesAsWeDo(0.044, 0, 23), tracesAsWeDo(0, 0.044, 30)];
  writeFileSync('shots.json', JSON.stringify(shots));
  const folder = folderFor('blender');
  const { status, stderr, error } = spawnSync(process.env.BLENDER_PYTHON ?? 'python', [here('../models/photograph.py'), folder], { encoding: 'utf8' });
  assert.equal(status, 0, error ?? stderr);
  for (const [index, { name, check }] of shots.entries()) await suite.test(name, (context) => check(pixelsOf(readFileSync(`${folder}/${index}.png`)), context));
});
