// When single steps are evidence.
import { describe, expect, test } from 'vitest';
import { range } from '../../src/base/collections.js';
import { noiseOf } from '../../src/gate/noise.js';
import { chance, curve, jittered, judged, pair, retrained, scored, STEADY } from './pairs.js';

const found = (check: string, pairs, margins = {}) =>
  judged(pairs, margins)
    .findings.filter((each) => each.check === check)
    .map(({ step, measure }) => step ?? measure);

const withRise = (mm: number, ...steps: number[]) => ({
  hausdorff: curve(20, -0.5, Object.fromEntries(steps.map((step) => [step, mm + 0.5]))),
});
const spiked = (mm: number, ...steps: number[]) => ({ ...STEADY, ...withRise(mm, ...steps) });
const sound = (count: number) => range(count).map((index) => pair(`sound-${index}`, STEADY, STEADY, STEADY));

describe('where few steps differ', () => {
  test.each([
    { name: 'a rise 2.5 mm above none', base: STEADY, next: spiked(2.5, 15), steps: [15] },
    { name: 'a rise of just the margin', base: STEADY, next: spiked(2, 15), steps: [] },
    { name: "the base's own rise at another step", base: spiked(7, 17), next: spiked(8, 15), steps: [] },
  ])('spike: $name', ({ base, next, steps }) => {
    expect(found('spike', [pair('a', base, next)])).toEqual(steps);
  });

  test('one bad step fails in a suite of any size', () => {
    const { verdict, findings, summary } = judged([pair('a', STEADY, spiked(3, 15), spiked(3, 15)), ...sound(99)]);
    expect([verdict, summary]).toEqual(['fail', 'Single steps are worse in 1 of 100 cases.']);
    expect(findings).toMatchObject(['spike', 'lockstep'].map((check) => ({ check, case: 'a', step: 15 })));
  });

  test.each([
    { mended: 2, verdict: 'fail' },
    { mended: 3, verdict: 'pass' },
  ])('beside better steps in $mended cases, one bad step gives $verdict', ({ mended, verdict }) => {
    const better = range(mended).map((index) => pair(`b${index}`, spiked(3, 9), STEADY, STEADY));
    const result = judged([pair('a', STEADY, spiked(3, 15), spiked(3, 15)), ...better]);
    expect(result.verdict).toBe(verdict);
    expect(result.improvements.filter(({ check }) => check === 'lockstep')).not.toEqual([]);
    expect(result.notes.join().includes("worse than the base's in 1 case and better in 3")).toBe(verdict === 'pass');
  });

  describe('a spike after the trials have parted', () => {
    const parted = { ...STEADY, jaccard: curve(0.6, 0.01, { 2: 0.0001 }) };
    const after = (mm: number, more = {}) => pair('a', STEADY, { ...parted, ...withRise(mm, 15) }, parted, more);

    test.each([
      { mm: 9, known: 0, verdict: 'pass' },
      { mm: 11, known: 0, verdict: 'unsure' },
      { mm: 11, known: 6, verdict: 'pass' },
    ])('of $mm mm, where the base has one of $known mm, gives $verdict', ({ mm, known, verdict }) => {
      const other = spiked(known, 4);
      expect(judged([after(mm), pair('b', other, other, other)]).verdict).toBe(verdict);
    });

    test.each([
      { mm: 11, old: 11, verdict: 'pass' },
      { mm: 11, old: 8, verdict: 'fail' },
      { mm: 6, old: 0, verdict: 'fail' },
      { mm: 5, old: 0, verdict: 'pass' },
    ])('of $mm mm, where the old version answers that input with $old mm, gives $verdict', ({ mm, old, verdict }) => {
      expect(judged([after(mm, { mirror: scored('a', spiked(old, 15)) })]).verdict).toBe(verdict);
    });
  });

  const at = (step: number, key: 'jaccard' | 'hausdorff', by: number, from = STEADY) => ({
    ...from,
    [key]: from[key].map((value, each) => (each === step ? value + by : value)),
  });
  const mended = { ...STEADY, hausdorff: STEADY.hausdorff.map((mm, step) => (step < 3 ? 60 : mm)) };

  test.each([
    { name: 'a step that does harm', answers: at(9, 'hausdorff', 3, mended), expected: [9] },
    { name: 'an ignored step', answers: at(3, 'jaccard', -0.01, at(3, 'hausdorff', 41.5, mended)), expected: [3] },
    {
      name: 'a voxel left of a mended error',
      answers: at(3, 'jaccard', -1e-5, at(3, 'hausdorff', 41.5, mended)),
      expected: [],
    },
    { name: 'a lower mean overlap', answers: at(9, 'jaccard', -0.05, mended), expected: ['jaccard'] },
    { name: 'one within its margin', answers: at(9, 'jaccard', -0.03, mended), expected: [] },
    { name: 'losses and gains', answers: at(5, 'jaccard', 0.05, at(9, 'jaccard', -0.1, mended)), expected: [] },
  ])('lockstep: $name', ({ answers, expected }) => {
    expect(found('lockstep', [pair('a', mended, mended, answers)])).toEqual(expected);
  });

  test('a step that follows an undo is held against the mask before the one that was undone', () => {
    const base = { hausdorff: [9, 30, 8], more: (step: number) => ({ action: { undo: step === 2 } }) };
    expect(found('lockstep', [pair('a', base, base, { hausdorff: [9, 30, 20] }), ...sound(1)])).toEqual([2]);
  });

  test('no finding speaks of a gain of 0%', () => {
    const answers = range(4).reduce((from, i) => at(4 + i, 'jaccard', 0.0001, from), at(9, 'jaccard', 5, STEADY));
    const { improvements } = judged([pair('a', STEADY, STEADY, answers), ...sound(30)]);
    expect(improvements[0].message).toMatch(/^given the base's masks and strokes, the mean jaccard/);
  });
});

describe('where most steps differ', () => {
  const organ = { jaccard: curve(0.95, 0.0002) };
  const losing = (lossAt: (step: number) => number, more = {}) => [
    pair('liver', organ, organ, { jaccard: organ.jaccard.map((value, step) => value - (step && lossAt(step))) }, more),
  ];

  test('in a large organ, a steady loss of gain fails, and one as large by chance does not', () => {
    expect(judged(losing(() => 0.00005)).findings[0].message).toContain('gains 25% less');
    expect(judged(losing((step) => (step % 2 ? 0.0001 : -0.00004))).verdict).toBe('pass');
  });

  test('a version that is a little less bold at every step fails only where its trials show the loss', () => {
    const timid = () => ({ lockstep: jittered(0, () => 0.0015) });
    const verdictAt = (loss: number) =>
      judged(
        retrained(
          chance(2, 0.002).map((each) => each + loss),
          timid,
        ),
        { lockstep_gain: 0.05 },
      ).verdict;
    expect([0.005, 0.015].map(verdictAt)).toEqual(['pass', 'fail']);
  });

  test('lockstep is not held against a tool that goes by its own earlier answers', () => {
    const { verdict, notes } = judged(losing(() => 0.0001, { kept: true }));
    expect([verdict, notes.join()]).toEqual(['pass', expect.stringContaining('lockstep is not weighed')]);
  });

  test('nor against a version whose trials are better', () => {
    const inLockstep = () => ({ lockstep: jittered(0, () => 0.005) });
    expect(judged(retrained(chance(8), inLockstep)).verdict).toBe('fail');
    expect(
      judged(
        retrained(
          chance(8).map((loss) => loss - 0.03),
          inLockstep,
        ),
      ).verdict,
    ).toBe('pass');
  });

  test.each([
    { cases: 5, worse: [2, 1], better: [], verdict: 'fail' },
    { cases: 5, worse: [1, 1], better: [], verdict: 'pass' },
    { cases: 5, worse: [3], better: [], verdict: 'pass' },
    { cases: 5, worse: [2, 2], better: [1], verdict: 'pass' },
    { cases: 18, worse: [3, 2], better: [], verdict: 'pass' },
    { cases: 18, worse: [3, 3], better: [], verdict: 'fail' },
  ])(
    'of $cases cases, $worse worse steps and $better better ones give $verdict',
    ({ cases, worse, better, verdict }) => {
      const risen = (count = 0) => withRise(3, ...range(count).map((index) => 4 + 3 * index));
      const steps = (index: number) => ({ lockstep: risen(worse[index]), base: risen(better[cases - 1 - index]) });
      expect(judged(retrained(chance(cases, 0.001), steps)).verdict).toBe(verdict);
    },
  );

  test.each([
    { cases: 1, mm: 3, verdict: 'fail' },
    { cases: 4, mm: 3, verdict: 'pass' },
    { cases: 4, mm: 12, verdict: 'unsure' },
  ])('if only slightly, one step of $mm mm in $cases cases gives $verdict', ({ cases, mm, verdict }) => {
    const slight = jittered(0.0001);
    const pairs = range(cases).map((i) => pair(`c${i}`, STEADY, slight, { ...slight, ...(i ? {} : withRise(mm, 15)) }));
    expect(judged(pairs).verdict).toBe(verdict);
  });
});

describe('between versions that differ at most steps', () => {
  const oneBadStep = (cases: number, furtherMm: number, size: number) =>
    range(cases).map((i) => {
      const free = {
        ...jittered(size),
        hausdorff: curve(20 + furtherMm * (i % 2 ? 2.2 : 0), -0.5, { 0: -furtherMm * (i % 2 ? 2.2 : 0) }),
      };
      return pair(`c${i}`, STEADY, free, { ...jittered(size), ...(i ? {} : withRise(3, 15)) });
    });

  test.each([
    { cases: 4, furtherMm: 0.6, size: 0.0001, verdict: 'fail' },
    { cases: 4, furtherMm: 0.4, size: 0.0001, verdict: 'pass' },
    { cases: 6, furtherMm: 0.6, size: 0.004, verdict: 'fail' },
    { cases: 4, furtherMm: 0.6, size: 0.004, verdict: 'pass' },
  ])('one bad step gives $verdict where the free trials lose $furtherMm mm in $cases cases', (row) => {
    expect(judged(oneBadStep(row.cases, row.furtherMm, row.size)).verdict).toBe(row.verdict);
  });

  test.each([
    { steps: 2, inBase: [], size: 0.0001, verdict: 'fail' },
    { steps: 1, inBase: [], size: 0.0001, verdict: 'pass' },
    { steps: 4, inBase: [9], size: 0.0001, verdict: 'pass' },
    { steps: 3, inBase: [], size: 0.004, verdict: 'pass' },
  ])('$steps forgetful steps, with $inBase in the base, give $verdict', ({ steps, inBase, size, verdict }) => {
    const pairs = range(5).map((i) => {
      const next = { ...jittered(size), forgetful: i < steps ? [4] : [] };
      return pair(`c${i}`, { ...STEADY, forgetful: i ? [] : inBase }, next, jittered(size));
    });
    expect(judged(pairs).verdict).toBe(verdict);
  });

  test('a sure drift for which lockstep finds no cause gives no verdict', () => {
    const drifting = (answers) =>
      range(6).map((i) =>
        pair(
          `c${i}`,
          STEADY,
          jittered(0, () => 0.02 + i / 1000),
          answers,
        ),
      );
    const causes = [jittered(0.0001), jittered(0, () => 0.00015)];
    expect(causes.map((answers) => judged(drifting(answers)).verdict)).toEqual(['unsure', 'fail']);
  });

  test('a gross step among many differences is no doubt, and among slight ones it is, also beside a small one', () => {
    const pairs = (size: number) =>
      [12, 3, 0, 0].map((mm, i) => pair(`c${i}`, STEADY, jittered(size), { ...jittered(size), ...withRise(mm, 15) }));
    expect([0.004, 0.0001].map((size) => judged(pairs(size)).verdict)).toEqual(['pass', 'unsure']);
  });

  test('a loss of gain in every case fails, though each case also has better steps', () => {
    const pairs = (more) => retrained(chance(8), () => ({ lockstep: jittered(0.008, () => 0.003), ...more }));
    expect(judged(pairs({})).findings.at(-1)).toMatchObject({ outcome: 'fail', measure: 'lockstep_gain' });
    expect(judged(pairs({ kept: true })).verdict).toBe('pass');
  });
});

test('where few steps differ, lockstep counts for any tool, and a mended step is "better"', () => {
  expect(judged([pair('a', STEADY, STEADY, spiked(3, 14, 15), { kept: true })]).verdict).toBe('fail');
  const asBetter = (base) => judged([pair('a', base, STEADY, STEADY)], { expect: 'better' }).verdict;
  expect([spiked(3, 15), STEADY].map(asBetter)).toEqual(['pass', 'fail']);
});

describe('noise', () => {
  const noisy = { ...jittered(0.001), ...withRise(3, 9) };
  const noise = noiseOf([pair('a', STEADY, STEADY, noisy)]);

  test('it widens the margins past itself, and a fault beyond them still fails', () => {
    const again = [pair('a', STEADY, STEADY, noisy)];
    expect(judged(again).verdict).toBe('fail');
    expect(judged(again, {}, { noise }).notes.join()).toMatch(/widens the margins.*plain margins would give 1 finding/);
    expect(judged([pair('a', STEADY, STEADY, { ...noisy, ...withRise(10, 9) })], {}, { noise }).verdict).toBe('fail');
  });

  test('it records the mean and the largest difference', () => {
    const sizes = { meanJaccard: expect.closeTo(0.001, 6), largestJaccard: expect.closeTo(0.001, 6), largestMm: 3.5 };
    expect(noise).toMatchObject({ ...sizes, changedShare: 1, meanGain: expect.closeTo(0.095, 2) });
  });

  test('a voxel that is left of a distant error is no noise that widens the margin of a step', () => {
    const mended = { hausdorff: [60, 4, 4], jaccard: [0.8, 0.9, 0.91] };
    expect(noiseOf([pair('a', mended, mended, { ...mended, hausdorff: [60, 60, 5] })]).largestMm).toBe(1);
  });

  test('"same" allows a difference within the noise, and names the first step beyond it', () => {
    const beyond = jittered(0.001, (step) => (step >= 7 ? 0.0035 : 0));
    const same = (answers, criteria) =>
      judged([pair('a', STEADY, noisy, answers)], { expect: 'same' }, criteria).findings;
    expect(same(noisy, { noise })).toEqual([]);
    expect(same(beyond, { noise })[0]).toMatchObject({ check: 'expect', step: 7 });
    expect(same(noisy, {})[0]).toMatchObject({ check: 'expect', step: 1 });
  });
});

test.each([
  { was: 0, now: 10, verdict: 'pass' },
  { was: 0, now: 11, verdict: 'fail' },
  { was: 20, now: 50, verdict: 'pass' },
  { was: 20, now: 51, verdict: 'fail' },
])('a neighbour that loses $now mm³, and $was mm³ in the base, gives $verdict', ({ was, now, verdict }) => {
  const biting = (mm3: number) => ({
    ...STEADY,
    more: (step: number) => ({ action: { label: 1 }, collateral: step === 3 && mm3 > 0 ? [{ label: 2, mm3 }] : [] }),
  });
  expect(judged([pair('a', biting(was), biting(now), biting(now))]).verdict).toBe(verdict);
});

describe('failures', () => {
  const lasting = (steps: number, failure?: string) => ({ jaccard: range(steps + 1).map(() => 0.8), failure });

  test('one counts where the base got further', () => {
    expect(found('failure', [pair('a', lasting(3), lasting(1, 'crash'))])).toEqual([2]);
    expect(found('failure', [pair('a', lasting(2, 'crash'), lasting(1, 'crash'))])).toEqual([2]);
    expect(found('failure', [pair('a', lasting(2, 'crash'), lasting(2, 'crash'))])).toEqual([]);
    expect(found('lockstep', [pair('a', lasting(3), lasting(3), lasting(2, 'crash'))])).toEqual([3]);
    expect(judged([pair('a', lasting(1, 'crash'), lasting(3))]).improvements).toMatchObject([{ check: 'failure' }]);
  });

  test('but not where the old version fails on the same input', () => {
    const mirrored = (mirror) => [
      pair('a', lasting(3), lasting(1, 'crash'), lasting(3), { mirror: scored('a', mirror) }),
    ];
    expect(judged(mirrored(lasting(1, 'crash'))).notes.join()).toContain('as the old version does on the same input');
    expect([lasting(1, 'crash'), lasting(2)].map((mirror) => found('failure', mirrored(mirror)))).toEqual([[], [2]]);
  });

  test.each([
    { had: 0.1, others: STEADY, expected: [2] },
    { had: 0.1, others: jittered(), expected: [] },
    { had: 0.6, others: jittered(), expected: [2] },
  ])('an emptied mask of $had counts unless a retrained model lost a poor one', ({ had, others, expected }) => {
    const [base, next] = [had, 0].map((last) => ({ jaccard: [had, had, last], hausdorff: [9, 9, last ? 9 : null] }));
    expect(found('failure', [pair('a', base, next, base), pair('b', STEADY, STEADY, others)])).toEqual(expected);
  });

  test('a mask that is emptied only in lockstep counts, and so does one that the old version keeps', () => {
    const [kept, lost] = [9, null].map((last) => ({ jaccard: [0.6, 0.6, 0.6], hausdorff: [9, 9, last] }));
    expect(found('lockstep', [pair('a', kept, kept, lost)])).toEqual([2]);
    const byMirror = (mirror) => found('failure', [pair('a', kept, lost, kept, { mirror: scored('a', mirror) })]);
    expect([kept, lost].map(byMirror)).toEqual([[2], []]);
  });

  test('a suite whose only edits fail as in the base gives no verdict', () => {
    const known = pair('b', lasting(0, 'crash'), lasting(0, 'crash'));
    expect(judged([pair('a', lasting(0), lasting(0)), known]).verdict).toBe('unsure');
  });

  test('a suite in which no trial makes an edit gives no verdict', () => {
    const { verdict, summary } = judged([pair('a', lasting(0), lasting(0), lasting(0))]);
    expect([verdict, summary]).toEqual(['unsure', '1 finding: no trial made an edit.']);
  });
});

test('a slower editor is reported, and fails only past a limit', () => {
  const pairs = [pair('a', { jaccard: [0, 1], ms: 10 }, { jaccard: [0, 1], ms: 40 })];
  expect(judged(pairs)).toMatchObject({
    verdict: 'pass',
    notes: expect.arrayContaining([expect.stringContaining('slower')]),
  });
  expect([3, 5].map((limit) => judged(pairs, { max_slowdown: limit }).verdict)).toEqual(['fail', 'pass']);
  expect(judged(pairs, { max_slowdown: 3 }, { editMs: 20 }).verdict).toBe('pass');
});
