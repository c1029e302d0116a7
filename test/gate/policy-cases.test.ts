// How harm is weighed against gain over cases, in groups, and in a single case.
import { describe, expect, test } from 'vitest';
import { verdictText } from '../../reports/verdict-text.js';
import { range } from '../../src/base/collections.js';
import { chance, curve, jittered, judged, pair, retrained, STEADY } from './pairs.js';

const shifted = (losses: number[], by: number) => losses.map((loss) => loss + by);
const kinds = ({ findings }) => findings.map(({ outcome, check, measure }) => `${outcome} ${check} ${measure}`);

describe('the means', () => {
  // With losses of ±0.01 around their mean, the standard error of 8 cases is 0.00378. SciPy's t.ppf with 7 degrees of
  // freedom is 2.998 at 0.99, so the interval reaches 0.01133 to each side. The margin is 0.005.
  test.each([
    { loss: 0.011, verdict: 'pass', outcome: 'level' },
    { loss: 0.0115, verdict: 'unsure', outcome: 'level' },
    { loss: 0.016, verdict: 'unsure', outcome: 'level' },
    { loss: 0.0165, verdict: 'fail', outcome: 'worse' },
    { loss: -0.011, verdict: 'pass', outcome: 'level' },
    { loss: -0.0115, verdict: 'pass', outcome: 'better' },
  ])('a loss of $loss in 8 cases is $outcome, and gives $verdict', ({ loss, verdict, outcome }) => {
    const result = judged(retrained(shifted(chance(8), loss)));
    expect(result.verdict).toBe(verdict);
    expect(result.effects[0]).toMatchObject({
      ...{ measure: 'jaccard', group: null, cases: 8, outcome },
      ...{ difference: expect.closeTo(-loss, 6), low: expect.closeTo(-loss - 0.011331, 5) },
      high: expect.closeTo(-loss + 0.011331, 5),
    });
  });

  test('a clear gain is listed as an improvement', () => {
    expect(judged(retrained(shifted(chance(8), -0.05))).improvements).toMatchObject([
      { check: 'drift', measure: 'jaccard' },
    ]);
  });

  test('a sure gain within the margin is not better', () => {
    expect(judged(retrained(shifted(chance(8, 0.0001), -0.004))).effects[0].outcome).toBe('level');
  });

  test('a sure loss within the margin passes', () => {
    const verdictAt = (loss: number) => judged(retrained(shifted(chance(8, 0.0001), loss))).verdict;
    expect([0.004, 0.006].map(verdictAt)).toEqual(['pass', 'fail']);
  });

  test('a gain in overlap does not pay for a worse hausdorff', () => {
    const further = (index: number) => ({ next: { hausdorff: curve(20, -0.45 + 0.001 * index) } });
    const result = judged(retrained(shifted(chance(8), -0.05), further));
    expect(kinds(result)).toEqual(['fail drift hausdorff']);
    expect(result.summary).toBe('The mean hausdorff is worse, although the mean jaccard went from 0.7050 to 0.7550.');
  });

  test('the text opens with a sentence and a table, and says what could have been missed', () => {
    expect(verdictText(judged(retrained(shifted(chance(8, 0.02), -0.1)))).split('\n')).toEqual(
      expect.arrayContaining([
        'PASS: The new version is better on average over 8 cases: the mean jaccard went from 0.7050 to 0.8050.',
        expect.stringMatching(/^jaccard +better +0\.7050 +0\.8050 +\+0\.1000 +\+0\.0773 to \+0\.1227$/),
        // 0.005 + (2.998 + 0.896) × 2 × 0.00378, and 3 + 8 × ((2.33 + 0.842) × 2 × 0.00378 / 0.015)²
        'These 8 cases could have missed a loss of up to 0.0344 in mean jaccard (about 23 cases would show 0.0200), or of 0.25 mm in mean hausdorff.',
      ]),
    );
  });

  test.each([
    { losses: [0.15, 0.1501], verdict: 'unsure' },
    { losses: [0.33], verdict: 'unsure' },
    { losses: [0.37], verdict: 'fail' },
    { losses: [0.6, 0.26], verdict: 'unsure' },
    { losses: [0.05, 0.0501], verdict: 'pass' },
    { losses: [0.05, 0.0501, 0.0502], verdict: 'fail' },
    { losses: [0.2, 0.19, -0.05], verdict: 'pass' },
    { losses: [0.5, 0.4, 0.3, 0.1, 0.05, -0.1], verdict: 'unsure' },
  ])('a small suite with losses of $losses gives $verdict', ({ losses, verdict }) => {
    const fromEmpty = { jaccard: [0, ...STEADY.jaccard.slice(1)] };
    const next = (index: number) => ({ jaccard: [0, ...jittered(0.004, () => losses[index]).jaccard.slice(1)] });
    expect(judged(retrained(losses, (index) => ({ base: fromEmpty, next: next(index) }))).verdict).toBe(verdict);
  });

  test('without lockstep, a loss that few changed steps may have caused gives no verdict', () => {
    const pairs = (lockstep?) =>
      [0.03, 0, 0].map((loss, i) =>
        pair(
          `c${i}`,
          STEADY,
          jittered(0, () => loss),
          lockstep,
        ),
      );
    expect([judged(pairs()).verdict, judged(pairs(STEADY)).verdict]).toEqual(['unsure', 'pass']);
  });

  test('seeds and users of one case are one case', () => {
    const pairs = retrained(shifted(chance(8), 0.01));
    expect(judged([...pairs, ...pairs, ...pairs]).effects).toMatchObject([{ cases: 8, outcome: 'level' }, {}]);
  });

  test('later looks share one chance of a false alarm, and keep their doubt', () => {
    const pairs = retrained(shifted(chance(8), 0.0165));
    expect(judged(pairs, {}, { laterLooks: 3 }).verdict).toBe('unsure');
  });
});

