// Other programs read our maps the right way round, and decode the compressed ones.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { after, test } from 'node:test';
import * as ktx from 'ktx-parse';
import { DataUtils, FloatType } from 'three';
import { EXRLoader } from 'three/addons/loaders/EXRLoader.js';
import { glisten, startBrowser, writeSky } from './support.js';

const browser = await startBrowser();
after(browser.stop);

/** Each colour tells its direction. */
const compass = (direction) => direction.map((part) => 0.5 + (0.45 * part) / Math.hypot(...direction));
const linear = (encoded) => ((encoded + 0.055) / 1.055) ** 2.4;
writeSky('sky.png', compass);

const SIZE = 16;
const TEXELS = [[1, 2], [13, 4], [6, 14]];

/** Direct3D's table of faces. It is left-handed, so its Z is ours negated. */
function faceDirection(face, x, y) {
  const [s, t] = [x, y].map((index) => (2 * index + 1) / SIZE - 1);
  const [right, up, ahead] = [[1, -t, -s], [-1, -t, s], [s, 1, t], [s, -1, -t], [s, -t, 1], [-s, -t, -1]][face];
  return [right, up, -ahead];
}

/** `texel` gives linear RGB at a face's column and row. */
function assertFaces(texel) {
  for (const [face, x, y] of [0, 1, 2, 3, 4, 5].flatMap((index) => TEXELS.map((at) => [index, ...at]))) {
    const [got, wanted] = [texel(face, x, y), compass(faceDirection(face, x, y)).map(linear)];
    assert.ok(wanted.every((value, channel) => Math.abs(got[channel] - value) < 0.02), `face ${face}: ${got} against ${wanted}`);
  }
}

// It has no reader for half-float DDS. Both kinds of DDS lay out their faces and mips alike.
for (const [extension, flags] of [['dds', ' --8bit'], ['exr', ''], ['hdr', '']]) {
  test(`OpenImageIO reads .${extension}`, () => {
    glisten(`convert sky.png -o cube.${extension} --layout vstrip --size ${SIZE}${flags}`);
    execFileSync('oiiotool', [`cube.${extension}`, '--unmip', '--fullpixels', '-d', 'float', '-o', 'read.tif']);
    const dump = execFileSync('oiiotool', ['--dumpdata', '--info', 'read.tif'], { encoding: 'utf8' });
    assertFaces((face, x, y) => dump.split(`Pixel (${x}, ${face * SIZE + y}): `)[1].split(/\s/, 3).map(flags ? (word) => linear(Number(word)) : Number));
  });
}

test('ktx-parse finds a cube of half floats with every mip', () => {
  glisten(`convert sky.png -o cube --for bevy --size ${SIZE} --prefilter`);
  const { vkFormat, faceCount, pixelWidth, levels, dataFormatDescriptor } = ktx.read(readFileSync('cube.ktx2'));
  assert.deepEqual([vkFormat, faceCount, pixelWidth], [ktx.VK_FORMAT_R16G16B16A16_SFLOAT, 6, SIZE]);
  assert.deepEqual(levels.map((level) => level.levelData.length), [16, 8, 4, 2, 1].map((size) => 6 * 8 * size * size));
  assert.equal(dataFormatDescriptor[0].transferFunction, ktx.KHR_DF_TRANSFER_LINEAR);
  const top = Buffer.from(levels[0].levelData);
  assertFaces((face, x, y) => [0, 2, 4].map((offset) => DataUtils.fromHalfFloat(top.readUInt16LE(8 * ((face * SIZE + y) * SIZE + x) + offset))));
});

