// Khronos's validator, and the edges of a character's mesh.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import validator from 'gltf-validator';
import { EVERY_EFFECT, glisten } from './support.js';

/** @param {string} path */
async function validated(path) {
  const bytes = readFileSync(path);
  const { issues } = await validator.validateBytes(new Uint8Array(bytes));
  assert.deepEqual(issues.messages.filter((message) => message.severity <= 1), []);
  const length = bytes.readUInt32LE(12);
  return { json: JSON.parse(bytes.toString('utf8', 20, 20 + length)), binary: bytes.subarray(28 + length) };
}

test('a stone with effects is the nearest standard material', async () => {
  glisten('export opal --to gltf -o opal');
  const [opal] = (await validated('opal/opal.glb')).json.materials;
  assert.equal(opal.extensions.KHR_materials_transmission.transmissionFactor, 0);
  assert.ok(opal.extensions.KHR_materials_iridescence && opal.pbrMetallicRoughness.baseColorFactor[0] < 0.01);
  glisten('export quick-diamond --to gltf -o every', [EVERY_EFFECT]);
  const [every] = (await validated('every/quick-diamond.glb')).json.materials;
  assert.ok(every.extensions.KHR_materials_emissive_strength.emissiveStrength > 3 && every.emissiveFactor[0] === 1);
});

test('a stone is valid glass, with its variants', async () => {
  glisten('export traced-ruby --to gltf -o stone', ['engine.variants=[(name: "Blue", color: (0.1, 0.2, 1))]']);
  const { json } = await validated('stone/traced-ruby.glb');
  assert.deepEqual(Object.keys(json.materials[1].extensions).toSorted(), ['dispersion', 'ior', 'transmission', 'volume'].map((name) => `KHR_materials_${name}`));
  assert.equal(json.materials[0].extensions.KHR_materials_ior.ior, 1.768);
  glisten('stone diamond -o heart.glb', ['material.stone=Cut((shape: Heart))']);
  await validated('heart.glb');
});

test('a ring is valid, at its real size, with its stones sharing their vertices and every variant', async () => {
  glisten('export halo --to gltf -o halo');
  const { json } = await validated('halo/halo.glb');
  const stones = json.nodes.filter((node) => node.extras?.shape !== undefined);
  assert.ok(stones.length > 12 && json.meshes.length === 3);
  assert.equal(json.extensions.KHR_materials_variants.variants.length, 9);
  const { min, max } = json.accessors[json.meshes[0].primitives[0].attributes.POSITION];
  assert.ok(Math.abs(max[0] - min[0] - (54 / Math.PI + 2 * 1.6) / 1000) < 1e-4);
  assert.match(glisten('parts halo/halo.glb'), new RegExp(`Stones: ${stones.length}\\.`));
});

const EVERY_FINISH = ['Glossy', 'Metal', 'Glowing'].map((finish, index) => `material.balls.${index}.finish=${finish}`);

for (const [name, triangles, settings] of [['drizzle'], ['winkle'], ['mothball'], ['sprout'], ['wisp', 2000], ['bolt', 2000, EVERY_FINISH]]) {
  test(`${name} is valid, watertight, rigged and within its budget, and stands on y = 0`, async () => {
    glisten(`export ${name} --to gltf -o ${name}${triangles ? ` --triangles ${triangles}` : ''}`, settings);
    const { json, binary } = await validated(`${name}/${name}.glb`);
    const data = (accessor) => binary.subarray(json.bufferViews[json.accessors[accessor].bufferView].byteOffset);
    const [skin, face] = json.meshes.map((mesh) => mesh.primitives[0]);
    const [positions, order] = [data(skin.attributes.POSITION), data(skin.indices)];
    const corner = (index) => positions.subarray(12 * order.readUInt16LE(2 * index)).toString('hex', 0, 12);
    const edges = new Set();
    for (let index = 0; index < json.accessors[skin.indices].count; index++) {
      const edge = `${corner(index)} ${corner(index % 3 === 2 ? index - 2 : index + 1)}`;
      assert.ok(!edges.has(edge), 'an edge is used twice in one direction');
      edges.add(edge);
    }
    assert.ok([...edges].every((edge) => edges.has(edge.split(' ').toReversed().join(' '))));

    const count = (edges.size + json.accessors[face.indices].count) / 3;
    assert.ok(count <= (triangles ?? 8000) && count > 0.9 * (triangles ?? 8000), `${count} triangles`);
    assert.ok(Math.abs(json.accessors[skin.attributes.POSITION].min[1]) < 1e-5 && binary.length < 950_000);
    assert.ok(json.skins[0].joints.length > 4 && face.targets.length >= 9 && json.animations.length === 8);
  });
}

test('jelly is transmissive, with what is inside it, and each prop is a mesh on its own joint', async () => {
  glisten('export jelly --to gltf -o jelly');
  const { json } = await validated('jelly/jelly.glb');
  assert.deepEqual(json.meshes.map(({ name }) => name), ['Skin', 'Skin_inside', 'hat_prop', 'sword_prop', 'Face']);
  const holderOf = (name) => json.nodes.find(({ children }) => children?.some((child) => json.nodes[child].name === name)).name;
  assert.deepEqual(['hat_prop', 'sword_prop', 'grip'].map(holderOf), ['hat', 'grip', 'arm']);
  assert.deepEqual(json.materials.map(({ extensions }) => Boolean(extensions?.KHR_materials_transmission && extensions.KHR_materials_volume)), [true, false, false, false, false]);
  assert.ok(json.meshes.reduce((sum, { primitives }) => sum + json.accessors[primitives[0].indices].count, 0) <= 3 * 8000);
});
