import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { writeVolume } from '../../src/formats/write.js';
import { heaviestMatching } from '../../src/kernels/matching.js';
import { OBJECT_MEASURES } from '../../src/measures/keys.js';
import { measureMasks } from '../../src/measures/measure.js';
import { plainGrid } from '../../src/volume/grid.js';
import { expectRefusal, scratch, segsim } from '../support/cli.js';
import { expectToFit } from '../support/schemas.js';
import { drawn } from '../support/shapes.js';

test.each([
  { name: 'one of each', ref: '##..##....', seg: '##......##', expected: [1, 1, 1, 0.5] },
  { name: 'two objects under one', ref: '##.##', seg: '#####', expected: [1, 1, 0, 2 / 3] },
  { name: 'an overlap of exactly 0.1', ref: '##########', seg: '#.........', expected: [1, 0, 0, 1] },
  { name: 'an overlap below match', ref: '####', seg: '#...', match: 0.3, expected: [0, 1, 1, 0] },
  // The best single pair has 4/9. The two that it would block have 1/6 and 2/7, which is more.
  { name: 'a pair that must give way', ref: '######.##', seg: '#.#######', expected: [2, 0, 0, 1] },
  { name: 'no segmentation', ref: '#.#', seg: '...', expected: [0, 2, 0, 0] },
  { name: 'no reference', ref: '...', seg: '#.#', expected: [0, 0, 2, 0] },
  { name: 'nothing', ref: '...', seg: '...', expected: [0, 0, 0, 1] },
])('objects: $name', ({ ref, seg, match, expected }) => {
  expect(Object.values(measureMasks(drawn([seg]), drawn([ref]), [1, 1, 1], OBJECT_MEASURES, { match }))).toEqual(
    expected,
  );
});

test('voxels that touch at a corner are one object', () => {
  const ref = drawn(['#.', '..'], ['..', '.#']);
  expect(measureMasks(ref, ref, [1, 1, 1], ['objects_found'])).toEqual({ objects_found: 1 });
});

test('the matching weighs as much as the best of all matchings', () => {
  const link = fc.record({ column: fc.nat(5), weight: fc.integer({ min: 1, max: 10 }).map((tenths) => tenths / 10) });
  const rows = fc.array(fc.uniqueArray(link, { selector: ({ column }) => column, maxLength: 4 }), { maxLength: 7 });
  const best = ([links, ...rest], used = []) =>
    links === undefined
      ? 0
      : Math.max(
          best(rest, used),
          ...links
            .filter(({ column }) => !used.includes(column))
            .map(({ column, weight }) => weight + best(rest, [...used, column])),
        );
  const property = fc.property(rows, (linksOf) => {
    const taken = heaviestMatching(linksOf).filter(Boolean);
    expect(new Set(taken.map(({ column }) => column)).size).toBe(taken.length);
    expect(taken.reduce((total, { weight }) => total + weight, 0)).toBeCloseTo(best(linksOf), 9);
  });
  fc.assert(property, { seed: 16, numRuns: 500 });
});

test('measure --objects adds the counts, and --match needs it', () => {
  const cwd = scratch();
  writeVolume(join(cwd, 'ref.nii'), drawn(['####..##']), plainGrid([8, 1, 1]));
  writeVolume(join(cwd, 'seg.nii'), drawn(['#.....##']), plainGrid([8, 1, 1]));
  const measure = (...flags) => segsim(['measure', 'seg.nii', 'ref.nii', ...flags], { cwd });
  const values = JSON.parse(measure('--measures', 'dice', '--objects', '--match', '0.5', '--json').stdout);
  expect(values).toEqual({ dice: 2 / 3, objects_found: 1, objects_missed: 1, objects_false: 1, object_f1: 0.5 });
  expectToFit('measure.result', values);
  expectRefusal(measure('--match', '0.5'), 'Add --objects');
});
