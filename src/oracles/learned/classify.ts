// A model at work: does a mask agree with an earlier one?
import type { Measures } from '../../measures/keys.js';
import { measureMasks, type MeasureSettings } from '../../measures/measure.js';
import type { Grid } from '../../volume/grid.js';
import { anyLabel, sameLabelMasks, type LabelMasks } from '../../volume/label-masks.js';
import { isEmpty } from '../../volume/mask.js';
import { abstentionAt, isSure } from './abstention.js';
import { importancesOf } from './forest-text.js';
import type { Abstention, Model } from './model-file.js';
import { guessOf } from './prediction.js';
import type { Classification } from './results.js';
import { ruleText } from './rule-text.js';
import { errorRate, holds, type Rule } from './rules.js';
import { isStructureKey, JUDGING_DEFAULTS, type AttributeKey } from './settings.js';
import { measureStructure } from './structure.js';
import { CONSISTENCIES, type Consistency } from './verdicts.js';

export interface MeasuredPair {
  /** How many of the two masks are empty. */
  readonly emptyMasks: number;
  readonly areSame?: boolean;
  readonly measures: Partial<Measures<string>>;
}

/** When the model's word is taken: by a precision, or where its rule erred on at most a share of its training rows. */
export type Trust = Abstention | { readonly maxError: number };

export const ownTrust = (model: Model): Trust =>
  model.precision === undefined ? { maxError: JUDGING_DEFAULTS.maxError } : abstentionAt(model, model.precision);

/** The earlier masks take the place of the reference. All but the structure measures see the labels joined. */
export function measurePair(
  masks: LabelMasks,
  earlier: LabelMasks,
  grid: Grid,
  keys: readonly AttributeKey[],
  settings: MeasureSettings,
): MeasuredPair {
  const [now, then] = [masks, earlier].map(anyLabel);
  const ofForeground = keys.flatMap((key) => (isStructureKey(key) ? [] : key));
  return {
    emptyMasks: [now, then].filter(isEmpty).length,
    areSame: sameLabelMasks(masks, earlier),
    measures: {
      ...measureMasks(now, then, grid.spacingMm, ofForeground, settings),
      ...(ofForeground.length < keys.length && measureStructure(masks, earlier, grid)),
    },
  };
}

const NAMED_ATTRIBUTES = 3;

function forestReason(trees: readonly (readonly Rule[])[], { measures }: MeasuredPair): string {
  const named = importancesOf(trees).slice(0, NAMED_ATTRIBUTES);
  return named.map(([name]) => `${name} ${Number(measures[name]?.toPrecision(3))}`).join(', ') || 'always';
}

const certain = (consistency: Consistency, reason: string): Classification => ({
  consistency,
  rule: `${reason}: ${consistency}`,
  errorRate: 0,
  trusted: true,
});

export function classify(model: Model, pair: MeasuredPair, trust = ownTrust(model)): Classification {
  const { emptyMasks, areSame, measures } = pair;
  if (emptyMasks === 2) return certain('consistent', 'both masks are empty');
  if (areSame) return certain('consistent', 'the masks are the same');
  if (emptyMasks === 1) return certain('inconsistent', 'one mask is empty');

  const { rules, trees, classes } = model;
  const fits = ({ when }: Rule): boolean => when.every((test) => holds(test, measures[test.attribute] ?? NaN));
  const fired = (trees ?? [rules]).flatMap((each) => each.find(fits) ?? []);
  const guess = guessOf(fired);
  const [consistency, probability] = [CONSISTENCIES[guess.label], guess.probabilities[guess.label]];
  const found = trees
    ? {
        rule: `${forestReason(trees, pair)}: ${consistency} (p = ${probability.toFixed(2)})`,
        errorRate: 1 - probability,
      }
    : { rule: ruleText(fired[0], classes), errorRate: errorRate(fired[0]) };
  const trusted = 'cutoffs' in trust ? isSure(guess, trust.cutoffs) : found.errorRate <= trust.maxError;
  return { consistency, ...found, trusted };
}
