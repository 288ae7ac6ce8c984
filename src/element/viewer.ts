import { DrawlessError, type Model, type Progress, type Renderer, type Scene, type View } from 'drawless';
import type { Listened } from '../controls/emitter.js';
import type { ClickDetail, Controls, Selected, Selection } from '../controls/index.js';
import { ATTRIBUTES, type Attribute, FLAGS, OF_MODEL, SETTINGS } from './attributes.js';
import { Chrome } from './chrome.js';
import { Session } from './session.js';
import { type Lease, leaseRenderer } from './shared-renderer.js';

/** The `detail` of each event. None bubbles. */
export interface ViewerEvents {
  /** `renderer`, `scene`, `view`, `controls` and `selection` are there. */
  ready: null;
  progress: Progress;
  load: { model: Model };
  error: { error: Error };
  /** A click. `preventDefault` keeps the selection as it is. */
  pick: ClickDetail;
  select: { objects: readonly Selected[] };
}

const ADVICE: Partial<Record<DrawlessError['code'], string>> = {
  'no-adapter': 'This 3D view needs a current browser with hardware acceleration turned on.',
  'device-lost': 'Reload the page to try again.',
  'gpu-error': 'Reload the page to try again.',
};

// A server that renders pages imports this too, and has no HTMLElement.
const Base = (globalThis.HTMLElement ?? Object) as typeof HTMLElement;

/** `<drawless-viewer>`: a model on a canvas, with controls and a selection. */
export class DrawlessViewer extends Base {
  static readonly observedAttributes = ATTRIBUTES;

  declare src: string | null;
  declare environment: string | null;
  declare background: string | null;
  declare exposure: string | number | null;
  declare animation: string | null;
  declare variant: string | null;
  declare mode: 'orbit' | 'fly' | 'none' | null;
  declare alt: string | null;
  declare autoplay: boolean;
  declare edges: boolean;
  declare plain: boolean;
  declare addEventListener: Listened<ViewerEvents> & HTMLElement['addEventListener'];
  declare removeEventListener: Listened<ViewerEvents> & HTMLElement['removeEventListener'];

  readonly #chrome = new Chrome(this);
  #lease: Lease | undefined;
  #session: Session | undefined;

  static {
    for (const name of ATTRIBUTES) {
      const isFlag = FLAGS.includes(name);
      Object.defineProperty(DrawlessViewer.prototype, name, {
        get(this: HTMLElement) {
          return isFlag ? this.hasAttribute(name) : this.getAttribute(name);
        },
        set(this: HTMLElement, value: unknown) {
          if (isFlag) this.toggleAttribute(name, Boolean(value) || value === '');
          else if (value === null || value === undefined) this.removeAttribute(name);
          else this.setAttribute(name, String(value));
        },
      });
    }
  }

  /** Shared by all the elements of the page. */
  get renderer(): Renderer | undefined {
    return this.#session?.renderer;
  }

  get scene(): Scene | undefined {
    return this.#session?.scene;
  }

  get view(): View | undefined {
    return this.#session?.view;
  }

  get controls(): Controls | undefined {
    return this.#session?.controls;
  }

  get selection(): Selection | undefined {
    return this.#session?.selection;
  }

  get model(): Model | undefined {
    return this.#session?.model;
  }

  connectedCallback(): void {
    // What a script set before the element was defined would hide the accessors.
    for (const name of ATTRIBUTES.filter((each) => Object.hasOwn(this, each))) {
      const value = this[name];
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
    if (!this.#lease) this.#start();
  }

  disconnectedCallback(): void {
    // One that is only being moved is back by then.
    queueMicrotask(() => this.isConnected || this.#stop());
  }

  attributeChangedCallback(name: Attribute, old: string | null, value: string | null): void {
    if (value !== old && this.#session) this.#apply(this.#session, name);
  }

  async #start(): Promise<void> {
    const lease = leaseRenderer((error) => {
      this.#stop();
      this.#fail('renderer', error);
    });
    this.#lease = lease;
    if (this.src) this.#chrome.showProgress({ stage: 'reading', done: 0, total: 0 });
    try {
      const renderer = await lease.renderer;
      if (this.#lease === lease) this.#open(renderer);
    } catch (error) {
      if (this.#lease !== lease) return;
      this.#stop();
      this.#fail('renderer', error);
    }
  }

  #open(renderer: Renderer): void {
    const session = new Session(renderer, this.#chrome.addCanvas(), (error) => this.#fail('renderer', error));
    this.#session = session;
    this.#chrome.clear();
    session.selection.addEventListener('change', ({ detail }) => this.#emit('select', detail));
    session.controls.addEventListener('click', (event) => this.#emit('pick', event.detail) || event.preventDefault());
    for (const name of ATTRIBUTES) this.#apply(session, name);
    this.#emit('ready', null);
  }

  #stop(): void {
    this.#session?.dispose();
    this.#lease?.release();
    this.#session = this.#lease = undefined;
    this.#chrome.clear();
  }

  async #apply(session: Session, name: Attribute): Promise<void> {
    const value = this.getAttribute(name);
    this.#chrome.say(name, undefined);
    try {
      if (name === 'src') await this.#load(session, value);
      else if (name === 'environment') await session.loadEnvironment(value);
      else SETTINGS[name](session, value, this);
    } catch (error) {
      if (this.#session !== session) return;
      if (name === 'src') this.#chrome.showProgress(undefined);
      this.#fail(name, error);
    }
  }

  async #load(session: Session, src: string | null): Promise<void> {
    this.#chrome.showProgress(src ? { stage: 'reading', done: 0, total: 0 } : undefined);
    const model = await session.loadModel(src, (progress) => {
      this.#chrome.showProgress(progress);
      this.#emit('progress', progress);
    });
    if (!model || model !== this.model) return;
    this.#chrome.showProgress(undefined);
    for (const name of Object.keys(OF_MODEL) as Attribute[]) if (this.hasAttribute(name)) this.#apply(session, name);
    this.#emit('load', { model });
  }

  #fail(topic: string, thrown: unknown): void {
    const error = thrown instanceof Error ? thrown : new Error(String(thrown));
    const advice = error instanceof DrawlessError ? ADVICE[error.code] : undefined;
    if (this.#emit('error', { error })) this.#chrome.say(topic, [error.message, advice].join('\n').trim());
  }

  #emit<Name extends keyof ViewerEvents>(name: Name, detail: ViewerEvents[Name]): boolean {
    return this.dispatchEvent(new CustomEvent(name, { detail, cancelable: true }));
  }
}
