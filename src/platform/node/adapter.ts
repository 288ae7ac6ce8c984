import { DrawlessError } from '../../errors.js';
import type { OpenAdapter } from '../platform.js';
import { hasGpuDevice, INSTALL_ADVICE, softwareDrivers } from './drivers.js';

/** Dawn crashes if an instance is collected while its device lives, and keeps the process alive while it is held. */
const instances = new Set<GPU>();

/** Opens the machine's GPU or, if there is none, a software driver that is installed. */
export async function openAdapter(): Promise<OpenAdapter> {
  const { create } = await import('webgpu');
  const named = process.env.VK_DRIVER_FILES ?? process.env.VK_ICD_FILENAMES;
  const software = process.platform === 'linux' && !named ? softwareDrivers() : [];
  // A failed try leaves its libraries loaded, which can break the next driver. So with no GPU, the system's come last.
  const tries = hasGpuDevice() ? [undefined, ...software] : [...software, undefined];
  for (const driver of tries) {
    // Mesa's device selection layer complains on a machine with no display.
    const variables = driver ? { VK_ICD_FILENAMES: driver, NODEVICE_SELECT: '1' } : {};
    const { instance, request } = withEnvironment(variables, () => {
      // Browsers round timestamps against side channels. Here that would only hide how long a pass takes.
      const instance = create(['disable-dawn-features=timestamp_quantization']);
      return { instance, request: instance.requestAdapter({ powerPreference: 'high-performance' }) };
    });
    const adapter = await request;
    if (!adapter) continue;
    instances.add(instance);
    return { adapter, driver, release: () => void instances.delete(instance) };
  }
  const cause = named ? ` by ${named}, the Vulkan driver that the environment names` : '';
  throw new DrawlessError('no-adapter', `No WebGPU adapter is offered${cause}. ${INSTALL_ADVICE}`);
}

function withEnvironment<T>(variables: Record<string, string | undefined>, run: () => T): T {
  const added = Object.keys(variables).filter((name) => process.env[name] === undefined);
  for (const name of added) process.env[name] = variables[name];
  try {
    return run();
  } finally {
    for (const name of added) delete process.env[name];
  }
}
