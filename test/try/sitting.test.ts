import { readFileSync } from 'node:fs';
import { compare, replay, run } from 'segsim';
import { expect, test } from 'vitest';
import { interactionDrawn } from '../../reports/try/drawing.js';
import { openRun } from '../../src/runs/open.js';
import { voxelsOf } from '../../src/volume/mask.js';
import { tryEditor } from '../../src/workflows/try.js';
import { GRID, LIVER, SPLEEN } from '../servers/support.js';
import { expectToFit } from '../support/schemas.js';
import { rowsOf, segsimInBackground } from '../support/study.js';
import { desk } from './support.js';

test.each([
  [
    'click',
    [
      [1, 1],
      [2, 1],
    ],
    false,
    '1,1',
  ],
  [
    'box',
    [
      [5, 1],
      [4, 4],
      [2, 3],
    ],
    false,
    '2,1 5,3',
  ],
  [
    'scribble',
    [
      [1, 1],
      [4, 1],
      [4, 3],
    ],
    false,
    '1,1 2,1 3,1 4,1 4,2 4,3',
  ],
  [
    'lasso',
    [
      [1, 1],
      [3, 1],
      [3, 3],
    ],
    true,
    '1,1 2,1 3,1 3,2 3,3 2,2',
  ],
  [
    'sketch',
    [
      [1, 1],
      [4, 1],
      [4, 4],
    ],
    false,
    '1,1 2,1 3,1 4,1 4,2 4,3 4,4',
  ],
  [
    'sketch',
    [
      [1, 1],
      [4, 1],
      [4, 4],
      [2, 2],
    ],
    true,
    '1,1 2,1 3,1 4,1 4,2 4,3 4,4 3,3 2,2',
  ],
])('a %s through %j', (kind, pixels, closed, expected) => {
  const { strokes, slice } = interactionDrawn(
    { kind, intent: 'add', view: 'axial', path: pixels.map((pixel) => [...pixel, 6]) },
    GRID,
  );
  expect([slice, strokes[0].closed, strokes[0].voxels.map(([x, y]) => `${x},${y}`).join(' ')]).toEqual([
    6,
    closed,
    expected,
  ]);
});

test('a restart goes on where it was, and the sitting is an ordinary run', async () => {
  const { sit, at } = desk();
  const first = await sit();
  await first.ask('standing');
  await first.draw([SPLEEN]);
  await first.draw([LIVER]);
  await first.ask('undo', {});
  await first.draw([[9, 15, 5]]);
  expect((await first.end()).trials).toMatchObject([{ user: 'Ana', stop: 'unfinished' }]);

  const second = await sit();
  expect(voxelsOf((await second.ask('standing')).masks[0].mask)).toEqual([SPLEEN, [9, 15, 5]]);
  await second.draw([[10, 15, 5]]);
  expect(JSON.parse(readFileSync(at('memory.json'), 'utf8'))).toEqual([SPLEEN, [9, 15, 5], [10, 15, 5]]);
  await second.ask('finish', {});
  const { folder, report, trials } = await second.end();
  expect(trials).toMatchObject([{ stop: 'finished' }]);
  expect(rowsOf(folder).map(({ seconds }) => Number(seconds))).toEqual([0, 1.75, 1.75, 1.75, 1.75]);
  expect(openRun(folder).manifest.users).toMatchObject([{ name: 'Ana', person: { reference: 'hidden' } }]);
  expect(readFileSync(report, 'utf8')).toContain('Ana');
  expect((await compare(folder, folder)).verdict).not.toBe('fail');
  expect(await replay({ run: folder, step: 4, editor: at('pencil.mjs'), out: at('replayed') })).toMatchObject({
    differingVoxels: 0,
    failure: null,
  });
});

test('a step that is taken back at the end is not in the record, and redo brings it back', async () => {
  const { sit, trial } = desk();
  const { ask, draw } = await sit();
  await ask('standing');
  await expect(ask('undo', {})).rejects.toThrow('there is nothing to undo');
  await draw([SPLEEN]);
  await draw([LIVER]);
  await ask('undo', {});
  expect(trial().steps).toHaveLength(2);
  await ask('redo', {});
  expect(trial().steps).toHaveLength(3);
});

