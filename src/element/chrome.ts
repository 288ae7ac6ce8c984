import type { Progress } from 'drawless';

const CSS = `
  :host { display: block; position: relative; width: 100%; aspect-ratio: 3 / 2; overflow: hidden; }
  :host([hidden]), [hidden] { display: none; }
  canvas { position: absolute; inset: 0; width: 100%; height: 100%; outline-offset: -2px; }
  slot { display: block; position: relative; pointer-events: none; }
  ::slotted(*) { pointer-events: auto; }
  progress { position: absolute; inset: auto 25% 12px; width: 50%; pointer-events: none; }
  p {
    position: absolute; inset: 0; width: fit-content; height: fit-content; max-width: min(90%, 36em); max-height: 90%;
    box-sizing: border-box; margin: auto; padding: 0.7em 1em; overflow: auto; overflow-wrap: anywhere; white-space: pre-line;
    border-radius: 6px; background: #22262d; color: #fff; font: 14px/1.4 system-ui, sans-serif;
  }`;

/** How much of the bar is for reading the file; the rest is for decoding it. */
const READING_SHARE = 0.6;

let sheet: CSSStyleSheet | undefined;

function createPart<Name extends keyof HTMLElementTagNameMap>(name: Name, part: string, attributes: object) {
  const element = Object.assign(document.createElement(name), attributes);
  element.part.add(part);
  return element;
}

/** The element's shadow tree: a canvas, the page's own children, a progress bar and a message. */
export class Chrome {
  private readonly root: ShadowRoot;
  private readonly bar = createPart('progress', 'progress', { hidden: true, ariaLabel: 'Loading' });
  private readonly message = createPart('p', 'message', { hidden: true, role: 'alert' });
  /** By what they are about. */
  private readonly messages = new Map<string, string>();

  constructor(host: HTMLElement) {
    if (!sheet) {
      sheet = new CSSStyleSheet();
      sheet.replaceSync(CSS);
    }
    this.root = host.attachShadow({ mode: 'open', delegatesFocus: true });
    this.root.adoptedStyleSheets = [sheet];
    this.root.append(document.createElement('slot'), this.bar, this.message);
  }

  addCanvas(): HTMLCanvasElement {
    const canvas = createPart('canvas', 'canvas', { role: 'application' });
    this.root.prepend(canvas);
    return canvas;
  }

  /** Undefined hides the bar. */
  showProgress(progress: Progress | undefined): void {
    this.bar.hidden = !progress;
    if (!progress?.total) {
      this.bar.removeAttribute('value');
      return;
    }
    const share = progress.done / progress.total;
    this.bar.value = progress.stage === 'reading' ? share * READING_SHARE : READING_SHARE + share * (1 - READING_SHARE);
  }

  /** Undefined takes back what was said of the topic. */
  say(topic: string, text: string | undefined): void {
    if (text === undefined) this.messages.delete(topic);
    else this.messages.set(topic, text);
    this.message.textContent = [...this.messages.values()].join('\n');
    this.message.hidden = this.messages.size === 0;
  }

  clear(): void {
    this.showProgress(undefined);
    for (const topic of this.messages.keys()) this.say(topic, undefined);
  }
}
