import type { GLTF } from '@gltf-transform/core';
import { checkChoice, checkNumbers } from '../../check.js';
import { messageOf } from '../../errors.js';
import { type AnimationData, type ChannelData, INTERPOLATIONS, PATHS } from '../model-data.js';
import type { Accessors, AccessorType } from './accessors.js';
import { broken, entry, type Json, list } from './document.js';

const TYPES: Record<ChannelData['path'], AccessorType> = {
  translation: 'VEC3',
  rotation: 'VEC4',
  scale: 'VEC3',
  weights: 'SCALAR',
};

/** How many morph targets a node's mesh has. */
export function targetCountOf(json: Json, node: GLTF.INode): number {
  const primitives =
    node.mesh === undefined ? [] : list(entry(json.meshes, node.mesh, 'mesh').primitives, 'primitives');
  return primitives.reduce((most, primitive) => Math.max(most, primitive?.targets?.length ?? 0), 0);
}

/** A channel that is broken is left out with a warning, since the model is of use without it. */
export function readAnimations(
  json: Json,
  accessors: Accessors,
  placeOf: Map<number, number>,
  warnings: string[],
): AnimationData[] {
  const copies = new Map<number, Float32Array>();
  const isOrdered = new Map<number, boolean>();
  // A view would take the whole file along to the other thread.
  const floats = (index: number, type: AccessorType) => {
    const values = accessors.floats(index, type);
    if (!copies.has(index)) copies.set(index, checkNumbers(`accessor ${index}`, values).slice());
    return copies.get(index) as Float32Array;
  };

  const readChannel = ({ samplers }: GLTF.IAnimation, { target, sampler }: GLTF.IAnimationChannel): ChannelData[] => {
    const path = checkChoice('its path', target?.path as ChannelData['path'], PATHS);
    const node = placeOf.get(target.node as number);
    if (node === undefined) return [];
    const { input, output, interpolation = 'LINEAR' } = entry(samplers, sampler, 'sampler');
    const [times, values] = [floats(input, 'SCALAR'), floats(output, TYPES[path])];
    const width =
      path === 'weights' ? targetCountOf(json, entry(json.nodes, target.node, 'node')) : path === 'rotation' ? 4 : 3;
    const needed = times.length * width * (interpolation === 'CUBICSPLINE' ? 3 : 1);
    if (values.length !== needed || needed === 0)
      throw broken(`it has ${values.length} numbers, and its keys need ${needed}`);
    if (!isOrdered.has(input)) isOrdered.set(input, !times.some((time, i) => time < times[i - 1]));
    if (!isOrdered.get(input)) throw broken('its times are out of order');
    return [
      { node, path, times, values, interpolation: checkChoice('its interpolation', interpolation, INTERPOLATIONS) },
    ];
  };

  return list(json.animations, 'animations').map((_, index) => {
    const animation = entry(json.animations, index, 'animation');
    const problems: string[] = [];
    const channels = list(animation.channels, `animation ${index}'s channels`).flatMap((_, i) => {
      try {
        return readChannel(animation, entry(animation.channels, i, 'channel'));
      } catch (error) {
        problems.push(`channel ${i}: ${messageOf(error)}`);
        return [];
      }
    });
    if (problems.length > 0)
      warnings.push(`animation ${index} plays without ${problems.length} of its channels (${problems[0]})`);
    return { name: typeof animation.name === 'string' ? animation.name : undefined, channels };
  });
}
