// Turns MTL's materials into glTF's.
import type { MaterialData } from '../model-data.js';
import { GREY, type ModelBuilder } from '../plain/builder.js';
import { linearFromSrgb } from '../srgb.js';
import { addMaps } from './maps.js';
import type { MtlEntry } from './mtl.js';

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
  const { values, maps } = entry;
  // Exporters write a colour beside a map or vertex colours, often black or grey, and mean those to replace it.
  const diffuse = colorOf(values.get('kd')) ?? GREY;
  const isLost = maps.has('map_kd') && diffuse.every((value) => value === 0);
  const color = wearer.hasColors ? [1, 1, 1] : isLost ? GREY : diffuse;
  // Some tools write Tr as they write d, and nobody means a surface that cannot be seen.
  const opacity = unit(values.get('d')?.[0] ?? (1 - (values.get('tr')?.[0] ?? 0) || 1));
  const material: MaterialData = { label: `material ${name}`, baseColor: [...color, opacity], ...factorsOf(entry) };
  if (opacity < 1) material.alphaMode = 'blend';
  if (wearer.hasUvs) await addMaps(material, entry, builder);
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
