// Both editors were given the same masks and interactions, so a difference is the editor's and not the loop's.
import { mean, sum } from '../../base/summary-statistics.js';
import { counted } from '../../base/text-table.js';
import { valueAt } from '../../runs/figures.js';
import type { Margins } from '../../suites/gate-keys.js';
import { shiftsBetween, shown, type GatedMeasure, type ScoredTrial, type Shift } from '../scores.js';
import { finding, findingAt, placeOf, type Finding, type Place } from '../verdict.js';
import type { PairCheck, TrialPair } from './pair.js';

/** The share of its gain that a step has to lose for a distance that stays to count. */
const LOST_STEP = 0.1;
/** By how many standard deviations a loss of gain has to stand out from chance. */
const CLEAR_Z = 2;

interface LockstepShift extends Shift {
  readonly place: Place;
  /** The measure of the mask that both editors were given. */
  readonly given: number | null;
}

function valueGivenAt(base: ScoredTrial, measure: GatedMeasure, step: number): number | null {
  return base.steps[step].action?.undo ? valueGivenAt(base, measure, step - 1) : valueAt(base, measure, step - 1);
}

/** Every step of every pair that ran in lockstep, the worst first. */
export function lockstepShifts(pairs: readonly TrialPair[], measure: GatedMeasure): LockstepShift[] {
  const all = pairs.flatMap(({ base, lockstep }) => {
    if (!lockstep) return [];
    return shiftsBetween(base, lockstep, measure).map(({ step, from, to, worseBy }) => {
      return { step, from, to, worseBy, place: placeOf(lockstep, step), given: valueGivenAt(base, measure, step) };
    });
  });
  return all.sort((a, b) => b.worseBy - a.worseBy);
}

/**
 * A step's loss in jaccard as a share of what the step does to it, from −1 to 1. An edit that is ignored loses 1, in a
 * nodule as in a liver, where a whole step hardly moves the overlap.
 */
function lostShare({ from, to, given, worseBy }: LockstepShift): number {
  const effect = Math.max(...[from - (given ?? 0), to - (given ?? 0), worseBy].map(Math.abs));
  return worseBy === 0 ? 0 : worseBy / effect;
}

export const lostShares = (pairs: readonly TrialPair[]): number[] => lockstepShifts(pairs, 'jaccard').map(lostShare);

/**
 * The steps whose hausdorff is past the margin, worse for `sign` 1 and better for −1, the furthest first. One voxel that
 * is left of a mended error keeps the distance where it was, so the step must also do harm or lose some of its gain.
 */
export function stepsPast(pair: TrialPair, marginMm: number, sign: 1 | -1): LockstepShift[] {
  const shares = new Map(lockstepShifts([pair], 'jaccard').map((shift) => [shift.step, lostShare(shift)]));
  const counts = ({ step, from, to, given }: LockstepShift): boolean =>
    Math.max(from, to) > (given ?? 0) + marginMm || sign * (shares.get(step) ?? 0) >= LOST_STEP;
  const past = lockstepShifts([pair], 'hausdorff').filter((shift) => sign * shift.worseBy > marginMm && counts(shift));
  return sign > 0 ? past : past.reverse();
}

function stepFindings(pair: TrialPair, marginMm: number): Finding[] {
  const worse = stepsPast(pair, marginMm, 1);
  const past = worse.length > 0 ? worse : stepsPast(pair, marginMm, -1);
  if (past.length === 0) return [];
  const [{ place, from, to }, ...rest] = past;
  const others = rest.length > 0 ? ` (and likewise at ${counted(rest.length, 'other step')})` : '';
  const message = `given the base's mask and stroke, hausdorff is ${shown('hausdorff', to)}, not ${shown('hausdorff', from)}${others}`;
  const outcome = worse.length > 0 ? 'fail' : 'pass';
  return [findingAt(place, { check: 'lockstep', measure: 'hausdorff', base: from, new: to, outcome, message })];
}

/** The sum of some values, in standard deviations of the sum that they would have with random signs. */
const zScore = (values: readonly number[]): number => sum(values) / Math.sqrt(sum(values.map((value) => value ** 2)));

function overlapFindings(pairs: readonly TrialPair[], margins: Margins): Finding[] {
  const shifts = lockstepShifts(pairs, 'jaccard');
  const [was, now] = [mean(shifts.map(({ from }) => from)), mean(shifts.map(({ to }) => to))];
  const shares = shifts.map(lostShare);
  const isPast = (sign: number): boolean =>
    sign * (was - now) > margins.lockstep_jaccard ||
    (sign * mean(shares) > margins.lockstep_gain && sign * zScore(shares) >= CLEAR_Z);
  // Where the mean overlap is clearly better, many small losses do not outweigh it.
  const isWorse = now - was <= margins.lockstep_jaccard && isPast(1);
  if (!isWorse && !isPast(-1)) return [];
  const { place } = shifts[isWorse ? 0 : shifts.length - 1];
  const gain = `a step gains ${Math.abs(100 * mean(shares)).toFixed(0)}% ${mean(shares) > 0 ? 'less' : 'more'} on average`;
  const overlap = `the mean jaccard of ${counted(shifts.length, 'step')} is ${shown('jaccard', now)}, not ${shown('jaccard', was)}`;
  const values = { measure: 'jaccard', base: was, new: now, outcome: isWorse ? 'fail' : 'pass' } as const;
  const message = `given the base's masks and strokes, ${gain}, and ${overlap}`;
  return [finding({ check: 'lockstep', editor: place.editor, ...values, message, example: place })];
}

function extentNote(pairs: readonly TrialPair[]): string[] {
  const trials = pairs.flatMap(({ lockstep }) => lockstep ?? []);
  const changed = sum(trials.map(({ changedSteps }) => changedSteps));
  const steps = counted(sum(trials.map((trial) => trial.steps.length - 1)), 'step');
  return trials
    .slice(0, 1)
    .map(({ editor }) => `In lockstep, ${editor} gave another mask than the base at ${changed || 'none'} of ${steps}.`);
}

export const checkLockstep: PairCheck = (pairs, margins) => [
  ...pairs.flatMap((pair) => stepFindings(pair, margins.lockstep_mm)),
  ...overlapFindings(pairs, margins),
  ...extentNote(pairs),
];
