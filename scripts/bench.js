import { build, ensureAdapter, installDependencies, run } from './setup.js';

build();
ensureAdapter();
installDependencies('bench');
run(process.execPath, ['bench/build.js']);
run(process.execPath, ['bench/dist/run.js', ...process.argv.slice(2)], { stdio: 'inherit' });
