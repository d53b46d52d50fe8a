// Running Glisten, and a browser that sees its output on localhost.

import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import { PNG } from 'pngjs';

/** @param {string} path */
export const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** `scripts/test-slow` sets it. Without it, the cases that would make CI too long are skipped. */
export const EVERY_CASE = Boolean(process.env.EVERY_CASE);
export const SLOW = { skip: !EVERY_CASE };

const binary = process.env.GLISTEN ?? here('../../target/release/glisten');
const desk = mkdtempSync(join(tmpdir(), 'glisten-'));
process.chdir(desk);
process.on('exit', () => rmSync(desk, { recursive: true }));

/**
 * @param {string} line Split at spaces.
 * @param {string[]} [settings] Values for `--set`.
 */
export function glisten(line, settings = []) {
  return execFileSync(binary, [...line.split(' '), ...settings.flatMap((setting) => ['--set', setting])], { stdio: 'pipe', encoding: 'utf8' });
}

/**
 * Runs Godot on a project, and fails on any error that it prints.
 * @param {string} project
 * @param {string[]} flags
 */
export function godot(project, flags) {
  const homes = Object.fromEntries(['DATA', 'CONFIG', 'CACHE'].map((kind) => [`XDG_${kind}_HOME`, join(desk, 'home')]));
  const command = ['--auto-servernum', 'godot', '--audio-driver', 'Dummy', '--path', project, ...flags];
  const { status, stdout, stderr, error } = spawnSync('xvfb-run', command, { encoding: 'utf8', env: { ...process.env, ...homes }, timeout: 3e6 });
  if (status !== 0 || /ERROR/.test(stdout + stderr)) throw error ?? new Error(stdout + stderr);
  return stdout;
}

/** Settings that give `sprout` the shapes, blends and finishes that need the longer shader. */
export const ELABORATE = ['0.shape=Box', '0.rounding=0.8', '0.finish=Glossy', '1.finish=Matte', '2.shape=Torus', '2.finish=Metal', '3.finish=Glowing', '4.shape=Tube', '4.blend=3'].map((setting) => `material.balls.${setting}`);

/** The shipped stones that are more than clear, faceted glass. */
export const WITH_EFFECTS = ['opal', 'moonstone', 'star-sapphire', 'magic-crystal', 'crystal-cluster', 'pearl'];

export const EVERY_EFFECT =
  'material.effects=(haze: 0.3, frost: 0.1, glow: (3, 1, 1), cracks: 0.5, needles: 0.3, zoning: 1, play_of_color: 0.3, sheen: 0.3, star: 0.3, opaque: 0.1, pearl: 0.1)';

/**
 * Writes a panorama as a PNG.
 * @param {string} path
 * @param {(direction: number[]) => number[]} color sRGB, from 0 to 1.
 */
export function writeSky(path, color) {
  const png = new PNG({ width: 512, height: 256 });
  for (let index = 0; index < 512 * 256; index++) {
    const [azimuth, polar] = [(((index % 512) + 0.5) / 256 - 1) * Math.PI, (((index >> 9) + 0.5) / 256) * Math.PI];
    const direction = [Math.sin(polar) * Math.cos(azimuth), Math.cos(polar), Math.sin(polar) * Math.sin(azimuth)];
    png.data.set([...color(direction).map((value) => Math.round(255 * value)), 255], 4 * index);
  }
  writeFileSync(path, PNG.sync.write(png));
}

/** @param {Buffer} bytes */
export const pixelsOf = (bytes) => PNG.sync.read(bytes).data;

/**
 * An engine takes one sample a pixel, and more only at edges, so it draws larger and is averaged down, as ours is.
 * @param {Buffer} large
 * @param {number} side
 * @param {number} factor
 */
export function shrunk(large, side, factor) {
  return Buffer.alloc(4 * side * side).map((_, index) => {
    const [x, y] = [(index >> 2) % side, Math.floor(index / 4 / side)];
    let sum = 0;
    for (let tap = 0; tap < factor * factor; tap++) {
      sum += (large[4 * ((y * factor + Math.floor(tap / factor)) * side * factor + x * factor + (tap % factor)) + (index & 3)] / 255) ** 2.2;
    }
    return Math.round(255 * (sum / factor ** 2) ** (1 / 2.2));
  });
}

/**
 * The mean red, green and blue of a square round a pixel.
 * @param {Buffer} pixels
 * @param {number} width
 * @param {number[]} at
 * @param {number} reach
 */
