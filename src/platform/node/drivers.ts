// Where Linux machines keep Vulkan drivers that run on the CPU. Windows and macOS always have an adapter.
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';

const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'microsoft-edge'];
const BROWSER_FOLDERS = [
  '/usr/lib/chromium',
  '/usr/lib64/chromium-browser',
  '/usr/lib/chromium-browser',
  '/snap/chromium/current/usr/lib/chromium-browser',
  '/opt/google/chrome',
];

export const INSTALL_ADVICE =
  'With a GPU, install its Vulkan driver. Without one, install a software driver: on Debian ' +
  '"sudo apt-get install libvulkan1 chromium", on Ubuntu "sudo apt-get install libvulkan1 mesa-vulkan-drivers", or ' +
  'anywhere the Vulkan loader and "micromamba create -p ~/.cache/drawless/lavapipe -c conda-forge mesa-lavapipe".';

function filesIn(folder: string, pattern: RegExp): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder)
    .filter((name) => pattern.test(name))
    .map((name) => join(folder, name));
}

export function hasGpuDevice(): boolean {
  return filesIn('/dev', /^(nvidia\d+|dxg)$/).length > 0 || filesIn('/dev/dri', /^renderD/).length > 0;
}

/** The manifests of the installed software drivers, the fastest first. */
export function softwareDrivers(): string[] {
  const { CONDA_PREFIX, XDG_CACHE_HOME = join(homedir(), '.cache'), PATH = '' } = process.env;
  const prefixes = [...(CONDA_PREFIX ? [CONDA_PREFIX] : []), join(XDG_CACHE_HOME, 'drawless/lavapipe')];
  const onPath = PATH.split(delimiter).flatMap((folder) => BROWSERS.map((name) => join(folder, name)));
  const browsers = [...onPath.filter(existsSync).map((path) => dirname(realpathSync(path))), ...BROWSER_FOLDERS];
  return [
    ...[...prefixes, '/usr'].flatMap((prefix) => filesIn(join(prefix, 'share/vulkan/icd.d'), /^lvp_icd.*\.json$/)),
    ...[...new Set(browsers)].map((folder) => join(folder, 'vk_swiftshader_icd.json')).filter(existsSync),
  ];
}
