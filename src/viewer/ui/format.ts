/** The first format loads locale data, which is best not done in the task that starts the page. */
function lazyFormat(options: Intl.NumberFormatOptions): (value: number) => string {
  let made: Intl.NumberFormat | undefined;
  return (value) => {
    made ??= new Intl.NumberFormat('en', options);
    return made.format(value);
  };
}

export const whole = lazyFormat({});
export const metres = lazyFormat({ minimumFractionDigits: 3, maximumFractionDigits: 3, signDisplay: 'negative' });
const abridged = lazyFormat({ notation: 'compact', maximumSignificantDigits: 3 });
const fourDigits = lazyFormat({ maximumSignificantDigits: 4 });

export function compact(count: number): string {
  return count < 100_000 ? whole(count) : abridged(count);
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${compact(count)} ${count === 1 ? one : many}`;
}

/** Of metres, which are glTF's unit. */
export function length(value: number): string {
  return Math.abs(value) < 1 ? `${fourDigits(Number((value * 1000).toFixed(3)))} mm` : `${metres(value)} m`;
}

export function megabytes(bytes: number): string {
  return `${(bytes / 1e6).toFixed(bytes < 1e8 ? 1 : 0)} MB`;
}

export function milliseconds(ms: number | undefined): string {
  return ms === undefined ? '–' : `${ms.toFixed(ms < 10 ? 2 : ms < 100 ? 1 : 0)} ms`;
}
