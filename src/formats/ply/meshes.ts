// Makes meshes of the elements that were read.

import { gather } from '../../geometry/gather.js';
import { sequence } from '../../geometry/mesh-data.js';
import { broken } from '../gltf/document.js';
import type { PartData } from '../model-data.js';
import { fillNormals, flipV, hasDirection } from '../plain/arrays.js';
import type { ModelBuilder } from '../plain/builder.js';
import { Positions } from '../plain/positions.js';
import type { Edges, Faces } from './faces.js';
import type { Vertices } from './vertices.js';

type Arrays = { positions: Float32Array } & Partial<Record<'normals' | 'uv0' | 'colors', Float32Array>>;
type Surface = Arrays & { indices?: Uint32Array };

export async function addMeshes(
  builder: ModelBuilder,
  vertices: Vertices,
  faces: Faces | undefined,
  edges: Edges | undefined,
  textures: string[],
): Promise<void> {
  const hasFaces = !!faces?.indices.length;
  const hasEdges = !!edges?.indices.length;
  if (vertices.firstLost && (hasFaces || hasEdges))
    throw broken(`${vertices.firstLost}: a vertex's position is not a finite number`);
  const others = faces?.sources ? [faces.sources.corners.filled] : [];
  faces?.polygons.recut(vertices.positions, faces.indices.filled, others);
  const kept = vertices.firstLost ? finitePoints(vertices.positions.filled) : undefined;
  const positions = kept ? vertices.positions.gather(kept) : vertices.positions;
  const origin = Positions.originOf([positions]);
  const normals = vertices.normals && hasDirection(vertices.normals.filled) ? vertices.normals.filled : undefined;
  if (normals && faces && hasFaces) fillNormals(normals, positions, faces.indices.filled);
  const all: Arrays = {
    positions: positions.around(origin),
    normals,
    uv0: vertices.uvs && flipV(vertices.uvs.filled),
    colors: vertices.colors?.toLinear(),
  };

  const parts: PartData[] = [];
  if (faces && hasFaces) {
    for (const [number, surface] of surfacesOf(all, faces)) {
      const path = surface.uv0 && textures[number];
      const image = path ? await builder.readImage(path) : undefined;
      const texture = image === undefined ? undefined : builder.texture([image], { colorSpace: 'srgb' });
      // A scan's colours and its texture show the same thing.
      if (texture !== undefined) surface.colors = undefined;
      const material = builder.plainMaterial(!!surface.colors || texture !== undefined, {
        baseColorTexture: texture === undefined ? undefined : { texture },
        alphaMode: isTranslucent(surface) ? 'blend' : undefined,
      });
      parts.push({ material, mesh: builder.addMesh('its faces', surface, 'triangles') });
    }
  } else if (edges && hasEdges) {
    const data = { positions: all.positions, colors: all.colors, indices: edges.indices.filled };
    parts.push({ material: builder.plainMaterial(!!all.colors), mesh: builder.addMesh('its edges', data, 'lines') });
  } else if (all.positions.length > 0) {
    const count = vertices.positions.length / 3;
    const pick = (values?: Float32Array) => (values && kept ? gather(values, values.length / count, kept) : values);
    parts.push(builder.addPoints({ positions: all.positions, colors: pick(all.colors), normals: pick(normals) }));
  }
  if (kept) {
    const lost = vertices.positions.length / 3 - kept.length;
    builder.warnings.push(`${vertices.firstLost}: points without a finite position are left out, ${lost} in all`);
  }
  builder.addNode(undefined, parts, origin);
}

/** By the number of their texture. Corners that have values of their own become vertices; packing welds them again. */
function surfacesOf(all: Arrays, { indices, sources, colors, uvs, textures }: Faces): Map<number, Surface> {
  if (!sources?.faces.length) return new Map([[0, { ...all, indices: indices.filled }]]);
  const faceColors = all.colors ? undefined : colors?.toLinear();
  const cornerUvs = uvs && flipV(uvs.filled);
  const numberOf = (corner: number) => textures?.array[sources.faces.array[corner]] ?? 0;
  const corners = sequence(indices.length);
  if (textures) corners.sort((a, b) => numberOf(a) - numberOf(b) || a - b);
  const surfaces = new Map<number, Surface>();
  for (let start = 0, end = 1; start < corners.length; start = end++) {
    while (end < corners.length && numberOf(corners[end]) === numberOf(corners[start])) end++;
    const [vertex, face, corner] = [indices, sources.faces, sources.corners].map(({ array }) =>
      corners.subarray(start, end).map((at) => array[at]),
    );
    const pick = (values?: Float32Array) =>
      values && gather(values, (values.length * 3) / all.positions.length, vertex);
    surfaces.set(numberOf(corners[start]), {
      positions: gather(all.positions, 3, vertex),
      normals: pick(all.normals),
      uv0: cornerUvs ? gather(cornerUvs, 2, corner) : pick(all.uv0),
      colors: colors && faceColors ? gather(faceColors, colors.width, face) : pick(all.colors),
    });
  }
  return surfaces;
}

function finitePoints(positions: Float32Array): Uint32Array {
  return sequence(positions.length / 3).filter((i) =>
    Number.isFinite(positions[i * 3] + positions[i * 3 + 1] + positions[i * 3 + 2]),
  );
}

/** An alpha that is 0 throughout was never set. */
function isTranslucent({ positions, colors }: Arrays): boolean {
  if (!colors || colors.length === positions.length) return false;
  let [least, most] = [1, 0];
  for (let at = 3; at < colors.length; at += 4) {
    least = Math.min(least, colors[at]);
    most = Math.max(most, colors[at]);
  }
  return least < 1 && most > 0;
}
