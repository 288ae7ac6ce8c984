// `npm test` sets up and runs all tests. The GPU tests run once for each of the machine's GPU, lavapipe and SwiftShader.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { build, ensureAdapter, ensureChromium, findProgram, installDependencies, run } from './setup.js';

/** Debian 12's lavapipe is too old for Dawn, and SwiftShader has no 64-bit atomics to test. */
function ensureLavapipe() {
  const prefix = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'drawless/lavapipe');
  if (process.platform !== 'linux' || existsSync(join(prefix, 'share/vulkan/icd.d'))) return;
  const conda = findProgram('micromamba', 'mamba', 'conda');
  const args = ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', 'mesa-lavapipe'];
  if (conda) run(conda, args);
  else console.error(`To test on conda-forge's lavapipe too: micromamba ${args.join(' ')}`);
}

build();
installDependencies('test/package/tools');
ensureChromium();
ensureAdapter();
ensureLavapipe();
run(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...process.argv.slice(2)], { stdio: 'inherit' });
