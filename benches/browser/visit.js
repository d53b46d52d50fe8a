// Visits the exported page in `site` as a shopper does. It writes moving.png and rest.png, and prints its figures.

import { printMeasured } from './serve.js';

const side = Number(process.argv[2]);

/** It runs in the page first. */
function watch() {
  const seen = { draws: 0, samples: -1 };
  Object.assign(window, { seen });
  const context = /** @type {Record<string, any>} */ (WebGL2RenderingContext.prototype);
  for (const name of ['drawArrays', 'drawElements', 'drawElementsInstanced']) {
    const draw = context[name];
    context[name] = function (/** @type {unknown[]} */ ...values) {
      seen.draws++;
      return draw.apply(this, values);
    };
  }
  document.addEventListener('rest', (event) => (seen.samples = /** @type {CustomEvent} */ (event).detail.samples), true);
}

/** The mean time of the next frames. */
async function frameMilliseconds() {
  const [warmUp, timed] = [5, 30];
  let start = 0;
  for (let frame = 0; frame <= warmUp + timed; frame++) {
    await new Promise(requestAnimationFrame);
    if (frame === warmUp) start = performance.now();
  }
  return (performance.now() - start) / timed;
}

await printMeasured(async (page) => {
  await page.setViewportSize({ width: side, height: side });
  await page.addInitScript(watch);
  // The moving picture stays on the page for as long as the tracer is held back.
  /** @type {Promise<import('playwright-core').Route>} */
  const tracer = new Promise((hold) => page.route('**/tracer.js', hold));
  await page.goto('http://localhost/work/site/index.html?bare');
  const held = await tracer;
  await page.screenshot({ path: 'moving.png', animations: 'disabled' });
  await held.fallback();

  await page.waitForFunction('seen.samples >= 0', null, { polling: 200 });
  await page.screenshot({ path: 'rest.png' });
  const { draws, samples } = await page.evaluate('seen');
  await page.waitForTimeout(2000);
  const drawsAtRest = ((await page.evaluate('seen')).draws - draws) / 2;

  await page.locator('glisten-viewer').evaluate((viewer) => viewer.toggleAttribute('auto-rotate', true));
  return { samples, draws_at_rest: drawsAtRest, moving_ms: await page.evaluate(frameMilliseconds) };
});
