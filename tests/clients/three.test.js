// The three.js export against the editor's own picture.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { ELABORATE, EVERY_CASE, glisten, pixelsOf, psnr, shrunk, SLOW, startBrowser, WITH_EFFECTS, writeSky } from './support.js';

const browser = await startBrowser();
after(browser.stop);

writeSky('sky.png', ([x, y, z]) => [Math.sin(5 * x + 3 * y * z), Math.sin(4 * y + 2 * x + 1), Math.sin(6 * z + x + 2)].map((wave) => 0.5 + 0.45 * wave));
const camera = (eye, target) => `camera=(eye: (${eye}), target: (${target}), fov_deg: 32)`;
const STONE = ['flare.strength=0', 'environment=(source: File("sky.png"), rotation_deg: 25, intensity: 1.5)', camera([1, 2, 3], [0, 0, 0])];

let count = 0;

/**
 * `exported` and `rendered` are settings for the export and for our picture, and `prepare` runs in the page.
 * @param {string} name
 * @param {string} preset
 * @param {{ exported?: string[], rendered?: string[], flags?: string, side?: number, factor?: number, prepare?: Function, skip?: boolean }} options
 */
function compare(name, preset, { exported = [], rendered = [], flags = '--time 0', side = 384, factor = 2, prepare = () => {}, skip = false }) {
  test(name, { skip }, async (context) => {
    const folder = `export-${count++}`;
    glisten(`export ${preset} --to three -o ${folder}`, exported);
    glisten(`render ${preset} -o ours.png --size ${side}x${side} --transparent ${flags}`, [...exported, ...rendered, 'shadow.enabled=false']);
    const ours = pixelsOf(readFileSync('ours.png'));
    const decibels = psnr(shrunk(await browser.photograph(folder, factor * side, prepare), side, factor), ours, ours);
    context.diagnostic(`${decibels.toFixed(1)} dB`);
    assert.ok(decibels >= 30, `${decibels} dB`);
  });
}

// A stone cannot be moved or scaled in the editor, so there the camera moves the other way.
const movedStone = {
  rendered: ['material.pose=(tilt_deg: 20, turn_deg: 50)', camera([0.4, 2.4, 4.4], [-0.2, 0.2, 0.8])],
  prepare: ({ scene, camera: lens }) => {
    const [stone] = scene.children;
    stone.rotation.set((20 * Math.PI) / 180, (50 * Math.PI) / 180, 0, 'YXZ');
    stone.position.multiplyScalar(2.5).applyEuler(stone.rotation).add({ x: 5, y: -3, z: 1 });
    stone.scale.multiplyScalar(2.5);
    lens.position.set(6, 3, 12);
    lens.lookAt(4.5, -2.5, 3);
  },
};

// The editor's Quick stone is what a browser draws at the same size, so it is not drawn larger.
const AS_QUICK = { side: 512, factor: 1 };
// The browser traces slowly without a GPU, so those pictures are smaller.
const AS_TRACED = { side: 256 };
const DRAFT = 'material.traced.max_hits=18';

for (const [shader, preset, more, options] of [
  ['cubemap', 'diamond', []],
  ['one-pass', 'diamond', ['material.one_pass=true', 'environment.export_8bit=true', 'environment.intensity=1']],
  ['quick', 'quick-diamond', [], AS_QUICK],
  ['traced', 'traced-diamond', [DRAFT], AS_TRACED],
  ['traced ruby', 'traced-ruby', [DRAFT], AS_TRACED],
]) {
  const exported = [...STONE, ...more];
  compare(`${shader} stone`, preset, { ...options, exported });
  if (!EVERY_CASE && !['cubemap', 'quick'].includes(shader)) continue;
  compare(`${shader} stone, moved, turned and scaled`, preset, { ...movedStone, ...options, exported: [...exported, 'material.pose=()'] });
}

