import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { generateCase } from '../../src/cases/phantom.js';
import { Run } from '../../src/runs/open.js';
import { effortOf } from '../../src/user/effort.js';
import { interactionOf } from '../../src/user/gestures/interaction.js';
import { plainGrid } from '../../src/volume/grid.js';
import { run } from '../../src/workflows/run.js';
import { ROOT, scratch } from '../support/cli.js';
import { trialOn } from '../support/trials.js';

const grid = plainGrid([200, 200, 9], [0.5, 2, 3]);
const line = (closed, ...pixels) => ({ closed, voxels: pixels.map(([x, y]) => [x, y, 4]) });
const drawn = (kind, ...strokes) =>
  interactionOf({ kind, intent: 'add', view: 'axial', slice: 4 }, { strokes, marks: [] }, grid);
const click = drawn('click', line(false, [1, 1]));

test.each([
  { name: 'a click', interaction: click, seconds: 1 + 1.5 },
  { name: 'a click in another slice', interaction: click, previous: { ...click, slice: 5 }, seconds: 2.5 + 0.4 },
  { name: 'a click in another view', interaction: click, previous: { ...click, view: 'coronal' }, seconds: 2.5 + 0.8 },
  { name: 'a click after an undo', interaction: click, undo: true, seconds: 2.5 + 1 },
  { name: 'a box', interaction: drawn('box', line(false, [0, 0], [99, 99])), seconds: 1 + 7 },
  {
    name: 'two scribbles of 50 mm',
    interaction: drawn('scribble', line(false, [0, 0], [100, 0]), line(false, [0, 0], [0, 25])),
    seconds: 1 + 2 * 0.7 + 100 * 0.02,
  },
  {
    name: 'a lasso round a 3-4-5 triangle',
    interaction: drawn('lasso', line(true, [0, 0], [60, 0], [60, 20])),
    seconds: 1 + 0.7 + 120 * 0.02,
  },
  { name: "a person's click", interaction: click, timing: { lookMs: 4200, drawMs: 90 }, seconds: 4.29 },
])('$name takes $seconds s', ({ interaction, undo = false, timing, previous, seconds }) => {
  expect(effortOf({ interaction, undo, timing }, previous).seconds).toBeCloseTo(seconds, 9);
});

const lesion = generateCase('lesion', { small: true });
const time = { look: 2, slice: 0, view: 0, stroke: 0, per_mm: 0 };

test.each([
  { budget: 1.9, steps: 0 },
  { budget: 6, steps: 3 },
  { budget: 7.9, steps: 3 },
])('a budget of $budget s is enough for $steps actions of 2 s', async ({ budget, steps }) => {
  const trial = await trialOn(lesion, { user: { name: 'quick', time, max_seconds: budget } });
  expect([trial.stop, trial.steps.length - 1]).toEqual(['time-limit', steps]);
});

test("steps.csv has each step's seconds, by the user's constants and else the suite's", async () => {
  const users = ['volume', { name: 'slow', time: { look: 5 } }];
  const options = { cases: { generate: { small: true } }, editors: ['slice-only'], users, time, max_seconds: 5 };
  const { folder } = await run({ ...options, out: join(scratch(), 'run'), jobs: 1 });
  const rows = readFileSync(join(folder, 'steps.csv'), 'utf8').trim().split(/\r?\n/);
  expect(rows.map((row) => row.split(',').at(-1))).toEqual(['seconds', '0', '2', '2', '0', '5']);
});

test('a run that was stored without seconds gains them', () => {
  const [{ steps }] = new Run(join(ROOT, 'test/fixtures/format-1/run')).trials();
  expect(steps[0].effort.seconds).toBe(0);
  for (const { effort, action } of steps.slice(1)) {
    const moving = 0.4 * (effort.sliceChanges + effort.viewChanges);
    const drawing = 0.7 * action.interaction.strokes.length + 0.02 * effort.strokeMm;
    expect(effort.seconds).toBeCloseTo(1 + moving + drawing, 2);
  }
});
