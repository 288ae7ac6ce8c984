import { describe, expect, test } from 'vitest';
import { mat4d, vec3d, vec4d } from 'wgpu-matrix';
import { canvasSizeFor } from '../../src/controls/loop.ts';
import { backOff, blend, depthOf, distanceOf, forwardOf, pan, pointAt, turn, zoom } from '../../src/controls/moves.ts';
import { cameraAxes, changeCamera, DEFAULT_CAMERA, project } from '../../src/render/camera.ts';

const SIZE = { width: 800, height: 600 };
const UP = [0, 1, 0];
const plus = (a, b) => a.map((value, axis) => value + b[axis]);
const expectNear = (got, wanted, within = 1e-9) => {
  for (const [i, value] of wanted.entries()) expect(Math.abs(got[i] - value), `${got}`).toBeLessThan(within);
};

/** The pixel that the renderer's own matrix puts a point at. */
function pixelOf(pose, point) {
  const { eye, clipFromRelative } = project(changeCamera(DEFAULT_CAMERA, pose), SIZE, [0, 0]);
  const [x, y, , w] = vec4d.transformMat4([...vec3d.subtract(point, eye), 1], clipFromRelative);
  return [((x / w + 1) * SIZE.width) / 2, ((1 - y / w) * SIZE.height) / 2];
}

function rayAt(pose, [x, y]) {
  const { eye, forward, planeFromNdc } = project(changeCamera(DEFAULT_CAMERA, pose), SIZE, [0, 0]);
  const ndc = [(2 * x) / SIZE.width - 1, 1 - (2 * y) / SIZE.height, 1];
  const offset = [...vec3d.transformMat4Upper3x3(ndc, mat4d.fromMat3(planeFromNdc))];
  return pose.orthoHeight
    ? { origin: plus(eye, offset), direction: [...forward] }
    : { origin: eye, direction: [...vec3d.normalize(plus(offset, forward))] };
}

const axesOf = (pose, up = UP) => ({ up, right: [...cameraAxes(pose)[0]] });

describe.each([
  ['with perspective', null, [0, 0, 0], 1e-8],
  ['orthographic', 4, [0, 0, 0], 1e-8],
  ['with perspective, 5,000 km out', null, [5e6, -3e6, 4e6], 1e-3],
  ['orthographic, 5,000 km out', 4, [5e6, -3e6, 4e6], 1e-3],
])('%s', (_, orthoHeight, origin, pixels) => {
  const start = { eye: plus(origin, [3, 2, 5]), target: origin, up: UP, orthoHeight };
  const point = plus(origin, [1.2, -0.4, 0.7]);
  const cursor = pixelOf(start, point);

  test('a ray and a depth give the point back', () => {
    expectNear(pointAt(start, rayAt(start, cursor), depthOf(start, point)), point, 1e-8);
  });

  test('a pan brings the point to the cursor, and does not turn', () => {
    const moved = pan(start, rayAt(start, cursor), rayAt(start, [50, 570]), depthOf(start, point));
    expectNear(pixelOf(moved, point), [50, 570], pixels);
    expectNear(forwardOf(moved), forwardOf(start));
    expect(depthOf(moved, point)).toBeCloseTo(depthOf(start, point), 8);
  });

  test('a zoom to a millimetre keeps the point under the cursor, and scales the picture about it', () => {
    const beside = plus(point, [...vec3d.scale(cameraAxes(start)[0], 0.001)]);
    let pose = start;
    for (let step = 0; step < 9; step++) pose = zoom(pose, point, 0.5);
    expectNear(pixelOf(pose, point), cursor, pixels * 100);
    const apart = (each) => pixelOf(each, beside)[0] - pixelOf(each, point)[0];
    expect(apart(pose) / apart(start)).toBeCloseTo(512, 1);
    if (!orthoHeight) expect(distanceOf(pose)).toBeCloseTo(depthOf(pose, point), 8);
  });

  test('a thousand turns leave the pivot where it shows, and the horizon level', () => {
    let pose = start;
    for (let step = 0; step < 1000; step++) pose = turn(pose, point, axesOf(pose), 0.03, 0.1 * Math.sin(step / 9));
    expectNear(pixelOf(pose, point), cursor, pixels * 10);
    expect(vec3d.distance(pose.eye, point)).toBeCloseTo(vec3d.distance(start.eye, point), 6);
    expect(vec3d.distance(pose.eye, start.eye)).toBeGreaterThan(1);
    expect(pose.up).toEqual(UP);
  });

  test('a glide starts and ends at its poses, and zooms about one point', () => {
    const end = zoom(start, point, 0.01);
    expectNear(blend(start, end, 0).eye, start.eye, 1e-8);
    expectNear(blend(start, end, 1).target, end.target, 1e-8);
    expectNear(pixelOf(blend(start, end, 0.5), point), cursor, pixels);
    const scaleOf = (pose) => pose.orthoHeight ?? distanceOf(pose);
    expect(scaleOf(blend(start, end, 0.5))).toBeCloseTo(Math.sqrt(scaleOf(start) * scaleOf(end)), 8);
  });
});

