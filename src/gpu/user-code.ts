// Users' WGSL shares a module with ours, and with that of other users. So its names get a prefix, and it keeps its lines.
import { invalid } from '../check.js';
import { ShaderError } from '../errors.js';
import type { Binding } from './program.js';

/** What a user's code must define, and the variables that it is given. */
export interface Contract {
  /** The option that the code came in, for messages. */
  label: string;
  signature: string;
  /** The WGSL type of each variable. */
  given: Record<string, string>;
}

const PLACEMENT = /@(group|binding)\s*\([^)\n]*\)/g;
/** A number, a name, a buffer's `var<...>`, or a sign. */
const TOKEN = /\.?\d[\w.]*|var\s*<[\w\s,]*>|[\p{XID_Start}_]\p{XID_Continue}*|\S/gu;
const DECLARES = /^(fn|const|struct|alias|override|var)\b/;

let lastId = 0;

/** WGSL's block comments nest. */
function withoutComments(source: string): string {
  let [depth, isInLine] = [0, false];
  return source.replace(/\/\*|\*\/|\/\/|[\s\S]/g, (piece) => {
    if (piece === '\n') isInLine = false;
    else if (piece === '//' && depth === 0) isInLine = true;
    else if (piece === '/*' && !isInLine) depth++;
    const isComment = isInLine || depth > 0;
    if (piece === '*/' && depth > 0) depth--;
    return isComment && piece !== '\n' ? ' ' : piece;
  });
}

export class UserCode {
  readonly id = ++lastId;
  /** The buffers that it declares, by the names that it gives them. */
  readonly buffers = new Map<string, GPUBufferBindingType>();
  /** The size of each buffer that it was first given. Compiling then checks that against the buffer's type. */
  readonly leastBytes = new Map<string, number>();
  /** Whether a compiler has found a mistake in it. */
  isBroken = false;
  /** Whether it can give something else as the scene's time goes on. */
  readonly readsTime: boolean;
  /** It is found again in a module by its first line. */
  readonly wgsl: string;
  /** A mistake that the compiler would report in someone else's code. */
  readonly mistake: ShaderError | undefined;

  private readonly entry: string;

  constructor(
    private readonly contract: Contract,
    private readonly source: string,
  ) {
    if (typeof source !== 'string') throw invalid(`${contract.label} must be a string of WGSL`);
    const text = withoutComments(source).replace(PLACEMENT, '');
    const tokens = [...text.matchAll(TOKEN)];
    const { names, members, unmatched } = this.survey(tokens);
    this.readsTime = tokens.some(([token]) => token === 'time');
    this.entry = contract.signature.split(/[ (]/)[1];
    if (unmatched)
      this.mistake = this.error('this brace has no partner', text.slice(0, unmatched.index).split('\n').length);
    else if (!names.has(this.entry)) this.mistake = this.error(`it must define ${contract.signature}`);
    for (const name of Object.keys(contract.given)) names.add(name);

    let i = -1;
    const renamed = text.replace(TOKEN, (token) => {
      const [before, after] = [tokens[++i - 1]?.[0], tokens[i + 1]?.[0]];
      if (/^var\s*<\s*(storage|uniform)/.test(token)) return `@group(0) @binding(AT_${this.name(after)}) ${token}`;
      return names.has(token) && !members.has(i) && before !== '.' && before !== '@' ? this.name(token) : token;
    });
    const given = Object.entries(contract.given).map(([name, type]) => `var<private> ${this.name(name)}: ${type};`);
    this.wgsl = `\n${given.join(' ')}\n// ${this.name('code')}\n${renamed}\n`;
  }

  /** What a name of the user's is in the module. */
  name(given: string): string {
    return `user${this.id}_${given}`;
  }

  /** Our own WGSL around the user's, in which `$x` stands for the user's `x`. */
  glue(wgsl: string): string {
    return wgsl.replaceAll('$', this.name(''));
  }

  get bindings(): Record<string, Binding> {
    return Object.fromEntries(
      [...this.buffers].map(([name, type]) => [
        this.name(name),
        { layout: { buffer: { type, minBindingSize: this.leastBytes.get(name) } } },
      ]),
    );
  }

  /** The user's line that a line of a module is, counted from 1; or undefined if it is someone else's. */
  lineOf(module: string, moduleLine: number): number | undefined {
    const line = moduleLine - module.slice(0, module.indexOf(`// ${this.name('code')}\n`)).split('\n').length;
    return line >= 1 && line <= this.source.split('\n').length ? line : undefined;
  }

  error(message: string, line?: number): ShaderError {
    this.isBroken = true;
    const cause = message.replaceAll(this.name(''), '');
    if (!line) return new ShaderError(`${this.contract.label}: ${cause}`);
    return new ShaderError(
      `${this.contract.label}, line ${line}: ${cause}\n${this.source.split('\n')[line - 1].trim()}`,
      line,
    );
  }

  /** A compiler's message about the code around the user's. */
  misfit(message: string): ShaderError {
    const { signature } = this.contract;
    if (/minBindingSize/.test(message))
      return this.error(`a buffer is smaller than the type that is declared for it (${message.split('\n')[0]})`);
    if (/reserved keyword/.test(message)) return this.error(`${message}, and cannot be a name in params or state`);
    return this.error(message.includes(this.name(this.entry)) ? `${message} (it must define ${signature})` : message);
  }

  /** Finds what the code declares at its top level, and the tokens that name members of its structs. */
  private survey(tokens: RegExpExecArray[]) {
    const names = new Set<string>();
    const members = new Set<number>();
    const open: RegExpExecArray[] = [];
    let declaration = '';
    for (const [i, token] of tokens.entries()) {
      const next = tokens[i + 1]?.[0];
      if (token[0] === '{') open.push(token);
      else if (token[0] === '}' && !open.pop()) return { names, members, unmatched: token };
      else if (open.length > 0 && declaration === 'struct' && next === ':') members.add(i);
      else if (open.length === 0 && DECLARES.test(token[0]) && next) {
        declaration = token[0];
        names.add(next);
        if (/uniform/.test(declaration)) this.buffers.set(next, 'uniform');
        if (/storage/.test(declaration))
          this.buffers.set(next, /write/.test(declaration) ? 'storage' : 'read-only-storage');
      }
    }
    return { names, members, unmatched: open.at(-1) };
  }
}

/** A compiler's message as an error in the code that it is about. Undefined if the module has none of a user's. */
export function blame(
  codes: readonly UserCode[],
  module: string,
  message: string,
  moduleLine: number,
): ShaderError | undefined {
  for (const code of codes) {
    const line = code.lineOf(module, moduleLine);
    if (line) return code.error(message, line);
  }
  return (codes.find((code) => message.includes(code.name(''))) ?? codes[0])?.misfit(message);
}
