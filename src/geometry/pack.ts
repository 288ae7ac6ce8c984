import { type Box, boxAround, emptyBounds, includePoint } from './bounds.js';
import { type ClusterIndices, cutIntoClusters } from './clusters.js';
import { normalCone, OPEN_CONE } from './cone.js';
import { Attribute, Cluster, RUN_TRIANGLES, STREAM_WORDS } from './layout.js';
import { type CheckedMesh, checkMesh, type MeshData, type Topology } from './mesh-data.js';
import { packOctahedral, packUnorm16 } from './quantize.js';

/** What a mesh holds, apart from its words. */
export interface MeshSummary extends Box {
  topology: Topology;
  clusterCount: number;
  runCount: number;
  /** A line or a point counts as the two triangles that it is drawn with. */
  triangleCount: number;
}

/** A mesh as the GPU reads it; see layout.ts. */
export interface PackedMesh extends MeshSummary {
  words: Uint32Array;
}

/** Checks a mesh, cuts it into clusters and packs them. Positions and texture coordinates lose nothing. */
export function packMesh(data: MeshData): PackedMesh {
  const mesh = checkMesh(data);
  const clusters = cutIntoClusters(mesh);
  const attributes = attributesOf(mesh);
  let streamWords = 0;
  for (const [name, words] of Object.entries(STREAM_WORDS)) {
    if (attributes & Attribute[name as keyof typeof STREAM_WORDS]) streamWords += words;
  }
  const sizes = clusters.map(({ vertices, triangles }) =>
    Math.ceil((vertices.length * (4 + streamWords) + triangles.length / 3) / 4),
  );

  let dataOffset = clusters.length * Cluster.quads;
  const words = new Uint32Array(sizes.reduce((sum, quads) => sum + quads, dataOffset) * 4);
  const floats = new Float32Array(words.buffer);
  const meshBounds = emptyBounds();
  let runCount = 0;
  let triangleCount = 0;
  clusters.forEach((cluster, index) => {
    const bounds = emptyBounds();
    for (let i = 0; i < cluster.vertices.length; i++) includePoint(bounds, mesh.positions, cluster.vertices[i] * 3);
    includePoint(meshBounds, bounds.min, 0);
    includePoint(meshBounds, bounds.max, 0);
    const { center, extent } = boxAround(bounds);
    const header = index * Cluster.words;
    const triangles = cluster.triangles.length / 3;
    floats.set(center, header + Cluster.at.center);
    floats.set(extent, header + Cluster.at.extent);
    words[header + Cluster.at.cone] = mesh.topology === 'triangles' ? normalCone(cluster, mesh.positions) : OPEN_CONE;
    words[header + Cluster.at.vertexCount] = cluster.vertices.length;
    words[header + Cluster.at.triangleCount] = triangles;
    words[header + Cluster.at.dataOffset] = dataOffset;
    words[header + Cluster.at.attributes] = attributes;
    writeData(mesh, cluster, words, floats, dataOffset * 4);
    dataOffset += sizes[index];
    runCount += Math.ceil(triangles / RUN_TRIANGLES);
    triangleCount += triangles;
  });
  const { topology } = mesh;
  return { ...boxAround(meshBounds), words, topology, clusterCount: clusters.length, runCount, triangleCount };
}

function attributesOf({ normals, uv0, uv1, colors, tangents }: MeshData): number {
  return (
    (normals ? Attribute.NORMAL : 0) |
    (uv0 ? Attribute.UV0 : 0) |
    (uv1 ? Attribute.UV1 : 0) |
    (colors ? Attribute.COLOR : 0) |
    // Tangents mean nothing without the normals that they were made for.
    (tangents && normals ? Attribute.TANGENT : 0)
  );
}

function writeData(
  { positions, normals, uv0, uv1, colors, tangents }: CheckedMesh,
  { vertices, triangles }: ClusterIndices,
  words: Uint32Array,
  floats: Float32Array,
  start: number,
): void {
  let at = start;
  for (let i = 0; i < vertices.length; i++) {
    for (let axis = 0; axis < 3; axis++) floats[at++] = positions[vertices[i] * 3 + axis];
    words[at++] = normals ? packOctahedral(normals, vertices[i] * 3) : 0;
  }
  for (let i = 0; i < triangles.length; i += 3) {
    words[at++] = triangles[i] | (triangles[i + 1] << 8) | (triangles[i + 2] << 16);
  }
  for (const uv of [uv0, uv1]) {
    for (let i = 0; uv && i < vertices.length; i++) {
      floats[at++] = uv[vertices[i] * 2];
      floats[at++] = uv[vertices[i] * 2 + 1];
    }
  }
  for (let i = 0; colors && i < vertices.length; i++) {
    const hasAlpha = colors.length > positions.length;
    const from = vertices[i] * (hasAlpha ? 4 : 3);
    words[at++] = packUnorm16(colors[from], colors[from + 1]);
    words[at++] = packUnorm16(colors[from + 2], hasAlpha ? colors[from + 3] : 1);
  }
  for (let i = 0; tangents && normals && i < vertices.length; i++) {
    const from = vertices[i] * 4;
    words[at++] = (packOctahedral(tangents, from) & ~1) | (tangents[from + 3] < 0 ? 1 : 0);
  }
}
