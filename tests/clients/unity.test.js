// Unity's files, compiled against stand-ins for the engine, and checked against each other.

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { test } from 'node:test';
import { parse } from 'yaml';
import { EVERY_CASE, EVERY_EFFECT, glisten, here } from './support.js';

const VARIANT = 'engine.variants=[(name: "Red \\"one\\"", color: (1, 0, 0))]';
const OF_SCENE = ['engine.scene_light=true', 'engine.scene_probe=true'];
const SMALL = ['environment.export_size=8'];
const SMALL_MAPS = [...SMALL, ...['refract', 'env_light', 'dispersion'].map((map) => `material.${map}_map.export_size=8`)];

/**
 * A name, a preset and settings, for every branch of the templates.
 * @type {[string, string, string[]][]}
 */
const CASES = [
  ['two-passes', 'diamond', [VARIANT, ...SMALL_MAPS]],
  ['one-pass', 'diamond', [VARIANT, ...SMALL_MAPS, ...OF_SCENE, 'material.one_pass=true', 'environment.export_8bit=true']],
  ['quick', 'quick-diamond', [VARIANT, ...SMALL, ...OF_SCENE]],
  ['smooth', 'opal', [VARIANT, ...SMALL]],
  ['traced', 'traced-ruby', [VARIANT, ...SMALL]],
  ['ring', 'halo', ['material.stone_environment.export_size=8']],
];
if (EVERY_CASE) {
  CASES.push(
    ['effects', 'crystal-cluster', [VARIANT, ...SMALL, ...OF_SCENE, EVERY_EFFECT]],
    ['character', 'drizzle', [VARIANT, ...OF_SCENE]],
    ['jelly', 'jelly', [VARIANT]],
  );
}

const RGBA_FLOAT = 20;
const URP_LIT = '933532a4fcc9baf4fa0491de14d08ed7';
/** Those that our own code asks about. */
const KEYWORDS = ['_GBUFFER_NORMALS_OCT', '_CASTING_PUNCTUAL_LIGHT_SHADOW'];

/** @param {string} path */
const text = (path) => readFileSync(path, 'utf8');

/** Unity's YAML, without its own tags. */
const documents = (path) => text(path).split(/^--- .*\n/m).slice(1).map((document) => parse(document));

/**
 * For URP, the oldest Unity that we claim with no keyword, and a new one with each that the pass declares.
 * @param {string} pass
 */
function variantsOf(pass) {
  const newest = ['UNITY_VERSION 60010000', ...KEYWORDS.filter((keyword) => pass.includes(keyword))];
  return pass.includes('GLISTEN_URP') ? [['UNITY_VERSION 202130'], newest] : [newest];
}

/**
 * The constants and textures that a compiled stage reads, from its RDEF chunk.
 * @param {Buffer} bytecode
 */
function inputsOf(bytecode) {
  const IS_USED = 2;
  const BUFFER_BYTES = 24;
  const VARIABLE_BYTES = 24;
  const BINDING_BYTES = 32;
  const chunk = bytecode.subarray(bytecode.indexOf('RDEF') + 8);
  const word = (at) => chunk.readUInt32LE(at);
  const nameOf = (record) => chunk.toString('latin1', word(record), chunk.indexOf(0, word(record)));
  // A list is given by its length, and then the place of its first record.
  const records = (list, size) => Array.from({ length: word(list) }, (_, index) => word(list + 4) + index * size);
  const variables = records(0, BUFFER_BYTES).flatMap((buffer) => records(buffer + 4, VARIABLE_BYTES));
  return [...variables.filter((variable) => word(variable + 12) & IS_USED), ...records(8, BINDING_BYTES)].map(nameOf);
}

/**
 * What each stage reads, by its entry point and source.
 * @type {Map<string, string[]>}
 */
const compiled = new Map();

/** Compiles a stage to Direct3D 11's bytecode, and returns what it reads. */
function compileStage(source, entry, profile) {
  if (!compiled.has(entry + source)) {
    writeFileSync('pass.hlsl', source);
    const flags = ['-x', 'hlsl', '-b', 'dxbc-tpf', '-p', profile, '-e', entry, '-o', 'pass.dxbc', 'pass.hlsl'];
    const { status, stderr, error } = spawnSync('vkd3d-compiler', flags, { encoding: 'utf8' });
    assert.equal(status, 0, `${entry}: ${error ?? stderr}`);
    compiled.set(entry + source, inputsOf(readFileSync('pass.dxbc')));
  }
  return compiled.get(entry + source);
}

