import type { Lighting, MaterialOptions, Scene } from 'drawless';
import { type Color, type HemisphereLight, type Light, type Object3D, type SpotLight, Vector3 } from 'three/webgpu';
import lighting from './lighting.wgsl';
import type { AnyMaterial, Shading } from './material-kinds.js';
import type { Notice } from './notice.js';
import { splitSums, TABLE_SIDE } from './split-sums.js';

const Kind = { HEMISPHERE: 0, DIRECTIONAL: 1, POINT: 2, SPOT: 3 };
const Model = { LAMBERT: 0, PHONG: 1, STANDARD: 2 };
const MODELS = { lambert: Model.LAMBERT, phong: Model.PHONG, standard: Model.STANDARD };
/** An ambient light is a hemisphere with one colour. */
const KINDS: Record<string, number | undefined> = {
  AmbientLight: Kind.HEMISPHERE,
  HemisphereLight: Kind.HEMISPHERE,
  DirectionalLight: Kind.DIRECTIONAL,
  PointLight: Kind.POINT,
  SpotLight: Kind.SPOT,
};
const CONSTANTS = Object.entries({ ...Kind, ...Model, TABLE_SIDE }).map(([name, value]) => `const ${name} = ${value};`);
const SURFACE = lighting + CONSTANTS.join('\n');

const MAX_LIGHTS = 256;
// Bytes of `Lights` in lighting.wgsl.
const TABLE_AT = 8;
const LIST_AT = 16 + TABLE_SIDE * TABLE_SIDE * 8;
const LIGHT_BYTES = 64;
/** three.js's least shininess. */
const DULLEST = 1e-4;

/** `Light` in lighting.wgsl, with its members in the same order. */
interface LightRecord {
  position: number[];
  kind: number;
  color: number[];
  range: number;
  direction: number[];
  decay: number;
  more: number[];
}

/** three.js's lights, in the buffer that every lit material reads. */
export class Lights {
  private readonly buffer: GPUBuffer;

  constructor(
    private readonly device: GPUDevice,
    private readonly scene: Scene,
  ) {
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST;
    this.buffer = device.createBuffer({ label: 'lights', size: LIST_AT + MAX_LIGHTS * LIGHT_BYTES, usage });
    device.queue.writeBuffer(this.buffer, TABLE_AT, splitSums());
  }

  /** The options that have a material lit by these lights. */
  codeFor(shading: Shading, { specular, shininess = 0 }: AnyMaterial): MaterialOptions {
    if (shading === 'unlit') return {};
    const params = {
      model: MODELS[shading],
      specular: specular?.toArray() ?? [0, 0, 0],
      shininess: Math.max(shininess, DULLEST),
    };
    return { surface: SURFACE, params, buffers: { lights: this.buffer } };
  }

  /** Sets the lights of the next frame that is submitted, and returns those that it cannot match. */
  set(lights: Light[]): Notice[] {
    const missing: Notice[] = [];
    const records: LightRecord[] = [];
    for (const light of lights) {
      if (light.intensity === 0) continue;
      const unmatched = records.length < MAX_LIGHTS ? unmatchedIn(light) : `a light past the first ${MAX_LIGHTS}`;
      if (unmatched) missing.push({ object: light, reason: `${unmatched} does not light what Drawless draws` });
      else records.push(recordOf(light));
    }
    const floats = Float32Array.from(records.flatMap((record) => [...Object.values(record).flat(), 0]));
    this.device.queue.writeBuffer(this.buffer, 0, Float32Array.of(records.length));
    this.device.queue.writeBuffer(this.buffer, LIST_AT, floats);
    if (floats.every(Number.isFinite)) this.scene.setLighting(standInFor(records));
    return missing;
  }

  dispose(): void {
    this.buffer.destroy();
  }
}

function unmatchedIn(light: Light & { map?: unknown; colorNode?: unknown }): string | undefined {
  if (KINDS[light.type] === undefined) return `a ${light.type}`;
  const isProjected = light.map || light.colorNode || 'iesMap' in light || 'aspect' in light;
  return isProjected ? `a ${light.type} with a map, a node or a shape` : undefined;
}

function recordOf(light: Light): LightRecord {
  const {
    target,
    groundColor,
    distance = 0,
    decay = 0,
    angle,
    penumbra = 0,
  } = light as Partial<SpotLight & Pick<HemisphereLight, 'groundColor'>>;
  const placeOf = ({ matrixWorld }: Object3D) => new Vector3().setFromMatrixPosition(matrixWorld);
  // In three.js it takes an intensity of pi to make white white, and in Drawless a colour of 1.
  const scaled = (color: Color) => color.toArray().map((value) => (value * light.intensity) / Math.PI);
  return {
    position: placeOf(light).toArray(),
    kind: KINDS[light.type] as number,
    color: scaled(light.color),
    range: distance,
    direction: placeOf(light)
      .sub(target ? placeOf(target) : new Vector3())
      .normalize()
      .toArray(),
    decay,
    more: angle === undefined ? scaled(groundColor ?? light.color) : [angle, angle * (1 - penumbra), 0].map(Math.cos),
  };
}

/** Drawless's own lighting shows while lighting.wgsl compiles, so it is brought as near as it goes. */
function standInFor(records: LightRecord[]): Partial<Lighting> {
  const sun = records.find(({ kind, direction }) => kind === Kind.DIRECTIONAL && direction.some(Boolean));
  const ambient = records.filter(({ kind }) => kind === Kind.HEMISPHERE);
  const sum = (name: 'color' | 'more') => [0, 1, 2].map((i) => ambient.reduce((all, each) => all + each[name][i], 0));
  return {
    sunDirection: sun?.direction ?? [0, 1, 0],
    sunColor: sun?.color ?? [0, 0, 0],
    environment: { sky: sum('color'), ground: sum('more') },
  };
}
