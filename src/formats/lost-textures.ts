// A model still shows when an image in a file of its own is missing or broken.
import { DrawlessError, messageOf } from '../errors.js';
import type { MaterialFactors } from './material-factors.js';
import { type MaterialData, TEXTURE_SLOTS, type TextureSlot } from './model-data.js';

/** These factors are mostly 1 beside their texture, and alone would make all of a surface glow or mirror. */
const WITHOUT: Partial<Record<TextureSlot, MaterialFactors>> = {
  emissiveTexture: { emissive: [0, 0, 0] },
  metallicRoughnessTexture: { metallic: 0 },
  sheenColorTexture: { sheenColor: [0, 0, 0] },
};

export function lossWarning(error: unknown): string {
  return `a texture is left out: ${messageOf(error)}`;
}

/** Whether the error says that a file is missing or broken, and not that a rule or a limit forbids it. */
export function isLoss(error: unknown): boolean {
  return error instanceof DrawlessError && ['unreadable-file', 'invalid-file', 'unsupported-file'].includes(error.code);
}

/** Gives the textures that there are, and changes the materials to match. */
export function dropLostTextures<T>(materials: MaterialData[], textures: (T | undefined)[]): T[] {
  const kept: T[] = [];
  const places = Array.from(textures, (texture) => (texture === undefined ? -1 : kept.push(texture) - 1));
  for (const material of kept.length < textures.length ? materials : []) {
    for (const slot of TEXTURE_SLOTS) {
      const use = material[slot];
      if (use && places[use.texture] >= 0) use.texture = places[use.texture];
      else if (use) Object.assign(material, { [slot]: undefined }, WITHOUT[slot]);
    }
  }
  return kept;
}
