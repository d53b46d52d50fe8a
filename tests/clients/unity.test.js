// Unity's files, compiled against stand-ins for the engine, and checked against each other.

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { test } from 'node:test';
import { parse } from 'yaml';
import { glisten, here } from './support.js';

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
  ['traced', 'traced-ruby', [VARIANT, ...SMALL]],
  ['character', 'drizzle', [VARIANT, ...OF_SCENE]],
];

const RGBA_FLOAT = 20;
/** The oldest Unity that we claim with no keyword, and a new one with every keyword that our own code asks about. */
const VARIANTS = [['UNITY_VERSION 202130'], ['UNITY_VERSION 60010000', '_GBUFFER_NORMALS_OCT', '_CASTING_PUNCTUAL_LIGHT_SHADOW']];

/** @param {string} path */
const text = (path) => readFileSync(path, 'utf8');

/** Unity's YAML, without its own tags. */
const documents = (path) => text(path).split(/^--- .*\n/m).slice(1).map((document) => parse(document));

/** Preprocessed sources that have compiled, with their entry points. */
const compiled = new Set();

/** Compiles both stages of each pass to Direct3D 11's bytecode. */
function compile(path) {
  const passes = [...text(path).matchAll(/(?:HLSL|CG)PROGRAM(.*?)END(?:HLSL|CG)/gs)].map((match) => match[1]);
  assert.ok(passes.length > 0);
  /** @param {string} source */
  const inlined = (source) =>
    source.replaceAll(/#include "(.*)"/g, (_, file) => inlined(text(file.startsWith('..') ? `${dirname(path)}/${file}` : here(`stand-ins/${basename(file)}`))));
  for (const pass of passes) {
    const [vertex, fragment] = ['vertex', 'fragment'].map((stage) => new RegExp(`#pragma ${stage} (\\w+)`).exec(pass)[1]);
    const code = inlined(pass).replaceAll(/ *#pragma .*\n/g, '');
    const handed = new RegExp(`(\\w+) ${vertex}\\(`).exec(code)[1];
    assert.match(code, new RegExp(` ${fragment}\\(${handed} `), 'both stages take one struct');
    for (const defines of VARIANTS.slice(pass.includes('GLISTEN_URP') ? 0 : 1)) {
      const source = defines.map((define) => `#define ${define}\n`).join('') + code;
      for (const [entry, profile] of [[vertex, 'vs_4_0'], [fragment, 'ps_4_0']]) {
        if (compiled.has(entry + source)) continue;
        writeFileSync('pass.hlsl', source);
        const flags = ['-x', 'hlsl', '-b', 'dxbc-tpf', '-p', profile, '-e', entry, '-o', 'pass.dxbc', 'pass.hlsl'];
        const { status, stderr, error } = spawnSync('vkd3d-compiler', flags, { encoding: 'utf8' });
        assert.equal(status, 0, `${path}, ${entry}: ${error ?? stderr}`);
        assert.equal(readFileSync('pass.dxbc').toString('latin1', 0, 4), 'DXBC');
        compiled.add(entry + source);
      }
    }
  }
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
      assert.ok(documents(file).length > 0 && guids.every((guid) => byGuid.has(guid) || guid.startsWith('0000000000000000')), file);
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
      const shader = byGuid.get(/m_Shader: .*guid: (\w+)/.exec(text(material))[1]);
      const listed = [...text(shader).matchAll(/(_\w+) \(".*", (\w+)[()]/g)];
      const { m_TexEnvs, m_Floats, m_Colors } = documents(material)[0].Material.m_SavedProperties;
      for (const [saved, kinds] of [[m_TexEnvs, ['Cube', '2D']], [m_Floats, ['Float', 'Range']], [m_Colors, ['Color', 'Vector']]]) {
        assert.deepEqual(saved.flatMap(Object.keys), listed.filter((match) => kinds.includes(match[2])).map((match) => match[1]), material);
      }
      const code = text(shader).split('SubShader')[1] + text(ending('.hlsl')[0]);
      for (const [, property, kind] of listed) {
        assert.match(code, new RegExp(`(float4?>? |sampler2D )${property}\\b`));
        if (kind !== 'Cube' && kind !== '2D') continue;
        const texture = byGuid.get(new RegExp(`${property}:\\n.*guid: (\\w+)`).exec(text(material))[1]);
        const { textureShape, mipmaps, platformSettings } = parse(text(`${texture}.meta`)).TextureImporter;
        assert.equal(textureShape, kind === 'Cube' ? 2 : 1);
        assert.ok(platformSettings.every(({ textureCompression, textureFormat }) => textureCompression === 2 || textureFormat === RGBA_FLOAT));
        if (property === '_EyesTex') assert.equal(mipmaps.sRGBTexture, 0);
      }
    }
    for (const script of ending('.cs')) execFileSync('mcs', ['-target:library', '-warnaserror', '-out:player.dll', script, here('stand-ins/UnityEngine.cs')]);
  });
}
