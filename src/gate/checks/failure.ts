// A crash, a time-out or an empty mask that the base did not have, and a run that never asked the editor anything.
import { groupBy } from '../../base/collections.js';
import { valueAt } from '../../runs/figures.js';
import { shown, type ScoredTrial } from '../scores.js';
import { finding, findingAt, findingsIn, placeOf, type Check, type Finding, type Observation } from '../verdict.js';
import { byLabel, type TrialPair } from './pair.js';

/** The step that the editor did not survive; Infinity where it did not fail. */
const failedStep = ({ failure, steps }: ScoredTrial): number => (failure ? steps.length : Infinity);

const failureFinding = (check: Check, trial: ScoredTrial): Finding =>
  findingAt(placeOf(trial, trial.steps.length), { check, message: trial.failure?.message ?? '' });

export const failuresIn = (trials: readonly ScoredTrial[]): Finding[] =>
  trials.filter(({ failure }) => failure).map((trial) => failureFinding('failure', trial));

/** An editor that completed no edit would pass whatever it does. One that is `found` to fail needs no such finding. */
export const untestedIn = (trials: readonly ScoredTrial[], found = failuresIn(trials)): Finding[] =>
  [...groupBy(trials, ({ editor }) => editor)].flatMap(([editor, own]) => {
    if (own.some(({ steps }) => steps.length > 1) || found.some((each) => each.editor === editor)) return [];
    const message =
      'no trial made an edit, so the editor was not tested. Each initial mask is already right or at stop_at, ' +
      'or the user has no gesture for it. Give cases that have something to correct';
    return finding({ check: 'missing', editor, outcome: 'unsure', aspect: 'edits', message });
  });

/** `given` holds the masks that the editor was given, which for lockstep are the base's. */
function emptied(pair: TrialPair, check: 'failure' | 'lockstep', leastJaccard: number): Finding | undefined {
  const findings = byLabel(pair).flatMap(({ group, pair: { base, next, lockstep, mirror } }) => {
    const [answers, given] = check === 'lockstep' ? [lockstep?.steps ?? [], base] : [next.steps, next];
    const isNew = (step: number): boolean =>
      valueAt(base, 'hausdorff', step) !== null &&
      (valueAt(step > 0 ? given : base, 'jaccard', Math.max(0, step - 1)) ?? 0) >= leastJaccard &&
      (check === 'lockstep' || mirror?.steps.at(step)?.measures.hausdorff !== null);
    const step = answers.find((each) => each.measures.hausdorff === null && isNew(each.step))?.step;
    if (step === undefined) return [];
    const was = valueAt(base, 'hausdorff', step);
    const message = `the mask is empty, so hausdorff has no value; the base has ${shown('hausdorff', was)}`;
    return findingAt(placeOf(next, step), {
      check,
      ...group,
      measure: 'hausdorff',
      base: was,
      aspect: 'empty',
      message,
    });
  });
  return findings.at(0);
}

function observe(pair: TrialPair, leastJaccard: number): Observation[] {
  const { base, next, lockstep, mirror } = pair;
  const isNew = (trial: ScoredTrial): boolean => failedStep(trial) < failedStep(base);
  const failsAlike = isNew(next) && mirror !== undefined && failedStep(mirror) === failedStep(next);
  const found =
    (isNew(next) && !failsAlike ? failureFinding('failure', next) : emptied(pair, 'failure', leastJaccard)) ??
    (lockstep && isNew(lockstep) ? failureFinding('lockstep', lockstep) : emptied(pair, 'lockstep', leastJaccard));
  if (found) return [found];
  if (next.failure) {
    const likeness = failsAlike ? 'as the old version does on the same input' : 'as it did in the base';
    return [`${next.editor} fails on ${next.case}, ${likeness}: ${next.failure.message}`];
  }
  if (!base.failure) return [];
  const message = `it no longer fails; in the base, ${base.failure.message}`;
  return [findingAt(placeOf(next, base.steps.length), { check: 'failure', outcome: 'pass', message, example: null })];
}

/** An emptied mask counts where the editor was given one of at least `leastJaccard`. */
export function checkFailures(pairs: readonly TrialPair[], leastJaccard: number): Observation[] {
  const seen = pairs.flatMap((pair) => observe(pair, leastJaccard));
  return [
    ...seen,
    ...untestedIn(
      pairs.map(({ next }) => next),
      findingsIn(seen, 'fail'),
    ),
  ];
}
