// An export in a developer's project: bundlers, types, React, WebGPURenderer, other depth buffers and the oldest three.js.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { after, test } from 'node:test';
import { promisify } from 'node:util';
import { build } from 'vite';
import webpack from 'webpack';
import { EVERY_CASE, glisten, here, pixelsOf, psnr, SLOW, startBrowser } from './support.js';

const browser = await startBrowser();
after(browser.stop);
symlinkSync(here('node_modules'), 'node_modules');

const BARE = ['ground.enabled=false', 'shadow.enabled=false', 'flare.strength=0'];
const SUBJECTS = { cubemap: 'diamond', quick: 'quick-diamond', character: 'drizzle', ring: 'halo' };
for (const [folder, preset] of Object.entries(SUBJECTS)) glisten(`export ${preset} --to three -o ${folder}`, BARE);

const head = '<!doctype html><link rel="icon" href="data:,"><body style="margin: 0">';
const VIEWER = '<glisten-viewer style="width: 48px" no-controls></glisten-viewer>';
writeFileSync('main.js', `import './ring/viewer.js';
  const viewer = document.querySelector('glisten-viewer');
  viewer.addEventListener('rest', ({ detail }) => (window.samples = detail.samples));
  viewer.addEventListener('error', ({ detail }) => { window.samples = -1; throw detail.error; });`);
const vite = (input, outDir) => build({ logLevel: 'error', base: './', build: { outDir, rollupOptions: { input } } });

/** More than 32 samples come only from the tracer. */
async function assertTraces(path) {
  const page = await browser.open(path);
  const samples = await (await page.waitForFunction('window.samples')).jsonValue();
  const hosts = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => new URL(name).hostname));
  await page.finish();
  assert.ok(samples > 32, `${samples} samples`);
  assert.deepEqual([...new Set(hosts)], ['127.0.0.1']);
}

test('a Vite production build traces the ring', SLOW, async () => {
  writeFileSync('shop.html', `${head}${VIEWER}<script type="module" src="./main.js"></script>`);
  await vite('shop.html', 'vite');
  await assertTraces('vite/shop.html');
});

test('a webpack production build traces the ring', SLOW, async () => {
  const result = await promisify(webpack)({ mode: 'production', entry: './main.js', output: { path: resolve('webpack') }, optimization: { minimize: false } });
  assert.deepEqual(result.toJson().errors, []);
  writeFileSync('webpack/shop.html', `${head}${VIEWER}<script src="main.js"></script>`);
  await assertTraces('webpack/shop.html');
});

test('the types describe the viewer, the materials and the component', () => {
  const check = (code) => {
    writeFileSync('use.ts', `import './ring/viewer.js'; import { createObject } from './ring/nodes.js'; import { Glisten } from './ring/react.js';\n${code}`);
    execFileSync(here('node_modules/.bin/tsc'), ['use.ts', '--noEmit', '--strict', '--skipLibCheck', '--target', 'es2022', '--module', 'es2022', '--moduleResolution', 'bundler']);
  };
  check(`document.querySelector('glisten-viewer')!.addEventListener('change', (event) => event.detail.variant.length);
    (await createObject()).position.x = 1;
    Glisten({ variant: 'Ruby', scale: 2 });
    // @ts-expect-error
    document.querySelector('glisten-viewer')!.variant = 1;`);
});

test('React Three Fiber shows the ring, and follows its variant', async () => {
  writeFileSync('app.js', `import { Canvas } from '@react-three/fiber';
    import { createElement as h } from 'react';
    import { createRoot } from 'react-dom/client';
    import { Glisten } from './ring/react.js';
    const root = createRoot(document.querySelector('div'));
    const onLoad = () => (window.isLoaded = true);
    window.show = (variant) => root.render(h(Canvas, { frameloop: 'demand', camera: { position: [0, 1, 2], fov: 40 } }, h(Glisten, { variant, scale: 70, onLoad })));
    window.show('Ruby');`);
  writeFileSync('app.html', `${head}<div style="width: 128px; height: 128px"></div><script type="module" src="./app.js"></script>`);
  await vite('app.html', 'react');
  const page = await browser.open('react/app.html');
  await page.waitForFunction('window.isLoaded');
  const redness = async () => {
    await page.evaluate(async () => {
      for (let frame = 0; frame < 6; frame++) await new Promise(requestAnimationFrame);
    });
    return pixelsOf(await page.locator('canvas').screenshot()).reduce((sum, byte, index) => sum + byte * [1, 0, -1, 0][index % 4], 0);
  };
  const ruby = await redness();
  await page.evaluate('show("Sapphire")');
  const sapphire = await redness();
  await page.finish();
  assert.ok(ruby > 2000 && sapphire < -2000, `${ruby} and ${sapphire}`);
});

const SIDE = 192;
const OLDEST = 'three-r180';
const pose = ({ scene }) => scene.children[0].play?.('');

for (const [folder, preset] of Object.entries(SUBJECTS)) {
  test(`WebGPURenderer and r180 draw ${folder} as WebGLRenderer does`, folder === 'ring' ? SLOW : {}, async (context) => {
    glisten(`render ${preset} -o mask.png --size ${SIDE}x${SIDE} --samples 4 --term normal`, BARE);
    const usual = await browser.photograph(folder, SIDE, pose);
    const setups = [{ nodes: true }, { nodes: true, forceWebGL: true }, { three: OLDEST }, { nodes: true, three: OLDEST }];
    for (const setup of EVERY_CASE || folder === 'cubemap' ? setups : setups.slice(0, 1)) {
      const decibels = psnr(await browser.photograph(folder, SIDE, pose, null, setup), usual, pixelsOf(readFileSync('mask.png')));
      context.diagnostic(`${JSON.stringify(setup)}: ${decibels.toFixed(1)} dB`);
      // WebGPURenderer smooths edges before the tone map, and filters the environment of metal in its own way.
      assert.ok(decibels >= 24);
    }
  });
}

for (const setup of [{ logarithmicDepthBuffer: true }, { reversedDepthBuffer: true }, { nodes: true, logarithmicDepthBuffer: true }, { nodes: true, reversedDepthBuffer: true }]) {
  test(`a wall hides a subject only from in front, with ${JSON.stringify(setup)}`, setup.nodes ? SLOW : {}, async () => {
    const wall = ({ scene, camera }, THREE, share) => {
      const plane = new THREE.Mesh(new THREE.PlaneGeometry(30, 30), new THREE.MeshBasicMaterial({ color: 0 }));
      plane.position.copy(camera.position).multiplyScalar(share);
      plane.lookAt(camera.position);
      scene.add(plane);
    };
    for (const folder of ['quick', 'character']) {
      const brightness = async (share) => (await browser.photograph(folder, 64, wall, share, setup)).reduce((sum, byte, index) => sum + (index % 4 < 3 ? byte : 0), 0);
      assert.ok((await brightness(-0.4)) > 50_000, folder);
      assert.equal(await brightness(0.4), 0, folder);
    }
  });
}
