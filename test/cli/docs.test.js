import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { quadGltf, useFolder } from '../support/gltf.js';

const model = useFolder()('model.gltf', quadGltf());
const samples = [...readFileSync('docs/guide.md', 'utf8').matchAll(/```js\n(import .*?)```/gs)].map(([, code]) => code);

test.each([
  [0, /^320 240 307200$/m],
  [1, /objects: \d{3,}/],
])("the guide's whole program %i runs", (index, output) => {
  const code = samples[index].replace("'model.glb'", JSON.stringify(model));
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
