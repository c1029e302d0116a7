// The figures by which tools for clicks are compared. docs/users.md defines them.
import { range } from '../base/collections.js';
import { partialMean, sum, type PartialMean } from '../base/summary-statistics.js';
import type { StepMeasures } from '../measures/keys.js';
import type { Summary, TrialFigures } from './figures-schema.js';
import type { TrialRecord } from './trial-record.js';

/** The CVPR 2025 challenge scores this many clicks, */
export const CHALLENGE_CLICKS = 5;
/** and counts the surface Dice as 0 up to this Dice. */
const LEAST_DICE = 0.2;

type ClickFigures = NonNullable<TrialFigures['clicks']>;

const trapezoids = (values: readonly number[]): number => sum(values) - (values[0] + values[values.length - 1]) / 2;

/** Undefined where the user did anything but click. */
export function clickFiguresOf(trial: TrialRecord, toTarget: number | null, limit: number): ClickFigures | undefined {
  const { steps, failure } = trial;
  if ([...steps, failure].some((each) => each?.action && each.action.interaction.kind !== 'click')) return undefined;
  const noc = toTarget ?? limit;
  if (limit < CHALLENGE_CLICKS) return { noc, dice_auc: null, nsd_auc: null, dice_final: null, nsd_final: null };
  const curve = (valueOf: (measures: StepMeasures) => number | null): number[] =>
    range(CHALLENGE_CLICKS).map((click) => valueOf(steps[Math.min(click + 1, steps.length - 1)].measures) ?? 0);
  const dices = curve(({ dice }) => dice);
  const nsds = curve(({ dice, nsd }) => ((dice ?? 0) > LEAST_DICE ? nsd : 0));
  const last = CHALLENGE_CLICKS - 1;
  return {
    noc,
    dice_auc: trapezoids(dices),
    nsd_auc: trapezoids(nsds),
    dice_final: dices[last],
    nsd_final: nsds[last],
  };
}

/** Undefined unless every trial has the figures. */
export function meanClickFigures(trials: readonly (ClickFigures | undefined)[]): Summary['clicks'] {
  if (!trials.every((each) => each !== undefined)) return undefined;
  const meanOf = (key: keyof ClickFigures): PartialMean => partialMean(trials.map((each) => each[key]));
  return {
    noc: meanOf('noc'),
    dice_auc: meanOf('dice_auc'),
    nsd_auc: meanOf('nsd_auc'),
    dice_final: meanOf('dice_final'),
    nsd_final: meanOf('nsd_final'),
  };
}
