import { vec3d } from 'wgpu-matrix';

const { sin, cos, PI } = Math;

/** Adds smooth normals, weighted by area. */
function withNormals(points, triangles) {
  const sums = points.map(() => vec3d.create());
  for (const corners of triangles) {
    const [a, b, c] = corners.map((index) => points[index]);
    const normal = vec3d.cross(vec3d.subtract(b, a), vec3d.subtract(c, a));
    for (const index of corners) vec3d.add(sums[index], normal, sums[index]);
  }
  return {
    positions: Float32Array.from(points.flat()),
    normals: Float32Array.from(sums.flatMap((sum) => [...vec3d.divScalar(sum, vec3d.length(sum) || 1)])),
    indices: (points.length < 65535 ? Uint16Array : Uint32Array).from(triangles.flat()),
  };
}

function ring(a, b, c) {
  const tube = 0.12 + 0.15 * b;
  return (around, along) => {
    const radius = 0.5 + 0.25 * a + tube * cos(2 * PI * along);
    return [radius * cos(around), tube * (1 + c) * sin(2 * PI * along), -radius * sin(around)];
  };
}

/** A superellipsoid: exponents below 1 square it off. */
function solid([width, height, depth], sideExponent, planExponent, ribs) {
  const power = (x, exponent) => Math.sign(x) * Math.abs(x) ** exponent;
  const surface = (around, along) => {
    const latitude = PI * (along - 0.5);
    const girth = power(cos(latitude), sideExponent) * (1 + 0.08 * sin(latitude * ribs));
    return [
      width * girth * power(cos(around), planExponent),
      height * power(sin(latitude), sideExponent),
      -depth * girth * power(sin(around), planExponent),
    ];
  };
  return Object.assign(surface, { pole: height });
}

const PART_KINDS = [
  ring,
  (a, b, c) => solid([0.35 + 0.35 * a, 0.35 + 0.35 * b, 0.2 + 0.4 * c], 0.25, 0.25, 0),
  (a, b) => solid([0.15 + 0.2 * a, 0.8 + 0.2 * b, 0.15 + 0.2 * a], 0.25, 1, 0),
  (a, b, c) => solid([0.4 + 0.25 * a, 0.6 + 0.3 * b, 0.4 + 0.25 * a], 0.7, 1, 6 + 8 * c),
];

/** A closed ring, rounded box, pipe or ribbed tank of 2 * columns * rows triangles. */
export function machinePart(random, columns, rows) {
  const surface = PART_KINDS[Math.floor(random() * PART_KINDS.length)](random(), random(), random());
  const { pole } = surface;
  const at = (column, row) => (row % rows) * columns + (column % columns);
  const points = [];
  const triangles = [];
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      points.push(surface((2 * PI * column) / columns, (row + (pole ? 0.5 : 0)) / rows));
      if (pole && row === rows - 1) continue;
      const [here, opposite] = [at(column, row), at(column + 1, row + 1)];
      triangles.push([here, at(column + 1, row), opposite], [here, opposite, at(column, row + 1)]);
    }
  }
  if (pole) {
    const top = points.push([0, -pole, 0], [0, pole, 0]) - 1;
    for (let column = 0; column < columns; column++) {
      triangles.push(
        [top - 1, at(column + 1, 0), at(column, 0)],
        [top, at(column, rows - 1), at(column + 1, rows - 1)],
      );
    }
  }
  return withNormals(points, triangles);
}

/** The twenty faces of an icosahedron, each as three corners, counter-clockwise. */
function icosahedron() {
  const golden = (1 + Math.sqrt(5)) / 2;
  const corners = [1, -1].flatMap((s) =>
    [golden, -golden].flatMap((g) => [
      [s, g, 0],
      [0, s, g],
      [g, 0, s],
    ]),
  );
  const adjacent = (a, b) => Math.abs(vec3d.distance(a, b) - 2) < 1e-9;
  return corners.flatMap((a, i) =>
    corners
      .slice(i + 1)
      .flatMap((b, _, later) =>
        later
          .filter((c) => adjacent(a, b) && adjacent(b, c) && adjacent(c, a) && vec3d.dot(a, vec3d.cross(b, c)) > 0)
          .map((c) => [a, b, c]),
      ),
  );
}

function roughen(point) {
  const [x, y, z] = vec3d.normalize(point);
  let radius = 1;
  for (let octave = 0; octave < 4; octave++) {
    const wave = 4 * 2.6 ** octave;
    radius +=
      0.14 * 0.36 ** octave * sin(wave * x + octave) * sin(wave * y + 2 * octave + 1) * sin(wave * z + 3 * octave + 2);
  }
  return [x * radius, y * radius, z * radius];
}

/** A welded geodesic sphere of 20 * steps^2 triangles. `project` takes a point of the icosahedron to the surface. */
function geodesic(steps, project) {
  const points = [];
  const triangles = [];
  const indexByPlace = new Map();
  for (const [a, b, c] of icosahedron()) {
    const at = (i, j) => {
      const point = a.map((_, axis) => a[axis] * (steps - i - j) + b[axis] * i + c[axis] * j);
      const place = point.map((value) => Math.round(value * 1000)).join();
      if (!indexByPlace.has(place)) indexByPlace.set(place, points.push(project(point)) - 1);
      return indexByPlace.get(place);
    };
    for (let j = 0; j < steps; j++) {
      for (let i = 0; i + j < steps; i++) {
        triangles.push([at(i, j), at(i + 1, j), at(i, j + 1)]);
        if (i + j < steps - 1) triangles.push([at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)]);
      }
    }
  }
  return withNormals(points, triangles);
}

export const rock = (steps) => geodesic(steps, roughen);

export const icosphere = (steps) => geodesic(steps, (point) => [...vec3d.normalize(point)]);
