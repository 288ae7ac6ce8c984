import { readdirSync, readFileSync } from 'node:fs';

/** The lists of functions that the library's factories return. */
const API_LIST = /^ {4}return \{\n((?: {8}[\w, ]+\n)+) {4}\};/gm;
const FACTORY = /^function getAPIImpl.*?^\}/gms;
/** A function of a factory, or another name for one. */
const MEMBER = /^ {4}(?:function (\w+)\(.*?^ {4}\}|const (\w+) = \w+;)$/gms;
const EXPORTS = `
export const mat4d = /* @__PURE__ */ getAPI$2(Float64Array);
export const quatd = /* @__PURE__ */ getAPI$1(Float64Array);
export const vec3d = /* @__PURE__ */ getAPI$4(Float64Array);
export const vec4d = /* @__PURE__ */ getAPI(Float64Array);`;

/** The names that the source takes from wgpu-matrix. It must write each as `vec3d.add`, so that none is missed. */
function usedNames() {
  const files = readdirSync('src', { recursive: true }).filter((path) => path.endsWith('.ts'));
  return files.flatMap((path) => {
    const code = readFileSync(`src/${path}`, 'utf8').replace(/^import .*'wgpu-matrix';$|\/\/.*|\/\*.*?\*\//gm, '');
    return [...code.matchAll(/\b(mat4d|quatd|vec3d|vec4d)\b(?:\.(\w+))?/g)].map(([, api, name]) => {
      if (!name) throw new Error(`src/${path} must name each function that it takes from ${api}, as ${api}.name`);
      return name;
    });
  });
}

function withoutUnused(factory) {
  const isUsed = (name, member) => new RegExp(`(?<![.\\w])${name}\\b`).test(factory.replace(member, ''));
  const rest = factory.replace(MEMBER, (member, name, alias) => (isUsed(name ?? alias, member) ? member : ''));
  return rest === factory ? rest : withoutUnused(rest);
}

/** wgpu-matrix makes all its functions in factories, which no bundler can prune. This leaves those that are used. */
export const matrices = {
  name: 'matrices',
  setup(builder) {
    builder.onLoad({ filter: /wgpu-matrix\.module\.js$/ }, ({ path }) => {
      const whole = readFileSync(path, 'utf8');
      const factories = whole.slice(0, whole.indexOf('function wgpuMatrixAPI')).replace(/\/\*\*[\s\S]*?\*\//g, '');
      const inner = [...factories.matchAll(/\bvec3\.(\w+)/g)].map(([, name]) => name);
      const used = new Set([...usedNames(), ...inner]);
      const prune = (_, list) => `return { ${list.match(/\w+/g).filter((name) => used.has(name))} };`;
      return { contents: factories.replace(API_LIST, prune).replace(FACTORY, withoutUnused) + EXPORTS };
    });
  },
};
