// Figures for a whole trial, and their means over trials. docs/measures.md defines them.
import { groupBy, range } from '../base/collections.js';
import { largest, mean, median, partialMean, sum, type PartialMean } from '../base/summary-statistics.js';
import type { StepMeasureKey } from '../measures/keys.js';
import type { Setback, Summary, TrialFigures } from './figures-schema.js';
import type { Effort } from '../user/effort.js';
import { clickFiguresOf, meanClickFigures } from './click-figures.js';
import type { StepRecord, TrialRecord } from './trial-record.js';

export type { Setback, Summary, TrialFigures };

/** The steps that a radiologist would spend on one object, by the sketch-editing paper. */
export const CLINICAL_STEPS = 5;
/** That paper's overlap between two people. */
export const DEFAULT_TARGET_JACCARD = 0.87;
/** A step is a setback where it loses more than this. */
export const SETBACK_MARGINS = { jaccard: 0.01, hausdorff: 1 } as const;

interface Measured {
  readonly steps: readonly Pick<StepRecord, 'step' | 'measures'>[];
}

/** A measure after a step. A trial that stopped earlier keeps its last value. */
export const valueAt = ({ steps }: Measured, key: StepMeasureKey, step: number): number | null =>
  steps[Math.min(step, steps.length - 1)].measures[key];

/** A measure after each of steps 0..`stepCount`. */
const curveOf = (trial: Measured, key: StepMeasureKey, stepCount: number): (number | null)[] =>
  range(stepCount + 1).map((step) => valueAt(trial, key, step));

/** The mean of a measure over steps 1..`stepCount`, where it exists. */
export const auc = (trial: Measured, key: StepMeasureKey, stepCount: number): number | null =>
  partialMean(curveOf(trial, key, stepCount).slice(1)).mean;

/** The first step at or above a Jaccard index, from 0; null for a miss. For a user who clicks this is NoC. */
const stepsToTarget = ({ steps }: Measured, targetJaccard: number): number | null =>
  steps.find(({ measures }) => (measures.jaccard ?? 0) >= targetJaccard)?.step ?? null;

export function setbacksOf({ steps }: Measured): Setback[] {
  return steps.slice(1).flatMap(({ step, measures }, previous) =>
    (['jaccard', 'hausdorff'] as const).flatMap((measure) => {
      const [before, after] = [steps[previous].measures[measure], measures[measure]];
      if (before === null) return [];
      const setback = { step, measure, before, after };
      return severityOf(setback) > 1 ? [setback] : [];
    }),
  );
}

/** A setback's loss as a multiple of its measure's margin. */
function severityOf({ measure, before, after }: Setback): number {
  if (after === null) return Infinity;
  return (measure === 'jaccard' ? before - after : after - before) / SETBACK_MARGINS[measure];
}

/** The step that lost most or gained least, with its loss as a multiple of a setback's margin. Null without a step. */
export function worstStepOf({ steps }: Measured): { step: number; harm: number } | null {
  const harms = steps.slice(1).map(({ step, measures }, previous) => {
    const [overlap, distance] = (['jaccard', 'hausdorff'] as const).map((measure) => {
      const before = steps[previous].measures[measure];
      return before === null
        ? 0
        : Math.min(severityOf({ step, measure, before, after: measures[measure] }), Number.MAX_VALUE);
    });
    // A gain in one measure does not make up for a loss in the other.
    return { step, harm: overlap > 0 || distance > 0 ? Math.max(overlap, distance) : overlap + distance };
  });
  return harms.sort((a, b) => b.harm - a.harm).at(0) ?? null;
}

const worstOf = <Found extends Setback>(setbacks: readonly Found[]): Found | null =>
  setbacks.reduce<Found | null>((worst, next) => (worst && severityOf(worst) >= severityOf(next) ? worst : next), null);

type SummaryMeasure = keyof TrialFigures['final'];
const byMeasure = <Value>(valueOf: (key: SummaryMeasure) => Value): Record<SummaryMeasure, Value> => ({
  jaccard: valueOf('jaccard'),
  dice: valueOf('dice'),
  hausdorff: valueOf('hausdorff'),
});

type TotalEffort = TrialFigures['effort'];

const effortBy = (totalOf: (key: keyof Effort, name: keyof TotalEffort) => number): TotalEffort => ({
  stroke_mm: totalOf('strokeMm', 'stroke_mm'),
  slice_changes: totalOf('sliceChanges', 'slice_changes'),
  view_changes: totalOf('viewChanges', 'view_changes'),
  seconds: totalOf('seconds', 'seconds'),
});

