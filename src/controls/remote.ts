// A canvas that shows on a page and is drawn in a worker. The two sides talk over a channel of their own.
import { invalid } from './check.js';
import { REDUCED_MOTION } from './page/stage.js';
import { type Area, type Input, type Layout, type Stage, stageOf, stages } from './stage.js';

interface State {
  layout: Layout;
  reducedMotion: boolean;
}
interface Handover extends State {
  canvas: OffscreenCanvas;
  port: MessagePort;
}
type ToWorker = Partial<State> | { input: Input };
type ToPage = { isListening: boolean } | { isClaimed: boolean } | { band: Area | undefined };

/**
 * On the page: hands a canvas to a worker that calls `receiveCanvas`, and keeps it told of the canvas's size, the pixel
 * ratio and input. Returns what stops that. The worker's other messages stay yours.
 */
export function transferCanvas(canvas: HTMLCanvasElement, worker: Worker): () => void {
  if (!canvas?.transferControlToOffscreen || !worker?.postMessage)
    throw invalid('transferCanvas takes a canvas of the page, and then a worker');
  const offscreen = canvas.transferControlToOffscreen();
  const stage = stageOf(canvas);
  const { port1: port, port2 } = new MessageChannel();
  const send = (message: ToWorker) => port.postMessage(message);
  const motion = matchMedia(REDUCED_MOTION);
  motion.onchange = () => send({ reducedMotion: motion.matches });
  let layout!: Layout;
  const stopWatching = stage.watchLayout((next) => {
    layout = next;
    send({ layout });
  });
  let stopListening: (() => void) | undefined;
  const obey = (message: ToPage) => {
    if ('band' in message) return stage.showBand(message.band);
    if ('isClaimed' in message) return stage.claim(message.isClaimed);
    stopListening?.();
    stopListening = message.isListening ? stage.listen((input) => send({ input })) : undefined;
  };
  port.onmessage = ({ data }) => obey(data);
  const handover: Handover = { canvas: offscreen, port: port2, layout, reducedMotion: motion.matches };
  worker.postMessage({ drawlessCanvas: handover }, [offscreen, port2]);
  return () => {
    send({ input: { type: 'blur' } });
    for (const message of [{ isListening: false }, { isClaimed: false }, { band: undefined }]) obey(message);
    stopWatching();
    motion.onchange = null;
    port.onmessage = null;
    port.close();
  };
}

/**
 * In the worker: the next canvas from `transferCanvas`, for `createView`, `startLoop` and `Controls`. Call it before
 * anything else is awaited, since a worker drops the messages that nothing listens for.
 */
export function receiveCanvas(): Promise<OffscreenCanvas> {
  return new Promise((resolve) => {
    addEventListener('message', function receive(event) {
      const handover: Handover | undefined = event.data?.drawlessCanvas;
      if (!handover) return;
      event.stopImmediatePropagation();
      removeEventListener('message', receive);
      stages.set(handover.canvas, remoteStage(handover));
      resolve(handover.canvas);
    });
  });
}

function remoteStage({ port, layout, reducedMotion }: Handover): Stage {
  const send = (message: ToPage) => port.postMessage(message);
  const watchers = new Set<(layout: Layout) => void>();
  let onInput: ((input: Input) => void) | undefined;
  port.onmessage = ({ data }: MessageEvent<ToWorker>) => {
    if ('input' in data) return onInput?.(data.input);
    ({ layout = layout, reducedMotion = reducedMotion } = data);
    for (const watcher of watchers) watcher(layout);
  };
  const listen = (listener: typeof onInput) => {
    onInput = listener;
    send({ isListening: listener !== undefined });
  };
  return {
    get reducedMotion() {
      return reducedMotion;
    },
    watchLayout(watcher) {
      watchers.add(watcher);
      watcher(layout);
      return () => watchers.delete(watcher);
    },
    listen(listener) {
      listen(listener);
      return () => listen(undefined);
    },
    claim: (isClaimed) => send({ isClaimed }),
    showBand: (band) => send({ band }),
  };
}
