/** Tells its listeners of something. They last as long as it does. */
export class Signal<T = void> {
  private readonly listeners: ((news: T) => void)[] = [];

  listen(listener: (news: T) => void): void {
    this.listeners.push(listener);
  }

  emit(news: T): void {
    for (const listener of this.listeners) listener(news);
  }
}

/** What a widget shows and changes. */
export interface Binding<T> {
  get(): T;
  set(value: T): void;
  /** Calls `listener` now, and after each change. */
  watch(listener: (value: T) => void): void;
}

export class Value<T> extends Signal<T> implements Binding<T> {
  constructor(private value: T) {
    super();
  }

  get(): T {
    return this.value;
  }

  set(value: T): void {
    if (value === this.value) return;
    this.value = value;
    this.emit(value);
  }

  watch(listener: (value: T) => void): void {
    // An earlier listener can have changed it again.
    this.listen(() => listener(this.value));
    listener(this.value);
  }
}

/** Another face of a binding. `write` gives what the original becomes. */
export function derive<T, U>(source: Binding<T>, read: (value: T) => U, write: (value: U) => T): Binding<U> {
  return {
    get: () => read(source.get()),
    set: (value) => source.set(write(value)),
    watch: (listener) => source.watch((value) => listener(read(value))),
  };
}

/** One field of a record, which is replaced and never changed. */
export function field<T, K extends keyof T>(record: Binding<T>, key: K): Binding<T[K]> {
  return derive(
    record,
    (value) => value[key],
    (value) => ({ ...record.get(), [key]: value }),
  );
}

/** A switch between two values. */
export function either<T>(source: Binding<T>, on: NoInfer<T>, off: NoInfer<T>): Binding<boolean> {
  return derive(
    source,
    (value) => value === on,
    (isOn) => (isOn ? on : off),
  );
}
