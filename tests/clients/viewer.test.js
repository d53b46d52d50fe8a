// <glisten-viewer>, as a visitor and a page's script use it.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { glisten, pixelsOf, psnr, SLOW, startBrowser } from './support.js';

const browser = await startBrowser();
after(browser.stop);

/** It runs in each page first. */
function watch() {
  window.draws = 0;
  for (const name of ['drawArrays', 'drawElements', 'drawElementsInstanced']) {
    const draw = WebGL2RenderingContext.prototype[name];
    WebGL2RenderingContext.prototype[name] = function (...values) {
      window.draws++;
      return draw.apply(this, values);
    };
  }
  window.heard = [];
  for (const type of ['load', 'change', 'rest', 'error']) {
    document.addEventListener(type, ({ target, detail }) => target.localName === 'glisten-viewer' && window.heard.push({ type, id: target.id, ...detail, error: detail?.error?.message }), true);
  }
}

/** The page has no import map, as in the shortest snippet. */
function pageWith(body, options = {}) {
  writeFileSync('page.html', `<!doctype html><meta name="viewport" content="width=device-width"><link rel="icon" href="data:,"><body style="margin: 0">${body}`);
  return browser.open('page.html', { before: watch, viewport: { width: 400, height: 400 }, ...options });
}

const script = (folder) => `<script type="module" src="${folder}/viewer.js"></script>`;
const heard = async (page, type, id = '') => (await page.waitForFunction((wanted) => window.heard.find((event) => event.type === wanted.type && event.id === wanted.id), { type, id })).jsonValue();
const forget = (page) => page.evaluate(() => (window.heard = []));
const pictureOf = async (page, selector = 'glisten-viewer') => pixelsOf(await page.locator(selector).screenshot());

async function drawsInAWhile(page) {
  const before = await page.evaluate('draws');
  await page.evaluate(async () => {
    for (let frame = 0; frame < 20; frame++) await new Promise(requestAnimationFrame);
  });
  return (await page.evaluate('draws')) - before;
}

const SIDE = 96;
const SMALL = `style="width: ${SIDE}px" no-controls`;

/** The page at rest against the editor's picture, over the subject and over all of it. */
function compare(name, preset, settings, { least, attributes = '', rendered = [], skip = false }) {
  test(name, { skip }, async (context) => {
    const folder = name.replaceAll(/\W/g, '');
    glisten(`export ${preset} --to three -o ${folder}`, settings);
    const page = await pageWith(`${script(folder)}<glisten-viewer ${SMALL} ${attributes}></glisten-viewer>`);
    await heard(page, 'rest');
    const shown = await pictureOf(page);
    if (process.env.KEEP) await page.locator('glisten-viewer').screenshot({ path: `${process.env.KEEP}/${folder}.png` });
    assert.equal(await drawsInAWhile(page), 0);
    await page.finish();

    const ours = (flags) => (glisten(`render ${preset} -o ours.png --size ${SIDE}x${SIDE} ${flags}`, [...settings, ...rendered]), pixelsOf(readFileSync('ours.png')));
    const whole = ours('--samples 48');
    const [overSubject, overAll] = [psnr(shown, whole, ours('--samples 4 --term normal')), psnr(shown, whole, whole)];
    context.diagnostic(`${overSubject.toFixed(1)} dB over the subject, and ${overAll.toFixed(1)} dB over all`);
    assert.ok(overSubject >= least && overAll >= 30);
    assert.deepEqual(shown.subarray(0, 4), whole.subarray(0, 4));
  });
}

compare('a ring settles into the traced picture of the chosen variant', 'halo', ['camera.fov_deg=18.5'], {
  ...SLOW,
  least: 26,
  attributes: 'variant="rose gold, Ruby"',
  rendered: ['material.looks.0.look=Metal((alloy: "18k rose gold"))', 'material.looks.1.look=Gem((ior: 1.768, dispersion: 0.018, absorption: (0.08, 2.2, 1.3)))'],
});
compare('a finish and an engraving are traced', 'band', ['ground.enabled=false', 'camera.fov_deg=21', 'material.engravings.0.height_mm=3'], { least: 26 });
compare('an effect is traced in a mirrored pair', 'solitaire', ['ground.enabled=false', 'material.pair=Mirrored', 'material.pair_gap=0', 'material.hidden=["Metal"]', 'camera.fov_deg=20', 'material.looks.1.look=Gem((ior: 1.5, dispersion: 0, effects: (haze: 2, glow: (0.3, 0.1, 0))))'], { ...SLOW, least: 26 });
// The stone is Traced, since the editor shades a Quick one only once a pixel, as a game does, and the page at rest is smooth.
compare('a stone has its ground and its flare', 'quick-diamond', ['material.mode=Traced', 'material.traced=(max_hits: 24, dispersion: 0)', 'camera.fov_deg=28', 'flare.threshold=1.5', 'flare.strength=1.5'], { least: 24 });

