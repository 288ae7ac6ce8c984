import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';

test('each of 2,000 mutated files loads, or is refused with a message about the file', () => {
  const { status, stdout, stderr } = spawnSync(process.execPath, ['scripts/fuzz.js', '--count=2000'], {
    encoding: 'utf8',
  });
  expect(status, stdout + stderr).toBe(0);
  const { slowest, peakBytes, ...kinds } = JSON.parse(stdout);
  const mixed = Object.keys(kinds).filter((kind) => kinds[kind].loaded > 0 && kinds[kind].refused > 0);
  expect(mixed.sort()).toEqual(['baked', 'exr', 'glb', 'gltf', 'hdr', 'image', 'obj', 'ply', 'stl']);
});
