import type { Progress } from 'drawless';
import { h } from '../ui/dom.js';
import { megabytes, whole } from '../ui/format.js';
import { button } from '../ui/widgets.js';

/** The share of the bar that reading takes; decoding has the rest. */
const READING_SHARE = 0.4;

export function progressCard(title: string, cancel: () => void) {
  const bar = h('progress', { ariaLabel: `Opening ${title}` });
  const status = h('p.hint', {}, 'Starting…');
  const element = h('div.loading', {}, h('h2', {}, `Opening ${title}`), button('Cancel', cancel), bar, status);

  const onProgress = ({ stage, done, total }: Progress) => {
    const isReading = stage === 'reading';
    const isThrough = total > 0 && done >= total;
    const amount = isReading ? megabytes : whole;
    const counts = `${amount(done)}${total > 0 ? ` of ${amount(total)}` : ''}`;
    const [during, after] = isReading ? ['Reading', 'Decoding…'] : ['Decoding', 'Preparing the GPU…'];
    status.textContent = isThrough ? after : `${during} ${counts}`;
    // A bar without a value shows that something goes on, for no one knows how long.
    if (total === 0 || (isThrough && !isReading)) bar.removeAttribute('value');
    else bar.value = isReading ? (done / total) * READING_SHARE : READING_SHARE + (done / total) * (1 - READING_SHARE);
  };
  return { element, onProgress };
}
