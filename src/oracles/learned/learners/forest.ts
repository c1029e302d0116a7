// A forest of ml-cart's trees. Each learns from a random part of the rows (Breiman, "Bagging Predictors", 1996) and of
// the attributes (Ho, "The Random Subspace Method for Constructing Decision Forests", 1998).
import { groupBy, range } from '../../../base/collections.js';
import { seededRandom, type Random } from '../../../base/random.js';
import { sum } from '../../../base/summary-statistics.js';
import { attributesOf, where, withAttributes, type Examples } from '../examples.js';
import { rowsByGroup } from '../folds.js';
import { guessOf, type Learned, type Prediction } from '../prediction.js';
import { rulesFired, type Rule } from '../rules.js';
import { directionOf } from '../structure.js';
import { CONSISTENCIES } from '../verdicts.js';
import type { TrainingSettings } from '../settings.js';
import { grownTree, type Trimming } from './cart.js';

const TREES = 100;
/** The share of distinct items that a bootstrap sample holds. */
const SHARE_OF_GROUPS = 0.632;
/** ml-cart's time grows with the attributes, and with the square of the rows. */
const MOST_ROWS = 256;
const MOST_ATTRIBUTES = 12;
const LEAST_ATTRIBUTES = 3;
/** The values of `minLeaf` among which it chooses. */
const LEAF_SIZES = [1, 2, 4, 8];

interface Tree {
  readonly leavesFor: (trimming: Trimming) => Rule[];
  /** The rows of the groups that it did not learn from. */
  readonly unseen: Examples;
}

/** Whole groups are drawn, so that a tree's unseen rows are as new to it as another patient's. */
function randomTree(examples: Examples, groups: readonly number[][], minLeaf: number, random: Random): Tree {
  const drawn = random.shuffled(groups).slice(0, Math.max(1, Math.round(SHARE_OF_GROUPS * groups.length)));
  const seen = new Set(drawn.flat());
  const taken = new Set(random.shuffled([...seen]).slice(0, MOST_ROWS));
  const all = attributesOf(examples);
  const count = Math.min(Math.max(Math.ceil(all.length / 2), LEAST_ATTRIBUTES), MOST_ATTRIBUTES);
  const own = withAttributes(examples, random.shuffled(all).slice(0, count));
  const sample = where(own, (row) => taken.has(row));
  return { leavesFor: grownTree(sample, minLeaf), unseen: { ...own, rows: own.rows.filter((row) => !seen.has(row)) } };
}

/** No split may say that a larger difference between two masks makes them more likely to be consistent. */
function isMonotone(attribute: string, low: readonly number[], high: readonly number[]): boolean {
  const gain = high[0] / sum(high) - low[0] / sum(low);
  return gain * directionOf(attribute) >= 0;
}

/** The forest with leaves of one size, and its prediction for each row by the trees that have not seen it. */
function trimmed(grown: readonly Tree[], { labels, classes }: Examples, minLeaf: number): Required<Learned> {
  const allows = classes.join() === CONSISTENCIES.join() ? isMonotone : undefined;
  const trees = grown.map(({ leavesFor }) => leavesFor({ minLeaf, joinsAlike: false, allows }));
  const votes = grown.flatMap(({ unseen }, tree) =>
    rulesFired(trees[tree], unseen).map((leaf, place) => ({ row: unseen.rows[place], leaf })),
  );
  const heldOut = Array.from(
    groupBy(votes, ({ row }) => row),
    ([row, own]) => ({ truth: labels[row], ...guessOf(own.map(({ leaf }) => leaf)) }),
  );
  return { rules: [], trees, minLeaf, heldOut };
}

const brierScore = (predictions: readonly Prediction[]): number =>
  sum(predictions.flatMap(({ truth, probabilities }) => probabilities.map((p, at) => (p - Number(at === truth)) ** 2)));

/** Unless it is fixed, the size of the leaves is that which gives the best probabilities on unseen rows. */
export function forest(
  examples: Examples,
  settings: Pick<TrainingSettings, 'minLeaf' | 'isLeafFixed' | 'seed'>,
): Learned {
  const sizes = settings.isLeafFixed ? [settings.minLeaf] : LEAF_SIZES;
  const groups = rowsByGroup(examples);
  const random = seededRandom(settings.seed, 'forest');
  const grown = range(TREES).map(() => randomTree(examples, groups, sizes[0], random));
  return sizes
    .map((minLeaf) => trimmed(grown, examples, minLeaf))
    .reduce((best, other) => (brierScore(other.heldOut) < brierScore(best.heldOut) ? other : best));
}