describe('bad steps', () => {
  const bad = (kind: string, count: number) => () => ({ next: { [kind]: range(count).map((index) => index + 1) } });

  test.each(['idle', 'stray', 'forgetful'])('more %s steps fail while the means are level', (kind) => {
    const result = judged(retrained(chance(8), bad(kind, 3)));
    expect(kinds(result)).toEqual([`fail drift ${kind}_steps`]);
    expect(result.findings[0]).toMatchObject({ base: 0, new: 3, example: { step: expect.any(Number) } });
    expect(judged(retrained(chance(8), (index) => (index < 5 ? bad(kind, 1)() : {}))).verdict).toBe('pass');
  });

  test('two equal counts are no certainty', () => {
    expect(judged(retrained(chance(2), bad('idle', 3))).verdict).toBe('pass');
  });

  test.each([
    { kind: 'idle', gain: 0.008, verdict: 'pass' },
    { kind: 'forgetful', gain: 0.008, verdict: 'fail' },
    { kind: 'forgetful', gain: 0.05, verdict: 'pass' },
  ])('with a gain of $gain, $kind steps give $verdict, and are named', ({ kind, gain, verdict }) => {
    const result = judged(retrained(shifted(chance(8), -gain), bad(kind, 3)));
    expect(result.verdict).toBe(verdict);
    expect(result.summary).toMatch(/the number of steps per trial that .* is worse/i);
  });

  test('beside a clear gain, stray steps pass unless the mean hausdorff leans to the worse', () => {
    const strays = (furtherMm: number) => (index: number) => ({
      next: { stray: [1, 2, 3], hausdorff: curve(20 + furtherMm + (index % 2 ? 2 : -2), -0.5, { 0: -furtherMm }) },
    });
    const verdictAt = (mm: number) => judged(retrained(shifted(chance(8), -0.05), strays(mm))).verdict;
    expect([0.5, 1.8].map(verdictAt)).toEqual(['pass', 'fail']);
  });

  test('larger rises fail, unless the mean hausdorff is no worse and the overlap better', () => {
    const rises = (base) => (index: number) => ({
      base,
      next: { hausdorff: curve(20, -0.5, { 4: 1.9, 8: 1.9 + 0.01 * index, 12: 1.9 }) },
    });
    expect(kinds(judged(retrained(chance(8), rises({})), { drift_mm: 1 }))).toEqual(['fail drift hausdorff_rises']);
    expect(judged(retrained(shifted(chance(8), -0.05), rises({ hausdorff: curve(20, -0.4) }))).verdict).toBe('pass');
  });
});

