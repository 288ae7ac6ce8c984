import { defineConfig } from 'vitest/config';
import { hasGpuDevice, softwareDrivers } from './src/platform/node/drivers.ts';

const project = (name, folder, env) => ({
  test: { name, include: [`test/${folder}/**/*.test.js`], env, testTimeout: 240_000, hookTimeout: 120_000 },
});

/** The GPU tests run on the machine's own GPU and on each software driver, since each has faults of its own. */
function gpuProjects() {
  const drivers = process.platform === 'linux' ? softwareDrivers() : [];
  // Debian 12's own lavapipe is one that Dawn refuses, so the system's is used only if there is nothing else.
  const lavapipe = drivers.find((path) => path.includes('lvp_icd') && !path.startsWith('/usr/'));
  const swiftshader = drivers.find((path) => path.includes('swiftshader'));
  const software = Object.entries({ lavapipe, swiftshader }).filter(([, path]) => path);
  if (process.env.CI && software.length < 2) throw new Error('CI must test on both lavapipe and SwiftShader');
  const own = software.length === 0 || hasGpuDevice() ? [project('gpu', 'gpu')] : [];
  return [
    ...own,
    ...software.map(([name, path]) => project(name, 'gpu', { VK_ICD_FILENAMES: path, NODEVICE_SELECT: '1' })),
  ];
}

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      project('unit', 'unit'),
      project('cli', 'cli'),
      project('browser', 'browser'),
      project('package', 'package'),
      ...gpuProjects(),
    ],
  },
});
