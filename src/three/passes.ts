// Renders that three.js must draw whole, and what a scene has that does not reach Drawless's objects.
import type { Light, Object3D, Scene, WebGPURenderer } from 'three/webgpu';
import type { Notice } from './notice.js';
import type { Pass } from './pipeline.js';

/** The top of the hierarchy, which has a scene's members only if it is one. */
export type Top = Object3D & Partial<Omit<Scene, keyof Object3D>>;

export function topOf(object: Object3D): Top {
  return object.parent ? topOf(object.parent) : object;
}

export function isShadowPass({ overrideMaterial }: Top): boolean {
  return !!overrideMaterial && 'isShadowPassMaterial' in overrideMaterial;
}

function hasEnvironment({ environment, environmentNode }: Top): boolean {
  return !!(environment || environmentNode);
}

export function reasonAgainstPass(
  host: WebGPURenderer,
  root: Object3D,
  pass: Pass,
  approximate = false,
): string | undefined {
  const top = topOf(root);
  const target = host.getRenderTarget();
  if (top.overrideMaterial) return 'the scene has an overrideMaterial';
  if (hasEnvironment(top) && !approximate) return 'the scene has an environment (see the option approximate)';
  if (top.fogNode) return 'the scene has a fogNode';
  if (host.getMRT() || (target && target.textures.length > 1)) return 'the pass has several outputs (MRT)';
  if (host.getRenderObjectFunction()) return 'the renderer has a renderObjectFunction';
  if (!host.lighting.enabled) return "the renderer's lighting is off";
  if ('isArrayCamera' in pass.camera) return 'the camera is an ArrayCamera';
  if (pass.isClipped) return 'it is inside a ClippingGroup';
  for (let above = root.parent; above; above = above.parent)
    if ('isBundleGroup' in above) return 'it is inside a BundleGroup';
  return undefined;
}

/** `shadowed` is an object that Drawless draws and that should receive shadows. */
export function missingEffects(host: WebGPURenderer, top: Top, lights: Light[], shadowed?: Object3D): Notice[] {
  const missing: Notice[] = [];
  if (hasEnvironment(top))
    missing.push({ object: top, reason: "the scene's environment does not light what Drawless draws" });
  if (shadowed && host.shadowMap.enabled && lights.some((light) => light.castShadow))
    missing.push({ object: shadowed, reason: 'shadows do not fall on what Drawless draws' });
  return missing;
}
