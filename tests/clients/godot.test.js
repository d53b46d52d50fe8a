// Exports as Godot itself imports and draws them, against the editor's own picture.
// With GODOT_RENDERERS, every case runs in each renderer that it lists. Without, the quick ones run in Compatibility.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { test } from 'node:test';
import { glisten, here, pixelsOf, psnr, shrunk } from './support.js';

const renderers = process.env.GODOT_RENDERERS?.split(',');
const SIDE = 192;
/** Godot draws this many times larger, and is averaged down. */
const FACTOR = 2;
/** Godot's default is no curve, and it has neither our flare nor our ground. */
const PLAIN = ['display=(tone_map: Clip)', 'flare.strength=0', 'shadow.enabled=false', 'ground.enabled=false'];
const STONE_VIEW = { eye: [1, 2, 3], fov: 32 };
const FIGURE_VIEW = { eye: [0.8, 0.5, 3.4], fov: 32 };
const OF_SCENE = ['engine.scene_light=true', 'engine.scene_probe=true'];
const RED = 'engine.variants=[(name: "Red \\"one\\"", color: (1, 0.2, 0.1))]';

/** Each export's preset and settings, by its folder. */
const EXPORTS = {
  cubemap: ['diamond', RED],
  baked: ['game-ruby'],
  onePass: ['diamond', 'material.one_pass=true', 'environment.export_8bit=true', 'environment.export_size=64'],
  probe: ['diamond', ...OF_SCENE, 'material.back_strength=0', 'material.specular_strength=0'],
  traced: ['traced-ruby', 'material.traced.max_hits=8'],
  fire: ['traced-diamond'],
  drizzle: ['drizzle'],
  sprout: ['sprout', 'engine.scene_light=true'],
  bolt: ['bolt'],
};

/**
 * `shot` tells photograph.gd what to do with the export, and `rendered` and `flags` tell `glisten render` the same.
 * A case with `seen` asks instead whether the middle of the subject shows, or the blue wall.
 * @type {{ name: string, of: string, quick?: boolean, shot: object, rendered?: string[], flags?: string, seen?: boolean }[]}
 */
