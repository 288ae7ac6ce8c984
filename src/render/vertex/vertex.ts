import { Cluster } from '../../geometry/layout.js';
import { Material, TextureSlot } from '../../scene/layout.js';
import { textureLayout } from '../../scene/textures/layout.js';
import pages from '../../scene/textures/pages.wgsl';
import sample from '../../scene/textures/sample.wgsl';
import { ATLAS, type BindingName, GEOMETRY } from '../pass.js';
import projection from '../projection.wgsl';
import slots from '../slots.wgsl';
import attributes from './attributes.wgsl';
import geometry from './geometry.wgsl';
import interpolate from './interpolate.wgsl';
import material from './material.wgsl';
import triangle from './triangle.wgsl';

export const geometrySources = [Cluster.loaderFrom((at) => `geometryQuad(${at})`), geometry];

/** What a pass needs to get from a triangle's id to its vertices, material and textures. It must bind `lists` too. */
export const triangleReads: BindingName[] = ['tables', ...GEOMETRY, 'objects', ...ATLAS];

export const triangleSources = [
  ...geometrySources,
  ...[Material, TextureSlot].map((record) => record.loaderFrom((at) => `tables[${at}]`)),
  textureLayout,
  pages,
  sample,
  projection,
  slots,
  triangle,
  attributes,
  interpolate,
  material,
];
