import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, normalize } from 'node:path';
import { expect, test } from 'vitest';
import { FENCED, PAGES } from '../support/docs.js';

const proseOf = (page) => readFileSync(page, 'utf8').replace(FENCED, '');

/** As GitHub makes them from headings. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );

function linksOf(page) {
  const links = [
    ...proseOf(page)
      .replace(/`[^`\n]*`/g, 'code')
      .matchAll(/\]\((.*?)\)/g),
  ].map(([, link]) => link);
  return links
    .filter((link) => !/^https?:/.test(link))
    .map((link) => {
      const [path, anchor] = link.split('#');
      return { link, anchor, file: path ? join(dirname(page), path) : page };
    });
}

test.each(PAGES)('the links of %s lead to a file, and to a heading in it', (page) => {
  const isSound = ({ file, anchor }) => existsSync(file) && (!anchor || anchorsOf(file).includes(anchor));
  expect(linksOf(page).flatMap((each) => (isSound(each) ? [] : each.link))).toEqual([]);
});

test('the README links to every page', () => {
  const linked = linksOf('README.md').map(({ file }) => file);
  expect(PAGES.filter((page) => !linked.includes(normalize(page)))).toEqual(['README.md']);
});
