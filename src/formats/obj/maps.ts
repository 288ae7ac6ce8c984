// Turns MTL's maps into the textures of a material.
import type { ChannelSource, Mix } from '../mix-images.js';
import { type MaterialData, SLOT_CONTENTS, type TextureSlot } from '../model-data.js';
import type { ModelBuilder } from '../plain/builder.js';
import type { MtlEntry, TextureMap } from './mtl.js';

/** The statements for each kind of map, best first. */
export const MAPS = {
  color: ['map_kd'],
  opacity: ['map_d'],
  emission: ['map_ke'],
  normals: ['norm', 'map_kn'],
  bumps: ['map_bump', 'bump'],
  roughness: ['map_pr'],
  metal: ['map_pm'],
  sheen: ['map_ps'],
};

type Found = TextureMap & { image: number };

/** Sets the textures that can be had, and the factors that they replace. */
export async function addMaps(
  material: MaterialData,
  { maps, folder }: MtlEntry,
  builder: ModelBuilder,
): Promise<void> {
  const found: Partial<Record<keyof typeof MAPS, Found>> = {};
  for (const [kind, keys] of Object.entries(MAPS) as [keyof typeof MAPS, string[]][]) {
    const map = keys.map((key) => maps.get(key)).find(Boolean);
    const image = map && (await builder.readImage(map.path, folder));
    if (map && image !== undefined) found[kind] = { ...map, image };
  }
  /** The first map's options place the texture. */
  const use = (slot: TextureSlot, sources: (Found | undefined)[], mix?: Mix) => {
    const used = sources.filter((map) => map !== undefined);
    if (used.length === 0) return false;
    const wrap = used[0].options.get('clamp')?.[0] === 'on' ? 'clamp' : undefined;
    const options = { colorSpace: SLOT_CONTENTS[slot] ? 'srgb' : 'linear', wrapU: wrap, wrapV: wrap } as const;
    material[slot] = {
      texture: builder.texture(
        used.map(({ image }) => image),
        options,
        mix,
      ),
      ...transformOf(used[0]),
    };
    return true;
  };

  const { color, opacity, emission, normals, bumps, roughness, metal, sheen } = found;
  if (opacity && opacity.image !== color?.image) {
    const colors = [0, 1, 2].map((channel) => (color ? { image: 0 as const, channel } : null));
    use('baseColorTexture', [color, opacity], [...colors, channelOf(opacity, color ? 1 : 0, 'mask')]);
  } else use('baseColorTexture', [color]);
  if (color) material.baseColor = [1, 1, 1, material.baseColor?.[3] ?? 1];
  if (opacity) material.alphaMode = 'blend';

  // A grey image has the same in all channels, and a packed one has these two where glTF does.
  const packing = [null, channelOf(roughness, 0, 1), channelOf(metal, roughness ? 1 : 0, 2), null];
  use('metallicRoughnessTexture', [roughness, metal], packing);
  if (roughness) material.roughness = 1;
  if (metal) material.metallic = 1;

  const relief = normals ?? bumps;
  use('normalTexture', [relief], normals ? undefined : 'bumps');
  if (relief) material.normalScale = numbersOf(relief, 'bm')[0];
  if (use('emissiveTexture', [emission])) material.emissive = [1, 1, 1];
  if (use('sheenColorTexture', [sheen])) Object.assign(material, { sheenColor: [1, 1, 1], sheenRoughness: 0.5 });
}

function channelOf(map: Found | undefined, image: 0 | 1, usual: ChannelSource['channel']): ChannelSource | null {
  const chosen = ['r', 'g', 'b', 'm'].indexOf(map?.options.get('imfchan')?.[0] ?? '');
  return map ? { image, channel: chosen >= 0 ? chosen : usual } : null;
}

function numbersOf({ options }: TextureMap, name: string): number[] {
  return (options.get(name) ?? []).map(Number).filter(Number.isFinite);
}

/** For coordinates whose v was turned over. */
function transformOf(map: TextureMap) {
  const [offsetU = 0, offsetV = 0] = numbersOf(map, 'o');
  const [scaleU = 1, scaleV = 1] = numbersOf(map, 's');
  return { offset: [offsetU, 1 - scaleV - offsetV], scale: [scaleU, scaleV] };
}
