// A character's GLB, posed by three.js, against the editor's sprite sheet of the same moments.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { EVERY_CASE, glisten, pixelsOf, psnr, startBrowser } from './support.js';

const browser = await startBrowser();
after(browser.stop);

const SIDE = 160;
const FPS = 4;
const CLIPS = 'idle,walk,run,jump,wave,hurt,inflate,attack';
const VIEW = { eye: [2, 1, 5.4], target: [0, 0.25, 0], fov: 28 };
const BARE = [`camera=(eye: (${VIEW.eye}), target: (${VIEW.target}), fov_deg: ${VIEW.fov})`, 'shadow.enabled=false', 'material.outline.enabled=false'];

/** It runs in the page, and draws each frame of the atlas in its place. The textures are shown unlit. */
async function drawSheet(stage, THREE, { atlas, view, fps, path }) {
  const { renderer, camera, scene } = stage;
  const { GLTFLoader } = await import('three/addons/loaders/GLTFLoader.js');
  const model = await new GLTFLoader().loadAsync(path);
  scene.clear().background = null;
  renderer.toneMapping = THREE.NoToneMapping;
  const { w, h } = atlas.meta.size;
  renderer.setSize(w, h);
  renderer.autoClear = false;
  Object.assign(camera, { fov: view.fov }).updateProjectionMatrix();
  camera.position.fromArray(view.eye);
  camera.lookAt(...view.target);
  for (const part of model.scene.getObjectsByProperty('isMesh', true)) {
    const { map, transparent } = part.material;
    Object.assign(part, { frustumCulled: false, material: new THREE.MeshBasicMaterial({ map, transparent }) });
  }
  // The editor does not lift the feet to y = 0.
  model.scene.getObjectByName('Stance').position.y = 0;
  const mixer = new THREE.AnimationMixer(model.scene);
  for (const { name, from, to } of atlas.meta.frameTags) {
    mixer.stopAllAction().clipAction(THREE.AnimationClip.findByName(model.animations, name)).play();
    for (let index = from; index <= to; index++) {
      const { frame } = atlas.frames[index];
      mixer.setTime((index - from) / fps);
      renderer.setViewport(frame.x, h - frame.y - frame.h, frame.w, frame.h);
      renderer.render(model.scene, camera);
    }
  }
}

glisten('export drizzle --to three -o page');

/** Returns both sheets and the atlas. */
async function sheets(name, { triangles = 8000, clips = CLIPS, side = SIDE, samples = 1, settings = [] } = {}) {
  const folder = `${name}-${triangles}`;
  glisten(`export ${name} --to gltf -o ${folder} --triangles ${triangles}`, settings);
  glisten(`render ${name} -o ours.png --size ${side}x${side} --samples ${samples} --transparent --atlas --fps ${FPS} --clips ${clips}`, [...BARE, ...settings]);
  const atlas = JSON.parse(readFileSync('ours.json', 'utf8'));
  const theirs = await browser.photograph('page', 64, drawSheet, { atlas, view: VIEW, fps: FPS, path: `../${folder}/${name}.glb` }, { alpha: true, antialias: false });
  return { atlas, theirs, ours: pixelsOf(readFileSync('ours.png')) };
}

for (const name of EVERY_CASE ? ['drizzle', 'winkle', 'mothball', 'sprout', 'wisp', 'bolt', 'bramble', 'jelly'] : ['bolt']) {
  test(`${name}'s silhouette follows the editor's through every clip`, async (context) => {
    const { atlas, ours, theirs } = await sheets(name);
    const overlaps = atlas.frames.map(({ filename, frame }) => {
      let [both, either] = [0, 0];
      for (let index = 0; index < SIDE * SIDE; index++) {
        const alpha = 4 * ((frame.y + Math.floor(index / SIDE)) * atlas.meta.size.w + frame.x + (index % SIDE)) + 3;
        both += Number(ours[alpha] > 127 && theirs[alpha] > 127);
        either += Number(ours[alpha] > 127 || theirs[alpha] > 127);
      }
      return { filename, share: both / either };
    });
    const [worst] = overlaps.toSorted((a, b) => a.share - b.share);
    context.diagnostic(`${(100 * worst.share).toFixed(1)}% at worst, in ${worst.filename}`);
    assert.ok(worst.share >= 0.95 && overlaps.length > 30, JSON.stringify(worst));
  });
}

test('at 2,000 triangles the colours and the changing face are still the editor\'s', async (context) => {
  const unlit = ['material.bands=(enabled: true, shade: (1, 1, 1))', 'material.ambient=(0, 0, 0)', 'material.matcap.enabled=false', 'material.occlusion.enabled=false'];
  const { ours, theirs } = await sheets('sprout', { triangles: 2000, clips: 'hurt', side: 384, samples: 16, settings: unlit });
  const decibels = psnr(theirs, ours, ours.map((value, index) => Math.min(value, theirs[index])));
  context.diagnostic(`${decibels.toFixed(1)} dB`);
  assert.ok(decibels >= 28, `${decibels} dB`);
});
