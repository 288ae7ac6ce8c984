import { expect, test } from 'vitest';
import { compactWgsl } from '../../scripts/build/wgsl.js';

test.each([
  [
    'comments and spaces go',
    'const N = 1 - -2; // three\nvar<private> v: array<u32, N> = w;',
    'const N=1- -2;var<private>v:array<u32,N> =w;',
  ],
  [
    'members keep their names',
    'struct S { size: f32 }\nfn f(size: S) { g(size.size); }',
    'struct S{size:f32}fn f(a:S){g(a.size);}',
  ],
  [
    'so do built-in values',
    'fn f(@builtin(position) position: vec4f) { g(position); }',
    'fn f(@builtin(position)a:vec4f){g(a);}',
  ],
  [
    'a name is local only after its declaration',
    'fn f() { let step = step(1, 2); g(step); }',
    'fn f(){let a=step(1,2);g(a);}',
  ],
  ['and only in its block', 'fn f() { { var n = 1; g(n); } g(n); }', 'fn f(){{var a=1;g(a);}g(n);}'],
  ['or its loop', 'fn f() { for (var n = 0; n < 2; n++) { g(n); } g(n); }', 'fn f(){for(var a=0;a<2;a++){g(a);}g(n);}'],
  ['a short name hides no other', 'fn f(long: f32) { g(a, long); }', 'fn f(b:f32){g(a,b);}'],
  ["users' names stay", 'fn f(time: f32) { $time = time; load$Params(); }', 'fn f(a:f32){$time=a;load$Params();}'],
])('%s', (_, source, compact) => expect(compactWgsl(source)).toBe(`${compact}\n`));
