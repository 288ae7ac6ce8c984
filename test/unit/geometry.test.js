import { beforeAll, expect, test } from 'vitest';
import { finishMesh } from '../../src/formats/gltf/finish-mesh.ts';
import { geometryReady } from '../../src/geometry/base-mesh.ts';
import { boundsOf } from '../../src/geometry/bounds.ts';
import { clustersOf, cutIntoClusters } from '../../src/geometry/clusters.ts';
import { normalCone, OPEN_CONE } from '../../src/geometry/cone.ts';
import { checkMesh, sequence } from '../../src/geometry/mesh-data.ts';
import { box, cylinder, sphere, torus } from '../../src/geometry/shapes.ts';
import { grid, QUAD, seededRandom } from '../support/scenes.js';

beforeAll(() => geometryReady);

function triples(indices) {
  return Array.from({ length: indices.length / 3 }, (_, i) => [...indices.slice(i * 3, i * 3 + 3)]);
}

/** The same for a triangle whichever corner comes first, and different if it is wound the other way. */
function keyOf([a, b, c]) {
  return [
    [a, b, c],
    [b, c, a],
    [c, a, b],
  ]
    .map(String)
    .sort()[0];
}

test('clusters hold each triangle once, with its winding, and are nearly full', () => {
  const { indices, positions } = checkMesh(grid(60));
  const clusters = clustersOf(cutIntoClusters(indices.slice(), positions, 3, sequence(positions.length / 3)));
  expect(clusters.flatMap(triples).map(keyOf).sort()).toEqual(triples(indices).map(keyOf).sort());
  expect(Math.max(...clusters.map((cluster) => cluster.length / 3))).toBe(128);
  expect(indices.length / 3 / clusters.length).toBeGreaterThan(115);
});

test('loose triangles in no order make clusters that are compact and within the limit of vertices', () => {
  const random = seededRandom(1);
  const corners = () => {
    const [x, y] = [random(), random()];
    return [x, y, 0, x + 0.001, y, 0, x, y + 0.001, 0];
  };
  const positions = Float32Array.from(Array.from({ length: 8500 }, corners).flat());
  const indices = sequence(positions.length / 3);
  const clusters = clustersOf(cutIntoClusters(indices.slice(), positions, 3, indices));
  expect(clusters.map((cluster) => cluster.length)).toEqual(new Array(100).fill(255));
  expect(new Set(clusters.flatMap((cluster) => [...cluster])).size).toBe(indices.length);
  const areas = clusters
    .map((cluster) => boundsOf(positions, 3, cluster))
    .map(({ min, max }) => (max[0] - min[0]) * (max[1] - min[1]));
  expect(areas.reduce((sum, area) => sum + area)).toBeLessThan(4);
});

test('300,000 vertices at one position are cut in linear time', () => {
  const count = 300_000;
  const cut = cutIntoClusters(sequence(count), new Float32Array(count * 3), 3, new Uint32Array(count));
  expect(cut.clusterEnds.length).toBe(Math.ceil(count / 255));
});

test('a flat cluster has a narrow cone, and a closed one has none', () => {
  const coneOf = (data) => normalCone(checkMesh(data).indices, checkMesh(data).positions, 3);
  expect([...new Int8Array(Int32Array.of(coneOf(QUAD)).buffer)]).toEqual([0, 0, 127, 2]);
  expect(coneOf(box())).toBe(OPEN_CONE);
  expect(coneOf({ positions: new Array(9).fill(1) })).toBe(OPEN_CONE);
});

test.each([
  ['box', box(1, 2, 3), 6],
  ['sphere', sphere(1, 200), (4 / 3) * Math.PI],
  ['cylinder', cylinder(1, 2, 200), 2 * Math.PI],
  ['torus', torus(2, 0.5, 200), Math.PI ** 2],
])('the %s is closed and faces outwards', (_, { positions, indices }, volume) => {
  let sum = 0;
  for (const corners of triples(indices)) {
    const [a, b, c] = corners.map((i) => positions.slice(i * 3, i * 3 + 3));
    for (let k = 0; k < 3; k++) sum += (a[k] * (b[(k + 1) % 3] * c[(k + 2) % 3] - b[(k + 2) % 3] * c[(k + 1) % 3])) / 6;
  }
  expect(sum / volume).toBeCloseTo(1, 2);
});

test.each([
  [{ positions: [0, 0] }, /3 numbers for each vertex/],
  [{ positions: [0, 0, Number.NaN] }, /positions\[2\]/],
  [{ ...QUAD, indices: [0, 1, 4] }, /indices\[2\] is 4, and there are 4/],
  [{ ...QUAD, indices: [0, 1, -1] }, /indices\[2\] is -1/],
  [{ ...QUAD, indices: [0, 1] }, /whole triangles/],
  [{ ...QUAD, normals: [0, 0, 1] }, /normals must hold 12/],
  [{ ...QUAD, topology: 'quads' }, /topology/],
])('a bad mesh is refused by name: %#', (data, message) => {
  expect(() => checkMesh(data)).toThrow(message);
});

test.each([
  [0, 'points', [0, 1, 2, 3, 4]],
  [1, 'lines', [0, 1, 2, 3]],
  [2, 'lines', [0, 1, 1, 2, 2, 3, 3, 4, 4, 0]],
  [3, 'lines', [0, 1, 1, 2, 2, 3, 3, 4]],
  [4, 'triangles', [0, 1, 2]],
  [5, 'triangles', [0, 1, 2, 1, 3, 2, 2, 3, 4]],
  [6, 'triangles', [1, 2, 0, 2, 3, 0, 3, 4, 0]],
])('glTF mode %i becomes a list', async (mode, topology, indices) => {
  const [mesh] = await finishMesh({ mode, data: { positions: new Float32Array(15) } });
  expect([mesh.topology, [...mesh.indices]]).toEqual([topology, indices]);
});
