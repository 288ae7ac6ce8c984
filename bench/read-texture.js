const [MAP_READ, COPY_DST] = [0x1, 0x8];

/** The pixels of an 8-bit RGBA or BGRA texture, as RGBA. */
export async function readTexture(device, texture) {
  const { width, height } = texture;
  const bytesPerRow = Math.ceil(width / 64) * 256;
  const buffer = device.createBuffer({ size: bytesPerRow * height, usage: MAP_READ | COPY_DST });
  const encoder = device.createCommandEncoder();
  encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow }, [width, height]);
  device.queue.submit([encoder.finish()]);
  await buffer.mapAsync(MAP_READ);
  const bytes = new Uint8Array(buffer.getMappedRange());
  const channels = texture.format.startsWith('bgra') ? [2, 1, 0, 3] : [0, 1, 2, 3];
  const data = new Uint8Array(width * height * 4);
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0; x < width; x++)
      for (const channel of channels) data[to++] = bytes[y * bytesPerRow + x * 4 + channel];
  }
  buffer.destroy();
  return { width, height, data };
}