test('textures are traced', SLOW, async (context) => {
  glisten('render diamond -o cloth.png --size 32x32 --samples 1');
  writeFileSync('cloth.mtl', 'newmtl cloth\nKd 1 1 1\nmap_Kd cloth.png\n');
  writeFileSync('cloth.obj', 'mtllib cloth.mtl\nusemtl cloth\nv -9 -9 0\nv 9 -9 0\nv 9 9 0\nv -9 9 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n');
  const settings = ['ground.enabled=false', 'camera=(eye: (0, 0, 3))'];
  glisten('export cloth.obj --to three -o cloth', settings);
  glisten(`render cloth.obj -o ours.png --size ${SIDE}x${SIDE} --samples 64 --transparent`, settings);
  const page = await pageWith(`${script('cloth')}<glisten-viewer ${SMALL}></glisten-viewer>`);
  assert.ok((await heard(page, 'rest')).samples >= 8);
  const ours = pixelsOf(readFileSync('ours.png'));
  const decibels = psnr(await pictureOf(page), ours, ours);
  await page.finish();
  context.diagnostic(`${decibels.toFixed(1)} dB`);
  assert.ok(decibels >= 30);
});

glisten('export diamond --to three -o gem', ['name="Gem \\"<b>\\""', 'flare.strength=0', 'engine.variants=[(name: "Red, dark", color: (1, 0.1, 0.1))]', 'views=[(name: "low", camera: (eye: (0, 0.2, 4)))]']);
glisten('export sprout --to three -o sprout', ['material.clip=""']);

test('the first moving picture has the background of the settled one', async () => {
  glisten('export band --to three -o plain', ['background=Color((1, 1, 1))', 'ground.enabled=false', 'material.engravings=[]']);
  const page = await pageWith(`${script('plain')}<glisten-viewer ${SMALL}></glisten-viewer><script>
    // A canvas can be read only in the task that drew it.
    const { drawArrays } = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.drawArrays = function (...values) {
      drawArrays.apply(this, values);
      if (window.corner || this.getParameter(this.FRAMEBUFFER_BINDING)) return;
      this.readPixels(0, 0, 1, 1, this.RGBA, this.UNSIGNED_BYTE, (window.corner = new Uint8Array(4)));
    };</script>`);
  const corner = await (await page.waitForFunction('window.corner && [...corner]')).jsonValue();
  await page.finish();
  assert.ok(corner.every((byte) => byte > 200), `${corner}`);
});

test('a script reads and sets the variant and the view, and hears of it', async () => {
  const page = await pageWith(`${script('gem')}<glisten-viewer></glisten-viewer>`);
  await heard(page, 'load');
  const viewer = page.locator('glisten-viewer');
  assert.deepEqual(await viewer.evaluate(({ views, variants }) => [views, variants[0].names]), [['hero', 'front', 'side', 'top', 'low'], ['Gem "<b>"', 'Red, dark']]);
  assert.equal(await page.getByRole('img', { name: 'Gem "<b>"' }).count(), 1);
  await heard(page, 'rest');
  const first = await pictureOf(page, '#picture');

  await forget(page);
  await viewer.evaluate((element) => Object.assign(element, { variant: 'Red, dark', view: 'top' }));
  await heard(page, 'rest');
  assert.deepEqual((await page.evaluate('heard')).findLast(({ type }) => type === 'change'), { type: 'change', id: '', variant: 'Red, dark', view: 'top', error: undefined });
  assert.ok(psnr(await pictureOf(page, '#picture'), first, first) < 25);

  await page.getByLabel('View').selectOption('low');
  assert.equal(await viewer.evaluate(({ view }) => view), 'low');
  await viewer.evaluate((element) => (element.variant = 'Plaid'));
  assert.match((await heard(page, 'error')).error, /plaid.*Red, dark/);
  await page.finish();
});

