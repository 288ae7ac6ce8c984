import type { Input, Placed, PointerInput } from '../stage.js';
import { contentRect } from './layout.js';

/** By a wheel event's `deltaMode`: pixels, lines and pages. */
const WHEEL_PIXELS = [1, 33, 400];
/** The keys of the controls that would also scroll the page. */
const SCROLLING_KEYS = /^(Arrow|Home$)/;

/** How often a pointer that is only passing over is told of. */
const HOVER_MS = 500;

const keysOf = (event: MouseEvent | KeyboardEvent) => ({
  time: event.timeStamp,
  shift: event.shiftKey,
  alt: event.altKey,
  ctrl: event.ctrlKey || event.metaKey,
});

/** Turns an element's events into `Input`. It leaves alone what another listener has handled, with `preventDefault`. */
export function listen(element: HTMLElement, send: (input: Input) => void, isClaimed: () => boolean): () => void {
  const stopping = new AbortController();
  const options = { signal: stopping.signal, passive: false };
  const pressed = new Set<number>();
  let hoveredAt = -Infinity;
  const isOurs = (event: Event) => isClaimed() && !event.defaultPrevented;

  const place = (event: MouseEvent): Placed => {
    const { x, y, width, height } = contentRect(element);
    return { ...keysOf(event), x: event.clientX - x, y: event.clientY - y, box: { width, height } };
  };
  const sendPointer = (type: PointerInput['type'], event: PointerEvent, id = event.pointerId) =>
    send({ ...place(event), type, id, button: event.button, isTouch: event.pointerType === 'touch' });
  const end = (type: 'up' | 'cancel') => (event: PointerEvent) =>
    pressed.delete(event.pointerId) && sendPointer(type, event);
  /** For pointers whose end was missed, as when the element was moved in the page while they were down. */
  const dropPressed = (event: PointerEvent) => {
    for (const id of pressed) sendPointer('cancel', event, id);
    pressed.clear();
  };

  const listeners: { [Name in keyof HTMLElementEventMap]?: (event: HTMLElementEventMap[Name]) => void } = {
    pointerdown(event) {
      if (!isOurs(event) || event.button > 2) return;
      if (event.isPrimary) dropPressed(event);
      pressed.add(event.pointerId);
      element.focus({ preventScroll: true, focusVisible: false } as FocusOptions);
      // A pointer that a script made up cannot be captured.
      if (event.isTrusted) element.setPointerCapture(event.pointerId);
      sendPointer('down', event);
    },
    pointermove(event) {
      if (event.isTrusted && event.buttons === 0 && pressed.has(event.pointerId)) dropPressed(event);
      if (pressed.has(event.pointerId)) return sendPointer('move', event);
      if (!isOurs(event) || event.timeStamp - hoveredAt < HOVER_MS) return;
      hoveredAt = event.timeStamp;
      send({ type: 'hover' });
    },
    pointerup: end('up'),
    pointercancel: end('cancel'),
    lostpointercapture: (event) => event.target === element && end('cancel')(event),
    // Else the middle button scrolls, and Shift selects the page's text.
    mousedown: (event) => pressed.size > 0 && event.preventDefault(),
    contextmenu: (event) => isClaimed() && event.preventDefault(),
    wheel(event) {
      if (!isOurs(event)) return;
      event.preventDefault();
      const scale = WHEEL_PIXELS[event.deltaMode];
      send({ ...place(event), type: 'wheel', delta: { x: event.deltaX * scale, y: event.deltaY * scale } });
    },
    keydown(event) {
      const { key, code, repeat } = event;
      if (!isOurs(event) || event.composedPath()[0] !== element) return;
      const keys = keysOf(event);
      if (SCROLLING_KEYS.test(key) && !keys.ctrl && !keys.alt) event.preventDefault();
      send({ ...keys, type: 'keydown', key, code, repeat });
    },
    keyup: (event) => send({ ...keysOf(event), type: 'keyup', key: event.key, code: event.code, repeat: false }),
    blur: () => send({ type: 'blur' }),
  };
  for (const [name, listener] of Object.entries(listeners))
    element.addEventListener(name, listener as EventListener, options);

  const isFocusable = element.hasAttribute('tabindex');
  if (!isFocusable) element.tabIndex = 0;
  return () => {
    stopping.abort();
    if (!isFocusable) element.removeAttribute('tabindex');
  };
}
