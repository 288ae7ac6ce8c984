import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const ASSETS = resolve(process.env.DRAWLESS_ASSETS ?? '../shared/assets');
export const hasAssets = existsSync(join(ASSETS, 'INDEX.tsv'));

/** A suite's title, which says why the suite is skipped where the test data is absent. */
export function needingAssets(title) {
  if (hasAssets) return title;
  console.warn(`Skipped, since there is no test data in ${ASSETS}: ${title}`);
  return `${title} (skipped: no test data)`;
}

export function readAsset(path) {
  return readFileSync(join(ASSETS, path), 'utf8');
}

/** Each model's path and triangle count. */
export function listModels(folder) {
  if (!hasAssets) return [];
  const rows = readAsset('INDEX.tsv')
    .split('\n')
    .map((line) => line.split('\t'));
  const models = rows.filter(([path]) => path.startsWith(`${folder}/`) && /\.gl(tf|b)$/.test(path));
  return models.map(([path, , triangles]) => ({ path, triangles: Number(triangles) }));
}