test('keys and the pointer turn and zoom it within limits, and the page keeps its wheel', async () => {
  const page = await pageWith(`${script('gem')}<glisten-viewer max-zoom="1.5" style="width: 160px"></glisten-viewer><p style="height: 2000px">`);
  await heard(page, 'rest');
  const first = await pictureOf(page, '#picture');
  const after = async (act) => (await forget(page), await act(), await heard(page, 'rest'), psnr(await pictureOf(page, '#picture'), first, first));
  const zoom = () => page.locator('glisten-viewer').evaluate((element) => element.zoom);

  assert.ok((await after(async () => (await page.mouse.move(60, 40), await page.mouse.down(), await page.mouse.move(90, 50), await page.mouse.up()))) < 25);
  await after(async () => {
    for (let press = 0; press < 6; press++) await page.keyboard.press('+');
  });
  assert.equal((await zoom()).toFixed(3), '1.500');
  assert.ok((await after(() => page.getByLabel('Reset').click())) > 45);
  await page.mouse.move(60, 40);
  await page.mouse.wheel(0, 30);
  await page.waitForFunction('scrollY > 0');
  assert.equal((await zoom()).toFixed(3), '1.000');
  await page.finish();
});

test('two exports share a page, and one that is out of sight loads and draws nothing', async () => {
  const viewers = `<glisten-viewer id="a" subject="sprout" variant="walk" ${SMALL}></glisten-viewer><p style="height: 3000px"></p><glisten-viewer id="b" subject="gem-b" auto-rotate ${SMALL}></glisten-viewer>`;
  const page = await pageWith(script('gem') + script('sprout') + viewers);
  await heard(page, 'load', 'a');
  assert.ok((await drawsInAWhile(page)) > 0);
  assert.ok(!(await page.evaluate(() => performance.getEntriesByType('resource').some(({ name }) => name.includes('gem/data.js')))));
  await page.evaluate('scrollTo(0, 1500)');
  await drawsInAWhile(page);
  assert.equal(await drawsInAWhile(page), 0);
  await page.evaluate('scrollTo(0, 9000)');
  await heard(page, 'load', 'b');
  assert.ok((await drawsInAWhile(page)) > 0);
  await page.finish();
});

test('with reduced motion nothing moves by itself, and on a phone the buttons lie clear of the whole subject', async () => {
  const viewer = '<glisten-viewer variant="walk" auto-rotate transparent style="height: 500px; aspect-ratio: auto"></glisten-viewer>';
  const page = await pageWith(script('sprout') + viewer, { reducedMotion: 'reduce', viewport: { width: 200, height: 500 }, hasTouch: true });
  await heard(page, 'rest');
  assert.equal(await drawsInAWhile(page), 0);
  const [picture, controls] = await Promise.all(['#picture', 'nav'].map((selector) => page.locator(selector).boundingBox()));
  assert.ok(picture.height > 300 && controls.y >= picture.y + picture.height);
  const pixels = await pictureOf(page, '#picture');
  const isInked = (x) => pixels.some((byte, index) => (index >> 2) % 200 === x && byte < 250);
  assert.deepEqual([0, 100, 199].map(isInked), [false, true, false]);
  await page.finish();
});

test('without WebGL 2, and after a lost context, the poster shows', async () => {
  const showsPoster = (page) => page.waitForFunction(() => {
    const poster = document.querySelector('glisten-viewer').shadowRoot.querySelector('img');
    return poster.naturalWidth > 0 && getComputedStyle(poster).opacity === '1';
  });
  const lost = await pageWith(`${script('gem')}<glisten-viewer ${SMALL}></glisten-viewer>`);
  await heard(lost, 'load');
  await lost.locator('canvas').evaluate((canvas) => canvas.getContext('webgl2').getExtension('WEBGL_lose_context').loseContext());
  await heard(lost, 'error');
  await showsPoster(lost);
  await lost.finish();

  const without = await pageWith(`<script>HTMLCanvasElement.prototype.getContext = () => null</script>${script('gem')}<glisten-viewer ${SMALL}></glisten-viewer>`);
  await heard(without, 'error');
  await showsPoster(without);
  await without.close();
});
