// The fault of the sketch-editing paper: one step throws the surface far off, which overlap hardly sees.
import { largest } from '../../base/summary-statistics.js';
import { valueAt } from '../../runs/figures.js';
import type { Margins } from '../../suites/gate-keys.js';
import { shown, stepShifts, type ScoredTrial, type Shift } from '../scores.js';
import { findingAt, placeOf } from '../verdict.js';
import { byLabel, GROSS, type Group, type Sign, type TrialPair } from './pair.js';

const ROUNDING_MM = 1e-6;

/** The largest one-step rise in hausdorff; null where it never rises. */
const spikeOf = (trial: ScoredTrial): Shift | null =>
  stepShifts(trial, 'hausdorff').find(({ worseBy }) => worseBy > 0) ?? null;

const riseOf = (trial: ScoredTrial): number => spikeOf(trial)?.worseBy ?? 0;

const mm = (value: number): string => shown('hausdorff', value);

const hadParted = ({ partedAt }: TrialPair, step: number): boolean => partedAt !== null && partedAt < step;

/** Trials that have parted ways meet other strokes, and then a voxel more or less on the surface is chance. */
const marginAt = (step: number, pair: TrialPair, margins: Margins): number =>
  Math.max(margins.spike_mm, hadParted(pair, step) ? margins.spike_voxels * pair.voxelMm + ROUNDING_MM : 0);

function signOf(pair: TrialPair, group: Group, margins: Margins, largestKnownMm: number): Sign[] {
  const { base, next, mirror } = pair;
  const [was, now] = [spikeOf(base), spikeOf(next)];
  const [wasMm, nowMm] = [riseOf(base), riseOf(next)];
  const values = { check: 'spike', ...group, measure: 'hausdorff', base: wasMm, new: nowMm } as const;
  if (now && nowMm > wasMm + marginAt(now.step, pair, margins)) {
    const oldAnswerMm = mirror && now.step < mirror.steps.length ? valueAt(mirror, 'hausdorff', now.step) : null;
    if (oldAnswerMm !== null && now.to <= oldAnswerMm + margins.spike_mm) return [];
    const rise = `hausdorff rose by ${mm(nowMm)} in one step, from ${mm(now.from)} to ${mm(now.to)}`;
    const old = oldAnswerMm === null ? '' : `, and on this input the old version gives ${mm(oldAnswerMm)}`;
    const message = `${rise}; the base's largest rise is ${mm(wasMm)}${old}`;
    const isOnSameInput = oldAnswerMm !== null || !hadParted(pair, now.step);
    const isGross = nowMm > GROSS * margins.spike_mm && nowMm > 2 * largestKnownMm;
    return [{ finding: findingAt(placeOf(next, now.step), { ...values, message }), steps: 1, isOnSameInput, isGross }];
  }
  if (!was || wasMm <= nowMm + marginAt(was.step, pair, margins) || next.failure) return [];
  const message = `the base's rise in hausdorff by ${mm(wasMm)} is gone; the largest is now ${mm(nowMm)}`;
  const finding = findingAt(placeOf(next, was.step), { ...values, outcome: 'pass', message, example: null });
  return [{ finding, steps: 1, isOnSameInput: !hadParted(pair, was.step), isGross: false }];
}

/** A spike is gross only where it is also twice the largest that the base has in any trial. */
export function spikeSigns(pairs: readonly TrialPair[], margins: Margins): Sign[] {
  const parts = pairs.flatMap(byLabel);
  const largestKnownMm = largest(parts.map(({ pair }) => riseOf(pair.base)));
  return parts.flatMap(({ pair, group }) => signOf(pair, group, margins, largestKnownMm));
}
