import { expect, test } from 'vitest';
import { classify } from '../../../src/oracles/learned/classify.js';
import { c45 } from '../../../src/oracles/learned/learners/c45.js';
import { modelText, PAPER_MODEL } from '../../../src/oracles/learned/model.js';
import { caseVerdict, consistencyOf, inferredVerdict, versionVerdict } from '../../../src/oracles/learned/verdicts.js';
import { repeated } from './support.js';

test.each([
  ['correct', 'consistent', 'correct'],
  ['correct', 'inconsistent', 'incorrect'],
  ['incorrect', 'consistent', 'incorrect'],
  ['incorrect', 'inconsistent', 'unknown'],
] as const)('Table 2: beside a mask that is %s, one that is %s with it is %s', (earlier, consistency, expected) => {
  expect(inferredVerdict(earlier, consistency)).toBe(expected);
});

test.each([
  ['correct', 'correct', 'consistent'],
  ['correct', 'incorrect', 'inconsistent'],
  ['incorrect', 'correct', 'inconsistent'],
  ['incorrect', 'incorrect', null],
] as const)('Table 3: %s and %s are %s', (a, b, expected) => {
  expect(consistencyOf(a, b)).toBe(expected);
});

const beside = (earlier, consistency, trusted = true) => ({ earlier, consistency, trusted });

test('Table 13: three votes for correct beat two against', () => {
  const oldestFirst = [
    beside('correct', 'consistent'),
    beside('incorrect', 'consistent'),
    beside('correct', 'consistent'),
    beside('correct', 'inconsistent'),
    beside('incorrect', 'inconsistent'),
    beside('correct', 'consistent'),
  ];
  const asLatest = oldestFirst.map((_, last) => caseVerdict(oldestFirst.slice(0, last + 1), 'latest'));
  expect(asLatest).toEqual(['correct', 'incorrect', 'correct', 'incorrect', 'unknown', 'correct']);
  expect(caseVerdict(oldestFirst, 'majority')).toBe('correct');
  expect(caseVerdict(oldestFirst.slice(0, 5), 'majority'), 'a tie').toBe('unknown');
});

test('a rule that errs too often hands a case over, unless the other votes settle it', () => {
  const [sure, doubtful] = [beside('correct', 'consistent'), beside('correct', 'consistent', false)];
  const verdicts = [[], [sure], [doubtful], [sure, doubtful], [sure, sure, doubtful]].map((all) =>
    caseVerdict(all, 'majority'),
  );
  expect(verdicts).toEqual(['unknown', 'correct', 'unknown', 'unknown', 'correct']);
});

test.each([
  { correct: 19, incorrect: 1, unknown: 0, expected: 'correct' },
  { correct: 19, incorrect: 0, unknown: 1, expected: 'correct' },
  { correct: 18, incorrect: 1, unknown: 1, expected: 'unknown' },
  { correct: 17, incorrect: 2, unknown: 1, expected: 'incorrect' },
])('at 95%, $correct correct, $incorrect incorrect and $unknown unknown are $expected', ({ expected, ...counts }) => {
  const cases = Object.entries(counts).flatMap(([verdict, count]) => Array(count).fill(verdict));
  expect(versionVerdict(cases, 0.95)).toBe(expected);
});

const FIGURE_3 = `jaccard <= 0.7525: inconsistent (59/1)
jaccard > 0.7525
|   sodi <= 0.129552: consistent (98/3)
|   sodi > 0.129552
|   |   fpvf <= 0.002778: consistent (9/2)
|   |   fpvf > 0.002778: inconsistent (15/1)`;

test('the model "paper" is Figure 3', () => {
  expect(modelText(PAPER_MODEL)).toBe(FIGURE_3);
});

test('C4.5 grows Figure 3 from 181 rows that fall into its leaves as the paper counts them', () => {
  const examples = repeated(
    ['jaccard', 'sodi', 'fpvf'],
    [
      [58, [0.7525, 0.129552, 0.01], 'inconsistent'],
      [1, [0.7525, 0.129552, 0.01], 'consistent'],
      [95, [0.9, 0.129552, 0.01], 'consistent'],
      [3, [0.9, 0.129552, 0.01], 'inconsistent'],
      [7, [0.9, 0.3, 0.002778], 'consistent'],
      [2, [0.9, 0.3, 0.002778], 'inconsistent'],
      [14, [0.9, 0.3, 0.01], 'inconsistent'],
      [1, [0.9, 0.3, 0.01], 'consistent'],
    ],
  );
  expect(modelText({ ...PAPER_MODEL, rules: c45(examples, { minLeaf: 4, seed: 1 }) })).toBe(FIGURE_3);
});

test.each([
  { jaccard: 0.7525, sodi: 0, fpvf: 0, consistency: 'inconsistent', errorRate: 1 / 59 },
  { jaccard: 0.7526, sodi: 0.129552, fpvf: 1, consistency: 'consistent', errorRate: 3 / 98 },
  { jaccard: 0.7526, sodi: 0.13, fpvf: 0.002778, consistency: 'consistent', errorRate: 2 / 9 },
  { jaccard: 0.7526, sodi: 0.13, fpvf: 0.002779, consistency: 'inconsistent', errorRate: 1 / 15 },
])('Figure 3 at jaccard $jaccard, sodi $sodi, fpvf $fpvf', ({ consistency, errorRate, ...measures }) => {
  expect(classify(PAPER_MODEL, { emptyMasks: 0, measures })).toMatchObject({
    consistency,
    errorRate,
    trusted: errorRate <= 0.1,
  });
});
