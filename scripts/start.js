// `npm start` renders the demo, and `npm start -- model.glb [options]` a file.
import { join } from 'node:path';
import { build, CLI, ensureAdapter, ROOT, run } from './setup.js';

build();
ensureAdapter();
const given = process.argv.slice(2);
const hasFile = given.some((argument) => /\.gl(tf|b)$|^demo:|^https?:/i.test(argument)) || /^[^-]/.test(given[0] ?? '');
const defaults = ['-o', join(ROOT, 'out/drawless.png'), ...(hasFile ? [] : ['demo:plant', '--background', '#bcd0e6'])];
// A relative path is from where npm was run.
run(process.execPath, [CLI, 'render', ...defaults, ...given], { cwd: process.env.INIT_CWD, stdio: 'inherit' });
