import type { Bounds, Renderer, Scene, Vec3, View, ViewSettings } from 'drawless';
import { type ClickDetail, Controls, type ControlsEvents, type Loop, Selection, startLoop } from 'drawless/controls';
import { h } from '../ui/dom.js';
import { Signal } from '../ui/value.js';

export interface Click extends ClickDetail {
  view: View;
}

/** The orthographic views beside the main one, by where each looks from. */
export const SIDES: Record<string, Vec3> = { Top: [0, 1, 0], Front: [0, 0, 1], Right: [1, 0, 0] };
const MAX_FOV = 179;

/** A scene on a canvas, in one view or four, with their controls and the loop that draws them. */
export class Stage {
  /** It has no pixels until it is on the page, so that a scene can load while another is drawn. */
  readonly canvas = h('canvas', { width: 0, height: 0, tabIndex: 0, ariaLabel: 'The model', role: 'img' });
  readonly scene: Scene;
  readonly selection: Selection;
  /** The first is the main one. */
  readonly views: View[];
  /** Before each animation frame, with the seconds since the last. */
  readonly ticked = new Signal<number>();
  readonly drawn = new Signal();
  readonly clicked = new Signal<Click>();
  readonly boxed = new Signal<ControlsEvents['rectangle']>();
  readonly failed = new Signal<unknown>();
  private readonly controls: Controls[] = [];
  private maxPixelRatio: number | undefined;
  /** The main view's height over its width, or 1 if that is more. */
  private tallness = 1;
  private loop: Loop | undefined;

  /** The view is made now, so that loading compiles what these settings need. */
  constructor(
    readonly renderer: Renderer,
    settings: Partial<ViewSettings>,
  ) {
    this.scene = renderer.createScene();
    this.selection = new Selection(this.scene);
    this.views = [renderer.createView({ ...settings, scene: this.scene, target: this.canvas })];
  }

  get pixelRatio(): number {
    return this.canvas.width / this.canvas.clientWidth || 1;
  }

  /** Call once the canvas is on the page, which gives it its size, and again to change the ratio. */
  start(maxPixelRatio: number): void {
    if (!this.loop) this.control(this.views[0]);
    if (maxPixelRatio === this.maxPixelRatio) return;
    this.maxPixelRatio = maxPixelRatio;
    this.restartLoop();
    this.layOut();
  }

  /** A loop tells of each error only once. */
  restartLoop(): void {
    let last: number | undefined;
    this.loop?.stop();
    this.loop = startLoop(this.renderer, {
      canvas: this.canvas,
      maxPixelRatio: this.maxPixelRatio,
      onFrame: (seconds) => {
        this.ticked.emit(seconds - (last ?? seconds));
        last = seconds;
      },
      onDrawn: () => this.drawn.emit(),
      onResize: () => this.layOut(),
      onError: (error) => this.failed.emit(error),
    });
  }

  configure(changes: Partial<ViewSettings>): void {
    for (const view of this.views) view.configure(changes);
  }

  setFlying(isFlying: boolean): void {
    this.controls[0].mode = isFlying ? 'fly' : 'orbit';
  }

  /** The three other views start on `bounds`. */
  setFourViews(isOn: boolean, bounds: Bounds): void {
    if (isOn === this.views.length > 1) return;
    for (const controls of this.controls.splice(1)) controls.dispose();
    for (const view of this.views.splice(1)) view.dispose();
    const { scene, canvas: target } = this;
    for (const eye of isOn ? Object.values(SIDES) : []) {
      const camera = { eye, target: [0, 0, 0], orthoHeight: 1 };
      const view = this.renderer.createView({ ...this.views[0].settings, scene, target, camera });
      this.views.push(view);
      this.control(view);
    }
    this.layOut();
    for (const view of this.views.slice(1)) view.frame(bounds);
  }

  frame(bounds: Bounds): void {
    for (const controls of this.controls) controls.frame(bounds);
  }

  viewAt(x: number, y: number): View | undefined {
    return this.views.find(
      ({ area }) => x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height,
    );
  }

  dispose(): void {
    this.loop?.stop();
    for (const controls of this.controls) controls.dispose();
    this.scene.dispose();
  }

  private control(view: View): void {
    const controls = new Controls(view, this.canvas, { lockRotation: view !== this.views[0] });
    controls.addEventListener('click', ({ detail }) => this.clicked.emit({ ...detail, view }));
    controls.addEventListener('rectangle', ({ detail }) => this.boxed.emit(detail));
    this.controls.push(controls);
  }

  private layOut(): void {
    const { views, canvas } = this;
    const half = (size: number, which: number) => (which ? [size >> 1, size - (size >> 1)] : [0, size >> 1]);
    views.forEach((view, i) => {
      const [[x, width], [y, height]] = [half(canvas.width, i & 1), half(canvas.height, i >> 1)];
      view.configure({ viewport: views.length > 1 ? { x, y, width, height } : null });
    });
    this.fitLens();
  }

  /** The lens spans the picture's shorter side, so that a panel that opens under it does not shrink the model. */
  private fitLens(): void {
    const [view] = this.views;
    const { area, camera } = view;
    if (area.width === 0 || area.height === 0) return;
    const tallness = Math.max(area.height / area.width, 1);
    const growth = tallness / this.tallness;
    if (growth === 1) return;
    const fov = Math.min((Math.atan(Math.tan((camera.fov * Math.PI) / 360) * growth) * 360) / Math.PI, MAX_FOV);
    view.setCamera({ fov, orthoHeight: camera.orthoHeight && camera.orthoHeight * growth });
    this.tallness = tallness;
  }
}
