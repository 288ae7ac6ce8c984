import { readdirSync, readFileSync } from 'node:fs';

/** Packages that have no licence file for the code that is taken from them. Its licence is Apache-2.0. */
const APACHE = { draco3dgltf: 'The Draco decoder', three: 'The Basis Universal transcoder' };

function licenceOf(name) {
  const file = readdirSync(`node_modules/${name}`).find((each) => /^licen[cs]e(\.\w+)?$/i.test(each));
  if (!file) throw new Error(`${name} is bundled, and has no licence file`);
  return readFileSync(`node_modules/${name}/${file}`, 'utf8').trim();
}

/** THIRD-PARTY.md, and the full licence of each package that esbuild's `metafile` says is in a build. */
export function noticesFor({ inputs }) {
  const summary = readFileSync('THIRD-PARTY.md', 'utf8');
  const packages = new Set(
    Object.keys(inputs).flatMap((path) => path.match(/.*node_modules\/((@[^/]+\/)?[^/]+)/)?.[1] ?? []),
  );
  const sections = [...packages].sort().map((name) => {
    if (!summary.includes(`| \`${name}\` |`))
      throw new Error(`${name} is bundled, and THIRD-PARTY.md does not list it`);
    return APACHE[name] ? `## ${APACHE[name]}\n\nApache-2.0, below.` : `## ${name}\n\n${licenceOf(name)}`;
  });
  const apache = readFileSync(new URL('Apache-2.0.txt', import.meta.url), 'utf8');
  return [summary, `## Drawless\n\n${readFileSync('LICENSE', 'utf8')}`, ...sections, `## Apache-2.0\n${apache}`].join(
    '\n\n',
  );
}
