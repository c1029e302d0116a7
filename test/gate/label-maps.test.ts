// The gate on labels that are corrected together, and on an editor that starts by itself.
import { expect, test } from 'vitest';
import { inProcessHost } from '../../src/editing/in-process-host.js';
import { toDense } from '../../src/volume/dense.js';
import { offsetOf, plainGrid } from '../../src/volume/grid.js';
import { anyLabel } from '../../src/volume/label-masks.js';
import { emptyMask } from '../../src/volume/mask.js';
import { maskWhere } from '../support/shapes.js';
import { caseOf } from '../support/trials.js';
import { gateBy } from './versions.js';

const grid = plainGrid([30, 20, 12], [1, 1.2, 2]);
const slab = (fromX: number, toX: number, toY = 15) =>
  maskWhere(grid.size, ([x, y, z]) => x >= fromX && x < toX && y >= 4 && y < toY && z >= 2 && z < 10);

/** The kidney is right from the start, and a part of the liver beside it is missing. */
function abdomen(name: string) {
  const [reference, initial] = [15, 11].map(
    (toY) =>
      new Map([
        [1, slab(3, 15, toY)],
        [2, slab(15, 27)],
      ]),
  );
  const labels = {
    names: new Map([
      [1, 'liver'],
      [2, 'kidney'],
    ]),
    reference,
    initial,
  };
  return { ...caseOf(anyLabel(initial), anyLabel(reference), grid), name, labels };
}

/** It paints the user's voxels, and clears those that `bitten` names. */
const pencil = (bitten: (step: number) => number[][] = () => []) => ({
  name: 'pencil',
  accepts: ['scribble'],
  labels: true,
  open: ({ size }) => ({
    edit(mask, { strokes, intent, label }, { step }) {
      for (const voxel of strokes.flatMap(({ voxels }) => voxels))
        mask[offsetOf(voxel, size)] = intent === 'add' ? label : 0;
      for (const voxel of label === 1 ? bitten(step) : []) mask[offsetOf(voxel, size)] = 0;
      return mask;
    },
  }),
});

const SCRIBBLES = { user: 'scribble', steps: 5 };

test.each([
  { name: 'at every step', cases: ['a'], bites: () => true },
  { name: 'at one step of several cases', cases: ['a', 'b', 'c'], bites: (step) => step === 3 },
])('a fault that eats into a neighbour $name fails, and names both labels', async ({ cases, bites }) => {
  const gate = await gateBy(pencil(), cases.map(abdomen), SCRIBBLES);
  const row = (step: number) => [5, 6, 7, 8, 9, 10].map((y) => [15, y, 2 + step]);
  const { verdict, findings, summary } = await gate(pencil((step) => (bites(step) ? row(step) : [])));
  expect(verdict).toBe('fail');
  expect(findings[0]).toMatchObject({ check: 'collateral', case: 'a', by: 'label', group: 'kidney', base: 0 });
  expect(findings[0].message).toMatch(/^edits of liver take from kidney \d+ mm³/);
  expect(summary).toContain('kidney');
  expect(findings.filter(({ group }) => group === 'liver')).toEqual([]);
});

test('the same editor passes, with an effect for each label', async () => {
  const { verdict, effects } = await (await gateBy(pencil(), [abdomen('a')], SCRIBBLES))(pencil(), { expect: 'same' });
  expect(verdict).toBe('pass');
  expect(effects.filter(({ measure }) => measure === 'jaccard').map(({ group }) => group)).toEqual([
    null,
    'liver',
    'kidney',
  ]);
});

test("a bad step in one label is found at its full size, which the labels' mean would halve", async () => {
  const stray = pencil();
  const { open } = stray;
  stray.open = (opened) => {
    const { edit } = open(opened);
    return {
      edit: (mask, input, context) =>
        Object.assign(edit(mask, input, context), context.step === 2 ? { [offsetOf([20, 17, 5], grid.size)]: 2 } : {}),
    };
  };
  const { findings } = await (await gateBy(pencil(), [abdomen('a')], SCRIBBLES))(stray);
  expect(findings).toContainEqual(
    expect.objectContaining({ check: 'lockstep', group: 'kidney', step: 2, new: expect.closeTo(3.6) }),
  );
});

test("an editor's own start is judged", async () => {
  const cases = [{ ...caseOf(emptyMask(grid.size), slab(3, 15), grid), start: 'editor' }];
  const predicting = (toY: number) => () =>
    inProcessHost({
      ...pencil(),
      start: true,
      open: (opened) => ({ ...pencil().open(opened), start: () => toDense(slab(3, 15, toY)) }),
    });
  const gate = await gateBy(predicting(12), cases, SCRIBBLES);
  expect((await gate(predicting(13))).verdict).toBe('pass');
  expect((await gate(predicting(8))).findings).toMatchObject([
    { outcome: 'fail', measure: 'start_jaccard', example: { step: 0 } },
  ]);
});
