// Runs page.js in Chromium on the job that is given as JSON, and prints its result as JSON.

import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

const imports = {
  three: '/bench/node_modules/three/build/three.module.js',
  'three/addons/': '/bench/node_modules/three/examples/jsm/',
  'three-mesh-bvh': '/bench/node_modules/three-mesh-bvh/build/index.module.js',
  '@react-three/drei/': '/bench/node_modules/@react-three/drei/',
};
/** @type {Record<string, string>} */
const folders = { bench: fileURLToPath(new URL('.', import.meta.url)), work: process.cwd() };

/**
 * Answers every request from those folders, so that the page needs no server and no network.
 * @param {import('playwright-core').Route} route
 */
function answer(route) {
  const [, top, ...rest] = new URL(route.request().url()).pathname.split('/');
  if (rest.join('/') === 'index.html') {
    return route.fulfill({ contentType: 'text/html', body: `<!doctype html><script type="importmap">${JSON.stringify({ imports })}</script>` });
  }
  const path = top in folders && join(folders[top], ...rest.map(decodeURIComponent));
  return route.fulfill(path && existsSync(path) ? { path } : { status: 404 });
}

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
  // The system's OpenGL driver, where headless Chromium would take its own SwiftShader.
  args: ['--use-angle=gl-egl', '--enable-gpu', '--ignore-gpu-blocklist', '--disable-quic'],
});
try {
  const page = await browser.newPage();
  /** @type {string[]} */
  const faults = [];
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  await page.route('**', answer);
  await page.goto('http://localhost/work/index.html');
  const result = await page.evaluate(`import('/bench/page.js').then(({ measure }) => measure(${process.argv[2]}))`);
  // three.js only logs a shader that fails to compile, and then draws nothing very quickly.
  if (faults.length > 0) throw new Error(faults.join('\n'));
  console.log(JSON.stringify(result));
} finally {
  await browser.close();
}
