// Set-up that the repository's scripts share. Only these scripts install anything: the library and the CLI never do.
// It imports nothing from node_modules, since it runs before there is one.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const CLI = join(ROOT, 'dist/node/cli.js');

/** Runs a command, and ends this process if it fails. Output goes to standard error unless `options` says otherwise. */
export function run(command, args, options) {
  const shell = process.platform === 'win32' && command === 'npm';
  const { status } = spawnSync(command, args, { cwd: ROOT, stdio: ['inherit', 2, 2], shell, ...options });
  if (status !== 0) process.exit(status ?? 1);
}

export function findProgram(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** Installs a folder's locked dependencies, unless the same lock file was installed before. */
export function installDependencies(folder = '.') {
  const cwd = join(ROOT, folder);
  const digest = createHash('sha256')
    .update(readFileSync(join(cwd, 'package-lock.json')))
    .digest('hex');
  const stamp = join(cwd, 'node_modules/.installed');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  run('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd });
  // Dawn's own script only lifts macOS's quarantine from its binary.
  if (process.platform === 'darwin' && folder === '.') run('npm', ['rebuild', 'webgpu']);
  writeFileSync(stamp, digest);
}

export function build() {
  installDependencies();
  run(process.execPath, ['scripts/build.js']);
}

function distribution() {
  const release = existsSync('/etc/os-release') ? readFileSync('/etc/os-release', 'utf8') : '';
  return /^ID(_LIKE)?=.*ubuntu/m.test(release)
    ? 'ubuntu'
    : /^ID(_LIKE)?=.*debian/m.test(release)
      ? 'debian'
      : undefined;
}

/** Installs Debian packages where that is allowed. Elsewhere it prints the command, and ends the process. */
function installPackages(purpose, packages) {
  const isRoot = process.getuid?.() === 0;
  const allowed = distribution() && (isRoot || spawnSync('sudo', ['-n', 'true']).status === 0);
  if (!allowed) {
    console.error(`${purpose} is missing. Install it, then run this again:\n  ${installCommand(packages)}`);
    process.exit(1);
  }
  console.error(`${purpose} is missing. Installing ${packages.join(' ')}.`);
  const apt = [...(isRoot ? [] : ['sudo', '-n']), 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq'];
  run(apt[0], [...apt.slice(1), 'update']);
  run(apt[0], [...apt.slice(1), 'install', '-y', '--no-install-recommends', ...packages]);
}

function installCommand(packages) {
  if (distribution()) return `sudo apt-get update && sudo apt-get install ${packages.join(' ')}`;
  if (process.platform === 'darwin') return 'brew install --cask google-chrome';
  if (process.platform === 'win32') return 'winget install Google.Chrome';
  if (findProgram('pacman')) return 'sudo pacman -S vulkan-icd-loader vulkan-swrast chromium';
  if (findProgram('zypper')) return 'sudo zypper install libvulkan1 libvulkan_lvp chromium';
  return 'sudo dnf install vulkan-loader mesa-vulkan-drivers chromium';
}

/** Needs a build. Debian's Chromium brings SwiftShader; on Ubuntu Chromium is a snap, and Mesa is new enough. */
export function ensureAdapter() {
  if (spawnSync(process.execPath, [CLI, 'doctor']).status === 0) return;
  installPackages('A WebGPU adapter', ['libvulkan1', distribution() === 'ubuntu' ? 'mesa-vulkan-drivers' : 'chromium']);
  run(process.execPath, [CLI, 'doctor']);
}

export function findChromium() {
  const installed = [
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
  ];
  return (
    process.env.CHROMIUM ?? findProgram('chromium', 'chromium-browser', 'google-chrome') ?? installed.find(existsSync)
  );
}

export function ensureChromium() {
  if (!findChromium()) installPackages('Chromium', [distribution() === 'ubuntu' ? 'chromium-browser' : 'chromium']);
}

/** Chromium's flags for WebGPU without a GPU. */
export const SOFTWARE_WEBGPU = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-angle=swiftshader',
  '--use-vulkan=swiftshader',
  '--use-webgpu-adapter=swiftshader',
  '--disable-quic',
];
