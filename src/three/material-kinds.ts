// Which of three.js's materials Drawless can match.
import {
  type Color,
  LessEqualDepth,
  LineBasicNodeMaterial,
  type Material,
  MeshBasicNodeMaterial,
  MeshLambertNodeMaterial,
  MeshPhongNodeMaterial,
  type MeshPhysicalMaterial,
  MeshPhysicalNodeMaterial,
  MeshStandardNodeMaterial,
  NormalBlending,
  PointsNodeMaterial,
  type Texture,
} from 'three/webgpu';
import { refuse } from './notice.js';

/** The members of every kind. Each kind has only some. */
export type AnyMaterial = Material &
  Partial<Omit<MeshPhysicalMaterial, keyof Material>> & {
    specular?: Color;
    shininess?: number;
    specularMap?: Texture | null;
  };

export type Shading = 'unlit' | 'lambert' | 'phong' | 'standard';

const KINDS: [classicType: string, nodeClass: unknown, Shading][] = [
  ['MeshBasicMaterial', MeshBasicNodeMaterial, 'unlit'],
  ['LineBasicMaterial', LineBasicNodeMaterial, 'unlit'],
  ['PointsMaterial', PointsNodeMaterial, 'unlit'],
  ['MeshLambertMaterial', MeshLambertNodeMaterial, 'lambert'],
  ['MeshPhongMaterial', MeshPhongNodeMaterial, 'phong'],
  ['MeshStandardMaterial', MeshStandardNodeMaterial, 'standard'],
  ['MeshPhysicalMaterial', MeshPhysicalNodeMaterial, 'standard'],
];

/** Members that Drawless has no match for once they are set, or above zero. */
const UNMATCHED = [
  'alphaHash',
  'alphaToCoverage',
  'wireframe',
  'polygonOffset',
  'stencilWrite',
  'transmission',
  'clearcoat',
  'sheen',
  'iridescence',
  'anisotropy',
  'diffuseRoughness',
  'retroreflectivity',
  'alphaMap',
  'bumpMap',
  'displacementMap',
  'envMap',
  'lightMap',
  'specularMap',
  'specularColorMap',
  'specularIntensityMap',
] as const;

/** Refuses a material that would look wrong. */
export function shadingOf(material: AnyMaterial): Shading {
  // A subclass of a node material can shade in any way, while three.js goes by a classic one's type.
  const kind = KINDS.find(([type, nodeClass]) => material.type === type || material.constructor === nodeClass);
  if (!kind) refuse(`its material is a ${'isNodeMaterial' in material ? material.constructor.name : material.type}`);
  if (material.transparent) refuse('its material is transparent');
  const node = Object.entries(material).find(([, value]) => value?.isNode)?.[0];
  const member = node ?? UNMATCHED.find((name) => material[name]);
  if (member) refuse(`its material has ${member}`);
  if (material.clippingPlanes?.length) refuse('its material has clippingPlanes');
  const { blending, depthTest, depthWrite, depthFunc, colorWrite, ior = 1.5, specularIntensity = 1 } = material;
  if (blending !== NormalBlending) refuse('its material has its own blending');
  if (!(depthTest && depthWrite && colorWrite && depthFunc === LessEqualDepth))
    refuse('its material changes how depth or colour is tested or written');
  if (ior !== 1.5 || specularIntensity !== 1 || material.specularColor?.toArray().some((value) => value !== 1))
    refuse('its material has its own ior, specularIntensity or specularColor');
  return kind[2];
}
