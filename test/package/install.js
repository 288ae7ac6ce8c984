import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';

/** All that the package is made from. */
const SOURCES =
  'src scripts package.json package-lock.json tsconfig.json README.md LICENSE THIRD-PARTY.md CHANGELOG.md .gitignore'.split(
    ' ',
  );

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

/** `npm test` hands its own settings down, and a hook its repository. A user's shell has neither. */
export const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|config_local_prefix)|NODE_ENV|NODE_PATH|GIT_(DIR|INDEX|WORK))/.test(name),
  ),
);

/** Resolves to what a command printed, or rejects with all of it. */
export async function run(cwd, command, ...args) {
  const shell = process.platform === 'win32' && command === 'npm';
  try {
    return (await promisify(execFile)(command, args, { cwd, env, shell, maxBuffer: 2 ** 26 })).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

export const runModule = (cwd, code) => run(cwd, process.execPath, '--input-type=module', '-e', code);

/** The script of a command that tools/package.json brings. */
export function tool(name, command = name) {
  const folder = resolve('test/package/tools/node_modules', name);
  return join(folder, readJson(join(folder, 'package.json')).bin[command]);
}

/** Packing builds, so it works on a copy: other tests are reading dist/. */
function copySources(folder) {
  for (const path of SOURCES) cpSync(path, join(folder, path), { recursive: true });
}

/** Resolves to the tarball's path. */
export async function pack(folder) {
  copySources(folder);
  symlinkSync(realpathSync('node_modules'), join(folder, 'node_modules'), 'junction');
  await run(folder, 'npm', 'pack');
  return join(folder, `drawless-${readJson('package.json').version}.tgz`);
}

/** Resolves to the URL of a new repository that has the sources as they are now. */
export async function commit(folder) {
  copySources(folder);
  await run(folder, 'git', 'init');
  await run(folder, 'git', 'add', '.');
  await run(
    folder,
    'git',
    '-c',
    'user.name=test',
    '-c',
    'user.email=',
    '-c',
    'commit.gpgsign=false',
    'commit',
    '-m',
    'Test',
  );
  return `git+${pathToFileURL(folder)}`;
}

/** Makes a new app that depends on `drawless`, and on the packages in `others`, at the versions that the project locks. */
export async function install(folder, drawless, others = []) {
  const { packages } = readJson('package-lock.json');
  const locked = (names) => Object.fromEntries(names.map((name) => [name, packages[`node_modules/${name}`].version]));
  const manifest = {
    private: true,
    type: 'module',
    dependencies: locked(others),
    overrides: locked(Object.keys(packages[''].dependencies)),
  };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest));
  await run(folder, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', drawless);
}
