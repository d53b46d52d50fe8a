// Runs page.js in Chromium on the job that is given as JSON, and prints its result as JSON.

import { printMeasured } from './serve.js';

const imports = {
  three: '/bench/node_modules/three/build/three.module.js',
  'three/addons/': '/bench/node_modules/three/examples/jsm/',
  'three-mesh-bvh': '/bench/node_modules/three-mesh-bvh/build/index.module.js',
  '@react-three/drei/': '/bench/node_modules/@react-three/drei/',
};

await printMeasured(async (page) => {
  const body = `<!doctype html><script type="importmap">${JSON.stringify({ imports })}</script>`;
  await page.route('**/index.html', (route) => route.fulfill({ contentType: 'text/html', body }));
  await page.goto('http://localhost/work/index.html');
  return page.evaluate(`import('/bench/page.js').then(({ measure }) => measure(${process.argv[2]}))`);
});
