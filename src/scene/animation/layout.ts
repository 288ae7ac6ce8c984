// A model's animation in the scene's tables. Addresses count quads, unless they say that they count words.
import { defineStruct } from '../../gpu/struct.js';

export const NO_NODE = 0xffffffff;

/** A node that some animation moves. Nodes that none moves are folded into the transforms here. */
export const RigNode = defineStruct('RigNode', {
  /** To the nearest moving node above, or to the model's root. */
  aboveFromParent: 'mat3x4f',
  translation: 'vec3f',
  above: 'u32',
  rotation: 'vec4f',
  scale: 'vec3f',
  /** The address of its first `Channel`, and how many it has. They are in order of their keys. */
  channels: 'vec2u',
});

export const Channel = defineStruct('Channel', {
  /** Four times the clip, plus the path. */
  key: 'u32',
  /** Of the animation that it is from. */
  duration: 'f32',
  interpolation: 'u32',
  count: 'u32',
  /** In words. */
  times: 'u32',
  values: 'u32',
});

/** Something fixed to a `RigNode`, or to the root: a joint's matrix from the mesh, or a rigid part. */
export const Fixture = defineStruct('Fixture', { nodeFromLocal: 'mat3x4f', node: 'u32' });

/** A mesh that each player poses. Its `Fixture` follows it. */
export const RigPart = defineStruct('RigPart', {
  mesh: 'u32',
  /** The address of the mesh's `Deformation`. */
  deformation: 'u32',
  /** Among the rig's joints. */
  firstJoint: 'u32',
  jointCount: 'u32',
  channels: 'vec2u',
  targetCount: 'u32',
  /** In words: the weights that the mesh's own vertices already have. */
  restWeights: 'u32',
  /** Where its weights go, within a player's block. */
  weightsAt: 'u32',
});

/** What one copy of a model plays. */
export const Player = defineStruct('Player', {
  /** Counted from 1; 0 is the rest pose. */
  clip: 'u32',
  loops: 'u32',
  speed: 'f32',
  /** The clip's time when the scene's was the sum of the next two. They are split to keep a double's precision. */
  time: 'f32',
  sinceSeconds: 'i32',
  sinceFraction: 'f32',
});

export const Job = defineStruct('Job', {
  seconds: 'i32',
  fraction: 'f32',
  /** The address of the first, and how many there are. */
  players: 'vec2u',
  nodes: 'vec2u',
  joints: 'vec2u',
  parts: 'vec2u',
  /** Each player has a block: an `Anchor` for each node, a `Joint` for each joint, a posed `Mesh` for each part, weights. */
  blocks: 'u32',
  blockQuads: 'u32',
});
