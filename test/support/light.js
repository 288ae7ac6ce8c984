// Pictures as linear light, unclipped.

const [MAP_READ, COPY_DST] = [0x1, 0x8];
const [COPY_SRC, ATTACHMENT] = [0x1, 0x10];

/** Its width must be a multiple of 16. */
export function floatTarget(gpu, width, height = width) {
  return gpu.texture({ size: [width, height], format: 'rgba32float', usage: COPY_SRC | ATTACHMENT });
}

export async function readLight({ renderer: { device } }, texture) {
  const { width, height } = texture;
  const buffer = device.createBuffer({ size: width * height * 16, usage: MAP_READ | COPY_DST });
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: width * 16 }, [width, height]);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(MAP_READ);
  const data = new Float32Array(buffer.getMappedRange().slice(0));
  buffer.destroy();
  return { width, height, data };
}

/** `lightAt` gets a texel's column and row. */
export function panorama(width, height, lightAt) {
  const data = new Float32Array(width * height * 3);
  for (let i = 0; i < width * height; i++) data.set(lightAt(i % width, Math.floor(i / width)), i * 3);
  return { width, height, data };
}

/** What GGX of full reflectance gives back in one bounce, of even light, seen head on. */
export function ggxAlbedo(roughness, steps = 20_000) {
  const alpha2 = roughness ** 4;
  let sum = 0;
  for (let i = 0; i < steps; i++) {
    const nl = (i + 0.5) / steps;
    const distribution = alpha2 / (Math.PI * (((1 + nl) / 2) * (alpha2 - 1) + 1) ** 2);
    const visibility = 0.5 / (nl + Math.sqrt(alpha2 + (1 - alpha2) * nl * nl));
    sum += (distribution * visibility * nl * 2 * Math.PI) / steps;
  }
  return sum;
}

/** What a lobe is raised by, for the light that bounces between facets (Turquin, 2019). */
export function scatteringGain(reflectance, roughness) {
  return 1 + reflectance * (1 / ggxAlbedo(roughness) - 1);
}
