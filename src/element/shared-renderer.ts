import { createRenderer, type Renderer } from 'drawless';

/** A hold on the page's renderer. */
export interface Lease {
  renderer: Promise<Renderer>;
  release(): void;
}

interface Shared {
  renderer: Promise<Renderer>;
  /** What each holder wants called if the device is lost. */
  holders: Set<() => void>;
}

let shared: Shared | undefined;

/** All elements of a page share one device, one set of pipelines and one pool of workers, which go with the last of them. */
export function leaseRenderer(onLost: () => void): Lease {
  shared ??= open();
  const own = shared;
  own.holders.add(onLost);
  return {
    renderer: own.renderer,
    release() {
      if (!own.holders.delete(onLost) || own.holders.size > 0) return;
      if (shared === own) shared = undefined;
      own.renderer.then((renderer) => renderer.dispose(), ignore);
    },
  };
}

/** Each holder hears of a failure to open from its own lease. */
function ignore(): void {}

function open(): Shared {
  const own: Shared = { renderer: createRenderer(), holders: new Set() };
  own.renderer
    .then((renderer) => renderer.device.lost)
    .then(() => {
      if (shared === own) shared = undefined;
      for (const onLost of [...own.holders]) onLost();
    }, ignore);
  return own;
}
