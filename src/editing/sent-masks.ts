// Masks on their way between segsim and a module's process. A ragged one travels as bits, which are far shorter.
import type { GridSize } from '../volume/grid.js';
import { mapLabels, type LabelMasks } from '../volume/label-masks.js';
import type { Mask } from '../volume/mask.js';
import { bitsOf, packedIfRagged, runsOfBits } from '../volume/packed.js';

type SentMask = Mask | { readonly size: GridSize; readonly bits: Uint8Array };
export type SentMasks = ReadonlyMap<number, SentMask>;

export const toSend = (masks: LabelMasks): SentMasks =>
  mapLabels(masks, (mask): SentMask => {
    const bits = bitsOf(packedIfRagged(mask));
    return bits ? { size: mask.size, bits } : mask;
  });

/** A received array is a view of the whole message, which a copy lets go. */
export const received = (masks: SentMasks): LabelMasks =>
  mapLabels(masks, (mask) => ({
    size: mask.size,
    runs: 'bits' in mask ? runsOfBits(mask.bits, mask.size) : mask.runs.slice(),
  }));
