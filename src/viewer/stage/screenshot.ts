import { h } from '../ui/dom.js';
import type { Overlay } from './overlay.js';
import type { Stage } from './stage.js';

/** Downloads what is on screen as a PNG: the backdrop, the picture and the measurements. */
export async function saveScreenshot(stage: Stage, overlay: Overlay, backdrop: string[], title: string): Promise<void> {
  const { canvas, renderer } = stage;
  const { width, height } = canvas;
  const picture = new OffscreenCanvas(width, height);
  const context = picture.getContext('2d') as OffscreenCanvasRenderingContext2D;
  const gradient = context.createLinearGradient(0, 0, 0, height);
  for (const [stop, color] of backdrop.entries()) gradient.addColorStop(stop, color);
  context.fillStyle = gradient;
  context.fillRect(0, 0, width, height);

  // A WebGPU canvas can be read only in the task that drew it.
  await renderer.render(stage.views);
  context.drawImage(canvas, 0, 0);

  const drawing = overlay.element.cloneNode(true) as SVGElement;
  drawing.setAttribute('viewBox', `0 0 ${canvas.clientWidth} ${canvas.clientHeight}`);
  const source = encodeURIComponent(new XMLSerializer().serializeToString(drawing));
  const image = h('img', { src: `data:image/svg+xml,${source}` });
  await image.decode();
  context.drawImage(image, 0, 0, width, height);

  const href = URL.createObjectURL(await picture.convertToBlob());
  h('a', { href, download: `${title.replace(/\.gl(tf|b)$/i, '')}.png` }).click();
  URL.revokeObjectURL(href);
}
