import { readdirSync, readFileSync } from 'node:fs';

const pagesIn = (folder) => readdirSync(folder || '.').flatMap((name) => (name.endsWith('.md') ? folder + name : []));
export const PAGES = [...pagesIn(''), ...pagesIn('docs/')];

export const FENCED = /^```(\w*)\n(.*?)^```/gms;

/** Where a sample runs. Each has one place, so a new one cannot go untested. */
function placeOf(language, code) {
  if (language !== 'js') return language;
  if (/\bdocument\b|drawless\/(controls|three)|THREE|takeover|(transfer|receive)Canvas/.test(code)) return 'page';
  if (code.startsWith('import ')) return code.includes('canvas') ? 'page' : 'program';
  return 'fragment';
}

const SAMPLES = PAGES.flatMap((page) => {
  const text = readFileSync(page, 'utf8');
  return [...text.matchAll(FENCED)].map(({ 1: language, 2: code, index }) => ({
    page,
    name: `${page}:${text.slice(0, index).split('\n').length}`,
    place: placeOf(language, code),
    code,
  }));
});

export function samplesFor(place) {
  const samples = SAMPLES.filter((sample) => sample.place === place);
  if (samples.length === 0) throw new Error(`The docs have no sample for ${place}`);
  return samples;
}
