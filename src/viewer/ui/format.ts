const WHOLE = new Intl.NumberFormat('en');
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
const MILLIMETRES = new Intl.NumberFormat('en', { maximumSignificantDigits: 4 });
const METRES = new Intl.NumberFormat('en', {
  minimumFractionDigits: 3,
  maximumFractionDigits: 3,
  signDisplay: 'negative',
} as Intl.NumberFormatOptions);

export const whole = WHOLE.format;
export const metres = METRES.format;

export function compact(count: number): string {
  return count < 100_000 ? whole(count) : COMPACT.format(count);
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${compact(count)} ${count === 1 ? one : many}`;
}

/** Of metres, which are glTF's unit. */
export function length(value: number): string {
  return Math.abs(value) < 1 ? `${MILLIMETRES.format(Number((value * 1000).toFixed(3)))} mm` : `${metres(value)} m`;
}

export function megabytes(bytes: number): string {
  return `${(bytes / 1e6).toFixed(bytes < 1e8 ? 1 : 0)} MB`;
}

export function milliseconds(ms: number | undefined): string {
  return ms === undefined ? '–' : `${ms.toFixed(ms < 10 ? 2 : ms < 100 ? 1 : 0)} ms`;
}
