// Pairs of trials that are written down as numbers, for the tests of the policy.
import { range } from '../../src/base/collections.js';
import { marginsOf } from '../../src/gate/compare-runs.js';
import { judgeEditor } from '../../src/gate/judge-editor.js';
import { verdictOf } from '../../src/gate/verdict.js';

/** A trial with these values from step 0. `idle`, `stray` and `forgetful` list its bad steps. */
export function scored(name: string, values) {
  const { jaccard, hausdorff, ms = 10, failure = null, editor = 'tool', seed = 0 } = values;
  const { idle = [], stray = [], forgetful = [], more = () => ({}) } = values;
  const steps = (jaccard ?? hausdorff).map((_, step) => ({
    step,
    editorMs: ms,
    measures: { jaccard: jaccard ? jaccard[step] : 0.8, hausdorff: hausdorff ? hausdorff[step] : 5 },
    quality: { isIdle: idle.includes(step), isStray: stray.includes(step), isForgetful: forgetful.includes(step) },
    ...more(step),
  }));
  return { case: name, editor, user: 'volume', seed, steps, failure: failure && { message: failure } };
}

const differs = (a, b, step: number) =>
  JSON.stringify(a.steps[step]?.measures) !== JSON.stringify(b.steps[step]?.measures);

/**
 * Two masks differ where their measures do. With `kept`, the editor keeps its departures from step to step. Without
 * `lockstep` values the pair is one of `compare`, in which only the first difference has the same input.
 */
export function pair(name: string, baseValues, nextValues, lockstepValues?, { kept = false, ...rest } = {}) {
  const [base, next] = [scored(name, baseValues), scored(name, nextValues)];
  const parted = base.steps.findIndex((_, step) => differs(base, next, step));
  const answers = { same: base.steps.length - 1 - Number(parted > 0), other: Number(parted > 0) };
  const circumstances = base.steps.slice(1).map(() => ({ view: 'axial', intent: 'add', kind: 'sketch', edgeMm: 50 }));
  const common = { base, next, partedAt: parted < 0 ? null : parted, answers, circumstances, voxelMm: 5 };
  if (!lockstepValues) return { ...common, ...rest };
  const answered = scored(name, lockstepValues);
  const departures = answered.steps.slice(1).map(({ step }) => {
    const differing = differs(base, answered, step) ? 10 : 0;
    return { differing, kept: kept ? differing : 0 };
  });
  const changedSteps = departures.filter(({ differing }) => differing).length;
  return { ...common, lockstep: { ...answered, departures, changedSteps, worst: [] }, ...rest };
}

export function judged(pairs, margins = {}, criteria = {}) {
  const steps = pairs[0].base.steps.length - 1;
  const { observations, effects } = judgeEditor(pairs, { margins: marginsOf(margins), steps, ...criteria });
  return verdictOf(observations, { checks: [], cases: [...new Set(pairs.map(({ base }) => base.case))], effects });
}

/** A curve of 20 steps from `start`, with `changes` added at some of them. */
export const curve = (start: number, perStep: number, changes: Record<number, number> = {}) =>
  range(21).map((step) => start + perStep * step + (changes[step] ?? 0));

export const STEADY = { jaccard: curve(0.6, 0.01), hausdorff: curve(20, -0.5) };

/** Each step is a little better or a little worse than STEADY's, in turn, as after a retraining. */
export const jittered = (size = 0.004, lossAt: (step: number) => number = () => 0) => ({
  ...STEADY,
  jaccard: STEADY.jaccard.map((value, step) => (step === 0 ? value : value + (step % 2 ? size : -size) - lossAt(step))),
});

/** A retrained version on a case for each of `losses`, by which its mean jaccard is lower. */
export const retrained = (losses: number[], more: (index: number) => object = () => ({})) =>
  losses.map((loss, index) => {
    const { base = {}, next = {}, lockstep = {}, ...rest } = more(index);
    const free = { ...jittered(0.004, () => loss), ...next };
    return pair(`case-${index}`, { ...STEADY, ...base }, free, { ...jittered(), ...lockstep }, rest);
  });

/** Losses whose mean is 0. */
export const chance = (count: number, size = 0.01) => range(count).map((index) => (index % 2 ? size : -size));
