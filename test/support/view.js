import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { afterAll } from 'vitest';

/** Returns a function that starts `drawless view` for the rest of the test file, and resolves once it has a URL. */
export function useViewCommand() {
  const stops = [];
  afterAll(() => Promise.all(stops.map((stop) => stop())));
  return async (args, env) => {
    const child = spawn(process.execPath, ['dist/node/cli.js', 'view', ...args], { env: { ...process.env, ...env } });
    const closed = once(child, 'close');
    let stderr = '';
    child.stderr.on('data', (text) => {
      stderr += text;
    });
    const stop = async () => {
      child.kill('SIGINT');
      const [status] = await closed;
      return { status, stderr };
    };
    stops.push(stop);
    const [line] = await Promise.race([
      once(child.stdout, 'data'),
      closed.then(() => Promise.reject(new Error(stderr))),
    ]);
    return { url: new URL(line), stop };
  };
}
