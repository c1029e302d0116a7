import { median } from '../../base/summary-statistics.js';
import type { Margins } from '../../suites/gate-keys.js';
import type { ScoredTrial } from '../scores.js';
import { finding, type Observation } from '../verdict.js';
import type { TrialPair } from './pair.js';

/** Less than this is the unrest of a busy machine. */
const NOTABLE = { ratio: 1.5, ms: 5 };

/** NaN where no trial has an edit. */
export const medianEditMs = (trials: readonly ScoredTrial[]): number =>
  median(trials.flatMap(({ steps }) => steps.slice(1).map(({ editorMs }) => editorMs)));

/** Compares the median time of an edit. It fails only past a limit that the user has set. */
export function checkSpeed(
  pairs: readonly TrialPair[],
  { max_slowdown: limit }: Margins,
  was = medianEditMs(pairs.map(({ base }) => base)),
): Observation[] {
  const now = medianEditMs(pairs.map(({ next }) => next));
  const { editor } = pairs[0].next;
  const message = `an edit takes ${now.toFixed(1)} ms, and took ${was.toFixed(1)} ms in the base`;
  if (limit !== undefined && now > limit * was) {
    const values = { measure: 'editor_ms', base: was, new: now };
    return [finding({ check: 'speed', editor, ...values, message: `${message}; ${limit} times that is allowed` })];
  }
  return now > NOTABLE.ratio * was && now > was + NOTABLE.ms ? [`${editor} is slower: ${message}.`] : [];
}
