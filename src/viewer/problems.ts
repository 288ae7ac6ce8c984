// What went wrong and what to do about it, in the user's words.
import { DrawlessError, type ErrorCode } from 'drawless';
import { h } from './ui/dom.js';
import { icon } from './ui/icons.js';
import { iconButton } from './ui/widgets.js';

export interface Problem {
  title: string;
  /** The library's own message. */
  detail?: string;
  advice: string;
}

const RESTART = 'Restart the viewer. If it happens again, close other tabs that use the GPU, or update its driver.';

const PROBLEMS: Partial<Record<ErrorCode, Problem>> = {
  'no-adapter': {
    title: 'This viewer needs WebGPU',
    advice:
      'Open the page over https or on localhost, in a current Chrome, Edge, Safari or Firefox, with graphics ' +
      'acceleration turned on in its settings. On Linux, Chrome may need chrome://flags/#enable-unsafe-webgpu. ' +
      'With no such browser, “drawless render” still makes pictures.',
  },
  'device-lost': { title: 'The GPU stopped answering', advice: RESTART },
  'gpu-error': { title: 'The GPU reported an error', advice: RESTART },
  'out-of-memory': {
    title: 'The GPU has run out of memory',
    advice: 'Close other tabs that use the GPU, or try a smaller window.',
  },
  limit: {
    title: 'This is too large for the GPU',
    advice: 'Try a smaller window, or split the model into several files.',
  },
  'unreadable-file': {
    title: 'A file could not be read',
    advice:
      'If the model keeps its buffers or textures in other files, open its whole folder. For a URL, check the ' +
      'address, and that its server lets other sites read it (CORS).',
  },
  'invalid-file': {
    title: 'This file cannot be opened',
    advice:
      'It is damaged, or of another kind. Download or export it again: a model as glTF 2.0, OBJ, PLY or STL, an environment as .hdr.',
  },
  'unsupported-file': {
    title: 'This file needs something that Drawless does not read',
    advice: 'Export it again without that: a model as glTF 2.0, an environment as a plain .hdr.',
  },
};

export function explain(error: unknown): Problem {
  const known = error instanceof DrawlessError ? PROBLEMS[error.code] : undefined;
  const detail = error instanceof Error ? error.message : String(error);
  return { title: 'Something went wrong', advice: 'Try again, or reload the page.', ...known, detail };
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): boolean {
  return error instanceof DrawlessError && codes.includes(error.code);
}

export function problemCard({ title, detail, advice }: Problem, action: HTMLElement): HTMLElement {
  const text = h('div', {}, h('h2', {}, title), detail && h('p.detail', {}, detail), h('p', {}, advice));
  return h('div.problem', { role: 'alert' }, icon('alert'), text, action);
}

/** Holds the latest problem that the viewer can carry on from. */
export const notices = h('div.notices');

export function showProblem(problem: Problem): void {
  notices.replaceChildren(problemCard(problem, iconButton('Dismiss', clearProblem, 'close')));
}

export function clearProblem(): void {
  notices.replaceChildren();
}
