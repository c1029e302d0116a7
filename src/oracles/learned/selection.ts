// Choosing the attributes to learn from.
import { range } from '../../base/collections.js';
import { seededRandom } from '../../base/random.js';
import { sum } from '../../base/summary-statistics.js';
import { correlationsOf, exhaustiveSearch, merit } from './cfs.js';
import { attributesOf, withAttributes, type Examples } from './examples.js';
import { groupCount, stratifiedFolds } from './folds.js';
import { c45 } from './learners/c45.js';
import { rulesFired } from './rules.js';
import type { TrainingSettings } from './settings.js';

/** With more attributes than this, the exhaustive search of CFS gives way to the forward search. */
export const MAX_EXHAUSTIVE = 20;
const WRAPPER_FOLDS = 5;

type Settings = Pick<TrainingSettings, 'select' | 'minLeaf' | 'seed'>;

/** The examples with only the attributes that the method selects, which may be none. */
export function selected(examples: Examples, settings: Settings): Examples {
  if (settings.select === 'none') return examples;
  return withAttributes(examples, settings.select === 'cfs' ? byCfs(examples) : byWrapper(examples, settings));
}

function byCfs(examples: Examples): string[] {
  const correlations = correlationsOf(examples);
  const { names } = correlations;
  const places =
    names.length <= MAX_EXHAUSTIVE
      ? exhaustiveSearch(correlations)
      : forwardSearch(range(names.length), (subset) => merit(correlations, subset));
  return places.map((place) => names[place]);
}

/** The attributes on which C4.5 does best in a cross-validation of its own. As in the paper, it serves all learners. */
function byWrapper(examples: Examples, settings: Settings): string[] {
  if (groupCount(examples) < 2) return attributesOf(examples);
  const folds = stratifiedFolds(examples, WRAPPER_FOLDS, seededRandom(settings.seed, 'wrapper'));
  return forwardSearch(attributesOf(examples), (names) => {
    const hits = folds.map(({ training, test }) => {
      const fired = rulesFired(c45(withAttributes(training, names), settings), test);
      return test.rows.filter((row, place) => fired[place].label === test.labels[row]).length;
    });
    return sum(hits);
  });
}

/** Starts from no item, and adds the best one for as long as that raises the score. */
function forwardSearch<Item>(items: readonly Item[], scoreOf: (subset: readonly Item[]) => number): Item[] {
  let [chosen, score]: [Item[], number] = [[], scoreOf([])];
  for (;;) {
    const options = items.filter((item) => !chosen.includes(item)).map((item) => [...chosen, item]);
    const scores = options.map(scoreOf);
    const best = Math.max(...scores);
    if (best <= score) return chosen;
    [chosen, score] = [options[scores.indexOf(best)], best];
  }
}