describe('a single case', () => {
  const endingAt = (last: number) => ({ jaccard: [...jittered().jaccard.slice(0, -1), last] });

  test.each([
    { base: 0.8, next: 0.5, verdict: 'unsure' },
    { base: 0.8, next: 0.56, verdict: 'pass' },
    { base: 0.56, next: 0.45, verdict: 'pass' },
  ])('that starts at 0.6 and ends at $next, not $base, gives $verdict', ({ base, next, verdict }) => {
    const ends = (index: number) => (index === 0 ? { base: endingAt(base), next: endingAt(next) } : {});
    const result = judged(retrained(shifted(chance(8), -0.05), ends));
    expect(result.verdict).toBe(verdict);
    expect(result.findings).toMatchObject(verdict === 'pass' ? [] : [{ check: 'harm', case: 'case-0', new: next }]);
  });

  test.each([
    { saved: 1, verdict: 'unsure' },
    { saved: 2, verdict: 'pass' },
  ])('that ends below its start, as $saved others did in the base, gives $verdict', ({ saved, verdict }) => {
    const ends = (index: number) =>
      index === 0 ? { next: endingAt(0.5) } : index <= saved ? { base: endingAt(0.5) } : {};
    expect(judged(retrained(chance(8), ends)).verdict).toBe(verdict);
  });

  const withCause = (index: number) => (index === 0 ? { lockstep: jittered(0, () => 0.002) } : {});

  test.each([
    { losses: [0.08, ...chance(7)], cause: true, harmed: ['case-0'] },
    { losses: [0.08, ...chance(7)], cause: false, harmed: [] },
    { losses: [0.16, ...chance(7)], cause: false, harmed: ['case-0'] },
    { losses: [0.17, 0.16, ...chance(6)], cause: false, harmed: ['case-0', 'case-1'] },
    {
      losses: [0.19, 0.18, 0.17, 0.16, ...chance(4)].map((loss) => loss - 0.001),
      cause: false,
      harmed: [0, 1, 2, 3].map((i) => `case-${i}`),
    },
    { losses: [0.16, ...chance(7, 0.05)], cause: true, harmed: [] },
    { losses: [0.04, ...chance(7, 0.001)], cause: true, harmed: [] },
    { losses: [0.08, ...shifted(chance(7), -0.1)], cause: true, harmed: ['case-0'] },
    { losses: [0.16, 0.01], cause: true, harmed: ['case-0'] },
    { losses: [0.16, -0.03], cause: true, harmed: [] },
  ])('among losses of $losses, with a cause in lockstep $cause, $harmed stand out', ({ losses, cause, harmed }) => {
    const { findings } = judged(retrained(losses, cause ? withCause : undefined));
    expect(findings.filter(({ check }) => check === 'harm').map((each) => [each.case, each.outcome])).toEqual(
      harmed.map((name) => [name, 'unsure']),
    );
  });

  test('without a fair lockstep, a loss needs no cause to stand out', () => {
    expect(kinds(judged(retrained([0.08, ...chance(7)], () => ({ kept: true }))))).toEqual(['unsure harm jaccard']);
  });

  test('many cases below their start are no chance beside two that were so in the base', () => {
    const ends = (index: number) => (index < 5 ? { next: endingAt(0.5) } : index < 7 ? { base: endingAt(0.5) } : {});
    expect(judged(retrained(chance(20), ends)).findings.filter(({ check }) => check === 'harm')).toHaveLength(5);
  });

  test('a loss does not stand out where one lucky step gains more', () => {
    const lucky = (index: number) => (index === 1 ? { lockstep: { jaccard: curve(0.6, 0.01, { 3: 0.17 }) } } : {});
    expect(judged(retrained([0.16, ...chance(7)], lucky)).verdict).toBe('pass');
    expect(judged(retrained([0.16, ...shifted(chance(7), -0.15)], lucky)).verdict).toBe('unsure');
  });

  test.each([9, 11])('a mean hausdorff that is %i mm worse stands out from 10 mm', (mm) => {
    const far = (index: number) =>
      index
        ? {}
        : {
            base: { hausdorff: curve(4, 0) },
            next: { hausdorff: curve(4 + mm, 0) },
            lockstep: { hausdorff: curve(4, 0) },
          };
    expect(kinds(judged(retrained(chance(8), far)))).toEqual(mm > 10 ? ['unsure harm hausdorff'] : []);
  });
});

