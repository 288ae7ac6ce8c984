// Puts users' material code into the passes. A shader has a shading pass of its own, and all displacements share the
// rasterisers. None is used before it has compiled.
import type { Program } from '../gpu/program.js';
import { wgslConstants } from '../gpu/struct.js';
import type { UserCode } from '../gpu/user-code.js';
import type { MaterialShader } from '../scene/material-shader.js';
import type { SceneStore } from '../scene/store.js';
import { Feature } from './layout.js';
import { expandView, type Pass } from './pass.js';
import customSurface from './shade/custom.wgsl';
import { NO_SURFACE_CODE, shade, shadeLayers } from './shade/shade.js';
import { NO_DISPLACEMENT } from './vertex/vertex.js';

function displacing(shaders: MaterialShader[]): string {
  const cases = shaders.flatMap(
    ({ id, displace, paramsLoader }) =>
      displace?.glue(`case ${id}u: {
        $vertex = vertex;
        $time = sceneTime();
        $instance = indexInSet(object);
        $origin = worldFromRelative(vec4f(0, 0, 0, 1) * object.relativeFromLocal);
        $params = ${paramsLoader}(material.params);
        $displace();
        return $vertex;
      }`) ?? [],
  );
  if (cases.length === 0) return NO_DISPLACEMENT;
  return `${wgslConstants({ WITH_DISPLACEMENT: true })}
    fn displace(object: Object, vertex: Vertex) -> Vertex {
      let material = loadMaterial(object.material);
      switch (material.shader) { ${cases.join('\n')} default: { return vertex; } }
    }\n`;
}

function withCode<P extends Pass>(pass: P, hooks: string, shaders: MaterialShader[], userCode: UserCode[]): P {
  const added = [
    expandView(hooks),
    ...shaders.map(({ paramsWgsl }) => paramsWgsl),
    ...userCode.map(({ wgsl }) => wgsl),
  ];
  const bindings = Object.assign({}, pass.bindings, ...userCode.map((code) => code.bindings));
  return { ...pass, bindings, userCode, code: (variant) => pass.code(variant, added.join('')) };
}

const shadingPasses = new WeakMap<MaterialShader, Map<Pass, Pass>>();

/** One of the two shading passes, for a shader's own pixels or layers. */
export function shadingPassOf(shader: MaterialShader, plain: Pass): Pass {
  const passes = shadingPasses.get(shader) ?? new Map<Pass, Pass>();
  if (!passes.has(plain)) {
    const { id, surface, displace, paramsLoader } = shader;
    const customise = surface?.glue(customSurface.replace('load$Params', paramsLoader)) ?? NO_SURFACE_CODE;
    const hooks = wgslConstants({ SHADER: id }) + displacing([shader]) + customise;
    const userCode = [surface ?? [], displace ?? []].flat();
    shadingPasses.set(
      shader,
      passes.set(plain, withCode({ ...plain, label: 'shade, custom' }, hooks, [shader], userCode)),
    );
  }
  return passes.get(plain) as Pass;
}

/** Some shaders' displacements, and the rasterisers that have them. */
export class Displacements {
  private readonly passes = new Map<Program, Pass>();

  constructor(readonly shaders: MaterialShader[]) {}

  into<P extends Pass>(pass: P): P {
    if (this.shaders.length === 0) return pass;
    if (!this.passes.has(pass)) {
      const userCode = this.shaders.flatMap(({ displace }) => displace ?? []);
      this.passes.set(pass, withCode(pass, displacing(this.shaders), this.shaders, userCode));
    }
    return this.passes.get(pass) as P;
  }
}

/** The users' code that a frame runs. */
export interface CustomCode {
  shaders: MaterialShader[];
  /** Those of them that have compiled for transparent layers too. */
  layerShaders: MaterialShader[];
  displacements: Displacements;
}

const NO_CODE: CustomCode = { shaders: [], layerShaders: [], displacements: new Displacements([]) };
/** For each scene, the displacements that it wants, and those that serve until the rasterisers have them. */
const choices = new WeakMap<SceneStore, { wanted: Displacements; working: Displacements }>();

/** Picks what has compiled for these features and rasterisers, and starts on the rest. */
export function chooseCode(store: SceneStore, features: number, rasters: () => [Pass, variant: number][]): CustomCode {
  if (store.shaders.size === 0) return NO_CODE;
  const { compiler } = store;
  // A displacement gets into the shared rasterisers once its shading has compiled, and leaves if it fails there.
  const fed = [...store.shaders.values()].filter(
    ({ buffers }) => !Object.values(buffers).some((buffer) => store.gpu.isLost(buffer)),
  );
  const sound = fed.filter(
    (shader) => compiler.has(shadingPassOf(shader, shade), features & shade.features) && !shader.displace?.isBroken,
  );
  const displacers = sound.filter(({ displace }) => displace);
  const choice = choices.get(store) ?? { wanted: NO_CODE.displacements, working: NO_CODE.displacements };
  choices.set(store, choice);
  const { shaders: before } = choice.wanted;
  if (displacers.length !== before.length || displacers.some((shader, i) => shader !== before[i]))
    choice.wanted = new Displacements(displacers);

  const isReady = (each: Displacements) =>
    each.shaders.length === 0 ||
    rasters()
      .map(([pass, variant]) => compiler.has(each.into(pass), variant))
      .every(Boolean);
  if (isReady(choice.wanted)) choice.working = choice.wanted;
  const displacements = isReady(choice.working) ? choice.working : NO_CODE.displacements;
  const shaders = sound.filter((shader) => !shader.displace || displacements.shaders.includes(shader));

  const layerShaders = shaders.filter(
    (shader) =>
      features & Feature.LAYERS &&
      (shader.layeredUsers > 0 || store.states.anySeeThrough) &&
      compiler.has(shadingPassOf(shader, shadeLayers), features & shadeLayers.features),
  );
  return { shaders, layerShaders, displacements };
}