const FRONT = { eye: [0, 0, 5], target: [0, 0, 0], up: UP, orthoHeight: null };

test('a quarter turn has an exact answer, about any axis', () => {
  expectNear(turn(FRONT, [1, 0, 0], axesOf(FRONT), Math.PI / 2, 0).eye, [6, 0, 1]);
  expectNear(turn(FRONT, [0, 0, 0], axesOf(FRONT), 0, -Math.PI / 6).eye, [0, 2.5, 2.5 * Math.sqrt(3)]);
  const zUp = { ...FRONT, eye: [0, -5, 0], up: [0, 0, 1] };
  expectNear(turn(zUp, [0, 0, 0], axesOf(zUp, zUp.up), Math.PI / 2, 0).eye, [5, 0, 0]);
});

test('turning stops short of a pole, and leaves one without a jump', () => {
  const above = turn(FRONT, [0, 0, 0], axesOf(FRONT), 0, -10);
  expectNear(above.eye, [0, 5, 0], 1e-3);
  expectNear(cameraAxes(above)[0], [1, 0, 0]);
  for (const up of [UP, [1, 0, 0]]) {
    const plan = { ...FRONT, eye: [0, 5, 0], up };
    expectNear(pixelOf(turn(plan, [0, 0, 0], axesOf(plan), 0, 0), [1, 0, 2]), pixelOf(plan, [1, 0, 2]), 0.1);
  }
});

test('backing off only ever moves the eye back', () => {
  expect(backOff(FRONT, [3, 3, 1], 10).eye).toEqual([0, 0, 11]);
  expect(backOff(FRONT, [3, 3, 1], 2).eye).toEqual([0, 0, 5]);
});

test('a canvas is never given more pixels than a view can draw', () => {
  const sizeFor = (width, height, pixelRatio, most = Infinity) => canvasSizeFor({ width, height, pixelRatio }, most);
  expect(sizeFor(100.4, 50, 1.5)).toEqual({ width: 151, height: 75, pixelRatio: 1.5 });
  expect(sizeFor(100, 50, 3, 2)).toEqual({ width: 200, height: 100, pixelRatio: 2 });
  expect(sizeFor(0, 0, 2)).toEqual({ width: 0, height: 0, pixelRatio: 2 });
  expect(sizeFor(10_000, 100, 2)).toMatchObject({ width: 8192, height: 82 });
  for (let side = 2100; side < 9000; side += 7) {
    const { width, height } = sizeFor(side, 3000, 2);
    expect(width * height).toBeLessThanOrEqual(2 ** 24);
    expect(width * height).toBeGreaterThan(0.99 * 2 ** 24);
  }
});
