// A scan-like surface as each kind of file, with numbers written as exporters write them.

/** A rippled grid of `side` by `side` squares. `seed` varies its shape. */
export function ripples(side, seed = 0) {
  const [points, normals, uvs, triangles] = [[], [], [], []];
  const waves = 9 + (seed % 17);
  for (let row = 0; row <= side; row++) {
    for (let column = 0; column <= side; column++) {
      const [u, v] = [column / side, row / side];
      const [a, b] = [u * waves + seed, v * waves];
      const normal = [-0.05 * waves * Math.cos(a) * Math.cos(b), 1, 0.05 * waves * Math.sin(a) * Math.sin(b)];
      points.push([u - 0.5, 0.05 * Math.sin(a) * Math.cos(b), v - 0.5]);
      normals.push(normal.map((value) => value / Math.hypot(...normal)));
      uvs.push([u, v]);
      const at = row * (side + 1) + column;
      if (row < side && column < side)
        triangles.push([at, at + side + 1, at + 1], [at + 1, at + side + 1, at + side + 2]);
    }
  }
  return { points, normals, uvs, triangles };
}

const fixed = (values) => values.map((value) => value.toFixed(6)).join(' ');
const text = (...lines) => Buffer.from(`${lines.flat().join('\n')}\n`);

function plyHeader(format, { points, triangles }) {
  const properties = ['x', 'y', 'z', 'nx', 'ny', 'nz'].map((name) => `property float ${name}`);
  const faces = [`element face ${triangles.length}`, 'property list uchar int vertex_indices'];
  return ['ply', `format ${format} 1.0`, `element vertex ${points.length}`, ...properties, ...faces, 'end_header'];
}

/** By the file's name. */
export const WRITERS = {
  'text.obj': ({ points, normals, uvs, triangles }) =>
    text(
      points.map((point) => `v ${fixed(point)}`),
      uvs.map((uv) => `vt ${fixed(uv)}`),
      normals.map((normal) => `vn ${fixed(normal)}`),
      triangles.map((corners) => `f ${corners.map((i) => `${i + 1}/${i + 1}/${i + 1}`).join(' ')}`),
    ),

  'text.ply': (mesh) =>
    text(
      plyHeader('ascii', mesh),
      mesh.points.map((point, i) => `${fixed(point)} ${fixed(mesh.normals[i])}`),
      mesh.triangles.map((corners) => `3 ${corners.join(' ')}`),
    ),

  'binary.ply'(mesh) {
    const vertices = Float32Array.from(mesh.points.flatMap((point, i) => [...point, ...mesh.normals[i]]));
    const faces = Buffer.alloc(mesh.triangles.length * 13, 3);
    for (const [i, corners] of mesh.triangles.entries())
      for (let k = 0; k < 3; k++) faces.writeInt32LE(corners[k], i * 13 + 1 + k * 4);
    return Buffer.concat([text(plyHeader('binary_little_endian', mesh)), Buffer.from(vertices.buffer), faces]);
  },

  'text.stl'({ points, normals, triangles }) {
    const vertices = points.map((point) => `      vertex ${fixed(point)}\n`);
    const facet = ([a, b, c]) =>
      `  facet normal ${fixed(normals[a])}\n    outer loop\n${vertices[a]}${vertices[b]}${vertices[c]}    endloop\n  endfacet`;
    return text('solid ripples', triangles.map(facet), 'endsolid ripples');
  },

  'binary.stl'({ points, normals, triangles }) {
    const bytes = Buffer.alloc(84 + triangles.length * 50);
    bytes.writeUInt32LE(triangles.length, 80);
    for (const [i, [a, b, c]] of triangles.entries())
      for (const [k, value] of [...normals[a], ...points[a], ...points[b], ...points[c]].entries())
        bytes.writeFloatLE(value, 84 + i * 50 + k * 4);
    return bytes;
  },
};
