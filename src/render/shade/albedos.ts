import type { Gpu } from '../../gpu/gpu.js';
import { TextureUsage } from '../../gpu/usage.js';

const SIDE = 24;
const SAMPLES = 128;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
export const MIN_SHEEN_ALPHA = 0.02;

const TURNS = Array.from({ length: SAMPLES }, (_, i) => [Math.cos(i * GOLDEN_ANGLE), Math.sin(i * GOLDEN_ANGLE)]);

/** As a factor of the reflectance head on, and one of that at grazing angles. It samples the facets that the eye sees. */
function ggxAlbedo(alpha: number, nv: number): [number, number] {
  const across = Math.sqrt(1 - nv * nv);
  const reach = (cosine: number) => Math.sqrt(alpha * alpha + (1 - alpha * alpha) * cosine * cosine);
  const sums: [number, number] = [0, 0];
  // Stretched to an alpha of 1, those are a spherical cap moved by the view (Dupuy and Benyoub, 2023).
  const [viewX, viewZ] = [(alpha * across) / reach(nv), nv / reach(nv)];
  for (let i = 0; i < SAMPLES; i++) {
    const up = ((i + 0.5) / SAMPLES) * (1 + viewZ);
    const out = Math.sqrt(1 - (up - viewZ) ** 2);
    const [x, y] = [(out * TURNS[i][0] + viewX) * alpha, out * TURNS[i][1] * alpha];
    const length = Math.sqrt(x * x + y * y + up * up);
    const vh = (x * across + up * nv) / length;
    const nl = (2 * vh * up) / length - nv;
    if (nl <= 0) continue;
    const weight = (nl * (nv + reach(nv))) / (nl * reach(nv) + nv * reach(nl)) / SAMPLES;
    const grazing = (1 - vh) ** 5;
    sums[0] += weight * (1 - grazing);
    sums[1] += weight * grazing;
  }
  return sums;
}

function sheenAlbedo(alpha: number, nv: number): number {
  const across = Math.sqrt(1 - nv * nv);
  let sum = 0;
  for (let i = 0; i < SAMPLES; i++) {
    const nl = (i + 0.5) / SAMPLES;
    const lv = Math.sqrt(1 - nl * nl) * TURNS[i][0] * across + nl * nv;
    const sine2 = Math.max(1 - (nl + nv) ** 2 / (2 + 2 * lv), 0);
    sum += (((2 + 1 / alpha) * sine2 ** (0.5 / alpha)) / (4 * (nl + nv - nl * nv))) * nl;
  }
  return sum / SAMPLES;
}

/**
 * What GGX (red and green) and sheen (blue) reflect of even light. Roughness goes from 0 to 1 along a row, and the root
 * of the view's cosine from row to row.
 */
export function albedos({ resources, device }: Gpu): GPUTextureView {
  const texels = Uint32Array.from({ length: SIDE * SIDE }, (_, i) => {
    const [alpha, nv] = [i % SIDE, Math.floor(i / SIDE)].map((index) => Math.max((index / (SIDE - 1)) ** 2, 1e-4));
    const shares = [...ggxAlbedo(alpha, nv), sheenAlbedo(Math.max(alpha, MIN_SHEEN_ALPHA), nv)];
    return shares.reduce((bits, share, channel) => bits | (Math.round(Math.min(share, 1) * 1023) << (channel * 10)), 0);
  });
  const usage = TextureUsage.TEXTURE_BINDING | TextureUsage.COPY_DST;
  const texture = resources.texture({ label: 'albedos', size: [SIDE, SIDE], format: 'rgb10a2unorm', usage });
  device.queue.writeTexture({ texture }, texels, { bytesPerRow: SIDE * 4 }, [SIDE, SIDE]);
  return texture.createView();
}
