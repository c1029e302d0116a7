// Both editors were given the same masks and interactions, so a difference is the editor's and not the loop's.
import { memoized } from '../../base/collections.js';
import { mean } from '../../base/summary-statistics.js';
import { counted } from '../../base/text-table.js';
import { valueAt } from '../../runs/figures.js';
import { stepBefore } from '../../runs/trial-record.js';
import type { Margins } from '../../suites/gate-keys.js';
import { shiftsBetween, shown, type GatedMeasure, type Shift } from '../scores.js';
import { finding, findingAt, placeOf, type Finding, type Place } from '../verdict.js';
import { byLabel, GROSS, type Group, type Sign, type TrialPair } from './pair.js';

/** The share of its gain that a step has to lose to count as worse. */
export const LOST_STEP = 0.1;

export interface LockstepShift extends Shift {
  readonly place: Place;
  /** The measure of the mask that both editors were given. */
  readonly given: number | null;
}

function shiftsOf({ base, lockstep }: TrialPair, measure: GatedMeasure): LockstepShift[] {
  if (!lockstep) return [];
  return shiftsBetween(base, lockstep, measure).map((shift) => ({
    ...shift,
    place: placeOf(lockstep, shift.step),
    given: valueAt(base, measure, stepBefore(base, shift.step)),
  }));
}

/** Every step of a pair in lockstep, the worst first. */
export const shiftsInLockstep = memoized((pair: TrialPair) => ({
  jaccard: shiftsOf(pair, 'jaccard'),
  hausdorff: shiftsOf(pair, 'hausdorff'),
}));

/** The same of several pairs. */
export const lockstepShifts = (pairs: readonly TrialPair[], measure: GatedMeasure): LockstepShift[] =>
  pairs.flatMap((pair) => shiftsInLockstep(pair)[measure]).sort((a, b) => b.worseBy - a.worseBy);

/** What a step does to jaccard in each version, as a share of the larger of the two, from −1 to 1. */
export function gainsOf({ from, to, given, worseBy }: LockstepShift): [base: number, next: number] {
  const [was, now] = [from - (given ?? 0), to - (given ?? 0)];
  const effect = Math.max(...[was, now, worseBy].map(Math.abs)) || 1;
  return [was / effect, now / effect];
}

/** An edit that is ignored loses 1, in a nodule as in a liver, where a whole step hardly moves the overlap. */
export function lostShare(shift: LockstepShift): number {
  const [was, now] = gainsOf(shift);
  return was - now;
}

/**
 * The steps whose hausdorff is past the margin, worse for `sign` 1 and better for −1, the furthest first. One voxel that
 * is left of a mended error keeps the distance where it was, so the step must also do harm or lose some of its gain.
 */
export function stepsPast(pair: TrialPair, marginMm: number, sign: 1 | -1): LockstepShift[] {
  const { jaccard, hausdorff } = shiftsInLockstep(pair);
  const shares = new Map(jaccard.map((shift) => [shift.step, lostShare(shift)]));
  const counts = ({ step, from, to, given }: LockstepShift): boolean =>
    Math.max(from, to) > (given ?? 0) + marginMm || sign * (shares.get(step) ?? 0) >= LOST_STEP;
  const past = hausdorff.filter((shift) => sign * shift.worseBy > marginMm && counts(shift));
  return sign > 0 ? past : past.reverse();
}

/** How many further steps the message of a step's finding counts. An acceptance keeps the message. */
export const otherStepsIn = (message: string): number => Number(/likewise at (\d+) other step/.exec(message)?.[1] ?? 0);

function signOf(pair: TrialPair, group: Group, marginMm: number, sign: 1 | -1): Sign[] {
  const past = stepsPast(pair, marginMm, sign);
  if (past.length === 0) return [];
  const [{ place, from, to, given }, ...rest] = past;
  const others = rest.length > 0 ? ` (and likewise at ${counted(rest.length, 'other step')})` : '';
  const message = `given the base's mask and stroke, hausdorff is ${shown('hausdorff', to)}, not ${shown('hausdorff', from)}${others}`;
  const values = { measure: 'hausdorff', base: from, new: to, outcome: sign > 0 ? 'fail' : 'pass' } as const;
  const isGross = to - Math.max(from, given ?? 0) > GROSS * marginMm;
  const found = findingAt(place, { check: 'lockstep', ...group, ...values, message });
  return [{ finding: found, steps: past.length, isOnSameInput: true, isGross }];
}

export const lockstepSigns = (pairs: readonly TrialPair[], { lockstep_mm }: Margins): Sign[] =>
  pairs
    .flatMap(byLabel)
    .flatMap(({ pair, group }) => ([1, -1] as const).flatMap((sign) => signOf(pair, group, lockstep_mm, sign)));

/** The words for a loss in overlap over all steps in lockstep, or for a gain. `shifts` has the worst first. */
export function overlapFinding(shifts: readonly LockstepShift[], group: Group, isWorse: boolean): Finding {
  const [was, now] = [mean(shifts.map(({ from }) => from)), mean(shifts.map(({ to }) => to))];
  const { place } = shifts[isWorse ? 0 : shifts.length - 1];
  const percent = Math.round(100 * mean(shifts.map(lostShare)) * (isWorse ? 1 : -1));
  const gain = percent > 0 ? `a step gains ${percent}% ${isWorse ? 'less' : 'more'} on average, and ` : '';
  const overlap = `the mean jaccard of ${counted(shifts.length, 'step')} is ${shown('jaccard', now)}, not ${shown('jaccard', was)}`;
  const values = { measure: 'jaccard', base: was, new: now, outcome: isWorse ? 'fail' : 'pass' } as const;
  const message = `given the base's masks and strokes, ${gain}${overlap}`;
  return finding({ check: 'lockstep', editor: place.editor, ...group, ...values, message, example: place });
}
