// Simulated users stand in for people here, since only their settings are known.
import { describe, expect, test } from 'vitest';
import randomWalker from '../../editors/random-walker.js';
import sliceOnly from '../../editors/slice-only.js';
import { generateCase } from '../../src/cases/phantom.js';
import { estimatesOf, settingsOf } from '../../src/fit/estimates.js';
import { observationsOf } from '../../src/fit/recordings.js';
import { GESTURES } from '../../src/editing/contract.js';
import { editorThat, trialOn } from '../support/trials.js';

const cases = ['lesion', 'lesion', 'lesion', 'organ', 'organ'].map((shape, seed) =>
  generateCase(`case-${seed}`, { shape, seed, small: true }),
);
const idle = { ...editorThat(() => 'refused'), accepts: GESTURES };

/** The settings that are fitted to five trials of a user. */
async function fitted(user, { editor = sliceOnly, steps = 20, change = (trial) => trial } = {}) {
  const recordings = [];
  for (const theCase of cases) {
    const trial = change(await trialOn(theCase, { user: { name: 'known', ...user }, editor, steps }));
    recordings.push({ trial, isPerson: false, observations: observationsOf(trial, theCase) });
  }
  return settingsOf(estimatesOf(recordings));
}

const expectWithin = (share, actual, expected) => expect(Math.abs(actual / expected - 1)).toBeLessThan(share);

describe('from 100 steps', () => {
  test.each([
    { error: 'volume', slice: 'volume', inaccuracy: 1 },
    { error: 'distance', slice: 'distance', inaccuracy: 2 },
    { error: 'largest', slice: 'first', inaccuracy: 0.5 },
    { error: 'random', slice: 'random', inaccuracy: 1.5 },
  ])('errors by $error, slices by $slice and $inaccuracy mm are recovered', async (user) => {
    const found = await fitted(user);
    expect(found).toMatchObject({ error: user.error, slice: user.slice, gesture: 'sketch' });
    expectWithin(0.25, found.inaccuracy, user.inaccuracy);
  });

  test('clicks at the centre are told from those of human, whose depth and scribbles are recovered', async () => {
    const unsteady = await fitted({ gesture: 'click', inaccuracy: 2 }, { editor: idle });
    expect(unsteady.click_depth).toBeUndefined();
    expectWithin(0.25, unsteady.inaccuracy, 2);

    const human = await fitted({ base: 'human', gesture: { click: 3, scribble: 1 } }, { editor: randomWalker });
    expect(human.error).toBe('weighted');
    expect(human.gesture.click).toBeCloseTo(0.75, 0.6);
    expectWithin(0.25, human.click_depth, 1.62);
    expectWithin(0.35, human.scribble_length, 1.77);
    expect(human.click_miss).toBeLessThan(0.15);
  });
});

test('a steady expert in one view is recovered exactly, with where it stops', async () => {
  const found = await fitted({ views: ['coronal'], stop_at: 0.75 });
  expect(found).toMatchObject({ error: 'volume', slice: 'volume', slip: 0, inaccuracy: 0, views: ['coronal'] });
  expect(Math.abs(found.stop_at - 0.75)).toBeLessThan(0.01);
});

test('an opening and undoing are recovered', async () => {
  const eraser = { ...editorThat((mask, _, { step }) => (step % 2 ? 'refused' : mask.fill(0))), accepts: GESTURES };
  const found = await fitted({ gesture: 'lasso', first: 'box3d', cautious: true }, { editor: eraser, steps: 5 });
  expect(found).toMatchObject({ first: 'box3d', gesture: 'lasso', cautious: true });
});

test('the time model is recovered from measured times, and a break does not spoil it', async () => {
  const timed = ({ action, effort, ...step }) => {
    const lookMs = 3000 + 800 * effort.sliceChanges + 2000 * effort.viewChanges;
    const drawMs = 400 * (action?.interaction.strokes.length ?? 0) + 60 * effort.strokeMm;
    return { ...step, effort, action: action && { ...action, timing: { lookMs, drawMs } } };
  };
  const change = (trial) => {
    const steps = trial.steps.map(timed);
    if (trial.case === 'case-0') steps[7].action.timing.lookMs = 600_000;
    return { ...trial, steps };
  };
  const { time } = await fitted({}, { change });
  expect(time).toMatchObject({ stroke: 0.4, per_mm: 0.06 });
  expectWithin(0.15, time.look + time.slice, 3.8);
  expectWithin(0.25, time.view, 2);
});
