import { isatty } from 'node:tty';
import type { Progress } from '../scene/loader.js';
import { CHILD_STDERR, redrawLine } from './output.js';

const WIDTH = 30;

/** On a terminal it is drawn in place. Elsewhere each tenth gets a line, for a log. */
export function progressBar(labels: Record<Progress['stage'], string>) {
  const isTerminal = isatty(CHILD_STDERR);
  let shown = '';
  return {
    show({ stage, done, total }: Progress): void {
      const steps = isTerminal ? 100 : 10;
      const share = total > 0 ? Math.floor((done / total) * steps) / steps : 0;
      const bar = '#'.repeat(Math.round(share * WIDTH)).padEnd(WIDTH, '-');
      const line = `${labels[stage].padEnd(8)} [${bar}] ${String(Math.round(share * 100)).padStart(3)}%`;
      if (line !== shown) redrawLine(line, isTerminal);
      shown = line;
    },
    clear(): void {
      if (isTerminal && shown) redrawLine('', true);
    },
  };
}
