import { beforeAll, expect, test } from 'vitest';
import { geometryReady } from '../../src/geometry/base-mesh.ts';
import { packMesh, packWithLevels } from '../../src/geometry/pack.ts';
import { box, cylinder, sphere, torus } from '../../src/geometry/shapes.ts';
import { grid, QUAD, seededRandom } from '../support/scenes.js';

beforeAll(() => geometryReady);

/** Each triangle as three points. */
function trianglesOf({ positions, indices }) {
  const corner = (i) => [...positions.slice(indices[i] * 3, indices[i] * 3 + 3)];
  return Array.from({ length: indices.length / 3 }, (_, i) => [0, 1, 2].map((k) => corner(i * 3 + k)));
}

const isClosed = (triangles) => packMesh({ positions: triangles.flat(2) }).packed.summary.closed;
const flipped = (triangle) => triangle.toReversed();
const withoutEnds = (triangles) => triangles.filter(([a, b, c]) => a[1] !== b[1] || a[1] !== c[1]);
const CUBE = trianglesOf(box());

/** A cube with one triangle cut in two, at a point that is `gap` away from an edge. */
function split(gap) {
  const [[a, b, c], ...rest] = CUBE;
  const middle = a.map((value, k) => value + (b[k] - value) * 0.3 + (c[k] - b[k]) * gap);
  return [[a, middle, c], [middle, b, c], ...rest];
}

function leaves(count) {
  const random = seededRandom(1);
  return Array.from({ length: count }, () => {
    const at = [random(), random(), random()];
    return [0, 1, 2].map(() => at.map((value) => value + random() * 0.01));
  });
}

test.each([
  ['a box', CUBE],
  ['a foil', trianglesOf(box(10, 0.001, 10))],
  ['a sphere', trianglesOf(sphere())],
  ['a cylinder', trianglesOf(cylinder())],
  ['a torus', trianglesOf(torus())],
  ['a box with a degenerate triangle', [...CUBE, [CUBE[0][0], CUBE[0][0], [3, 3, 3]]]],
  ['two boxes that share an edge', [...CUBE, ...CUBE.map((corners) => corners.map(([x, y, z]) => [x + 1, y + 1, z]))]],
  ['a box with a T-junction', split(0)],
  ['a box with a hairline gap', split(1e-4)],
])('%s is closed', (_, triangles) => {
  expect(isClosed(triangles)).toBe(true);
});

test.each([
  ['a sheet', trianglesOf(QUAD)],
  ['a fine sheet', trianglesOf(grid(20))],
  ['a bent sheet with two faces', [...CUBE.slice(2), ...CUBE.slice(2).map(flipped)]],
  ['a box without a lid', CUBE.slice(2)],
  ['a long box without a lid', trianglesOf(box(0.01, 0.01, 20)).slice(2)],
  ['a box with a wide gap', split(0.1)],
  ['a box with two faces turned inwards', [...CUBE.slice(0, 4).map(flipped), ...CUBE.slice(4)]],
  ['a tube', withoutEnds(trianglesOf(cylinder()))],
  ['a long tube', withoutEnds(trianglesOf(cylinder(0.005, 20)))],
  ['a narrow band', withoutEnds(trianglesOf(cylinder(1, 0.001)))],
  ['foliage', leaves(40_000)],
])('%s is not closed', (_, triangles) => {
  expect(isClosed(triangles)).toBe(false);
});

test('lines are not closed, and levels of detail keep the answer', () => {
  expect(packMesh({ ...box(), topology: 'lines' }).packed.summary.closed).toBe(false);
  const closed = [sphere(), grid(20)].map((data) => packWithLevels(packMesh(data).base).summary.closed);
  expect(closed).toEqual([true, false]);
});
