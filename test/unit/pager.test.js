import { expect, test } from 'vitest';
import { Page } from '../../src/scene/paging/page.ts';
import { Pager } from '../../src/scene/paging/pager.ts';

/** As when the worker that decodes it has been ended. */
class Endless extends Page {
  bytes = 1;
  load = () => new Promise(() => {});
}

test.each([
  ['disposed', (pager) => pager.dispose()],
  ['rid of the page', (pager, pages) => pager.remove(pages)],
])('nobody waits for a load once the pager is %s', async (_, end) => {
  const pager = new Pager(() => {});
  const pages = [new Endless()];
  pager.add(pages);
  pager.wantAll(1);
  expect(pager.pending).toBe(1);
  const loaded = pager.loaded();
  end(pager, pages);
  await loaded;
  expect(pager.pending).toBe(0);
});
