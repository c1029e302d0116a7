// What section 4 of the sketch-editing paper found on its one lesion, as checks of the four trials of any case.
import { range } from '../../src/base/collections.js';
import { mean } from '../../src/base/summary-statistics.js';
import { higherIsBetter, type StepMeasureKey } from '../../src/measures/keys.js';
import type { TrialRecord } from '../../src/runs/trial-record.js';

const STEPS = 20;
/** "Faster" is read as "better on average over this many steps", the most that the paper's radiologists would take. */
const EARLY = 5;

type Check = (trials: readonly TrialRecord[]) => boolean;

/** A trial that stopped early keeps its last value. */
const valueAt = ({ steps }: TrialRecord, key: StepMeasureKey, step: number): number =>
  steps[Math.min(step, steps.length - 1)].measures[key] ?? NaN;

const of = (trials: readonly TrialRecord[], name: string): TrialRecord[] =>
  trials.filter(({ editor, user }) => editor === name || user === name);

/** Whether one user or editor is ahead of another, on average over the first `steps` steps of its two trials. */
function isAhead(first: string, second: string, key: StepMeasureKey, steps: number): Check {
  return (trials) => {
    const [a, b] = [first, second].map((name) =>
      mean(of(trials, name).flatMap((trial) => range(steps).map((i) => valueAt(trial, key, i + 1)))),
    );
    return higherIsBetter(key) ? a > b : a < b;
  };
}

const gainUpTo = (trials: readonly TrialRecord[], step: number): number =>
  mean(trials.map((trial) => valueAt(trial, 'jaccard', step) - valueAt(trial, 'jaccard', 0)));

export const FINDINGS: Readonly<Record<string, Check>> = {
  'the volume user shrinks the largest error faster': isAhead('volume', 'distance', 'largest_error_mm3', EARLY),
  'the distance user lowers the Hausdorff distance faster': isAhead('distance', 'volume', 'hausdorff', EARLY),
  'the distance user raises the overlap faster': isAhead('distance', 'volume', 'jaccard', EARLY),
  'variational beats propagate in overlap': isAhead('variational', 'propagate', 'jaccard', STEPS),
  'variational beats propagate in Hausdorff distance': isAhead('variational', 'propagate', 'hausdorff', STEPS),
  'variational beats propagate in largest error': isAhead('variational', 'propagate', 'largest_error_mm3', STEPS),
  'the first 6 steps bring over two thirds of the gain in overlap': (trials) =>
    gainUpTo(trials, 6) > (2 / 3) * gainUpTo(trials, STEPS),
  'variational has an overlap of 0.87 at step 8, with both users': (trials) =>
    of(trials, 'variational').every((trial) => valueAt(trial, 'jaccard', 8) >= 0.87),
};