const GEMS = glisten('presets').match(/^\S*(diamond|moissanite|ruby|sapphire|emerald)\S*/gm);
assert.ok(GEMS.length >= 11);
// An export has no flare, ground or depth of field, so our picture has none either.
for (const gem of EVERY_CASE ? GEMS : ['traced-emerald']) {
  compare(`${gem} in Quick mode`, gem, { ...AS_QUICK, exported: ['material.mode=Quick', 'flare.strength=0', 'ground.enabled=false', 'camera.aperture=0'] });
}

const IN_QUICK = ['material.mode=Quick', 'ground.enabled=false'];
for (const stone of EVERY_CASE ? WITH_EFFECTS : ['opal', 'star-sapphire']) compare(`${stone} in Quick mode`, stone, { ...AS_QUICK, exported: IN_QUICK });
compare('a glow that the running game changes', 'magic-crystal', {
  ...AS_QUICK,
  exported: IN_QUICK,
  rendered: ['material.effects.glow=(6, 1, 0)'],
  prepare: ({ scene }) => {
    scene.children[0].material.uniforms.effects_glow.value = [6, 1, 0];
  },
});
test("a ring's page draws a stone's effects", SLOW, async (context) => {
  const view = ['ground.enabled=false', camera([0.3, 2.2, 0.8], [0, 0.75, 0]), 'material.hidden=["Metal"]', 'material.keep_frame=true'];
  glisten('export solitaire --gem turquoise --to three -o inlay', view);
  glisten('render solitaire --gem turquoise -o ours.png --size 128x128 --samples 32 --transparent', view);
  const ours = pixelsOf(readFileSync('ours.png'));
  const decibels = psnr(shrunk(await browser.photograph('inlay', 256, () => {}), 128, 2), ours, ours);
  context.diagnostic(`${decibels.toFixed(1)} dB`);
  // The page lights it by the key light, and the picture by the whole sky, so they differ more than clear stones do.
  assert.ok(decibels >= 28, `${decibels} dB`);
});

glisten('stone quick-diamond -o round.obj');
writeFileSync('long.obj', readFileSync('round.obj', 'utf8').replaceAll(/^v (\S+)/gm, (_, x) => `v ${1.6 * x}`));
compare('quick stone, stretched on an instanced mesh', 'quick-diamond', {
  ...AS_QUICK,
  exported: [...STONE, 'material.pose=()', 'material.stone=File("round.obj")', 'ground.enabled=false'],
  rendered: ['material.stone=File("long.obj")'],
  prepare: ({ scene }, THREE) => {
    const [stone] = scene.children;
    const points = stone.geometry.clone().scale(1.6, 1, 1);
    points.center().computeBoundingSphere();
    const crowd = new THREE.InstancedMesh(stone.geometry, stone.material, 1);
    crowd.setMatrixAt(0, new THREE.Matrix4().makeScale(1.6, 1, 1));
    crowd.scale.setScalar(1 / points.boundingSphere.radius);
    scene.clear().add(crowd);
  },
});
compare('quick stone whose gem and sky change in the running game', 'quick-diamond', {
  ...AS_QUICK,
  exported: [...STONE, 'ground.enabled=false', 'engine.scene_probe=true', 'environment=(source: Night)', 'material.traced.dispersion=0'],
  rendered: ['environment=(source: File("sky.png"))', 'material.ior=1.8', 'material.traced=(dispersion: 0.1, absorption: (0.1, 1, 0.5))'],
  prepare: async ({ scene }, THREE) => {
    scene.environment = await new THREE.TextureLoader().loadAsync('../sky.png');
    Object.assign(scene.environment, { mapping: THREE.EquirectangularReflectionMapping, colorSpace: THREE.SRGBColorSpace });
    const { uniforms } = scene.children[0].material;
    uniforms.ior.value = 1.8;
    uniforms.traced_dispersion.value = 0.1;
    uniforms.traced_absorption.value = [0.1, 1, 0.5];
  },
});

