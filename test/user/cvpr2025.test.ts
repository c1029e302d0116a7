import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clicksText } from '../../reports/run-text.js';
import { figuresOf, summarise } from '../../src/runs/figures.js';
import { toDense } from '../../src/volume/dense.js';
import { isEmpty, sameMask } from '../../src/volume/mask.js';
import { hasPython, PYTHON } from '../support/needs.js';
import { block, drawn, scenes } from '../support/shapes.js';
import { caseOf, editorThat, trialOn } from '../support/trials.js';

const clicked = (edit) => ({ ...editorThat(edit), accepts: ['click'] });
const idle = clicked(() => 'refused');
const clicksOf = ({ steps }) =>
  steps.slice(1).map(({ action: { interaction } }) => [interaction.intent, ...interaction.strokes[0].voxels[0]]);

test('missing and excess voxels that touch at a corner are one error, and a useless click is repeated', async () => {
  const mask = drawn(['##.......', '......###']);
  const reference = drawn(['.........', '..##.....']);
  const trial = await trialOn(caseOf(mask, reference), { user: 'cvpr2025', editor: idle, steps: 2 });
  expect(trial.steps[1].action.errorVoxels).toBe(4);
  // Of four equally deep voxels, NumPy with the seed 42 chooses the third.
  expect(clicksOf(trial)).toEqual([
    ['add', 2, 1, 0],
    ['add', 2, 1, 0],
  ]);
});

const BY_SCIPY = `
import json, sys, numpy as np
from scipy import ndimage
clicks = []
for shape, mask, reference in json.load(sys.stdin):
    mask, reference = np.reshape(mask, shape), np.reshape(reference, shape)
    labels, count = ndimage.label(mask != reference, np.ones((3, 3, 3)))
    region = labels == 1 + np.argmax([np.sum(labels == 1 + each) for each in range(count)])
    depth = ndimage.distance_transform_edt(np.pad(region, 1))[1:-1, 1:-1, 1:-1]
    deepest = np.argwhere(depth == depth.max())
    z, y, x = deepest[np.random.RandomState(42).choice(len(deepest))].tolist()
    clicks.append(['add' if reference[z, y, x] else 'remove', x, y, z])
print(json.dumps(clicks))`;

test.skipIf(!hasPython('numpy', 'scipy'))('its clicks are those that SciPy and NumPy give', async () => {
  const samples = fc
    .sample(scenes(2), { seed: 2025, numRuns: 150 })
    .filter(({ masks: [mask, reference] }) => !isEmpty(reference) && !sameMask(mask, reference));
  const ours = [];
  for (const { grid, masks } of samples) {
    ours.push(...clicksOf(await trialOn(caseOf(...masks, grid), { user: 'cvpr2025', editor: idle, steps: 1 })));
  }
  const input = samples.map(({ grid, masks }) => [grid.size.toReversed(), ...masks.map((mask) => [...toDense(mask)])]);
  expect(ours.length).toBeGreaterThan(100);
  expect(ours).toEqual(JSON.parse(execFileSync(PYTHON, ['-c', BY_SCIPY], { input: JSON.stringify(input) })));
});

test('NoC and the area under the curve of a known trial', async () => {
  // Each click gives one more of the reference's 10 voxels, so Dice after k clicks is 2k / (10 + k).
  const size = [12, 1, 1] as const;
  const theCase = caseOf(drawn(['............']), block(size, [0, 0, 0], [9, 0, 0]));
  const editor = clicked((mask, _, { step }) => mask.fill(1, 0, step));
  const trial = await trialOn(theCase, { user: 'cvpr2025', editor, steps: 6 });
  const figuresAt = (targetJaccard, steps = 6) => figuresOf(trial, { steps, targetJaccard });
  const { clicks } = figuresAt(0.4);
  expect(clicks.noc).toBe(4);
  expect(clicks.dice_auc).toBeCloseTo(2 / 11 / 2 + 4 / 12 + 6 / 13 + 8 / 14 + 10 / 15 / 2, 12);
  expect(clicks.dice_final).toBeCloseTo(10 / 15, 12);
  // At the first click Dice is below 0.2, so the surface Dice counts as 0.
  const nsd = trial.steps.map(({ surfaceDice }) => surfaceDice);
  expect(nsd[1]).toBeGreaterThan(0);
  expect(clicks.nsd_auc).toBeCloseTo(nsd[2] + nsd[3] + nsd[4] + nsd[5] / 2, 12);
  expect(figuresAt(0.9).clicks.noc).toBe(6);
  expect(figuresAt(0.4, 4).clicks).toMatchObject({ noc: 4, dice_auc: null });
  expect(clicksText(summarise([figuresAt(0.4), figuresAt(0.9)]), { targetJaccard: 0.4 })).toMatch(
    /cvpr2025 +5.00 +1.791/,
  );
});

test('a user who sketches has no click figures', async () => {
  const trial = await trialOn(caseOf(drawn(['....', '....']), drawn(['.##.', '.##.'])));
  const summary = summarise([figuresOf(trial, { steps: 5, targetJaccard: 0.9 })]);
  expect(clicksText(summary, { targetJaccard: 0.9 })).toBe('');
});
