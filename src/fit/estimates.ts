import { errorChoiceOf } from './error-choice.js';
import type { Estimate } from './estimate.js';
import { gesturesOf, openingOf, stoppingOf, undoingOf } from './habits.js';
import { handOf } from './hand.js';
import { aimedOnes, type Recording } from './recordings.js';
import { sliceChoiceOf } from './slice-choice.js';
import { timesOf } from './times.js';

/** A user's settings, part by part. A part on which the recordings say nothing is left out. */
export function estimatesOf(recordings: readonly Recording[]): Estimate[] {
  const { estimates: opening, later } = openingOf(recordings);
  const aimed = aimedOnes(later);
  return [
    ...errorChoiceOf(aimed),
    ...sliceChoiceOf(aimed),
    ...opening,
    ...gesturesOf(later),
    ...handOf(aimed),
    ...undoingOf(later),
    ...stoppingOf(recordings),
    ...timesOf(recordings.flatMap(({ observations }) => observations)),
  ];
}

export const settingsOf = (estimates: readonly Estimate[]): Estimate['settings'] =>
  estimates.reduce((all, { settings }) => ({ ...all, ...settings }), {});
