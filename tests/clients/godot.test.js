// Godot's files: shaders compiled as GLSL with stand-ins for the built-ins, and checked against the materials.

import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { ENGINE_CASES, glisten, glslang, here } from './support.js';

/** @param {string} shader */
function asGlsl(shader) {
  const body = shader
    .replaceAll(/^(shader_type|render_mode) .*/gm, '')
    .replaceAll(/^(uniform \w+ \w+) [:=].*/gm, '$1;')
    .replaceAll(/^varying (flat )?/gm, '');
  return `${readFileSync(here('stand-ins/godot.glsl'))}${body}\nvoid main() { fragment(); }\n`;
}

for (const [name, preset, settings] of ENGINE_CASES) {
  test(`Godot: ${name}`, () => {
    glisten(`export ${preset} --to godot -o ${name}`, settings);
    const text = (file) => readFileSync(`${name}/${file}`, 'utf8');
    const ending = (pattern) => readdirSync(name).filter((file) => pattern.test(file));
    for (const shader of ending(/\.gdshader$/)) {
      writeFileSync('shader.frag', asGlsl(text(shader)));
      glslang(['shader.frag']);
    }

    assert.ok(ending(/\.tres$/).length >= 2 && ending(/\.tscn$/).length === 1);
    for (const file of ending(/\.(tres|tscn)$/)) {
      const paths = new Map([...text(file).matchAll(/path="(.*?)" id="(.*?)"/g)].map((match) => [match[2], match[1]]));
      assert.ok([...paths.values()].every((path) => existsSync(`${name}/${path}`)), file);
      assert.ok([...text(file).matchAll(/ExtResource\("(.*?)"\)/g)].every((match) => paths.has(match[1])), file);
      for (const material of text(file).split(/^shader = ExtResource\("/m).slice(1)) {
        const types = { '': 'float', Color: 'vec3', Vector2: 'vec2', Vector3: 'vec3', ExtResource: 'sampler' };
        const saved = [...material.matchAll(/^shader_parameter\/(\w+) = ([A-Z]\w+|)/gm)].map((match) => `${types[match[2]]} ${match[1]}`);
        const declared = [...text(paths.get(material.split('"')[0])).matchAll(/^uniform (float|vec\d|sampler)\w* (\w+) /gm)];
        assert.deepEqual(saved, declared.map((match) => `${match[1]} ${match[2]}`), file);
      }
    }
    for (const image of ending(/\.(png|exr)$/)) assert.match(text(`${image}.import`), /compress\/mode=3/);
    if (preset === 'drizzle') assert.doesNotMatch(text('drizzle.gdshader'), /eyes_image_texture : source_color/);
  });
}
