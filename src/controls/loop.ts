import { DrawlessError, type Renderer, type View } from 'drawless';
import { checkPositive, invalid } from './check.js';
import { type Canvas, type Layout, stageOf } from './stage.js';

/** In the canvas's own pixels, of which `pixelRatio` make a CSS pixel. */
export interface CanvasSize {
  width: number;
  height: number;
  pixelRatio: number;
}

export interface LoopOptions {
  /** The loop draws every view that has it as its target. */
  canvas: Canvas;
  /** Called in each animation frame in which the loop could draw, with the time since it started. Change things here. */
  onFrame?(seconds: number): void;
  /** Called when a frame was submitted, while the canvas can still be copied. */
  onDrawn?(): void;
  /** Called before the first frame, and before each of a new size. Lay viewports out here. */
  onResize?(size: CanvasSize): void;
  /** Hears of each error once. Default `reportError`. */
  onError?(error: unknown): void;
  /** Default 2. */
  maxPixelRatio?: number;
}

export interface Loop {
  /** Has the next animation frame draw, though nothing changed. */
  invalidate(): void;
  stop(): void;
}

/** The largest view that every device draws. */
const MAX_SIDE = 8192;
const MAX_PIXELS = 2 ** 24;
/** After these a renderer draws nothing more. */
const FATAL = ['device-lost', 'gpu-error'];

export function canvasSizeFor({ width, height, pixelRatio }: Layout, maxPixelRatio: number): CanvasSize {
  // Rounding up adds less than a row and a column.
  const fitting = Math.min(MAX_SIDE / Math.max(width, height), Math.sqrt((MAX_PIXELS - MAX_SIDE) / (width * height)));
  const ratio = Math.min(pixelRatio, maxPixelRatio, fitting);
  return { width: Math.round(width * ratio), height: Math.round(height * ratio), pixelRatio: ratio };
}

/** Keeps a canvas at the size that it shows at, and draws its views whenever one has something left to draw. */
export function startLoop(renderer: Renderer, options: LoopOptions): Loop {
  if (!renderer?.views) throw invalid('startLoop takes a renderer, and then { canvas }');
  if (!options?.canvas?.getContext) throw invalid('canvas must be a canvas');
  const { canvas, maxPixelRatio = 2, onError = (error) => reportError(error) } = options;
  if (maxPixelRatio !== Infinity) checkPositive('maxPixelRatio', maxPixelRatio);
  // A second frame keeps a GPU busy while the first one's end is reported. On the CPU it would only add lag.
  const mostInFlight = renderer.adapter.software ? 1 : 2;
  const started = performance.now();
  const reported = new Set<string>();
  let wanted!: CanvasSize;
  let applied: CanvasSize | undefined;
  let drawn: View[] = [];
  let inFlight = 0;
  let isStale = false;
  let isStopped = false;

  const isShown = () => wanted.width > 0 && wanted.height > 0;
  const resize = () => {
    // Setting a side clears the canvas, even to the same value.
    if (canvas.width !== wanted.width) canvas.width = wanted.width;
    if (canvas.height !== wanted.height) canvas.height = wanted.height;
  };
  const stopWatching = stageOf(canvas).watchLayout((layout) => {
    const size = canvasSizeFor(layout, maxPixelRatio);
    if (JSON.stringify(size) !== JSON.stringify(wanted)) wanted = size;
  });
  // At once, so that `view.frame` knows the canvas's shape.
  if (isShown()) resize();

  function stop(): void {
    isStopped = true;
    cancelAnimationFrame(request);
    stopWatching();
  }

  function report(error: unknown): void {
    if (isStopped) return;
    if (error instanceof DrawlessError && FATAL.includes(error.code)) stop();
    if (reported.has(String(error))) return;
    reported.add(String(error));
    onError(error);
  }

  /** A callback that throws does not keep the frame from being drawn. */
  function attempt(run: () => void): void {
    try {
      if (!isStopped) run();
    } catch (error) {
      report(error);
    }
  }

  async function drawIfChanged(): Promise<void> {
    const views = renderer.views.filter((view) => view.target === canvas);
    const isSame = views.length === drawn.length && views.every((view, i) => view === drawn[i]);
    if (isSame && !isStale && views.every((view) => view.isFinal)) return;
    drawn = views;
    isStale = false;
    if (views.length === 0) return;
    inFlight++;
    try {
      // A canvas starts each frame empty, so views that did not change are drawn too.
      await renderer.render(views);
      attempt(() => options.onDrawn?.());
      await renderer.finished();
    } catch (error) {
      // The renderer was disposed while it drew.
      if (!(error instanceof DrawlessError && error.code === 'disposed')) throw error;
    } finally {
      inFlight--;
    }
  }

  function tick(now: number): void {
    request = requestAnimationFrame(tick);
    if (inFlight >= mostInFlight || !isShown()) return;
    if (applied !== wanted) {
      applied = wanted;
      isStale = true;
      resize();
      attempt(() => options.onResize?.({ ...wanted }));
    }
    attempt(() => options.onFrame?.(Math.max(now - started, 0) / 1000));
    if (!isStopped) drawIfChanged().catch(report);
  }

  let request = requestAnimationFrame(tick);
  return {
    stop,
    invalidate() {
      isStale = true;
    },
  };
}
