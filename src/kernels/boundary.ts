import type { Mask } from '../volume/mask.js';
import { inWorkspace, putMask, takeMask } from './workspace.js';

/** Which face neighbours count: all six, or the four within each slice across z. */
export type Reach = 'volume' | 'slice';

/** The voxels whose face neighbours are all in the mask. Off the grid is outside; an axis of length 1 has none. */
export const interior = (mask: Mask, reach: Reach = 'volume'): Mask =>
  inWorkspace(({ eroded }) => takeMask(eroded(putMask(mask), reach === 'volume', false)));

/** The voxels of the mask that are not in its interior. */
export const boundary = (mask: Mask, reach: Reach = 'volume'): Mask =>
  inWorkspace(({ eroded }) => takeMask(eroded(putMask(mask), reach === 'volume', true)));
