import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { streamOf } from '../../src/formats/input.ts';
import { serveTasks } from '../../src/platform/tasks.ts';
import { quadGltf } from '../support/gltf.js';

test('a task that has failed says no more, though its other files still arrive', async () => {
  const json = { ...quadGltf(), buffers: ['gone', 'late', 'late'].map((uri) => ({ uri })) };
  const late = sleep(50);
  const open = async (url, { onBytes }) => {
    if (url.pathname === '/gone') throw new Error('it is gone');
    await late;
    onBytes(1, 1);
    return streamOf(new Uint8Array(1));
  };
  const replies = [];
  const serve = serveTasks(open, (reply) => replies.push(reply));
  await serve({ task: 'readModel', input: { bytes: Buffer.from(JSON.stringify(json)), url: 'file:///a.gltf' } });
  await late.then(() => sleep(0));
  expect(replies).toEqual([{ error: { code: 'invalid-file', message: 'gone: it is gone' } }]);
});
