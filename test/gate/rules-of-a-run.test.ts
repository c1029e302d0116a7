// What is judged within one run: requirements, and the ranking of its editors.
import { describe, expect, test } from 'vitest';
import { rankingText } from '../../reports/verdict-text.js';
import { rankEditors } from '../../src/gate/ranking.js';
import { checkRequirements } from '../../src/gate/requirements.js';
import { requireSchema } from '../../src/suites/gate-keys.js';
import { scored } from './pairs.js';

describe('requirements', () => {
  const trials = [
    scored('quick', { jaccard: [0.5, 0.9, 0.85, 0.95], hausdorff: [9, 4, 7, 2] }),
    scored('slow', { jaccard: [0.5, 0.6, 0.7, 0.88], hausdorff: [9, 8, 7, 6] }),
  ];

  test.each([
    [{ measure: 'jaccard', at_least: 0.87 }, []],
    [{ measure: 'jaccard', at_least: 0.87, by_step: 2 }, [['slow', 2, 0.7]]],
    [{ measure: 'jaccard', at_least: 0.87, by_step: 2, share: 0.5 }, []],
    [{ measure: 'jaccard', at_least: 0.87, by_step: 2, editor: 'other' }, []],
    [{ measure: 'hausdorff', at_most: 5 }, [['slow', 3, 6]]],
    [{ measure: 'hausdorff', max_setback: 2 }, [['quick', 2, 3]]],
    [{ measure: 'hausdorff', max_setback: 3 }, []],
    [
      { accepted: true, by_step: 1 },
      [
        ['quick', 1, null],
        ['slow', 1, null],
      ],
    ],
  ])('%j is missed at %j', (rule, expected) => {
    const { findings } = checkRequirements(trials, requireSchema.parse([rule]));
    expect(findings.map((each) => [each.case, each.step, each.new])).toEqual(expected);
  });

  const timed = (step: number) => ({ effort: { seconds: step && 10 } });
  const labelled = (step: number) => ({
    labels: [1, 2].map((label) => ({ label, measures: { hausdorff: step === 2 && label === 2 ? 9 : 5 } })),
  });

  test.each([
    ['an erased mask is a setback', { hausdorff: [9, 4, null, 3] }, { measure: 'hausdorff', max_setback: 2 }, [2]],
    ['so is one that stays empty', { hausdorff: [null, null, null] }, { measure: 'hausdorff', max_setback: 2 }, [2]],
    ['a start from nothing is none', { hausdorff: [null, 9, 4] }, { measure: 'hausdorff', max_setback: 2 }, []],
    [
      'one label has a setback',
      { hausdorff: [5, 5, 7], more: labelled },
      { measure: 'hausdorff', max_setback: 2 },
      [2],
    ],
    ['a good start is ruined', { jaccard: [0.9, 0.9, 0.2] }, { measure: 'jaccard', at_least: 0.87 }, [2]],
    ['a good start is kept', { jaccard: [0.9, 0.8, 0.88] }, { measure: 'jaccard', at_least: 0.87 }, []],
    ['a near start is ruined', { hausdorff: [2, 30] }, { measure: 'hausdorff', at_most: 5 }, [1]],
    [
      'an accepted start is ruined',
      { jaccard: [1, 0], more: (step) => ({ accepted: step === 0 }) },
      { accepted: true },
      [1],
    ],
    [
      'a goal comes in time',
      { jaccard: [0, 0, 0.9], more: timed },
      { measure: 'jaccard', at_least: 0.87, by_seconds: 20 },
      [],
    ],
    [
      'a goal comes too late',
      { jaccard: [0, 0, 0.9], more: timed },
      { measure: 'jaccard', at_least: 0.87, by_seconds: 19 },
      [1],
    ],
  ])('%s', (_, values, rule, steps) => {
    const { findings } = checkRequirements([scored('a', values)], requireSchema.parse([rule]));
    expect(findings.map(({ step }) => step)).toEqual(steps);
  });

  test.each([{ measure: 'jaccard' }, { at_least: 1 }, { measure: 'jaccard', at_least: 1, at_most: 2 }])(
    '%j is no requirement',
    (rule) => expect(requireSchema.safeParse([rule]).success).toBe(false),
  );
});

test('editors that chance could part share a rank', () => {
  const overlaps = {
    poor: [0.5, 0.61, 0.69, 0.8, 0.55],
    good: [0.7, 0.8, 0.9, 0.99, 0.76],
    alike: [0.71, 0.79, 0.91, 0.97, 0.75],
  };
  const trials = Object.entries(overlaps).flatMap(([editor, values]) =>
    values.map((jaccard, i) => ({ case: `case-${i}`, editor, auc: { jaccard, hausdorff: 10 * (1 - jaccard) } })),
  );
  const rankings = rankEditors(trials);
  for (const { editors, differences } of rankings) {
    expect(editors.map(({ editor, rank }) => `${rank} ${editor}`)).toEqual(['1 good', '1 alike', '3 poor']);
    expect(differences.map(({ better }) => better)).toEqual([null, 'good', 'alike']);
  }
  expect(rankingText(rankings)).toMatch(/good − alike +tie +5 +0\.0040/);
});

test('the correction counts every pair of editors and both measures', () => {
  // SciPy's ttest_1samp gives these five differences a p of 0.0244893724.
  const gains = [0.01, 0.02, 0.005, 0.03, 0.012];
  const trials = (editor: string, by: number) =>
    gains.map((gain, i) => ({ case: `case-${i}`, editor, auc: { jaccard: 0.5 + by * gain, hausdorff: 1 } }));
  const pOf = (editors) => rankEditors(editors.flat())[0].differences[0].p;
  expect(pOf([trials('a', 1), trials('b', 0)])).toBeCloseTo(2 * 0.0244893724, 6);
  expect(pOf([trials('a', 1), trials('b', 0), trials('c', -1)])).toBeCloseTo(6 * 0.0244893724, 6);
});
