// The rule for errors under which the recorded choices are likeliest.
import { memoized } from '../base/collections.js';
import { seededRandom } from '../base/random.js';
import { sum } from '../base/summary-statistics.js';
import type { MaskError } from '../measures/errors.js';
import { Attention } from '../user/attention.js';
import { usableViews } from '../user/choose-slice.js';
import type { Turn } from '../user/compose.js';
import { ofWorstLabel } from '../user/labels.js';
import { ERROR_PARTS } from '../user/parts.js';
import { PAPER_WEIGHTS } from '../user/rating.js';
import { ERROR_RULES, type ErrorRule } from '../user/schema.js';
import { VIEWS } from '../volume/view.js';
import { bestOf, inPercent, shareOf, type Estimate } from './estimate.js';
import type { Aimed, Observation } from './recordings.js';

/** The share of choices that follow no rule, or whose error was misread from the drawing. */
const LAPSE = 0.1;
/** What a further setting has to gain in log-likelihood. */
export const COST_OF_A_SETTING = 3;

const MODELS = [false, true].flatMap((worstFirst) =>
  [false, true].flatMap((persistent) => ERROR_RULES.map((rule) => ({ rule, persistent, worstFirst }))),
);

export const turnAt = ({ situation, earlier }: Observation): Turn => ({
  situation,
  step: earlier.length + 1,
  weights: PAPER_WEIGHTS,
  random: seededRandom('fit'),
});

/** The errors that a user would consider, if it had made the recording's earlier choices. */
function candidatesOf({ situation, earlier }: Observation, persistent: boolean): MaskError[] {
  const attention = new Attention(persistent);
  attention.recall(earlier);
  return attention.candidates(situation.errors, usableViews(situation.grid, VIEWS));
}

function chanceOf(seen: Aimed, rule: ErrorRule, candidates: readonly MaskError[]): number {
  const { error } = seen.target;
  if (!candidates.includes(error)) return 0;
  if (rule === 'random') return 1 / candidates.length;
  if (rule === 'weighted') return error.voxels / sum(candidates.map(({ voxels }) => voxels));
  return Number(ERROR_PARTS[rule](candidates, turnAt(seen))[0].item === error);
}

/** The chance of the recorded choice under each of `MODELS`. */
const chancesOf = memoized((seen: Aimed): number[] => {
  const [free, pursued] = [false, true].map((persistent) => candidatesOf(seen, persistent));
  const known = new Map<string, number>();
  return MODELS.map(({ rule, persistent, worstFirst }) => {
    const all = persistent ? pursued : free;
    const candidates = worstFirst ? ofWorstLabel(all, seen.situation) : all;
    const key = `${rule} ${candidates.map(({ runs, label }) => `${label}:${runs[0]}`).join()}`;
    const chance = known.get(key) ?? chanceOf(seen, rule, candidates);
    known.set(key, chance);
    return chance;
  });
});

export function errorChoiceOf(aimed: readonly Aimed[]): Estimate[] {
  const choices = aimed.filter(({ situation }) => situation.errors.length > 1);
  if (choices.length === 0) return [];
  const likelihoodOf = (seen: Aimed, model: number): number => {
    const { errors } = seen.situation;
    const byChance = (1 / errors.length + chanceOf(seen, 'weighted', errors)) / 2;
    return Math.log((1 - LAPSE) * chancesOf(seen)[model] + LAPSE * byChance);
  };
  const { rule, persistent, worstFirst, index } = bestOf(
    MODELS.map((model, index) => {
      const cost = COST_OF_A_SETTING * (Number(model.persistent) + Number(model.worstFirst));
      return { ...model, index, score: sum(choices.map((seen) => likelihoodOf(seen, index))) - cost };
    }),
  );
  const agreeing = shareOf(choices, (seen) => chancesOf(seen)[index] === 1);
  const isByChance = rule === 'weighted' || rule === 'random';
  return [
    {
      settings: { error: rule, ...(persistent && { persistent }), ...(worstFirst && { worst_label_first: true }) },
      actions: choices.length,
      basis: isByChance ? 'no fixed rule foretells the choices' : `it foretells ${inPercent(agreeing)} of the choices`,
    },
  ];
}