/** Compiles both stages of each pass, and checks that every property reaches one of them. */
function compile(path) {
  const passes = [...text(path).matchAll(/(?:HLSL|CG)PROGRAM(.*?)END(?:HLSL|CG)/gs)].map((match) => match[1]);
  assert.ok(passes.length > 0);
  const included = (file) => (file.startsWith('..') ? `${dirname(path)}/${file}` : here(`stand-ins/${basename(file)}`));
  const inlined = (source) => source.replaceAll(/#include "(.*)"/g, (_, file) => inlined(text(included(file))));
  const read = [];
  for (const pass of passes) {
    const [vertex, fragment] = ['vertex', 'fragment'].map((stage) => new RegExp(`#pragma ${stage} (\\w+)`).exec(pass)[1]);
    const code = inlined(pass).replaceAll(/ *#pragma .*\n/g, '');
    const handed = new RegExp(`(\\w+) ${vertex}\\(`).exec(code)[1];
    assert.match(code, new RegExp(` ${fragment}\\(${handed} `), 'both stages take one struct');
    for (const defines of variantsOf(pass)) {
      const source = defines.map((define) => `#define ${define}\n`).join('') + code;
      read.push(...compileStage(source, vertex, 'vs_4_0'), ...compileStage(source, fragment, 'ps_4_0'));
    }
  }
  const properties = [...text(path).matchAll(/(_\w+) \("/g)].map((match) => match[1]);
  assert.deepEqual(properties.filter((property) => !read.includes(property)), [], path);
}

/** What reading URP's source showed that a shader must say. */
function checkPipeline(path) {
  const shader = text(path);
  if (path.includes('BuiltIn/')) assert.match(shader, /"ShadowCaster"[^}]*}[^}]*multi_compile_shadowcaster/);
  if (!path.includes('URP/')) return;
  const cannotBePrimed = shader.includes('Cull Front');
  assert.equal(shader.includes('"Queue" = "AlphaTest+51"'), cannotBePrimed);
  if (shader.includes('_UseSceneProbe')) assert.match(shader, /_CLUSTER_LIGHT_LOOP[^]*_FORWARD_PLUS/);
}

for (const [name, preset, settings] of CASES) {
  test(`Unity: ${name}`, () => {
    glisten(`export ${preset} --to unity -o ${name}`, settings);
    const files = readdirSync(name, { recursive: true }).map((file) => `${name}/${file}`);
    const ending = (extension) => files.filter((file) => file.endsWith(extension));
    const byGuid = new Map(ending('.meta').map((meta) => [/guid: (\w{32})\n/.exec(text(meta))[1], meta.slice(0, -5)]));
    assert.ok([...byGuid.values()].every((file) => files.includes(file)));
    for (const file of [...ending('.mat'), ...ending('.prefab')]) {
      const guids = [...text(file).matchAll(/guid: (\w+)/g)].map((match) => match[1]);
      assert.ok(documents(file).length > 0 && guids.every((guid) => byGuid.has(guid) || guid.startsWith('0000000000000000') || guid === URP_LIT), file);
    }
    ending('.shader').forEach(compile);
    ending('.shader').forEach(checkPipeline);
    assert.doesNotMatch(text(ending('.hlsl')[0]).replaceAll(/\/\/.*/g, ''), /\b(half|fixed|real)\d?\b|sampler(2D|CUBE) /);

    assert.equal(ending('.prefab').length, 2);
    for (const mesh of ending('.obj')) {
      const { guid, ModelImporter } = parse(text(`${mesh}.meta`));
      const [{ first, second }] = ModelImporter.internalIDToNameTable;
      assert.match(text(mesh), new RegExp(`^g ${second}\\nf `, 'm'));
      assert.ok(ending('.prefab').every((prefab) => text(prefab).includes(`m_Mesh: {fileID: ${first[43]}, guid: ${guid}`)));
    }

    assert.ok(ending('.mat').length >= 4);
    for (const material of ending('.mat')) {
      const guid = /m_Shader: .*guid: (\w+)/.exec(text(material))[1];
      // A piece's metal has the engine's own shader.
      if (name === 'ring' && !byGuid.has(guid)) continue;
      const shader = byGuid.get(guid);
      const listed = [...text(shader).matchAll(/(_\w+) \(".*", (\w+)[()]/g)];
      const { m_TexEnvs, m_Floats, m_Colors } = documents(material)[0].Material.m_SavedProperties;
      for (const [saved, kinds] of [[m_TexEnvs, ['Cube', '2D']], [m_Floats, ['Float', 'Range']], [m_Colors, ['Color', 'Vector']]]) {
        assert.deepEqual(saved.flatMap(Object.keys), listed.filter((match) => kinds.includes(match[2])).map((match) => match[1]), material);
      }
      for (const [, property, kind] of listed) {
        if (kind !== 'Cube' && kind !== '2D') continue;
        const texture = byGuid.get(new RegExp(`${property}:\\n.*guid: (\\w+)`).exec(text(material))[1]);
        const { textureShape, mipmaps, platformSettings } = parse(text(`${texture}.meta`)).TextureImporter;
        assert.equal(textureShape, kind === 'Cube' ? 2 : 1);
        assert.ok(platformSettings.every(({ textureCompression, textureFormat }) => textureCompression === 2 || textureFormat === RGBA_FLOAT));
        if (property === '_EyesTex') assert.equal(mipmaps.sRGBTexture, preset === 'jelly' ? 1 : 0, 'only an atlas of colours is sRGB');
      }
    }
    for (const script of ending('.cs')) execFileSync('mcs', ['-target:library', '-warnaserror', '-out:player.dll', script, here('stand-ins/UnityEngine.cs')]);
  });
}
