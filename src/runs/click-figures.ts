// The figures by which tools for clicks are compared. docs/users.md defines them.
import { range } from '../base/collections.js';
import { partialMean, sum, type PartialMean } from '../base/summary-statistics.js';
import type { Summary, TrialFigures } from './figures-schema.js';
import type { Action, StepRecord, TrialRecord } from './trial-record.js';

/** The CVPR 2025 challenge scores this many clicks, */
export const CHALLENGE_CLICKS = 5;
/** and counts the surface Dice as 0 up to this Dice. */
const LEAST_DICE = 0.2;

type ClickFigures = NonNullable<TrialFigures['clicks']>;

const trapezoids = (values: readonly number[]): number => sum(values) - (values[0] + values[values.length - 1]) / 2;

/** A click, or a box of the challenge's opening round. */
const isClickOrOpening = ({ interaction }: Action): boolean =>
  interaction.kind === 'click' || interaction.round?.number === 0;

/** The challenge clicks once for each label, and then measures. For other users, each click is a round. */
const endsClickRound = ({ action }: StepRecord): boolean =>
  action?.interaction.kind === 'click' && (action.interaction.round?.last ?? true);

/** The step after each of the challenge's rounds of clicks. Null where the step limit came before the last. */
function scoredSteps({ steps, stop }: TrialRecord, limit: number): StepRecord[] | null {
  const ends = steps.filter(endsClickRound);
  if (limit < CHALLENGE_CLICKS || (stop === 'step-limit' && ends.length < CHALLENGE_CLICKS)) return null;
  // A trial that ended early keeps its last score.
  const last = stop === 'perfect' ? undefined : steps.findLast(({ surfaceDice }) => surfaceDice !== undefined);
  return range(CHALLENGE_CLICKS).map((round) => ends[round] ?? last ?? steps[steps.length - 1]);
}

/** Undefined where the user did anything but click. */
export function clickFiguresOf(trial: TrialRecord, toTarget: number | null, limit: number): ClickFigures | undefined {
  const { steps, failure } = trial;
  if ([...steps, failure].some((each) => each?.action && !isClickOrOpening(each.action))) return undefined;
  const clicksTo = (step: number): number =>
    steps.slice(0, step + 1).filter(({ action }) => action?.interaction.kind === 'click').length;
  const noc = toTarget === null ? limit : clicksTo(toTarget);
  const scored = scoredSteps(trial, limit);
  if (!scored) return { noc, dice_auc: null, nsd_auc: null, dice_final: null, nsd_final: null };
  const dices = scored.map(({ measures }) => measures.dice ?? 0);
  const nsds = scored.map(({ surfaceDice, measures }, round) =>
    dices[round] > LEAST_DICE ? (surfaceDice ?? measures.nsd ?? 0) : 0,
  );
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