// Rasterised metal does not mirror the rest of the piece, so only the stone is compared, with the metal hidden.
test("a ring has a menu of its variants, and a Quick stone of the chosen gem", SLOW, async (context) => {
  const view = [...STONE, 'ground.enabled=false', camera([0.3, 2.2, 0.8], [0, 0.75, 0])];
  glisten('export solitaire --to three -o ring', view);
  glisten('render solitaire --gem ruby -o ours.png --size 128x128 --samples 256 --transparent', [...view, 'material.hidden=["Metal"]', 'material.keep_frame=true']);
  const ours = pixelsOf(readFileSync('ours.png'));
  const choose = ({ scene }, _, [names, showsMetal]) => {
    for (const name of names) scene.children[0].menus.find((menu) => menu.names.includes(name)).choose(name);
    scene.getObjectByName('Metal').visible = showsMetal;
  };
  const photograph = async (names, showsMetal) => shrunk(await browser.photograph('ring', 384, choose, [names, showsMetal]), 128, 3);
  const decibels = psnr(await photograph(['Ruby'], false), ours, ours);
  context.diagnostic(`${decibels.toFixed(1)} dB`);
  assert.ok(decibels >= 30, `${decibels} dB`);
  assert.ok(psnr(await photograph([], true), await photograph(['White gold'], true), ours) < 40);
});

test('two variants of one name can each be chosen, and names are not read as GLSL', SLOW, async () => {
  const metal = (color) => `(name: "Gold /*\\n#error X", look: Metal((f0: (${color}))))`;
  const looks = `material.looks=[(parts: ["Metal"], variants: [${metal('1, 0.1, 0.1')}, ${metal('0.1, 0.1, 1')}])]`;
  glisten('export solitaire --to three -o twins', [looks, 'name="a\\n#error X"']);
  const choose = ({ scene }, _, index) => scene.children[0].menus[0].choose(scene.children[0].menus[0].names[index]);
  const [red, blue] = [await browser.photograph('twins', 64, choose, 1), await browser.photograph('twins', 64, choose, 2)];
  const redness = (pixels) => pixels.reduce((sum, byte, index) => sum + byte * [1, 0, -1, 0][index % 4], 0);
  assert.ok(redness(red) > 1000 && redness(blue) < -1000, `${redness(red)} and ${redness(blue)}`);
});

compare('a stone whose name looks like GLSL', 'diamond', { exported: [...STONE, 'name="/* a\\n#error X"'] });
compare('character', 'drizzle', {});
if (EVERY_CASE) compare('character with every kind of shape, orthographic', 'bolt', { exported: ['camera.projection=Orthographic'] });
compare('character, moved, turned and scaled', 'drizzle', {
  ...SLOW,
  rendered: ['material.body=(position: (0.2, 0.1, -0.3), rotation_deg: (10, 35, -12), scale: (1.1, 0.8, 0.9))'],
  prepare: ({ scene }) => {
    const [character] = scene.children;
    character.position.set(0.2, 0.1, -0.3);
    character.rotation.set(...[10, 35, -12].map((degrees) => (degrees * Math.PI) / 180), 'YXZ');
    character.scale.set(1.1, 0.8, 0.9);
  },
});
if (EVERY_CASE) compare('character in a clip', 'sprout', {
  rendered: ['material.clip="walk"'],
  flags: '--time 0.3',
  prepare: ({ scene }) => {
    scene.children[0].play('walk');
    scene.children[0].update(0.3);
  },
});
compare('character with a skeleton, follow-through and a face that follows', 'bolt', {
  ...SLOW,
  rendered: ['material.clip="wave"'],
  flags: '--time 0.44',
  prepare: ({ scene }) => {
    scene.children[0].play('wave');
    scene.children[0].update(0.44);
  },
});
compare('character of jelly, with props and patterns', 'jelly', SLOW);
if (EVERY_CASE) compare('character of boxes, tubes and finishes', 'sprout', { exported: ELABORATE });
compare('colour variant on an instanced mesh', 'diamond', {
  exported: [...STONE, 'material.pose=()', 'engine.variants=[(name: "</script>", color: (1, 0.2, 0.1))]'],
  rendered: ['material.tint=(1, 0.2, 0.1)'],
  prepare: async ({ scene }, THREE) => {
    const [stone] = scene.children;
    const crowd = new THREE.InstancedMesh(stone.geometry, await (await import('./material.js')).createMaterial('</script>'), 1);
    stone.updateMatrix();
    crowd.setMatrixAt(0, stone.matrix);
    scene.clear().add(crowd);
  },
});
compare("the scene's own light and probe", 'diamond', {
  exported: [...STONE, 'engine=(scene_light: true, scene_probe: true)', 'environment=(source: Night)', 'material.specular_power=8'],
  rendered: ['environment=(source: File("sky.png"))', 'light=(direction: (1, 3, -1), color: (0, 1, 0))'],
  prepare: async ({ scene }, THREE) => {
    scene.environment = await new THREE.TextureLoader().loadAsync('../sky.png');
    Object.assign(scene.environment, { mapping: THREE.EquirectangularReflectionMapping, colorSpace: THREE.SRGBColorSpace });
    scene.add(new THREE.DirectionalLight(0x00ff00, 1).translateX(1).translateY(2).translateZ(-1));
  },
});

