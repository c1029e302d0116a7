// When a model should leave a pair to a person, so that its other verdicts have the precision that the user asks for.
import { groupBy, range } from '../../base/collections.js';
import { InputError } from '../../base/input-error.js';
import type { Abstention, Model } from './model-file.js';
import type { Guess, Prediction } from './prediction.js';
import { PRECISION_RANGE } from './settings.js';

const [LEAST, MOST] = PRECISION_RANGE.map((share) => Math.round(100 * share));
const PRECISIONS = range(MOST - LEAST + 1).map((step) => (LEAST + step) / 100);

type Cutoffs = Abstention['cutoffs'];

/**
 * For each of `PRECISIONS`, the least probability from which the predictions of a class were right often enough. They
 * are counted with one more that is wrong, so that a few lucky ones earn no trust. A cutoff lies midway to the next lower
 * probability, or to that of a toss-up.
 */
function cutoffsOf(heldOut: readonly Prediction[], classCount: number): Cutoffs[] {
  const ladders = range(classCount).map((label) => {
    const own = heldOut.filter((prediction) => prediction.label === label);
    const tied = [...groupBy(own, ({ probabilities }) => probabilities[label])].sort(([a], [b]) => b - a);
    let [right, given] = [0, 1];
    return tied.map(([probability, some], rung) => {
      right += some.filter(({ truth }) => truth === label).length;
      given += some.length;
      const [below] = tied.at(rung + 1) ?? [1 / classCount];
      return { cutoff: (probability + below) / 2, precision: right / given };
    });
  });
  return PRECISIONS.map((asked) =>
    ladders.map((ladder) => ladder.findLast(({ precision }) => precision >= asked)?.cutoff ?? null),
  );
}

export const isSure = ({ label, probabilities }: Guess, cutoffs: Cutoffs): boolean =>
  probabilities[label] >= (cutoffs[label] ?? Infinity);

interface FoldPredictions {
  /** On the fold's own rows. */
  readonly tested: readonly Prediction[];
  /** On the other folds' rows, from which this fold takes its cutoffs. */
  readonly heldOut: readonly Prediction[];
}

/** The model's cutoffs for each precision, and what the same rule achieved in validation. */
export function abstentionsOf(
  heldOut: readonly Prediction[],
  folds: readonly FoldPredictions[],
  classCount: number,
): Abstention[] {
  const ofFolds = folds.map((fold) => cutoffsOf(fold.heldOut, classCount));
  const rows = folds.flatMap(({ tested }) => tested).length;
  return cutoffsOf(heldOut, classCount).map((cutoffs, at) => {
    const given = folds.flatMap(({ tested }, fold) => tested.filter((each) => isSure(each, ofFolds[fold][at])));
    const right = given.filter(({ label, truth }) => label === truth).length;
    return {
      precision: PRECISIONS[at],
      cutoffs,
      spared: given.length / rows,
      right: given.length > 0 ? right / given.length : null,
    };
  });
}

/** The row of the model's table for a precision, or for the next higher one. */
export function abstentionAt({ abstention }: Pick<Model, 'abstention'>, asked: number, file?: string): Abstention {
  const row = abstention?.find(({ precision }) => precision >= asked - 1e-9);
  if (row) return row;
  const remedy = 'Train it again with --precision, or with --learner forest.';
  throw new InputError({ file, problem: 'the model has not learned when to abstain', remedy });
}
