type Options = AddEventListenerOptions | boolean;

/** Listeners whose events are typed: `Details` gives the `detail` of each. */
export interface Listened<Details> {
  <Name extends keyof Details>(
    name: Name,
    listener: (event: CustomEvent<Details[Name]>) => void,
    options?: Options,
  ): void;
  (name: string, listener: EventListenerOrEventListenerObject | null, options?: Options): void;
}

export class Emitter<Details> extends EventTarget {
  declare addEventListener: Listened<Details>;
  declare removeEventListener: Listened<Details>;

  /** False if a listener called `preventDefault`. */
  protected emit<Name extends keyof Details & string>(name: Name, detail: Details[Name]): boolean {
    return this.dispatchEvent(new CustomEvent(name, { detail, cancelable: true }));
  }
}
