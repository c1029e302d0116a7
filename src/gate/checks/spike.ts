// The fault of the sketch-editing paper: one step throws the surface far off, which overlap hardly sees.
import type { Margins } from '../../suites/gate-keys.js';
import { shiftsBetween, shown, stepShifts, type ScoredTrial, type Shift } from '../scores.js';
import { findingAt, placeOf, type Observation } from '../verdict.js';
import type { PairCheck, TrialPair } from './pair.js';

const ROUNDING_MM = 1e-6;

/** The largest one-step rise in hausdorff; null where it never rises. */
const spikeOf = (trial: ScoredTrial): Shift | null =>
  stepShifts(trial, 'hausdorff').find(({ worseBy }) => worseBy > 0) ?? null;

const mm = (value: number): string => shown('hausdorff', value);

/** Trials that have parted ways meet other strokes, and then a voxel more or less on the surface is chance. */
function marginAt(step: number, { base, next, voxelMm }: TrialPair, margins: Margins): number {
  const hadParted = shiftsBetween(base, next, 'jaccard').some((gap) => gap.step < step && gap.worseBy !== 0);
  return Math.max(margins.spike_mm, hadParted ? margins.spike_voxels * voxelMm + ROUNDING_MM : 0);
}

function observe(pair: TrialPair, margins: Margins): Observation[] {
  const { base, next } = pair;
  const [was, now] = [spikeOf(base), spikeOf(next)];
  const [wasMm, nowMm] = [was?.worseBy ?? 0, now?.worseBy ?? 0];
  const values = { check: 'spike', measure: 'hausdorff', base: wasMm, new: nowMm } as const;
  if (now && nowMm > wasMm + marginAt(now.step, pair, margins)) {
    const message = `hausdorff rose by ${mm(nowMm)} in one step, from ${mm(now.from)} to ${mm(now.to)}; the base's largest rise is ${mm(wasMm)}`;
    return [findingAt(placeOf(next, now.step), { ...values, message })];
  }
  if (!was || wasMm <= nowMm + marginAt(was.step, pair, margins) || next.failure) return [];
  const message = `the base's rise in hausdorff by ${mm(wasMm)} is gone; the largest is now ${mm(nowMm)}`;
  return [findingAt(placeOf(next, was.step), { ...values, outcome: 'pass', message, example: null })];
}

export const checkSpikes: PairCheck = (pairs, margins) => pairs.flatMap((pair) => observe(pair, margins));
