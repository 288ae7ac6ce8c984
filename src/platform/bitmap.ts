import { DrawlessError } from '../errors.js';
import type { Pixels } from '../formats/model-data.js';

let context: WebGL2RenderingContext | null = null;

/** Closes the bitmap. It goes through WebGL, since a 2D canvas would premultiply, and lose the colour of what is clear. */
export function readBitmap(bitmap: ImageBitmap): Pixels {
  const { width, height } = bitmap;
  if (!context || context.isContextLost()) context = new OffscreenCanvas(1, 1).getContext('webgl2');
  const gl = context;
  if (!gl)
    throw new DrawlessError(
      'no-adapter',
      'textures that are mixed, or are beyond the memory budget, need WebGL 2 to be read',
    );
  const [texture, framebuffer] = [gl.createTexture(), gl.createFramebuffer()];
  const data = new Uint8Array(width * height * 4);
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, bitmap);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, data);
  gl.deleteFramebuffer(framebuffer);
  gl.deleteTexture(texture);
  bitmap.close();
  if (gl.getError() === gl.NO_ERROR) return { width, height, data };
  context = null;
  throw new DrawlessError('limit', `this browser cannot read an image of ${width}x${height}`);
}