describe('groups', () => {
  const organs = (index: number) => ({ tags: { organ: index < 6 ? 'liver' : 'kidney' } });
  const traded = retrained([...shifted(chance(6, 0.002), 0.015), ...shifted(chance(6, 0.002), -0.02)], organs);

  test('a group that is worse fails, though the whole is level', () => {
    expect(judged(traded).verdict).toBe('pass');
    const { findings, effects, summary } = judged(traded, { by: 'organ' });
    expect(findings).toMatchObject([{ outcome: 'fail', by: 'organ', group: 'liver', measure: 'jaccard' }]);
    expect(summary).toBe('The mean jaccard is worse for organ liver.');
    expect(effects.filter(({ measure }) => measure === 'jaccard')).toMatchObject([
      { group: null, cases: 12, outcome: 'level' },
      { group: 'liver', cases: 6, outcome: 'worse' },
      { group: 'kidney', cases: 6, outcome: 'better' },
    ]);
  });

  test('a group of one case decides nothing by its mean', () => {
    const alone = (index: number) => ({ tags: { site: index ? 'many' : 'one' } });
    expect(judged(retrained([0.12, ...chance(7, 0.1)], alone), { by: 'site' }).findings.filter(({ by }) => by)).toEqual(
      [],
    );
  });

  test('groups share one chance of a false alarm', () => {
    const liver = shifted(chance(6), 0.021);
    expect(judged(retrained(liver)).verdict).toBe('fail');
    expect(judged(retrained([...liver, ...shifted(chance(6), -0.021)], organs), { by: 'organ' }).verdict).not.toBe(
      'fail',
    );
  });
});

test.each([
  { loss: -0.05, verdict: 'pass' },
  { loss: -0.008, verdict: 'unsure' },
  { loss: 0, verdict: 'fail' },
])('"better" with a loss of $loss gives $verdict', ({ loss, verdict }) => {
  expect(judged(retrained(shifted(chance(8), loss)), { expect: 'better' }).verdict).toBe(verdict);
});

test.each([
  { losses: [0.06, 0.2], verdict: 'fail' },
  { losses: [0.02, 0.03], verdict: 'unsure' },
  { losses: [0.02, -0.03], verdict: 'pass' },
  { losses: [0.2, ...chance(7)], verdict: 'unsure' },
])("an editor's own start that loses $losses gives $verdict", ({ losses, verdict }) => {
  const pairs = losses.map((loss, index) => {
    const next = { ...STEADY, jaccard: curve(0.6, 0.01, { 0: -loss }) };
    return pair(`c${index}`, STEADY, next, next, { startsItself: true });
  });
  expect(judged(pairs).verdict).toBe(verdict);
});

describe('where the loss lies', () => {
  const asked = (index: number, step: number) => ({
    view: ['axial', 'coronal', 'sagittal'][(index + step) % 3],
    intent: step % 2 ? 'add' : 'remove',
    kind: step % 5 === index % 5 ? 'box' : 'click',
    edgeMm: (step + 2 * index) % 7 === 0 ? 2 : 40,
  });
  const notesWhere = (isLost) => {
    const pairs = range(6).map((index) => {
      const voxelMm = index < 2 ? 5 : 1;
      const answers = jittered(0, (step) => (isLost({ ...asked(index, step), step, voxelMm, index }) ? 0.01 : 0));
      return pair(`c${index}`, STEADY, STEADY, answers, {
        voxelMm,
        circumstances: range(20).map((i) => asked(index, i + 1)),
      });
    });
    return judged(pairs).notes.filter((note) => note.startsWith('The loss'));
  };

  test.each([
    ['in the coronal view', ({ view }) => view === 'coronal'],
    ['in steps that remove', ({ intent }) => intent === 'remove'],
    ['in steps with a box', ({ kind }) => kind === 'box'],
    ['in slices of 5 mm or thicker', ({ voxelMm }) => voxelMm > 4],
    ['in late steps, from step 14 on', ({ step }) => step >= 14],
    ["near the grid's edge, within 3 mm", ({ edgeMm }) => edgeMm < 3],
  ])('%s', (words, isLost) => {
    expect(notesWhere(isLost)).toEqual([expect.stringContaining(`lies ${words}: 100% of it in`)]);
  });

  test('a loss that lies everywhere gets no such note', () => {
    expect(notesWhere(({ step, index }) => (7 * step + index) % 11 < 4)).toEqual([]);
  });
});

test('a pass names the worst gross step, and the cases that no group holds', () => {
  const steps = (index: number) => ({
    lockstep: { hausdorff: curve(20, -0.5, { 7: [80, 20, -3, 0][index % 4] }) },
    tags: index > 1 ? { organ: 'liver' } : {},
  });
  const { verdict, notes } = judged(retrained(shifted(chance(4), -0.05), steps), { by: 'organ' });
  expect([verdict, notes.join()]).toEqual([
    'pass',
    expect.stringMatching(/worst is step 7 of case-0: .*96.50 mm.*the 2 cases without that tag/),
  ]);
});

test('"better" fails a gain that has bad steps as its price', () => {
  const pairs = retrained(shifted(chance(8), -0.05), () => ({ next: { idle: [1, 2, 3] } }));
  expect([{}, { expect: 'better' }].map((margins) => judged(pairs, margins).verdict)).toEqual(['pass', 'fail']);
});
