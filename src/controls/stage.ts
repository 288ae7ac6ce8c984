// All that the loop and the controls need of a page, as plain data, so that it can cross to a worker.
import { invalid } from './check.js';
import { pageStage } from './page/stage.js';

export type Canvas = HTMLCanvasElement | OffscreenCanvas;

/** An element's content box, in CSS pixels. */
export interface Box {
  width: number;
  height: number;
}

export interface Layout extends Box {
  pixelRatio: number;
}

export interface Point {
  x: number;
  y: number;
}

export type Area = Point & Box;

interface Keyed {
  time: number;
  shift: boolean;
  alt: boolean;
  /** Ctrl, or Command. */
  ctrl: boolean;
}

/** `x` and `y` are in CSS pixels from the top left of `box`. */
export interface Placed extends Keyed, Point {
  box: Box;
}

export interface PointerInput extends Placed {
  type: 'down' | 'move' | 'up' | 'cancel';
  id: number;
  button: number;
  isTouch: boolean;
}

export interface WheelInput extends Placed {
  type: 'wheel';
  /** In CSS pixels. */
  delta: Point;
}

export interface KeyInput extends Keyed {
  type: 'keydown' | 'keyup';
  key: string;
  code: string;
  repeat: boolean;
}

export type Input = PointerInput | WheelInput | KeyInput | { type: 'blur' } | { type: 'hover' };

export interface Stage {
  readonly reducedMotion: boolean;
  /** Calls back at once, and at each change. Like `listen`, it returns what stops it. */
  watchLayout(listener: (layout: Layout) => void): () => void;
  listen(listener: (input: Input) => void): () => void;
  /** Whether the wheel, touches and keys are kept from scrolling the page. */
  claim(isClaimed: boolean): void;
  /** Shows the rubber band, in CSS pixels of the content box, or hides it. */
  showBand(area: Area | undefined): void;
}

/** By element, or by the canvas that a worker received. */
export const stages = new WeakMap<object, Stage>();

export function stageOf(element: HTMLElement | OffscreenCanvas): Stage {
  let stage = stages.get(element);
  if (stage) return stage;
  if (!('style' in Object(element))) throw invalid('Give an element of a page, or the canvas from receiveCanvas');
  stage = pageStage(element as HTMLElement);
  stages.set(element, stage);
  return stage;
}
