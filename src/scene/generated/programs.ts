// The three passes that make a mesh on the GPU: its vertices, its clusters, and its box.

import { OPEN_CONE } from '../../geometry/cone.js';
import { Attribute, Cluster, Directory, MAX_CLUSTER_TRIANGLES, RAW_LEVEL, RawVertex } from '../../geometry/layout.js';
import { MODES } from '../../geometry/modes.js';
import { type ComputeProgram, reads, uniform, writes } from '../../gpu/program.js';
import { defineStruct, wgslConstants } from '../../gpu/struct.js';
import { GROUP_INDEX } from '../code/kernel.js';
import vertex from '../code/vertex.wgsl';
import { inTables, Mesh } from '../layout.js';
import sortable from '../sortable.wgsl';
import transforms from '../transforms.wgsl';
import clusters from './clusters.wgsl';
import finish from './finish.wgsl';
import fromBuffers from './from-buffers.wgsl';
import fromCode from './from-code.wgsl';
import vertices from './vertices.wgsl';

export const GENERATE_GROUP_SIZE = 64;

export const Job = defineStruct('Job', {
  /** The addresses of the mesh's record, of its geometry, and of the triangles and the vertices within that. */
  mesh: 'u32',
  geometry: 'u32',
  triangles: 'u32',
  vertices: 'u32',
  vertexCount: 'u32',
  instanceCount: 'u32',
  /** How many indices each instance uses, and the most that it can. Without indices, they count vertices. */
  count: 'u32',
  capacity: 'u32',
  /** The most of each instance. */
  primitives: 'u32',
  clusters: 'u32',
  topology: 'u32',
  /** 0 without indices. */
  indexBytes: 'u32',
  indexOffset: 'u32',
  params: 'u32',
  time: 'f32',
  /** Of positions, normals, texture coordinates and colours, in floats. */
  offsets: 'vec4u',
  strides: 'vec4u',
});

const inGeometry = (at: string) => `geometry[${at}]`;

const topologies = MODES.map(({ name }, i) => [name.toUpperCase().replace('-', '_'), i]);
const common = [
  wgslConstants({ GENERATE_GROUP_SIZE, MAX_CLUSTER_TRIANGLES, RAW_LEVEL, OPEN_CONE }),
  wgslConstants({ RAW_VERTEX: RawVertex.quads, DIRECTORY: Directory.quads, CLUSTER: Cluster.quads }, 'QUADS_OF_'),
  wgslConstants(Attribute, 'HAS_'),
  wgslConstants(Object.fromEntries(topologies), 'TOPOLOGY_'),
  Job.wgsl,
  transforms,
].join('');
const storing = common + RawVertex.wgsl + RawVertex.storerTo(inGeometry) + vertices;
const bindings = { job: uniform('Job'), geometry: writes('array<vec4u>') };
const floats = reads('array<f32>');

export const codeShell = {
  label: 'compute',
  pass: 'make vertices',
  signature: 'fn generate(index: u32, instance: u32)',
  given: { vertex: 'Vertex' },
  bindings,
  wgsl: storing + fromCode,
};

export const copyVertices: ComputeProgram = {
  label: 'copy vertices',
  bindings: { ...bindings, positions: floats, normals: floats, uv0: floats, colors: floats },
  code: () => GROUP_INDEX + vertex + storing + fromBuffers,
};

export const makeClusters: ComputeProgram = {
  label: 'make clusters',
  bindings: { ...bindings, indices: reads('array<u32>'), meshReaches: writes('array<atomic<u32>, 6>') },
  code: () =>
    [
      GROUP_INDEX,
      common,
      RawVertex.loaderFrom(inGeometry),
      Cluster.wgsl,
      Cluster.storerTo(inGeometry),
      sortable,
      clusters,
    ].join(''),
};

export const finishMesh: ComputeProgram = {
  label: 'bound mesh',
  bindings: { job: bindings.job, tables: writes('array<vec4u>'), meshReaches: writes('array<u32, 6>') },
  code: () => [common, Mesh.loaderFrom(inTables), Mesh.storerTo(inTables), sortable, finish].join(''),
};
