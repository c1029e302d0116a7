// The simplest oracle, which any learned one has to beat.
import { withAttributes, type Examples } from '../../src/oracles/learned/examples.js';
import { conditionsOf, sidesOf } from '../../src/oracles/learned/learners/tree.js';
import { majorityRule, wrong, type Rule } from '../../src/oracles/learned/rules.js';

/** The one cut in Dice that gets most of the pairs right. */
export function bestDiceThreshold(examples: Examples): Rule[] {
  const [column] = withAttributes(examples, ['dice']).columns;
  const rulesAt = (threshold: number): Rule[] =>
    sidesOf(examples, { column, threshold }).map((side, place) =>
      majorityRule([conditionsOf({ column, threshold })[place]], side),
    );
  const errors = ([low, high]: readonly Rule[]): number => wrong(low) + wrong(high);
  return column.rows.map((row) => rulesAt(column.values[row])).reduce((a, b) => (errors(b) < errors(a) ? b : a));
}
