// Dawn and the drivers write to standard output and error on their own. So commands run in a child process whose own
// two are kept apart, and which prints through two more descriptors.

import { writeSync } from 'node:fs';
import { printable, UNPRINTABLE } from '../errors.js';

export const CHILD_STDOUT = 3;
export const CHILD_STDERR = 4;

function write(descriptor: number, text: string, lead = ''): void {
  try {
    writeSync(descriptor, lead + printable(text));
  } catch (error) {
    // A reader such as `head` may stop early.
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
  }
}

export function print(text: string): void {
  write(CHILD_STDOUT, text);
}

export function printError(text: string): void {
  write(CHILD_STDERR, text);
}

/** For a terminal, in place of the line that was last drawn so. */
export function redrawLine(text: string, isTerminal: boolean): void {
  write(CHILD_STDERR, isTerminal ? text : `${text}\n`, isTerminal ? '\r\x1b[K' : '');
}

export function notify(message: string): void {
  printError(`drawless: ${message.replace(/\s*\n\s*/g, ' ')}\n`);
}

/** Prints facts as one JSON object, or as a table whose rows are named by the keys. */
export function report(facts: Record<string, unknown>, json: boolean | undefined): void {
  if (json) {
    const escaped = JSON.stringify(facts).replace(
      UNPRINTABLE,
      (code) => `\\u${code.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
    print(`${escaped}\n`);
    return;
  }
  const rows = Object.entries(facts).map(([key, value]) => [
    key.replace(/[A-Z]/g, (c) => ` ${c.toLowerCase()}`),
    show(value),
  ]);
  const width = Math.max(...rows.map(([name]) => name.length));
  for (const [name, value] of rows) if (value) print(`${name.padEnd(width)}  ${value.replaceAll('\n', ' ')}\n`);
}

function show(value: unknown): string {
  if (typeof value === 'number')
    return value.toLocaleString('en', { maximumSignificantDigits: Number.isInteger(value) ? 21 : 5 });
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  return Array.isArray(value) ? value.map(show).join(', ') : String(value ?? '');
}
