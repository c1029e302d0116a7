import type { Mask } from '../volume/mask.js';
import type { View } from '../volume/view.js';
import { inWorkspace, putMask, takeMask, type Address, type Kernels } from './workspace.js';

/** A mask with its axes in a view's order (u, v, across), so that the view's slices lie across z. O(surface). */
export const reslice = (mask: Mask, view: View): Mask =>
  view === 'axial' ? mask : inWorkspace((kernels) => takeMask(putResliced(kernels, mask, view)));

export const putResliced = (kernels: Kernels, mask: Mask, view: View): Address =>
  view === 'axial' ? putMask(mask) : kernels[view](putMask(mask));
