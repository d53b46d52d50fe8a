// Opens a page of the working folder in Chromium, with no server and no network.

import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

/** @type {Record<string, string>} */
const folders = { bench: fileURLToPath(new URL('.', import.meta.url)), work: process.cwd() };

/**
 * Answers from those folders. What a page asks of three.js's public server comes from node_modules.
 * @param {import('playwright-core').Route} route
 */
function answer(route) {
  const [, top, ...rest] = new URL(route.request().url()).pathname.replace(/^\/npm\/three@[\d.]+/, '/bench/node_modules/three').split('/');
  const path = top in folders && join(folders[top], ...rest.map(decodeURIComponent));
  return route.fulfill(path && existsSync(path) ? { path, headers: { 'access-control-allow-origin': '*' } } : { status: 404 });
}

/**
 * Prints what `measure` returns, as JSON.
 * @param {(page: import('playwright-core').Page) => Promise<unknown>} measure
 */
export async function printMeasured(measure) {
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
    // The system's OpenGL driver, where headless Chromium would take its own SwiftShader.
    args: ['--use-angle=gl-egl', '--enable-gpu', '--ignore-gpu-blocklist', '--disable-quic'],
  });
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(300_000);
    /** @type {string[]} */
    const faults = [];
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    await page.route('**', answer);
    const result = await measure(page);
    // three.js only logs a shader that fails to compile, and then draws nothing very quickly.
    if (faults.length > 0) throw new Error(faults.join('\n'));
    console.log(JSON.stringify(result));
  } finally {
    await browser.close();
  }
}
