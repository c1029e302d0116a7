// What the checks need to know of a trial. A TrialRecord has it all, and so has a lockstep run.
import { range } from '../base/collections.js';
import { formatNumber } from '../base/text-table.js';
import { higherIsBetter, type StepMeasureKey } from '../measures/keys.js';
import { valueAt } from '../runs/figures.js';
import type { LabelStep, StepRecord, TrialKey } from '../runs/trial-record.js';
import type { StepQuality } from './step-quality.js';

export const GATED_MEASURES = ['jaccard', 'hausdorff'] as const;
export type GatedMeasure = (typeof GATED_MEASURES)[number];

export interface ScoredStep extends Pick<StepRecord, 'step' | 'measures' | 'editorMs' | 'accepted' | 'collateral'> {
  readonly action?: { readonly undo: boolean; readonly label?: number } | null;
  readonly effort?: Pick<StepRecord['effort'], 'seconds'>;
  readonly labels?: readonly Omit<LabelStep, 'change'>[];
  /** Absent at step 0, and where the case's masks are not at hand. */
  readonly quality?: StepQuality;
}

export interface ScoredTrial extends TrialKey {
  /** From step 0. */
  readonly steps: readonly ScoredStep[];
  readonly failure: { readonly message: string } | null;
}

/** A trial without its masks and strokes, so that all trials of a large run fit in memory. */
export function scoresOf({ case: name, editor, user, seed, steps, failure }: ScoredTrial): ScoredTrial {
  const scored = steps.map(({ step, measures, editorMs, accepted, collateral, effort, action, labels }) => ({
    ...{ step, measures, editorMs, accepted, collateral },
    effort: effort && { seconds: effort.seconds },
    action: action && { undo: action.undo, label: action.label },
    labels: labels?.map((each) => ({ label: each.label, measures: each.measures })),
  }));
  return { case: name, editor, user, seed, steps: scored, failure: failure && { message: failure.message } };
}

/** A trial on a label map, as one of its labels fares in it. */
export const ofLabel = <Trial extends ScoredTrial>(trial: Trial, label: number): Trial => ({
  ...trial,
  steps: trial.steps.map(({ labels, quality, ...step }) => ({
    ...step,
    measures: labels?.find((each) => each.label === label)?.measures ?? step.measures,
    quality: quality && (step.action?.label === label ? quality : SOUND_STEP),
    collateral: step.collateral?.filter((each) => each.label === label),
  })),
});

const SOUND_STEP: StepQuality = { isIdle: false, isStray: false, isForgetful: false };

export const startOf = (trial: ScoredTrial): number => valueAt(trial, 'jaccard', 0) ?? 0;

/** By how much `to` is worse than `from`; negative where it is better. */
export const worsening = (measure: StepMeasureKey, from: number, to: number): number =>
  higherIsBetter(measure) ? from - to : to - from;

/** A measure's two values at one step: before and after it, or in the base and the new run. */
export interface Shift {
  readonly step: number;
  readonly from: number;
  readonly to: number;
  readonly worseBy: number;
}

/** A shift for each of the steps 1..`lastStep` that has both values, the worst first. */
function shifts(
  measure: StepMeasureKey,
  lastStep: number,
  valuesAt: (step: number) => readonly [from: number | null, to: number | null],
): Shift[] {
  const all = range(lastStep).flatMap((index) => {
    const [from, to] = valuesAt(index + 1);
    return from === null || to === null ? [] : [{ step: index + 1, from, to, worseBy: worsening(measure, from, to) }];
  });
  return all.sort((a, b) => b.worseBy - a.worseBy);
}

/** What each step did to a measure, the worst first. */
export const stepShifts = (trial: ScoredTrial, measure: StepMeasureKey, lastStep = Infinity): Shift[] =>
  shifts(measure, Math.min(lastStep, trial.steps.length - 1), (step) => [
    valueAt(trial, measure, step - 1),
    valueAt(trial, measure, step),
  ]);

/** How another trial differs from the base at each of its steps, the worst first. */
export const shiftsBetween = (base: ScoredTrial, other: ScoredTrial, measure: StepMeasureKey): Shift[] =>
  shifts(measure, other.steps.length - 1, (step) => [valueAt(base, measure, step), valueAt(other, measure, step)]);

/** A value with its unit, to the precision at which the gate's margins show. */
export function shown(measure: string, value: number | null): string {
  if (value === null) return formatNumber(value, 0);
  if (measure.endsWith('_mm3')) return `${formatNumber(value, 0)} mm³`;
  if (measure.endsWith('_steps')) return formatNumber(value, 1);
  const isMm = ['hausdorff', 'hausdorff_rises', 'hd95', 'assd'].includes(measure);
  return isMm ? `${formatNumber(value, 2)} mm` : formatNumber(value, 4);
}
