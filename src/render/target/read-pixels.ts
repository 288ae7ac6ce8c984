import type { Pixels } from '../../formats/model-data.js';
import type { Gpu } from '../../gpu/gpu.js';
import { alignUp } from '../../gpu/sizes.js';
import type { Viewport } from './target.js';

/** Records, in the open frame, the read-back of as much of `area` as lies in the texture. */
export function readPixels(gpu: Gpu, texture: GPUTexture, area: Viewport): Promise<Pixels> {
  const width = Math.max(Math.min(area.width, texture.width - area.x), 0);
  const height = Math.max(Math.min(area.height, texture.height - area.y), 0);
  const data = new Uint8Array(width * height * 4);
  if (data.length === 0) return Promise.resolve({ width, height, data });
  const bytesPerRow = alignUp(width * 4, 256);
  const source = { texture, origin: [area.x, area.y] };
  return gpu.readbacks.read(
    bytesPerRow * height,
    (buffer) => gpu.recorder.encoder.copyTextureToBuffer(source, { buffer, bytesPerRow }, [width, height]),
    (bytes) => {
      for (let y = 0; y < height; y++) data.set(new Uint8Array(bytes, y * bytesPerRow, width * 4), y * width * 4);
      return { width, height, data };
    },
  );
}
