import type { MeshData } from './mesh-data.js';

type Point = readonly number[];

/** A box around the origin, with each face mapped to the whole texture. */
export function box(width = 1, height = width, depth = width): MeshData {
  const half = [width / 2, height / 2, depth / 2];
  // Each face's normal, and the directions that are right and up on it.
  const faces = [
    [0, 0, 1, 1, 0, 0, 0, 1, 0],
    [0, 0, -1, -1, 0, 0, 0, 1, 0],
    [1, 0, 0, 0, 0, -1, 0, 1, 0],
    [-1, 0, 0, 0, 0, 1, 0, 1, 0],
    [0, 1, 0, 1, 0, 0, 0, 0, -1],
    [0, -1, 0, 1, 0, 0, 0, 0, 1],
  ];
  const uv = [0, 1, 1, 1, 1, 0, 0, 0];
  const corner = (face: number[], i: number) =>
    half.map(
      (size, axis) =>
        size * (face[axis] + face[3 + axis] * (uv[i * 2] * 2 - 1) + face[6 + axis] * (1 - uv[i * 2 + 1] * 2)),
    );
  return {
    positions: faces.flatMap((face) => [0, 1, 2, 3].flatMap((i) => corner(face, i))),
    normals: faces.flatMap((face) => [0, 1, 2, 3].flatMap(() => face.slice(0, 3))),
    uv0: faces.flatMap(() => uv),
    indices: faces.flatMap((_, face) => [0, 1, 2, 0, 2, 3].map((i) => face * 4 + i)),
  };
}

/** A sphere around the origin, of about `segments` squared triangles. */
export function sphere(radius = 0.5, segments = 32): MeshData {
  return revolve(segments, Math.ceil(segments / 2), (v) => {
    const normal = [Math.sin(v * Math.PI), Math.cos(v * Math.PI)];
    return [[v % 1 === 0 ? 0 : radius * normal[0], radius * normal[1]], normal];
  });
}

/** A ring around the Y axis, of `segments` squared triangles. */
export function torus(radius = 0.35, tubeRadius = 0.15, segments = 32): MeshData {
  return revolve(segments, Math.ceil(segments / 2), (v) => {
    const normal = [Math.sin((v % 1) * 2 * Math.PI), Math.cos((v % 1) * 2 * Math.PI)];
    return [[radius + tubeRadius * normal[0], tubeRadius * normal[1]], normal];
  });
}

/** A closed cylinder along the Y axis. */
export function cylinder(radius = 0.5, height = 1, segments = 32): MeshData {
  // The rims come twice, with the normal of each side.
  const rings = [
    [0, 1, 0, 1],
    [1, 1, 0, 1],
    [1, 1, 1, 0],
    [1, -1, 1, 0],
    [1, -1, 0, -1],
    [0, -1, 0, -1],
  ];
  return revolve(segments, rings.length - 1, (v) => {
    const [out, up, ...normal] = rings[Math.round(v * (rings.length - 1))];
    return [[out * radius, (up * height) / 2], normal];
  });
}

/** Turns a profile around the Y axis. For v from 0 to 1, it gives a point and a normal, each as radius and height. */
function revolve(columns: number, rows: number, profile: (v: number) => [Point, Point]): MeshData {
  const mesh = { positions: [] as number[], normals: [] as number[], uv0: [] as number[], indices: [] as number[] };
  for (let row = 0; row <= rows; row++) {
    const [point, normal] = profile(row / rows);
    const [next] = row < rows ? profile((row + 1) / rows) : [point];
    const isBand = next[0] !== point[0] || next[1] !== point[1];
    for (let column = 0; column <= columns; column++) {
      // The last column repeats the first exactly, so that the seam has no crack.
      const angle = ((column % columns) / columns) * 2 * Math.PI;
      mesh.positions.push(point[0] * Math.sin(angle), point[1], point[0] * Math.cos(angle));
      mesh.normals.push(normal[0] * Math.sin(angle), normal[1], normal[0] * Math.cos(angle));
      mesh.uv0.push(column / columns, row / rows);
      const above = row * (columns + 1) + column;
      const below = above + columns + 1;
      if (!isBand || column === columns) continue;
      // On the axis, one triangle of the two has no area.
      if (next[0] !== 0) mesh.indices.push(above, below, below + 1);
      if (point[0] !== 0) mesh.indices.push(above, below + 1, above + 1);
    }
  }
  return mesh;
}
