// Turns MTL's materials into glTF's.
import { type MaterialData, SLOT_CONTENTS, type TextureSlot, type TextureUse } from '../model-data.js';
import { GREY, type ModelBuilder } from '../plain/builder.js';
import { linearFromSrgb } from '../srgb.js';
import type { MtlEntry, TextureMap } from './mtl.js';

/** The statements that can fill each slot, best first. */
export const MAPS: Partial<Record<TextureSlot, string[]>> = {
  baseColorTexture: ['map_kd'],
  emissiveTexture: ['map_ke'],
  normalTexture: ['norm', 'map_kn', 'map_bump', 'bump'],
  metallicRoughnessTexture: ['map_pr', 'map_pm'],
  sheenColorTexture: ['map_ps'],
};

const unit = (value: number) => Math.min(Math.max(value, 0), 1);

/** What a mesh has that its material depends on. */
export interface Wearer {
  hasUvs: boolean;
  hasColors: boolean;
}

export async function convertMaterial(
  name: string,
  entry: MtlEntry,
  wearer: Wearer,
  builder: ModelBuilder,
): Promise<MaterialData> {
  const { values, maps, folder } = entry;
  const material: MaterialData = { label: `material ${name}`, ...factorsOf(entry) };
  for (const [slot, keys] of Object.entries(wearer.hasUvs ? MAPS : {}) as [TextureSlot, string[]][]) {
    const map = keys.map((key) => maps.get(key)).find(Boolean);
    if (!map) continue;
    const wrap = map.options.get('clamp')?.[0] === 'on' ? 'clamp' : undefined;
    const colorSpace = SLOT_CONTENTS[slot] ? 'srgb' : 'linear';
    const texture = await builder.texture(map.path, { colorSpace, wrapU: wrap, wrapV: wrap }, folder);
    if (texture === undefined) continue;
    material[slot] = { texture, ...transformOf(map) };
    if (slot === 'normalTexture') material.normalScale = numbersOf(map, 'bm')[0];
  }

  // Exporters write a colour beside a map or vertex colours, often black or grey, and mean those to replace it.
  const diffuse = colorOf(values.get('kd')) ?? GREY;
  const isLost = maps.has('map_kd') && diffuse.every((value) => value === 0);
  const color = material.baseColorTexture || wearer.hasColors ? [1, 1, 1] : isLost ? GREY : diffuse;
  // Some tools write Tr as they write d, and nobody means a surface that cannot be seen.
  const opacity = unit(values.get('d')?.[0] ?? (1 - (values.get('tr')?.[0] ?? 0) || 1));
  material.baseColor = [...color, opacity];
  if (opacity < 1 || (maps.has('map_d') && material.baseColorTexture)) material.alphaMode = 'blend';
  if (material.emissiveTexture) material.emissive = [1, 1, 1];
  if (material.sheenColorTexture) material.sheenColor = [1, 1, 1];
  if (material.metallicRoughnessTexture && maps.has('map_pr')) material.roughness = 1;
  if (material.metallicRoughnessTexture && maps.has('map_pm')) material.metallic = 1;
  return material;
}

function factorsOf({ values }: MtlEntry): Omit<MaterialData, 'label'> {
  const share = (key: string) => (values.has(key) ? unit(values.get(key)?.[0] ?? 0) : undefined);
  const [exponent] = values.get('ns') ?? [];
  const [ior = 0] = values.get('ni') ?? [];
  const isMatte = values.get('ks')?.every((value) => value <= 0);
  // A Blinn-Phong lobe is as wide as a microfacet one whose alpha, the square of roughness, is sqrt(2 / (n + 2)).
  const fromPhong = isMatte ? 1 : exponent === undefined ? undefined : (2 / (Math.max(exponent, 0) + 2)) ** 0.25;
  const sheen = share('ps');
  return {
    emissive: colorOf(values.get('ke')),
    roughness: share('pr') ?? fromPhong,
    metallic: share('pm'),
    // Without the PBR statements, Ni is for refraction alone, and is mostly 1.
    ior: values.has('pr') && ior > 1 ? ior : undefined,
    sheenColor: sheen ? [sheen, sheen, sheen] : undefined,
    sheenRoughness: sheen ? 0.5 : undefined,
    clearcoat: share('pc'),
    clearcoatRoughness: share('pcr'),
    anisotropy: share('aniso'),
    anisotropyRotation: (share('anisor') ?? 0) * 2 * Math.PI,
  };
}

/** One number is a grey. What is above 1 is a strength. */
function colorOf(values: number[] | undefined): number[] | undefined {
  return (
    values &&
    [0, 1, 2].map((i) => values[i] ?? values[0]).map((value) => (value > 1 ? value : linearFromSrgb(unit(value))))
  );
}

function numbersOf({ options }: TextureMap, name: string): number[] {
  return (options.get(name) ?? []).map(Number).filter(Number.isFinite);
}

/** For coordinates whose v was turned over. */
function transformOf(map: TextureMap): Omit<TextureUse<number>, 'texture'> {
  const [offsetU = 0, offsetV = 0] = numbersOf(map, 'o');
  const [scaleU = 1, scaleV = 1] = numbersOf(map, 's');
  return { offset: [offsetU, 1 - scaleV - offsetV], scale: [scaleU, scaleV] };
}
