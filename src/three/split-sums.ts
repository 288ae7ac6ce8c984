export const TABLE_SIDE = 16;
const SAMPLES = 256;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/**
 * What GGX reflects of even light, as a factor of the reflectance and a term to add (Karis, 2013). Roughness grows along
 * a row, and the cosine of the view from row to row.
 */
export function splitSums(): Float32Array {
  const table = new Float32Array(TABLE_SIDE * TABLE_SIDE * 2);
  for (let cell = 0; cell < TABLE_SIDE * TABLE_SIDE; cell++) {
    const alpha2 = (((cell % TABLE_SIDE) + 0.5) / TABLE_SIDE) ** 4;
    const nv = (Math.floor(cell / TABLE_SIDE) + 0.5) / TABLE_SIDE;
    const reach = (cosine: number) => Math.sqrt(alpha2 + (1 - alpha2) * cosine * cosine);
    for (let i = 0; i < SAMPLES; i++) {
      const share = (i + 0.5) / SAMPLES;
      const nh = Math.sqrt((1 - share) / (1 + (alpha2 - 1) * share));
      const vh = Math.sqrt((1 - nv * nv) * (1 - nh * nh)) * Math.cos(i * GOLDEN_ANGLE) + nv * nh;
      const nl = 2 * vh * nh - nv;
      if (nl <= 0) continue;
      const weight = (2 * nl * vh) / (nh * (nl * reach(nv) + nv * reach(nl)) * SAMPLES);
      table[cell * 2] += weight * (1 - (1 - vh) ** 5);
      table[cell * 2 + 1] += weight * (1 - vh) ** 5;
    }
  }
  return table;
}