export function meanColor(pixels, width, [x, y], reach) {
  const side = 2 * reach + 1;
  const starts = Array.from({ length: side * side }, (_, tap) => 4 * ((y - reach + Math.floor(tap / side)) * width + x - reach + (tap % side)));
  return [0, 1, 2].map((channel) => starts.reduce((sum, start) => sum + pixels[start + channel], 0) / starts.length);
}

/**
 * Over the pixels that are opaque in `mask`.
 * @param {Buffer} first
 * @param {Buffer} second
 * @param {Buffer} mask
 */
export function psnr(first, second, mask) {
  let [sum, count] = [0, 0];
  for (let index = 0; index < first.length; index++) {
    if (index % 4 === 3 || mask[index | 3] !== 255) continue;
    sum += (first[index] - second[index]) ** 2;
    count++;
  }
  if (count < 3000) throw new Error('The subject is out of sight');
  return 10 * Math.log10((255 * 255 * count) / sum);
}

/** An import map for pages that use three.js themselves. */
const LIBRARY = 'https://cdn.jsdelivr.net/npm/three@0.186.1';
const IMPORTS = { three: `${LIBRARY}/build/three.module.js`, 'three/webgpu': `${LIBRARY}/build/three.webgpu.js`, 'three/tsl': `${LIBRARY}/build/three.tsl.js`, 'three/addons/': `${LIBRARY}/examples/jsm/` };

/** Pages take three.js from node_modules, and can reach nothing else but localhost. */
export async function startBrowser() {
  const types = { '.html': 'text/html', '.js': 'text/javascript' };
  const server = createServer((request, response) => {
    const path = join(desk, decodeURIComponent(new URL(request.url ?? '', 'http://localhost').pathname));
    response.writeHead(existsSync(path) ? 200 : 404, { 'content-type': types[extname(path)] ?? 'application/octet-stream' });
    response.end(existsSync(path) ? readFileSync(path) : '');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
    args: ['--disable-quic', '--disable-background-networking', '--disable-component-update', '--enable-unsafe-swiftshader', '--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader'],
  });

  /**
   * Opens a page. `page.finish()` closes it, and throws if it has logged an error.
   * @param {string} path
   * @param {import('playwright-core').BrowserContextOptions & { before?: string | Function, three?: string }} options
   */
  async function open(path, { before = '', three = 'three', ...options } = {}) {
    const [page, faults] = [await browser.newPage(options), []];
    page.setDefaultTimeout(240_000);
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => (message.type() === 'error' || message.text().includes('cannot trace')) && faults.push(message.text()));
    const library = (route) => here(`node_modules/${three}/${route.request().url().split(/three@[\d.]+\//)[1]}`);
    await page.route(/^https:/, (route) => route.fulfill({ path: library(route), headers: { 'access-control-allow-origin': '*' } }));
    await page.addInitScript(before);
    await page.goto(`http://127.0.0.1:${server.address().port}/${path}`);
    const finish = async () => {
      await page.close();
      if (faults.length > 0) throw new Error(faults.join('\n'));
    };
    return Object.assign(page, { finish, faults });
  }

  return {
    open,

    /**
     * Puts an export in a plain three.js scene, and returns the pixels that it draws after `prepare` has run there.
     * @param {string} folder
     * @param {number} side
     * @param {Function} prepare It is given the renderer, the scene and the camera, then three.js, and `argument`.
     * @param {unknown} [argument]
     * @param {{ nodes?: boolean, three?: string }} [setup] The rest of it goes to the renderer.
     */
    async photograph(folder, side, prepare, argument, setup = {}) {
      writeFileSync(`${folder}/scene.html`, `<!doctype html><link rel="icon" href="data:,"><script type="importmap">${JSON.stringify({ imports: IMPORTS })}</script>`);
      copyFileSync(here('scene.js'), `${folder}/scene.js`);
      const page = await open(`${folder}/scene.html`, { three: setup.three });
      const address = await page.evaluate(`(async () => {
        const { THREE, photograph, ...stage } = await (await import('./scene.js')).setUp(${side}, ${JSON.stringify(setup)});
        await (${prepare})(stage, THREE, ${JSON.stringify(argument)});
        return photograph();
      })()`).finally(page.finish);
      const png = Buffer.from(address.split(',')[1], 'base64');
      if (process.env.KEEP) writeFileSync(join(process.env.KEEP, `${folder}.png`), png);
      return pixelsOf(png);
    },

    /**
     * Runs a function in a page beside Glisten's output.
     * @param {Function} work
     * @param {unknown} argument
     */
    async evaluate(work, argument) {
      writeFileSync('blank.html', '<!doctype html>');
      const page = await open('blank.html');
      return page.evaluate(work, argument).finally(() => page.close());
    },

    async stop() {
      await browser.close();
      server.close();
    },
  };
}
