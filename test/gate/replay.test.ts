import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { range } from '../../src/base/collections.js';
import { loadCase } from '../../src/cases/load.js';
import { generateCase } from '../../src/cases/phantom.js';
import { fewestSteps, sameFaultAs } from '../../src/replay/shrink.js';
import { storeTrial } from '../../src/replay/store-trial.js';
import { openRun } from '../../src/runs/open.js';
import { masksOf } from '../../src/runs/trial-record.js';
import { replay } from '../../src/workflows/replay.js';
import { run } from '../../src/workflows/run.js';
import { expectRefusal, scratch, segsim } from '../support/cli.js';
import { trialOn } from '../support/trials.js';
import { FILE_GRID, repository, typed } from './support.js';

let folder: string;
let options;
beforeAll(async () => {
  folder = repository();
  const spec = join(folder, 'tool.mjs');
  const editors = ['none', 'blob', 'memory', 'crash'].map((fault) => ({ name: fault, spec, options: { fault } }));
  await run({ suite: join(folder, 'suite.yaml'), editors, out: join(folder, 'run'), jobs: 1 });
  options = { run: join(folder, 'run'), case: 'a', trialEditor: 'none', step: 3, out: scratch() };
});

const withEditor = (more) => replay({ ...options, editor: './tool.mjs', editorDir: folder, ...more });
const jsonIn = (out: string, name: string) => JSON.parse(readFileSync(join(out, name), 'utf8'));

test("the recorded masks come back on the file's own grid, with the stroke for 3D Slicer", async () => {
  const { folder: out, action, history } = await replay(options);
  const stored = openRun(options.run);
  const trial = stored.trialAt(0);
  const masks = masksOf(trial, stored.masksOf('a')!.initial);
  const files = { reference: join(out, 'after.nii.gz'), initial: join(out, 'before.nii.gz') };
  const written = await loadCase({ name: 'step', ...files }, { warn: () => {} });
  expect([written.initial, written.reference]).toEqual([masks[2], masks[3]]);
  expect([written.fileGrid.size, written.fileGrid.direction]).toEqual([FILE_GRID.size, FILE_GRID.direction]);
  const { interaction, fileSlice } = trial.steps[3].action!;
  expect([action!.slice, history]).toEqual([fileSlice, null]);
  expect(jsonIn(out, 'interaction.json')).toEqual(interaction);
  const [curve] = jsonIn(out, 'stroke.mrk.json').markups;
  expect(curve).toMatchObject({
    coordinateSystem: 'LPS',
    type: interaction.strokes[0].closed ? 'ClosedCurve' : 'Curve',
  });
  expect(curve.controlPoints.map(({ position }) => position)).toEqual(interaction.strokes[0].points_mm);
});

test('an editor gets the recorded options, unless they are overridden', async () => {
  const step = { trialEditor: 'blob', step: 4 };
  expect((await withEditor(step)).differingVoxels).toBe(0);
  expect((await withEditor({ ...step, options: { fault: 'none' } })).differingVoxels).toBe(1);
});

test('the step at which the editor crashed can be repeated', async () => {
  const recorded = await replay({ ...options, trialEditor: 'crash', step: 4 });
  expect(recorded).toMatchObject({ after: null, failure: expect.stringContaining('no entry in') });
  expect(existsSync(join(options.out, 'after.nii.gz'))).toBe(false);
  const again = typed(
    'segsim replay run --case a --trial-editor crash --step 4 --editor ./tool.mjs --out step',
    folder,
  );
  expect([again.status, again.result.failure]).toEqual([1, expect.stringContaining('no entry in')]);
});

test('--shrink finds the two earlier steps that a fault of memory needs', async () => {
  const args = ['replay', 'run', '--case', 'a', '--trial-editor', 'memory', '--step', '6', '--editor', './tool.mjs'];
  const { stdout } = segsim([...args, '--shrink', '--out', 'step'], { cwd: folder });
  expect(stdout).toContain('It needs 2 of the 5 earlier steps: 2, 5.');
  expect((await withEditor({ trialEditor: 'memory', step: 6, history: [2] })).differingVoxels).toBe(1);
  expect((await withEditor({ trialEditor: 'blob', step: 4, shrink: true })).history).toEqual([]);
});

test.each([[[]], [[7]], [[1, 19]], [[3, 4, 11]], [range(19).map((i) => i + 1)]])(
  'shrinking 19 steps finds %j',
  async (needed) => {
    const all = range(19).map((i) => i + 1);
    expect(await fewestSteps(all, async (steps) => needed.every((step) => steps.includes(step)))).toEqual(needed);
  },
);

test('a command that is stored in a run is never executed', () => {
  const args = ['replay', 'run', '--case', 'a', '--trial-editor', 'none', '--step', '2', '--out', 'step', '--shrink'];
  expectRefusal(segsim(args, { cwd: folder }), '--shrink needs an editor', 'never executed');
});

test.each([
  [{ case: undefined }, 'Give --case one of: a, b c.'],
  [{ trialEditor: 'blub' }, 'Did you mean "blob"?'],
  [{ seed: 4 }, 'no seed "4"'],
  [{ step: 7 }, 'Give --step from 1 to 6.'],
  [{ editor: 'slice-only', history: [3] }, 'step 3 does not come before step 3'],
  [{ out: import.meta.dirname }, 'the folder is not empty'],
])('%j is refused', async (wrong, message) => {
  await expect(replay({ ...options, ...wrong })).rejects.toThrow(message);
});

test('a suite finds inputs that have moved', async () => {
  const moved = repository();
  await run({ suite: join(moved, 'suite.yaml'), steps: 1, out: join(moved, 'run'), jobs: 1 });
  rmSync(join(moved, 'run/cases'), { recursive: true });
  renameSync(join(moved, 'data'), join(moved, 'scans'));
  const step = { run: join(moved, 'run'), case: 'a', step: 1, out: scratch() };
  await expect(replay(step)).rejects.toThrow('Give --suite');
  const suite = join(moved, 'suite.yaml');
  writeFileSync(suite, readFileSync(suite, 'utf8').replaceAll('data/', 'scans/'));
  expect((await replay({ ...step, suite })).files).toContain('after.nii.gz');
});

test('a trial that is stored alone, with its case, can be repeated', async () => {
  const [theCase, stored] = [generateCase('find', { small: true }), scratch()];
  const { editors, users, settings } = openRun(options.run).manifest;
  storeTrial(stored, {
    theCase,
    editor: editors[0],
    user: users[0],
    settings,
    trial: await trialOn(theCase, { steps: 2 }),
  });
  expect((await replay({ run: stored, step: 2, editor: 'slice-only', out: scratch() })).differingVoxels).toBe(0);
});

test('--shrink takes another crash for another fault', () => {
  const crash = (failure) => ({ answer: null, failure });
  const isSame = sameFaultAs(crash('index 12 is out of range'), []);
  expect([isSame(crash('index 3 is out of range')), isSame(crash('no previous stroke'))]).toEqual([true, false]);
});
