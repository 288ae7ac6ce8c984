import type { Hit, View } from 'drawless';
import { invalid } from './check.js';
import { Emitter } from './emitter.js';
import { glideTo, type Subject } from './glide.js';
import { Keys } from './keys.js';
import { Pointers } from './pointers.js';
import { asMiss, Rig } from './rig.js';
import { type Member, Router } from './router.js';
import { boundsOf, type Selected, Selection } from './selection.js';
import { changeSettings, DEFAULTS, type Settings } from './settings.js';
import { type Area, type Input, type KeyInput, type Placed, type Point, type Stage, stageOf } from './stage.js';
import { Zoomer } from './zoomer.js';

export interface ControlsOptions extends Partial<Settings> {
  /** Clicks and rectangles change it, Escape clears it, and F frames it. */
  selection?: Selection;
}

/** `x` and `y` are in the target's pixels. */
export interface ClickDetail extends Point {
  hit: Hit | undefined;
  additive: boolean;
}

/** The `detail` of each event. `preventDefault` keeps the selection as it is or, on `dblclick`, the camera. */
export interface ControlsEvents {
  change: null;
  click: ClickDetail;
  dblclick: ClickDetail;
  rectangle: { area: Area; objects: Selected[]; additive: boolean };
}

/** Mouse, touch and keyboard for a view. `element` is its canvas, or one that covers it exactly. */
export class Controls extends Emitter<ControlsEvents> {
  readonly selection: Selection | undefined;
  private current: Settings;
  private readonly stage: Stage;
  private readonly rig: Rig;
  private readonly pointers: Pointers;
  private readonly zoomer: Zoomer;
  private readonly keys: Keys;
  private readonly member: Member;
  /** Gone once it is disposed. */
  private router: Router | undefined;
  private stopGlide = () => {};

  constructor(
    readonly view: View,
    element: HTMLElement | OffscreenCanvas,
    { selection, ...settings }: ControlsOptions = {},
  ) {
    super();
    if (!view?.setCamera) throw invalid('Controls take a view, and then an element');
    if (selection && !(selection instanceof Selection && selection.scene === view.scene))
      throw invalid("selection must be a Selection of the view's scene");
    this.selection = selection;
    this.current = changeSettings({ ...DEFAULTS, up: view.camera.up }, settings);
    this.stage = stageOf(element);
    this.rig = new Rig(
      view,
      () => this.current,
      () => this.emit('change', null),
    );
    this.zoomer = new Zoomer(this.rig);
    this.keys = new Keys(this.rig, this.zoomer);
    this.pointers = new Pointers(this.rig, {
      click: async (place, hit, { shift, ctrl }, isDouble) =>
        this.click({ ...place, hit: await hit, additive: shift || ctrl }, isDouble),
      band: (area, input) => this.stage.showBand(area && input && this.rig.inBox(area, input.box)),
      rectangle: (area, input) => this.select(area, input),
    });
    this.member = {
      isEnabled: () => this.enabled,
      covers: (input) => this.rig.contains(this.rig.placeOf(input)),
      handle: (input) => this.handle(input),
    };
    this.router = Router.join(this.stage, this.member);
  }

  get settings(): Readonly<Settings> {
    return this.current;
  }

  get mode(): Settings['mode'] {
    return this.current.mode;
  }

  set mode(mode: Settings['mode']) {
    this.configure({ mode });
  }

  get enabled(): boolean {
    return this.current.enabled;
  }

  set enabled(enabled: boolean) {
    this.configure({ enabled });
  }

  get lockRotation(): boolean {
    return this.current.lockRotation;
  }

  set lockRotation(lockRotation: boolean) {
    this.configure({ lockRotation });
  }

  /** Changes the settings that are given. */
  configure(changes: Partial<Settings>): void {
    const { mode } = this;
    this.current = changeSettings(this.current, changes);
    if (!this.enabled) for (const part of [this.pointers, this.zoomer, this.keys]) part.cancel();
    if (this.mode !== mode) this.keys.cancel();
    this.router?.update();
  }

  /** Glides to show all of a model, a node or a box. Default the selection or, if it is empty, the scene. */
  frame(subject?: Subject): void {
    const { selection, stage } = this;
    const shown = subject ?? (selection?.objects.length ? selection : this.view.scene);
    this.stopGlide();
    this.zoomer.cancel();
    this.stopGlide = glideTo(this.rig, shown, stage.reducedMotion ? 0 : this.current.glideSeconds);
  }

  /** Leaves the view and the selection as they are. */
  dispose(): void {
    this.enabled = false;
    this.stopGlide();
    this.router?.leave(this.member);
    this.router = undefined;
  }

  private handle(input: Input): void {
    if (input.type === 'down' || input.type === 'wheel') this.stopGlide();
    if (input.type === 'blur') this.keys.cancel();
    else if (input.type === 'hover') this.rig.warmUp();
    else if (input.type === 'wheel') this.zoomer.wheel(input);
    else if ('key' in input) this.press(input);
    else this.pointers.handle(input);
  }

  private press(input: KeyInput): void {
    const { type, key, repeat, ctrl, alt } = input;
    if (this.keys.handle(input)) this.stopGlide();
    else if (type === 'keyup' || repeat || ctrl || alt) return;
    else if (key === 'f' || key === 'F') this.frame();
    else if (key === 'Home') this.frame(this.view.scene);
    else if (key === 'Escape' && this.pointers.isDragging) this.pointers.cancel();
    else if (key === 'Escape') this.selection?.clear();
  }

  private click(detail: ClickDetail, isDouble: boolean): void {
    const { hit, additive } = detail;
    if (!this.enabled || !this.emit(isDouble ? 'dblclick' : 'click', detail)) return;
    if (isDouble) this.frame(hit ? boundsOf(hit) : this.view.scene);
    else if (!additive) this.selection?.set(hit ? [hit] : []);
    else if (hit) this.selection?.toggle(hit);
  }

  private async select(area: Area, { ctrl: additive }: Placed): Promise<void> {
    const objects = await this.view.pickRect(area).catch(asMiss);
    if (objects && this.enabled && this.emit('rectangle', { area, objects, additive }))
      this.selection?.[additive ? 'add' : 'set'](objects);
  }
}
