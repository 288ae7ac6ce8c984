import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { quadGltf, useFolder } from '../support/gltf.js';

const model = useFolder()('model.gltf', quadGltf());
const programsIn = (page) =>
  [...readFileSync(`docs/${page}.md`, 'utf8').matchAll(/```js\n(import .*?)```/gs)].map(([, code]) => code);

test.each([
  ['guide', 0, /^320 240 307200$/m],
  ['guide', 1, /objects: \d{3,}/],
  ['inspecting', 0, /^Table 17 0.500 true$/m],
  ['streaming', 0, /^0 2$/m],
  ['shaders', 0, /objects: [1-5]\d\d,/],
])('in docs/%s.md, whole program %i runs', (page, index, output) => {
  const code = programsIn(page)
    [index].replace("'model.glb'", JSON.stringify(model))
    .replaceAll("'model.drawless'", JSON.stringify(`${model}.drawless`));
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--input-type=module', '-e', code], {
    encoding: 'utf8',
    env: { ...process.env, FORCE_COLOR: '0' },
  });
  expect(status, stderr).toBe(0);
  expect(stdout).toMatch(output);
});

test('every error code is in the docs', () => {
  const codes = [...readFileSync('src/errors.ts', 'utf8').matchAll(/^ {2}\| '(.*)'/gm)].map(([, code]) => code);
  const documented = [...readFileSync('docs/errors.md', 'utf8').matchAll(/^\| `(.*?)`/gm)].map(([, code]) => code);
  expect(codes).toContain('limit');
  expect(documented).toEqual(codes);
});
