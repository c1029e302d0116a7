import { expect, test } from 'vitest';
import { pairedInterval } from '../../src/base/paired-statistics.js';

// From SciPy 1.17.1: ttest_1samp with its interval at 1 − 0.05/6.
const KNOWN = [
  { values: [0.01, 0.02, 0.005, 0.03, 0.012], t: 0.0244893724, low: -0.0058339007, high: 0.0366339007 },
  {
    values: [0.3, -0.1, 0.2, 0.1, 0, 0.4, -0.2],
    t: 0.2665697034,
    low: -0.2154118629,
    high: 0.4154118629,
  },
  { values: [1, -1, 2, -2, 3], t: 0.5528894339, low: -3.898640162, high: 5.098640162 },
  { values: [-1, -2, -0.5], t: 0.1180828963, low: -5.9668826466, high: 3.6335493133 },
  {
    values: [0.1, 0.2, -0.3, 0.7, 0.4, -0.1, 0.05, 0.9, -0.6, 0.3, 0.2, 0.15],
    ...{ t: 0.1803429161, low: -0.2070931103, high: 0.5404264436 },
  },
];

test.each(KNOWN)('the corrected interval of $values is that of SciPy', ({ values, t, low, high }) => {
  const { interval, p } = pairedInterval(values, 0.95, 6);
  expect(interval[0]).toBeCloseTo(low, 6);
  expect(interval[1]).toBeCloseTo(high, 6);
  expect(p).toBeCloseTo(Math.min(1, 6 * t), 6);
  expect(pairedInterval(values, 0.95, 1).p).toBeCloseTo(t, 6);
});

test('differences that are all 0 are no evidence', () => {
  expect(pairedInterval([0, 0, 0], 0.95, 1)).toEqual({ interval: [0, 0], p: 1 });
});
