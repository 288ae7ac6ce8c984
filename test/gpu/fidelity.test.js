// A few of the scenarios of `npm run fidelity`, small and briefly refined.
import { describe, expect, test } from 'vitest';
import { hasAssets, needingAssets } from '../support/assets.js';
import { errorsOf, nearest, PATH_TRACERS, renderScenario, SCENARIOS, TARGETS } from '../support/fidelity.js';
import { TOO_SLOW, useRenderer } from '../support/gpu.js';

const gpu = useRenderer({ portable: true, splitPixels: Infinity });

/** Between them they have emission and its bounce, clearcoat, punctual lights, transmission, the sky, and deep shade. */
const QUICK = ['Duck', 'EmissiveStrengthTest', 'ClearCoatCarPaint', 'LightsPunctualLamp', 'Sponza'];

describe.skipIf(!hasAssets || TOO_SLOW)(needingAssets('the fidelity scenarios'), () => {
  test.each(QUICK)('%s is close to a path tracer', async (name) => {
    const scenario = SCENARIOS.find((each) => each.name === name);
    const pixels = await renderScenario(gpu.renderer, { ...scenario, dimensions: scenario.goldenSize }, { refine: 8 });
    expect(nearest(await errorsOf(scenario, pixels), PATH_TRACERS).error).toBeLessThanOrEqual(TARGETS.closeError);
  });
});
