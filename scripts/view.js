// `npm run view` opens the viewer's gallery, and `npm run view -- model.glb [options]` a file.
import { build, CLI, run } from './setup.js';

build();
// A relative path is from where npm was run.
run(process.execPath, [CLI, 'view', ...process.argv.slice(2)], { cwd: process.env.INIT_CWD, stdio: 'inherit' });