for (const [file, layout] of [['a.hdr', 'faces'], ['b.png', 'faces'], ['c.png', 'equirect']]) {
  test(`three.js shows ${layout} in ${file} in every direction`, async () => {
    glisten('export drizzle --to three -o page');
    glisten(`convert sky.png -o page/${file} --for three --layout ${layout} --size 32`);
    const show = async ({ renderer, scene, camera }, THREE, [name, isPanorama, toward]) => {
      const { HDRCubeTextureLoader } = await import('three/addons/loaders/HDRCubeTextureLoader.js');
      const faces = ['px', 'nx', 'py', 'ny', 'pz', 'nz'].map((face) => name.replace('.', `_${face}.`));
      const panorama = async () => Object.assign(await new THREE.TextureLoader().loadAsync(name), { mapping: THREE.EquirectangularReflectionMapping, colorSpace: THREE.SRGBColorSpace });
      scene.clear().background = await (isPanorama ? panorama() : new (name.endsWith('hdr') ? HDRCubeTextureLoader : THREE.CubeTextureLoader)().loadAsync(faces));
      renderer.toneMapping = THREE.NoToneMapping;
      camera.position.set(0, 0, 0);
      camera.lookAt(...toward);
    };
    for (const face of [0, 1, 2, 3, 4, 5]) {
      // SwiftShader garbles a view that has a corner of the sky box exactly abeam, as texel (2, 5) has.
      const direction = faceDirection(face, 2, 4);
      const center = (await browser.photograph('page', 129, show, [file, layout === 'equirect', direction])).subarray(4 * 64 * 130).subarray(0, 3);
      assert.ok(compass(direction).every((value, channel) => Math.abs(center[channel] - 255 * value) < 6), `${[...center]} toward ${direction}`);
    }
  });
}

/** The RGB of an image that OpenImageIO can read, after a tone curve. */
function shown(file) {
  execFileSync('oiiotool', [file, '--unmip', '--fullpixels', '--ch', 'R,G,B', '--compression', 'none', '-d', 'float', '-o', 'read.exr']);
  const { data } = new EXRLoader().setDataType(FloatType).parse(new Uint8Array(readFileSync('read.exr')).buffer);
  return data.filter((_, index) => index % 4 !== 3).map((light) => (light / (1 + light)) ** (1 / 2.2));
}

const PACKED_SIZE = 128;

/** Six faces of blocks, one after another, are the blocks of a vertical strip. */
function astcAsStrip(file) {
  const header = Buffer.from([0x13, 0xab, 0xa1, 0x5c, 4, 4, 1, ...Array(9).fill(0)]);
  [PACKED_SIZE, 6 * PACKED_SIZE, 1].forEach((extent, axis) => header.writeUIntLE(extent, 7 + 3 * axis, 3));
  writeFileSync('strip.astc', Buffer.concat([header, ktx.read(readFileSync(file)).levels[0].levelData]));
  execFileSync('astcenc', ['-dH', 'strip.astc', 'strip.exr', '-silent']);
  return 'strip.exr';
}

for (const sky of ['Studio', 'Sunset', 'Night']) {
  for (const [format, extension, readable] of [['bc6h', 'dds', (file) => file], ['astc', 'ktx2', astcAsStrip]]) {
    test(`another decoder finds ${sky} in ${format} close, at a seventh of the size`, (context) => {
      glisten(`capture diamond --from 0,900,0 --layout vstrip --size ${PACKED_SIZE} -o source.exr`, [`environment=(source: ${sky})`, 'background=Environment']);
      glisten(`convert source.exr -o half.${extension}`);
      glisten(`convert source.exr -o packed.${extension} --compress ${format}`);
      const wanted = shown('source.exr');
      const got = shown(readable(`packed.${extension}`));
      assert.equal(got.length, wanted.length);
      const decibels = -10 * Math.log10(got.reduce((sum, value, index) => sum + (value - wanted[index]) ** 2, 0) / got.length);
      const shrinkage = statSync(`half.${extension}`).size / statSync(`packed.${extension}`).size;
      context.diagnostic(`${decibels.toFixed(1)} dB, ${shrinkage.toFixed(2)} times smaller`);
      assert.ok(decibels >= 35 && shrinkage >= 7, `${decibels} dB, ${shrinkage} times smaller`);
    });
  }
}

test('zstd unpacks each mip of a KTX2 to what it would be without', () => {
  glisten(`convert sky.png -o plain.ktx2 --size ${SIZE}`);
  glisten(`convert sky.png -o packed.ktx2 --size ${SIZE} --zstd`);
  const packed = ktx.read(readFileSync('packed.ktx2'));
  assert.equal(packed.supercompressionScheme, ktx.KHR_SUPERCOMPRESSION_ZSTD);
  assert.deepEqual(
    packed.levels.map((level) => execFileSync('zstd', ['--decompress'], { input: level.levelData })),
    ktx.read(readFileSync('plain.ktx2')).levels.map((level) => Buffer.from(level.levelData)),
  );
});
