import { expect, test } from 'vitest';
import { geometryReady } from '../../src/geometry/base-mesh.ts';
import { checkMesh } from '../../src/geometry/mesh-data.ts';
import { PageBuilder } from '../../src/geometry/paged/pages.ts';
import { splitMesh } from '../../src/geometry/paged/split.ts';
import { buildTile } from '../../src/geometry/paged/stages.ts';

function triangleAmongStrays() {
  const positions = new Float32Array(3 * 10_000).fill(1e6);
  positions.set([0, 0, 0, 1, 0, 0, 0, 2, 3], 3 * 5000);
  return checkMesh({ positions, indices: [5000, 5001, 5002] });
}

test("vertices that no face uses are not in a tiled mesh's box", () => {
  const [{ bounds }] = splitMesh(triangleAmongStrays());
  expect(bounds).toEqual({ min: [0, 0, 0], max: [1, 2, 3] });
});

test('a tile with less than a cluster hands on a root', async () => {
  await geometryReady;
  const [{ bounds, ...tile }] = splitMesh(triangleAmongStrays());
  const part = buildTile(new PageBuilder(0), { index: 0, topology: 'triangles', bounds }, tile);
  expect([part.levels.length, part.coarsest.length]).toEqual([1, 1]);
});
