import { defineStruct, wgslConstants } from '../../gpu/struct.js';

/** How a view is aimed. Its uniform starts with these, so that a copy of a `ShadowMap` aims it. */
export const AIM = {
  clipFromRelative: 'mat4x4f',
  eyeCell: 'vec3i',
  /** 1 for a perspective camera, 0 for an orthographic one. */
  perspective: 'f32',
  eyeOffset: 'vec3f',
  /** The error that is allowed, at a distance of 1 if the view has perspective. */
  lodScale: 'f32',
  forward: 'vec3f',
  /** 0 in a shadow map that is kept as it is, or not used. */
  isDue: 'u32',
  /** Half a shadow map's width; with perspective, at a distance of 1. 0 in one that is not used. */
  reach: 'f32',
  /** The distance that an orthographic shadow map's depth spans. */
  depthScale: 'f32',
  /** Keeps what follows in a view off the last quad. */
  unused: 'vec2u',
} as const;

/** The GPU fits these to what is in view, and decides which to draw. */
export const ShadowMap = defineStruct('ShadowMap', AIM);

export const CASCADES = 4;
export const RECEIVER_WORDS = 2 + (CASCADES + 1) * 6;

export const ShadowJob = defineStruct('ShadowJob', {
  /** Towards each light, and its weight. */
  directions: 'array<vec4f, 4>',
  /** Of maps in all, and for each direction. */
  count: 'u32',
  cascades: 'u32',
  side: 'u32',
  lodError: 'f32',
  /** Whether the maps are meant to serve later frames too. */
  keeps: 'u32',
  /** Whether the scene has changed since they were drawn. */
  isStale: 'u32',
  /** How tightly gathering draws the mirror's lobe: as far as all its directions can resolve. */
  sharpness: 'f32',
});

export const shadowLayout = wgslConstants({ CASCADES, RECEIVER_WORDS }) + ShadowMap.wgsl + ShadowJob.wgsl;