const CASES = [
  { name: 'cubemap stone', of: 'cubemap', quick: true, shot: STONE_VIEW },
  { name: 'cubemap stone with a baked map', of: 'baked', shot: STONE_VIEW },
  { name: 'cubemap stone in one pass, with an 8-bit map', of: 'onePass', shot: STONE_VIEW },
  { name: 'cubemap stone, orthographic, with MSAA and SSAO', of: 'cubemap', shot: { ...STONE_VIEW, orthographic: true, effects: true } },
  {
    name: 'colour variant on a MultiMesh',
    of: 'cubemap',
    shot: { ...STONE_VIEW, material: 'res://cubemap/diamond-red-one.tres', instanced: true },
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
  },
  { name: 'traced ruby', of: 'traced', quick: true, shot: STONE_VIEW },
  { name: 'traced ruby on a MultiMesh', of: 'traced', shot: { ...STONE_VIEW, instanced: true } },
  { name: 'traced diamond', of: 'fire', shot: STONE_VIEW },
  { name: 'character', of: 'drizzle', shot: FIGURE_VIEW },
  {
    name: 'character, moved, turned and scaled, with MSAA and SSAO',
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
  ...[false, true].flatMap((blended) =>
    [
      ['sprout', 0.3, 0.75],
      ['cubemap', -1.1, 1.1],
      ['traced', -1.1, 1.1],
    ].flatMap(([of, ...depths]) =>
      depths.map((z, index) => ({
        name: `${of} ${index ? 'behind' : 'before'} ${blended ? 'a blended' : 'an opaque'} wall`,
        of,
        quick: !blended,
        shot: { eye: [0, 0, 4], fov: 32, wall: { z, blended }, side: 32 },
        seen: index === 0,
      })),
    ),
  ),
].filter(({ quick }) => quick || renderers);

/** Runs Godot on the project, and fails on any error that it prints. */
function godot(flags) {
  const homes = Object.fromEntries(['DATA', 'CONFIG', 'CACHE'].map((kind) => [`XDG_${kind}_HOME`, resolve('home')]));
  const command = ['--auto-servernum', 'godot', '--audio-driver', 'Dummy', '--path', 'project', ...flags];
  const { status, stdout, stderr, error } = spawnSync('xvfb-run', command, { encoding: 'utf8', env: { ...process.env, ...homes }, timeout: 3e6 });
  if (status !== 0 || /ERROR/.test(stdout + stderr)) throw error ?? new Error(stdout + stderr);
  return stdout;
}

/** The editor's picture for a case. */
function expected({ of, shot, rendered = [], flags = '--time 0' }) {
  const [preset, ...exported] = EXPORTS[of];
  const projection = shot.orthographic ? 'Orthographic' : 'Perspective';
  const camera = `camera=(eye: (${shot.eye}), target: (0, 0, 0), fov_deg: ${shot.fov}, projection: ${projection})`;
  const rest = of in { drizzle: 0, sprout: 0, bolt: 0 } ? ['material.clip=""'] : [];
  glisten(`render ${preset} -o ours.png --size ${SIDE}x${SIDE} --transparent --samples 16 ${flags}`, [...PLAIN, ...exported, ...rest, ...rendered, camera]);
  return readFileSync('ours.png');
}

mkdirSync('project');
writeFileSync('project/project.godot', 'config_version=5\n[rendering]\ndriver/depth_prepass/enable=true\n');
copyFileSync(here('photograph.gd'), 'project/photograph.gd');
for (const folder of new Set(CASES.map(({ of }) => of))) {
  const [preset, ...settings] = EXPORTS[folder];
  glisten(`export ${preset} --to godot -o project/${folder}`, [...PLAIN, ...settings]);
}
const shots = CASES.map(({ of, shot }) => ({ scene: `res://${of}/${EXPORTS[of][0]}.tscn`, side: FACTOR * SIDE, ...shot }));
writeFileSync('project/shots.json', JSON.stringify(shots));
godot(['--headless', '--import']);
const ours = CASES.map((one) => (one.seen === undefined ? expected(one) : undefined));

test("Godot compresses a gem's maps to the stated size, and makes no LODs of it", () => {
  const imported = [...readdirSync('project/cubemap')].filter((file) => file.endsWith('.import')).map((file) => readFileSync(`project/cubemap/${file}`, 'utf8'));
  const files = imported.map((settings) => /^dest_files=\["res:\/\/(.*?)"/m.exec(settings)[1]);
  const bytes = files.reduce((sum, file) => sum + statSync(`project/${file}`).size, 0);
  const stated = 1000 * /(\d+) kB of GPU memory/.exec(readFileSync('project/cubemap/README.txt', 'utf8'))[1];
  assert.ok(bytes < 1.5e6 && Math.abs(bytes - stated) < 0.03 * stated, `${bytes} against ${stated}`);
  assert.equal(imported.filter((settings) => settings.includes('generate_lods=false')).length, 1);
});

for (const renderer of renderers ?? ['gl_compatibility']) {
  test(`Godot's ${renderer} renderer`, async (suite) => {
    const folder = resolve(process.env.KEEP ?? '', renderer);
    mkdirSync(folder, { recursive: true });
    const banner = godot(['--rendering-method', renderer, '--resolution', '64x64', '--script', 'photograph.gd', '--', folder]);
    // Godot falls back to another renderer without an error.
    assert.ok(banner.includes({ gl_compatibility: '- Compatibility -', mobile: '- Forward Mobile -', forward_plus: '- Forward+ -' }[renderer]), banner);
    for (const [index, { name, seen }] of CASES.entries()) {
      await suite.test(name, (context) => {
        const theirs = pixelsOf(readFileSync(join(folder, `${index}.png`)));
        if (seen !== undefined) {
          const [red, green, blue] = theirs.subarray(4 * (32 * 16 + 16));
          return assert.equal(red + green < 3 && blue > 250, !seen, `${[red, green, blue]}`);
        }
        if (process.env.KEEP) writeFileSync(join(process.env.KEEP, `${index}.png`), ours[index]);
        const decibels = psnr(shrunk(theirs, SIDE, FACTOR), pixelsOf(ours[index]), pixelsOf(ours[index]));
        context.diagnostic(`${decibels.toFixed(1)} dB`);
        assert.ok(decibels >= 30, `${decibels} dB`);
      });
    }
  });
}
