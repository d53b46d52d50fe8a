// A developer's own scene with an export in it, as README.txt says to make one. It is copied into the export's folder.

import about from './about.js';
import data from './data.js';
import { place } from './place.js';

export async function setUp(side, { nodes, ...options }) {
  const THREE = await import(nodes ? 'three/webgpu' : 'three');
  const { createObject, useEditorDisplay } = await import(nodes ? './nodes.js' : './material.js');
  const renderer = nodes ? await new THREE.WebGPURenderer({ antialias: true, ...options }).init() : new THREE.WebGLRenderer({ antialias: true, ...options });
  if (nodes && renderer.backend.isWebGPUBackend === Boolean(options.forceWebGL)) throw new Error('The renderer has the wrong backend');
  if (nodes && !options.forceWebGL && !renderer.backend.isWebGPUBackend) throw new Error('This browser has no WebGPU');
  useEditorDisplay(renderer);
  renderer.setSize(side, side);

  const [{ eye, target, fov }] = about.views;
  const half = Math.tan((fov * Math.PI) / 360) * Math.hypot(...eye.map((value, axis) => value - target[axis]));
  const camera = data.editor.orthographic ? new THREE.OrthographicCamera(-half, half, half, -half, -100, 100) : new THREE.PerspectiveCamera(fov, 1, 0.05, 2000);
  camera.position.fromArray(eye);
  camera.lookAt(...target);

  const scene = Object.assign(new THREE.Scene(), { background: new THREE.Color(about.backdrop) });
  const subject = await createObject();
  if (subject.needsPlacing) place(subject, data.placement);
  scene.add(subject);

  /** A WebGPU canvas cannot be shown without a GPU, so there the picture is read from a target. */
  async function photograph() {
    if (!renderer.backend?.isWebGPUBackend) return renderer.render(scene, camera), renderer.domElement.toDataURL();
    const output = new THREE.RenderTarget(side, side);
    renderer.setOutputRenderTarget(output);
    renderer.render(scene, camera);
    const pixels = await renderer.readRenderTargetPixelsAsync(output, 0, 0, side, side);
    const canvas = Object.assign(document.createElement('canvas'), { width: side, height: side });
    canvas.getContext('2d').putImageData(new ImageData(Uint8ClampedArray.from(pixels), side, side), 0, 0);
    return canvas.toDataURL();
  }
  return { THREE, renderer, scene, camera, photograph };
}
