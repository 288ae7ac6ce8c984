// `npm run examples` serves the examples on loopback.
import { build, ROOT } from './setup.js';

build();
const { context } = await import('esbuild');
const { port } = await (await context({})).serve({ servedir: ROOT, host: '127.0.0.1' });
console.log(`http://127.0.0.1:${port}/examples/`);