test("the character's depth is that of its skin, not of its box", async () => {
  glisten('export drizzle --to three -o depth', [camera([0, 0, 4], [0, 0, 0])]);
  const wall = ({ scene }, THREE, z) => scene.add(new THREE.Mesh(new THREE.PlaneGeometry(9, 9), new THREE.MeshBasicMaterial({ color: 0 })).translateZ(z));
  const redAtCenter = async (z) => (await browser.photograph('depth', 64, wall, z))[4 * (32 * 64 + 32)];
  assert.ok((await redAtCenter(0.5)) > 150);
  assert.equal(await redAtCenter(0.57), 0);
});

const SWITCHED_ON = ['bands', 'rim', 'outline', 'occlusion'].map((part) => `material.${part}.enabled=true`);

for (const [preset, settings] of [
  ['diamond', [...STONE, 'material.specular_power=4', 'material.dispersion_mix=0', 'material.fresnel_mix=0']],
  ['quick-diamond', [...STONE, 'material.specular_power=4', 'material.specular_strength=1', 'material.traced.dispersion=0']],
  ['traced-ruby', [...STONE, 'material.specular_power=4', 'material.specular_strength=1', 'material.traced.dispersion=0', 'material.traced.max_hits=8']],
  ['drizzle', [...SWITCHED_ON, camera([0, 0, 3], [0, 0, 0])]],
  ['bolt', [...SWITCHED_ON, camera([0, 0, 3], [0, 0, 0])]],
]) {
  test(`every property of ${preset} changes the picture`, async () => {
    glisten(`export ${preset} --to three -o properties-${preset}`, settings);
    await browser.photograph(`properties-${preset}`, 64, async ({ renderer, scene, camera: lens }) => {
      const { default: data } = await import('./data.js');
      const [subject] = scene.children;
      const { uniforms } = (subject.body ?? subject).material;
      const picture = () => {
        subject.update?.(0);
        renderer.render(scene, lens);
        return renderer.domElement.toDataURL();
      };
      subject.play?.('');
      const before = picture();
      const dead = Object.keys(data.materials[0].uniforms).filter((name) => {
        const { value } = uniforms[name];
        const other = (number, index) => (number ? 0.3 * number - 0.1 * index : 1);
        uniforms[name].value = Array.isArray(value) ? value.map(other) : /enabled/.test(name) ? 1 - value : other(value, 0);
        const after = picture();
        uniforms[name].value = value;
        return after === before;
      });
      if (dead.length > 0) throw new Error(`Nothing changes with ${dead}`);
    });
  });
}