export function figuresOf(trial: TrialRecord, settings: { steps: number; targetJaccard: number }): TrialFigures {
  const { steps } = trial;
  const setbacks = setbacksOf(trial);
  const toTarget = stepsToTarget(trial, settings.targetJaccard);
  const toAcceptance = steps.find((step) => step.accepted)?.step ?? null;
  const secondsTo = (step: number | null): number | null =>
    step && sum(steps.slice(0, step + 1).map(({ effort }) => effort.seconds));
  return {
    case: trial.case,
    editor: trial.editor,
    user: trial.user,
    seed: trial.seed,
    stop: trial.stop,
    failure: trial.failure?.message ?? null,
    start: byMeasure((key) => valueAt(trial, key, 0)),
    at_5: byMeasure((key) => valueAt(trial, key, CLINICAL_STEPS)),
    final: byMeasure((key) => valueAt(trial, key, settings.steps)),
    auc: byMeasure((key) => auc(trial, key, settings.steps)),
    steps_to_target: toTarget,
    steps_to_target_capped: toTarget ?? settings.steps,
    seconds_to_target: secondsTo(toTarget),
    ...(steps[0].accepted !== undefined && {
      steps_to_acceptance: toAcceptance,
      steps_to_acceptance_capped: toAcceptance ?? settings.steps,
      seconds_to_acceptance: secondsTo(toAcceptance),
    }),
    setbacks: { count: new Set(setbacks.map(({ step }) => step)).size, worst: worstOf(setbacks) },
    effort: effortBy((key) => sum(steps.map(({ effort }) => effort[key]))),
    clicks: clickFiguresOf(trial, toTarget, settings.steps),
    waiting_seconds: sum(steps.slice(1).map(({ editorMs }) => editorMs)) / 1000,
    editor_ms: steps.length > 1 ? median(steps.slice(1).map(({ editorMs }) => editorMs)) : null,
  };
}

/**
 * What a miss counts as: the longest of a user's trials, since its own time would favour an editor that crashes at once.
 * Null where none ran to its limit, so that nothing shows how long a whole trial takes.
 */
const secondsOfMiss = (ofUser: readonly TrialFigures[]): number | null =>
  ofUser.some(({ stop }) => stop === 'step-limit' || stop === 'time-limit')
    ? largest(ofUser.map(({ effort }) => effort.seconds))
    : null;

/** The means over the trials of each editor with each user. */
export function summarise(figures: readonly TrialFigures[]): Summary[] {
  return [...groupBy(figures, ({ editor, user }) => JSON.stringify([editor, user])).values()].map((trials) => {
    const meanOf = (valueOf: (trial: TrialFigures) => number | null): PartialMean => partialMean(trials.map(valueOf));
    const meansOf = (name: 'start' | 'at_5' | 'final' | 'auc'): Summary['final'] =>
      byMeasure((key) => meanOf((trial) => trial[name][key]));
    const worstOfEach = trials.flatMap(({ setbacks: { worst }, case: name, seed }) =>
      worst ? [{ ...worst, case: name, seed }] : [],
    );
    const missSeconds = secondsOfMiss(figures.filter(({ user }) => user === trials[0].user));
    const cappedSeconds = (key: 'seconds_to_target' | 'seconds_to_acceptance'): number | null => {
      const capped = meanOf((trial) => trial[key] ?? missSeconds);
      return capped.missing > 0 ? null : capped.mean;
    };
    const editTimes = trials.map(({ editor_ms }) => editor_ms).filter((ms) => ms !== null);
    return {
      editor: trials[0].editor,
      user: trials[0].user,
      trials: trials.length,
      failures: trials.filter(({ failure }) => failure !== null).length,
      start: meansOf('start'),
      at_5: meansOf('at_5'),
      final: meansOf('final'),
      auc: meansOf('auc'),
      steps_to_target: meanOf((trial) => trial.steps_to_target),
      steps_to_target_capped: mean(trials.map((trial) => trial.steps_to_target_capped)),
      seconds_to_target: meanOf((trial) => trial.seconds_to_target),
      seconds_to_target_capped: cappedSeconds('seconds_to_target'),
      ...('steps_to_acceptance' in trials[0] && {
        steps_to_acceptance: meanOf((trial) => trial.steps_to_acceptance ?? null),
        steps_to_acceptance_capped: mean(trials.flatMap((trial) => trial.steps_to_acceptance_capped ?? [])),
        seconds_to_acceptance: meanOf((trial) => trial.seconds_to_acceptance ?? null),
        seconds_to_acceptance_capped: cappedSeconds('seconds_to_acceptance'),
      }),
      setbacks: { count: sum(trials.map(({ setbacks }) => setbacks.count)), worst: worstOf(worstOfEach) },
      effort: effortBy((_, name) => mean(trials.map(({ effort }) => effort[name]))),
      clicks: editTimes.length > 0 ? meanClickFigures(trials.map(({ clicks }) => clicks)) : undefined,
      waiting_seconds: mean(trials.map(({ waiting_seconds }) => waiting_seconds)),
      editor_ms: editTimes.length > 0 ? median(editTimes) : null,
    };
  });
}
