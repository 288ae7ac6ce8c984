import { expect, test } from 'vitest';
import { fetchRanges } from '../../src/platform/ranges.ts';
import { sendRange } from '../support/baked.js';
import { useServer } from '../support/server.js';

const BYTES = Buffer.from('0123456789');
let answers;
const server = useServer((_, response) => {
  answers.shift()(response);
  return response.headersSent ? undefined : new Promise(() => {});
});
const hang = () => {};
const stallHalfway = (response) => response.writeHead(206, { 'content-length': 3 }).write('2');
const send = (response) => sendRange(BYTES, response);

function read(given, signal = new AbortController().signal, retryMs = [1, 1]) {
  answers = given;
  return fetchRanges(new URL(server.url), undefined, { stallMs: 500, retryMs })(2, 3, signal);
}

test('a request that hangs, or stalls halfway, is made again', async () => {
  expect(Buffer.from(await read([hang, stallHalfway, send])).toString()).toBe('234');
});

test('after the last try the error says how it failed', async () => {
  await expect(read([hang, hang, hang, send])).rejects.toMatchObject({
    code: 'unreadable-file',
    message: 'after 3 tries, nothing came for 0.5 s',
  });
});

test('a refusal is not repeated', async () => {
  await expect(read([(response) => response.writeHead(403).end(), send])).rejects.toThrow('403');
  expect(answers).toEqual([send]);
});

test('an abort ends it with its own reason', async () => {
  const stopping = new AbortController();
  await expect(read([() => stopping.abort(new Error('enough')), send], stopping.signal)).rejects.toThrow(/^enough$/);
});

test('an abort ends the wait for the next try', async () => {
  const stopping = new AbortController();
  const refuse = (response) => response.writeHead(503).end(() => setTimeout(() => stopping.abort('enough'), 100));
  await expect(read([refuse, send], stopping.signal, [1e9])).rejects.toBe('enough');
});
