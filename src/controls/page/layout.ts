import type { Area, Box, Layout } from '../stage.js';

/** The content box in the window, as it shows. */
export function contentRect(element: HTMLElement): Area {
  const { x, y, width, height } = element.getBoundingClientRect();
  const { left, top, ...inner } = innerBox(element);
  // They are 1 but for a CSS transform, and for the rounding of `offsetWidth`.
  const [scaleX, scaleY] = [width / element.offsetWidth || 0, height / element.offsetHeight || 0];
  return { x: x + left * scaleX, y: y + top * scaleY, width: inner.width * scaleX, height: inner.height * scaleY };
}

function innerBox(element: HTMLElement) {
  const style = getComputedStyle(element);
  const [left, right, top, bottom] = [style.paddingLeft, style.paddingRight, style.paddingTop, style.paddingBottom].map(
    (padding) => Number.parseFloat(padding) || 0,
  );
  return {
    left: element.clientLeft + left,
    top: element.clientTop + top,
    width: Math.max(element.clientWidth - left - right, 0),
    height: Math.max(element.clientHeight - top - bottom, 0),
  };
}

/** Where CSS leaves a canvas's size open, its pixels decide it, and so would feed back. This fixes what they give now. */
function pinNaturalSize(canvas: HTMLCanvasElement): void {
  const { style } = canvas;
  if (style.containIntrinsicSize) return;
  const [width, height] = [canvas.width || 300, canvas.height || 150];
  style.contain = 'size';
  style.containIntrinsicSize = `${width}px ${height}px`;
  // A ratio that CSS gives has no `auto` before it.
  if (!/^\d/.test(getComputedStyle(canvas).aspectRatio)) style.aspectRatio = `${width} / ${height}`;
}

export function watchLayout(canvas: HTMLCanvasElement, listener: (layout: Layout) => void): () => void {
  pinNaturalSize(canvas);
  let box: Box = innerBox(canvas);
  let pixelRatio = 0;
  const report = () => {
    pixelRatio = devicePixelRatio;
    listener({ width: box.width, height: box.height, pixelRatio });
  };
  const observer = new ResizeObserver(([{ contentRect }]) => {
    box = contentRect;
    report();
  });
  // Polled, since a media query hears nothing when Chromium's developer tools change only the ratio.
  let request = requestAnimationFrame(function poll() {
    request = requestAnimationFrame(poll);
    if (pixelRatio !== devicePixelRatio) report();
  });
  observer.observe(canvas);
  report();
  return () => {
    observer.disconnect();
    cancelAnimationFrame(request);
  };
}
