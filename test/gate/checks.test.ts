import { describe, expect, test } from 'vitest';
import { range } from '../../src/base/collections.js';
import { judgeEditor, marginsOf } from '../../src/gate/compare-runs.js';
import { noiseOf, widened } from '../../src/gate/noise.js';
import { verdictOf } from '../../src/gate/verdict.js';
import { scored } from './support.js';

const pair = (name: string, base, next, lockstep?) => ({
  base: scored(name, base),
  next: scored(name, next),
  lockstep: lockstep && { ...scored(name, lockstep), changedSteps: 1 },
  voxelMm: 5,
});

function judged(pairs, margins = {}) {
  const observations = judgeEditor(pairs, marginsOf(margins), pairs[0].base.steps.length - 1);
  return verdictOf(observations, { checks: [], cases: [] });
}

const found = (check: string, pairs, margins = {}) =>
  judged(pairs, margins)
    .findings.filter((each) => each.check === check)
    .map(({ step, measure }) => step ?? measure);

test.each([
  { name: 'a rise 2.5 mm above none', base: [9, 5, 4, 4], next: [9, 5, 7.5, 4], steps: [2] },
  { name: 'a rise of just the margin', base: [9, 5, 4, 4], next: [9, 5, 7, 4], steps: [] },
  { name: "the base's own rise at another step", base: [9, 15, 4, 4], next: [9, 5, 4, 11], steps: [] },
  { name: 'a voxel after the trials parted', base: [9, 5, 4, 4], next: [9, 5, 10, 4], parted: true, steps: [] },
  { name: 'more than a voxel after they parted', base: [9, 5, 4, 4], next: [9, 5, 11, 4], parted: true, steps: [2] },
])('spike: $name', ({ base, next, parted, steps }) => {
  const jaccard = [0.8, parted ? 0.801 : 0.8, 0.8, 0.8];
  expect(found('spike', [pair('a', { hausdorff: base }, { hausdorff: next, jaccard })])).toEqual(steps);
});

describe('lockstep', () => {
  const base = { hausdorff: [9, 4, 4], jaccard: [0.9, 0.902, 0.904] };

  test.each([
    { name: 'a step that does harm', hausdorff: [9, 4, 7], jaccard: base.jaccard, expected: [2] },
    { name: 'an ignored step', hausdorff: [9, 9, 4], jaccard: [0.9, 0.9, 0.904], expected: [1] },
    { name: 'a voxel left of a mended error', hausdorff: [9, 9, 4], jaccard: [0.9, 0.90199, 0.904], expected: [] },
    { name: 'a lower mean overlap', hausdorff: base.hausdorff, jaccard: [0.9, 0.897, 0.904], expected: ['jaccard'] },
  ])('$name', ({ hausdorff, jaccard, expected }) => {
    expect(found('lockstep', [pair('a', base, base, { hausdorff, jaccard })])).toEqual(expected);
  });

  test('in a large organ, a steady loss of gain fails, and one as large by chance does not', () => {
    const organ = { jaccard: range(21).map((step) => 0.95 + 0.0002 * step) };
    const losing = (lossAt: (step: number) => number) => [
      pair('liver', organ, organ, { jaccard: organ.jaccard.map((value, step) => value - lossAt(step)) }),
    ];
    expect(judged(losing(() => 0.00002)).findings).toMatchObject([
      { message: expect.stringContaining('gains 10% less') },
    ]);
    expect(judged(losing((step) => (step % 2 ? 0.0001 : -0.00008))).verdict).toBe('pass');
    expect(judged(losing(() => -0.00002)).improvements).toMatchObject([{ check: 'lockstep' }]);
  });

  test("an editor's own noise widens the margins past itself", () => {
    const pairs = [pair('a', base, base, { hausdorff: [9, 4, 7], jaccard: [0.9, 0.897, 0.904] })];
    expect(judged(pairs).verdict).toBe('fail');
    expect(
      judgeEditor(pairs, widened(marginsOf(), noiseOf(pairs)), 2).filter(({ outcome }) => outcome === 'fail'),
    ).toEqual([]);
  });

  test('a voxel that is left of a distant error is no noise that widens the margin of a step', () => {
    const mended = { hausdorff: [60, 4, 4], jaccard: [0.8, 0.9, 0.91] };
    const pairs = [pair('a', mended, mended, { ...mended, hausdorff: [60, 60, 5] })];
    expect(noiseOf(pairs).largestMm).toBe(1);
  });
});

describe('drift', () => {
  const base = { jaccard: [0.5, 0.6, 0.7] };
  /** What lockstep shows: nothing, or too little to fail by itself. */
  const LOCKSTEP = { none: undefined, clean: base, leaning: { jaccard: [0.5, 0.5985, 0.6985] } };

  test.each([
    { losses: [1, 1, 2, 1, 1], lockstep: 'none', verdict: 'fail' },
    { losses: [0.4, 0.4, 0.4, 0.4, 0.4], lockstep: 'none', verdict: 'pass' },
    { losses: [3, 3, 3, 3, -1], lockstep: 'none', verdict: 'unsure' },
    { losses: [3, 3, 3, 3], lockstep: 'none', verdict: 'unsure' },
    { losses: [-1, -1, -2, -1, -1], lockstep: 'none', verdict: 'pass' },
    { losses: [1, 1, 2, 1, 1], lockstep: 'leaning', verdict: 'fail' },
    { losses: [3, 3, 3, 3, -1], lockstep: 'leaning', verdict: 'unsure' },
    { losses: [3, 3, 3, 3], lockstep: 'leaning', verdict: 'pass' },
    { losses: [1, 1, 2, 1, 1], lockstep: 'clean', verdict: 'unsure' },
    { losses: [3, 3, 3, 3, -1], lockstep: 'clean', verdict: 'pass' },
  ])('losses of $losses hundredths with lockstep $lockstep: $verdict', ({ losses, lockstep, verdict }) => {
    const pairs = losses.map((loss, i) =>
      pair(`case-${i}`, base, { jaccard: [0.5, 0.6 - loss / 100, 0.7 - loss / 100] }, LOCKSTEP[lockstep]),
    );
    const result = judged(pairs);
    expect(result.verdict).toBe(verdict);
    expect(result.findings.every(({ check }) => check === 'drift')).toBe(true);
    expect(result.notes.join().includes('fewer than 5 cases')).toBe(losses.length < 5);
  });
});

test('a failure counts where the base got further', () => {
  const lasting = (steps: number, failure?: string) => ({ jaccard: range(steps + 1).map(() => 0.8), failure });
  expect(found('failure', [pair('a', lasting(3), lasting(1, 'crash'))])).toEqual([2]);
  expect(found('failure', [pair('a', lasting(2, 'crash'), lasting(1, 'crash'))])).toEqual([2]);
  expect(found('failure', [pair('a', lasting(2, 'crash'), lasting(2, 'crash'))])).toEqual([]);
  expect(found('lockstep', [pair('a', lasting(3), lasting(3), lasting(2, 'crash'))])).toEqual([3]);
  expect(judged([pair('a', lasting(1, 'crash'), lasting(3))]).improvements).toMatchObject([{ check: 'failure' }]);
});

test('a slower editor is reported, and fails only past a limit', () => {
  const pairs = [pair('a', { jaccard: [0, 1], ms: 10 }, { jaccard: [0, 1], ms: 40 })];
  expect(judged(pairs)).toMatchObject({
    verdict: 'pass',
    notes: expect.arrayContaining([expect.stringContaining('slower')]),
  });
  expect([3, 5].map((limit) => judged(pairs, { max_slowdown: limit }).verdict)).toEqual(['fail', 'pass']);
});
