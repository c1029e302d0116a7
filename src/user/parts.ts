// The choices of error and slice that a suite can name, and the gestures as a part.
import { largest } from '../base/summary-statistics.js';
import { canvasAround } from './canvas.js';
import { errorsByDepth, errorsByVolume } from './choose-error.js';
import { slicesByArea, slicesByDistance } from './choose-slice.js';
import type { UserParts } from './compose.js';
import { meantBy } from './gestures/index.js';
import type { Hand } from './hand.js';
import { shortlistBy } from './rating.js';
import type { ErrorRule, SliceRule } from './schema.js';

export const ERROR_PARTS: Record<ErrorRule, UserParts['chooseError']> = {
  volume: (errors, { situation, weights }) => errorsByVolume(errors, situation, weights),
  distance: (errors, { situation, weights }) => errorsByDepth(errors, situation, weights),
  largest: (errors) => shortlistBy(errors, ({ voxels }) => voxels),
  // Each error waits a random time whose mean is 1 ÷ its size, so its chance of coming first is its share of all errors.
  weighted: (errors, { random }) =>
    shortlistBy(errors, ({ voxels }) => voxels / -Math.log(random.uniform(0, 1 - 1e-9))),
  random: (errors, { random }) => shortlistBy(errors, () => random.uniform()),
};

export const SLICE_PARTS: Record<SliceRule, UserParts['rateSlices']> = {
  volume: (views, _, { weights }) => slicesByArea(views, weights),
  distance: (views, error, { situation, weights }) => slicesByDistance(views, error, situation, weights),
  first(views) {
    const firsts = views.map(({ pieces }) => pieces[0]);
    const most = largest(firsts.map(({ pixels }) => pixels.voxels));
    return firsts.map((item) => ({ item, rating: item.pixels.voxels / most }));
  },
  random: (views, _, { random }) =>
    views.flatMap(({ pieces }) => pieces.map((item) => ({ item, rating: random.uniform() }))),
};

export const gesturesOf =
  (hand: Hand): UserParts['draw'] =>
  ({ kind }, piece, { situation: { mask, grid }, random }) =>
    meantBy(hand, kind, canvasAround(piece, mask, grid.spacingMm), random);
