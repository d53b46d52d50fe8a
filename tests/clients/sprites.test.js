// A sprite sheet and its atlas, as Phaser loads and plays them.

import assert from 'node:assert/strict';
import { copyFileSync, writeFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { glisten, here, startBrowser } from './support.js';

const browser = await startBrowser();
after(browser.stop);

/** It runs in the page. */
function play() {
  return new Promise((resolve) => {
    const scene = {
      preload() {
        this.load.aseprite('hero', 'hero.png', 'hero.json');
      },
      create() {
        const clips = this.anims.createFromAseprite('hero').map(({ key, frames }) => [key, frames.length]);
        const sprite = this.add.sprite(0, 0, 'hero').play('attack');
        const shown = new Set([sprite.frame.cutX]);
        sprite.on('animationupdate', () => shown.add(sprite.frame.cutX));
        sprite.on('animationcomplete', () => resolve({ clips, shown: shown.size, origin: [sprite.originX, sprite.originY] }));
      },
    };
    return new window.Phaser.Game({ type: window.Phaser.CANVAS, width: 64, height: 64, audio: { noAudio: true }, banner: false, scene });
  });
}

test('Phaser plays every frame of a clip, and stands the sprite on its feet', async () => {
  glisten('render drizzle -o hero.png --size 32x32 --samples 1 --transparent --fps 5 --clips walk,attack --atlas');
  copyFileSync(here('node_modules/phaser/dist/phaser.min.js'), 'phaser.js');
  writeFileSync('game.html', '<!doctype html><link rel="icon" href="data:,"><script src="phaser.js"></script>');
  const page = await browser.open('game.html');
  const { clips, shown, origin } = await page.evaluate(play).finally(page.finish);
  assert.deepEqual([clips, shown], [[['walk', 4], ['attack', 5]], 5]);
  assert.ok(Math.abs(origin[0] - 0.5) < 0.04 && origin[1] > 0.75 && origin[1] < 1, `${origin}`);
});