test('labels are corrected together, up to the limit of steps', async () => {
  const { sit, trial, files } = desk();
  const { ask, draw } = await sit({
    cases: [{ ...files, label: 'all', together: true }],
    steps: 2,
    show_reference: true,
  });
  await ask('standing');
  await draw([SPLEEN]);
  const { masks, dice } = await draw([SPLEEN], { label: 2 });
  expect([masks.map(({ mask }) => voxelsOf(mask)), dice]).toEqual([[[], [SPLEEN]], 0]);
  expect(trial().steps[2]).toMatchObject({ action: { label: 2 }, collateral: [{ label: 1 }] });
  await expect(draw([LIVER])).rejects.toThrow('this case has had its 2 steps');
});

test.each([
  [[[30, 0, 0]], {}],
  [[SPLEEN, LIVER], { kind: 'scribble' }],
  [[SPLEEN], { label: 2 }],
])('the stroke %j with %j is refused', async (path, fields) => {
  const { ask, draw } = await desk().sit();
  await ask('standing');
  await expect(draw(path, fields)).rejects.toThrow('Draw it again');
});

test('a stroke that crashes the editor becomes a regression case that fails', async () => {
  const { sit, at } = desk();
  const { ask, draw } = await sit();
  await ask('standing');
  await draw([SPLEEN]);
  await draw([LIVER]);
  await ask('undo', {});
  await draw([[0, 0, 3]]);
  expect(await ask('keep', {})).toMatch(/as the case scan-find-\w+\./);
  const { passed, folder } = await run({ suite: at('kept.yaml'), editors: [at('pencil.mjs')], out: at('again') });
  const { steps, failure } = openRun(folder).trialAt(0);
  const drawn = [steps[1], failure].map((each) => each!.action!.interaction.strokes[0].voxels);
  expect([passed, steps.length, drawn]).toEqual([false, 2, [[SPLEEN], [[0, 0, 3]]]]);
});

test('a sketch gets a mark, and is saved on the very mask that its flaws gave', async () => {
  const { sit, at, files, trial } = desk();
  const { ask, draw } = await sit({ cases: [{ ...files, label: 1, flaws: { seed: 3 } }] });
  await ask('standing');
  await draw(
    [
      [22, 16, 1],
      [28, 16, 1],
      [28, 22, 1],
      [22, 22, 1],
      [22, 17, 1],
    ],
    { kind: 'sketch' },
  );
  expect(trial().steps[1].action!.interaction.marks).toEqual([[25, 19, 1]]);
  await ask('keep', {});
  const { folder } = await run({ suite: at('kept.yaml'), editors: [at('pencil.mjs')], out: at('again') });
  const measuresOf = ({ steps }) => steps.map(({ measures }) => measures);
  expect(measuresOf(openRun(folder).trialAt(0))).toEqual(measuresOf(trial()));
});

test('the options are checked first', async () => {
  await expect(tryEditor({ showReference: true })).rejects.toThrow('Did you mean "show_reference"');
  await expect(tryEditor({ suite: 'regressions.yaml' })).rejects.toThrow('the suite that is being tried');
});

test('the command serves its page, and prints its result on Ctrl-C', async () => {
  const segsim = segsimInBackground(
    ['try', '--reference', 'initial.nii', '--editor', 'slice-only', '--json'],
    desk().cwd,
  );
  await segsim.says('Ctrl-C ends');
  expect(await (await fetch(/http\S+/.exec(segsim.output())![0])).text()).toContain('Sitting of person');
  expect(await segsim.kill('SIGINT')).toBe(0);
  const result = JSON.parse(segsim.output().slice(segsim.output().indexOf('{')));
  expectToFit('tryEditor.result', result);
  expect(result.folder).toMatch(/^segsim-runs.try-person-\w{8}$/);
});
