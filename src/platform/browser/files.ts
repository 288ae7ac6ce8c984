import { fetchBytes } from '../bytes.js';
import type { Files } from '../platform.js';

export const files: Files = {
  read: fetchBytes,
  // The browser's own origin rules decide what a page may fetch.
  checkReference: async () => {},
};
