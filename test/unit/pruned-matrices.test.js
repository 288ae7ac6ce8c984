import { build } from 'esbuild';
import { expect, test } from 'vitest';

import { matrices } from '../../scripts/build/matrices.js';

const whole = await import('wgpu-matrix');

test('what the build leaves of wgpu-matrix works as it did', async () => {
  const stdin = { contents: "export * from 'wgpu-matrix';", resolveDir: '.' };
  const { outputFiles } = await build({ stdin, bundle: true, format: 'esm', write: false, plugins: [matrices] });
  const pruned = await import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString('base64')}`);
  expect(Object.keys(pruned.vec3d)).toContain('cross');
  expect(Object.keys(pruned.vec3d)).not.toContain('random');
  const operands = () => [1, 2, 3].map((seed) => Float64Array.from({ length: 16 }, (_, i) => Math.sin(seed * i + 1)));
  for (const [api, functions] of Object.entries(pruned)) {
    for (const [name, call] of Object.entries(functions))
      expect(call(...operands()), `${api}.${name}`).toEqual(whole[api][name](...operands()));
  }
});
