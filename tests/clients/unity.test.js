// Unity's files, compiled against stand-ins for the engine, and checked against each other.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { parse } from 'yaml';
import { ENGINE_CASES, glisten, glslang, here } from './support.js';

/** @param {string} path */
const text = (path) => readFileSync(path, 'utf8');

/** Unity's YAML, without its own tags. */
const documents = (path) => text(path).split(/^--- .*\n/m).slice(1).map((document) => parse(document));

/** Compiles both stages of each pass. */
function compile(path) {
  const passes = [...text(path).matchAll(/(?:HLSL|CG)PROGRAM(.*?)END(?:HLSL|CG)/gs)].map((match) => match[1]);
  assert.ok(passes.length > 0);
  for (const pass of passes) {
    const source = pass.replace(/#include "(\.\..*)"/, (_, file) => text(`${dirname(path)}/${file}`)).replaceAll(/#include ".*?(\w+\.\w+)"/g, '#include "$1"');
    writeFileSync('pass.hlsl', source.replaceAll(/#pragma .*/g, ''));
    for (const stage of ['vertex', 'fragment']) {
      const entry = new RegExp(`#pragma ${stage} (\\w+)`).exec(pass)[1];
      assert.match(source, new RegExp(`\\w+ ${entry}\\(`));
      glslang(['-D', '-V', '--hlsl-dx9-compatible', '--auto-map-bindings', `-I${here('stand-ins')}`, '-S', stage.slice(0, 4), '-e', entry, 'pass.hlsl']);
    }
  }
}

for (const [name, preset, settings] of ENGINE_CASES) {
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

    assert.ok(ending('.mat').length >= 4);
    for (const material of ending('.mat')) {
      const shader = byGuid.get(/m_Shader: .*guid: (\w+)/.exec(text(material))[1]);
      const listed = [...text(shader).matchAll(/(_\w+) \(".*", (\w+)\)/g)];
      const { m_TexEnvs, m_Floats, m_Colors } = documents(material)[0].Material.m_SavedProperties;
      for (const [saved, kinds] of [[m_TexEnvs, ['Cube', '2D']], [m_Floats, ['Float']], [m_Colors, ['Color', 'Vector']]]) {
        assert.deepEqual(saved.flatMap(Object.keys), listed.filter((match) => kinds.includes(match[2])).map((match) => match[1]), material);
      }
      const code = text(shader).split('SubShader')[1] + text(ending('.hlsl')[0]);
      for (const [, property, kind] of listed) {
        assert.match(code, new RegExp(`(float4? |sampler2D |GLISTEN_\\w+\\()${property}\\b`));
        if (kind !== 'Cube' && kind !== '2D') continue;
        const texture = byGuid.get(new RegExp(`${property}:\\n.*guid: (\\w+)`).exec(text(material))[1]);
        const { textureShape, mipmaps } = parse(text(`${texture}.meta`)).TextureImporter;
        assert.equal(textureShape, kind === 'Cube' ? 2 : 1);
        if (property === '_EyesTex') assert.equal(mipmaps.sRGBTexture, 0);
      }
    }
    for (const script of ending('.cs')) execFileSync('mcs', ['-target:library', '-warnaserror', '-out:player.dll', script, here('stand-ins/UnityEngine.cs')]);
  });
}
