import { Cluster, Directory, Level, Link, LodBounds } from '../../geometry/layout.js';
import library from '../../scene/code/library.wgsl';
import vertex from '../../scene/code/vertex.wgsl';
import { Anchor, Instance, inTables, Joint, Material, Mesh, Physical, Pose, TextureSlot } from '../../scene/layout.js';
import { textureLayout } from '../../scene/textures/layout.js';
import pages from '../../scene/textures/pages.wgsl';
import sample from '../../scene/textures/sample.wgsl';
import { Feature } from '../layout.js';
import object from '../object.wgsl';
import { ATLAS, type BindingName, GEOMETRY } from '../pass.js';
import projection from '../projection.wgsl';
import planes from '../sections/planes.wgsl';
import slots from '../slots.wgsl';
import states from '../states.wgsl';
import attributes from './attributes.wgsl';
import deform from './deform.wgsl';
import geometry from './geometry.wgsl';
import instance from './instance.wgsl';
import interpolate from './interpolate.wgsl';
import material from './material.wgsl';
import triangle from './triangle.wgsl';

export const instanceLoader = Instance.loaderFrom((at) => `instances[${at}]`);
export const tableLoaders = [Anchor, Mesh, Pose, Joint, Level, Material, Physical, TextureSlot]
  .map((record) => record.loaderFrom(inTables))
  .join('');

export const geometrySources = [
  ...[Directory, Cluster, LodBounds, Link].map((record) => record.loaderFrom((at) => `geometryQuad(${at})`)),
  tableLoaders,
  object,
  geometry,
];

/** What a pass needs to get from a triangle's id to its vertices, material and textures. It must bind `lists` too. */
export const triangleReads: BindingName[] = ['tables', ...GEOMETRY, 'objects', 'instances', ...ATLAS];
/** The features that finding a vertex depends on. */
export const VERTEX_FEATURES = Feature.WIDENING | Feature.SPILL | Feature.POSES | Feature.RAW;
/** The hook of a pass that has no user's displacement. */
export const NO_DISPLACEMENT = `const WITH_DISPLACEMENT = false;
fn displace(object: Object, vertex: Vertex) -> Vertex { return vertex; }\n`;

export const triangleSources = [
  ...geometrySources,
  instanceLoader,
  'const PAGES_CAN_BE_MISSING = WITH_PAGED_TEXTURES || WITH_DISPLACEMENT;',
  textureLayout,
  pages,
  sample,
  library,
  vertex,
  projection,
  states,
  planes,
  slots,
  triangle,
  attributes,
  deform,
  instance,
  interpolate,
  material,
];
