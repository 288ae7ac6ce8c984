// What a pass needs in order to ask what a pixel shows: the nearer of the two rasterisers' results, or a cap.
import { HARDWARE_TARGETS } from '../pass.js';
import caps from '../sections/caps.wgsl';
import nearest from './nearest.wgsl';

export const shownReads = [...HARDWARE_TARGETS, 'caps'] as const;
export const shownSources = [nearest, caps];
