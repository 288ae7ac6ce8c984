// Makes our shaders smaller. Users' WGSL does not pass through here, and all that it can name keeps its name.
import { readFile } from 'node:fs/promises';

/** A number, a name (in which `$` stands for a user's prefix), `var<...>`, spaces, or a sign. */
const TOKEN = /\d[\w.]*|var<[\w\s,]*>|[\w$]+|\s+|./g;
/** Two characters that would become one token without a space between them. */
const JOINING = /[\w$.]{2}|[-+*/%&|^<>=!]{2}/;
/** `expandView` finds or writes these at run time. */
const KEPT = new Set(['view', 'views', 'viewIndex']);
const LETTERS = [...'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ'];
const SHORT_NAMES = ['', ...'0123456789'].flatMap((digit) => LETTERS.map((letter) => letter + digit));

/** The tokens that name a parameter or a local variable, in a list for each function. */
function localsOf(tokens) {
  const functions = [];
  const scopes = [];
  let [parameters, declared] = [];
  for (const [i, token] of tokens.entries()) {
    const [text, before] = [token.text, tokens[i - 1]?.text];
    if (text === 'fn') {
      parameters = new Set();
      functions.push([]);
    } else if (text === 'for') scopes.push({ names: new Set(), isHeader: true });
    else if (text === '{' && (parameters || scopes.length > 0)) {
      scopes.push({ names: parameters ?? new Set() });
      parameters = undefined;
    } else if (text === '}') {
      scopes.pop();
      if (scopes.at(-1)?.isHeader) scopes.pop();
    } else if (text === ';' && declared) {
      // Only now: in `let step = step(a, b);` the second is the built-in.
      scopes.at(-1).names.add(declared);
      declared = undefined;
    } else if (parameters && tokens[i + 1].text === ':') {
      parameters.add(text);
      functions.at(-1).push(token);
    } else if (scopes.length > 0 && /^(let|const|var|var<.*)$/s.test(before)) {
      declared = text;
      functions.at(-1).push(token);
    } else if (before !== '.' && scopes.some(({ names }) => names.has(text))) functions.at(-1).push(token);
  }
  return functions;
}

function shortenLocals(tokens) {
  const functions = localsOf(tokens).map((locals) => locals.filter(({ text }) => !KEPT.has(text)));
  const renamed = new Set(functions.flat());
  const taken = new Set(
    tokens.filter((token, i) => !renamed.has(token) && tokens[i - 1]?.text !== '.').map(({ text }) => text),
  );
  const free = SHORT_NAMES.filter((name) => !taken.has(name));
  for (const locals of functions) {
    const names = [...new Set(locals.map(({ text }) => text))];
    for (const token of locals) token.text = free[names.indexOf(token.text)];
  }
}

/** Takes out comments and spaces, and gives short names to what is local to a function. */
export function compactWgsl(source) {
  const text = source.replace(/\/\/.*/g, '');
  if (text.includes('/*')) throw new Error('Write comments in WGSL with //');
  const tokens = [...text.matchAll(TOKEN)]
    .filter(([token]) => token.trim())
    .map(({ 0: token, index }) => ({ text: token, isSpaced: /\s/.test(text[index - 1] ?? '') }));
  shortenLocals(tokens);
  const spaceBefore = (i) => tokens[i].isSpaced && JOINING.test(tokens[i - 1]?.text.at(-1) + tokens[i].text[0]);
  return `${tokens.map((token, i) => (i > 0 && spaceBefore(i) ? ' ' : '') + token.text).join('')}\n`;
}

/** Every build has the same shader text, so the tests in Node are of what browsers get. */
export const wgsl = {
  name: 'wgsl',
  setup(builder) {
    builder.onLoad({ filter: /\.wgsl$/ }, async ({ path }) => ({
      contents: compactWgsl(await readFile(path, 'utf8')),
      loader: 'text',
    }));
  },
};
