import { checkEditor, run, testSuite } from 'segsim';
import { expect, test, vi } from 'vitest';
import { offsetOf } from '../../src/volume/grid.js';
import { asOnlyLabel } from '../../src/volume/label-masks.js';
import { boundingBox, hasOffset } from '../../src/volume/mask.js';
import { monaiLabel } from './monailabel-stand-in.js';
import { ball, click, EMPTY, GRID, LIVER, once, opened, prompt, scanFolder, SPLEEN } from './support.js';

const covers = (mask, ...voxels) => voxels.map((voxel) => hasOffset(mask, offsetOf(voxel, GRID.size)));

test.each([true, false])('DeepEdit corrects a label map, where sessions are on: %s', async (hasSessions) => {
  const { spec, requests, sessions } = await monaiLabel({ hasSessions });
  const names = [
    [1, 'Left_Kidney'],
    [2, 'liver'],
  ];
  const { edit, session } = await opened(spec, {
    masks: new Map([
      [1, EMPTY],
      [2, EMPTY],
    ]),
    names,
  });
  await edit(click(SPLEEN), { label: 1 });
  await edit(click([0, 0, 0], 'remove'), { label: 1 });
  const masks = await edit(click(LIVER), { label: 2 });
  expect(requests[2].params).toMatchObject({
    'left kidney': [SPLEEN],
    liver: [LIVER],
    spleen: [],
    background: [[0, 0, 0]],
  });
  expect([covers(masks.get(1), SPLEEN, LIVER), covers(masks.get(2), SPLEEN, LIVER)]).toEqual([
    [true, false],
    [false, true],
  ]);
  expect(sessions.size).toBe(Number(hasSessions));
  await session.close();
  expect(sessions.size).toBe(0);
});

test('a click that is taken back is not sent again', async () => {
  const { spec, requests } = await monaiLabel();
  const { edit } = await opened(spec, { options: { label: 'liver' } });
  await edit(click(SPLEEN));
  expect(covers((await edit(click(LIVER), { undo: true })).get(1), SPLEEN, LIVER)).toEqual([false, true]);
  expect(requests[1].params.liver).toEqual([LIVER]);
});

test('DeepGrow in 2D sees one slice’s clicks and leaves the other slices, and in 3D sees all', async () => {
  const { spec, requests } = await monaiLabel();
  const flat = await opened(spec, { options: { model: 'deepgrow_2d' } });
  await flat.edit(click(SPLEEN));
  const mask = (await flat.edit(click(LIVER))).get(1)!;
  expect(requests[1].params).toMatchObject({ foreground: [LIVER], background: [], slice: 8 });
  expect([covers(mask, SPLEEN, LIVER, [19, 8, 7]), boundingBox(mask)!.size[2]]).toEqual([[true, true, false], 4]);
  const solid = await opened(spec, { options: { model: 'deepgrow_3d' } });
  await solid.edit(click(SPLEEN));
  await solid.edit(click(LIVER, 'remove'));
  expect(requests[3].params).toMatchObject({ foreground: [SPLEEN], background: [LIVER] });
});

test.each([
  ['Histogram+GraphCut', 5, 6],
  ['unlabelled', 2, 3],
])('%s reads scribbles as %i and %i, and always gets both', async (model, background, foreground) => {
  const { spec, requests } = await monaiLabel();
  const { edit } = await opened(spec, { options: { model } });
  expect(covers((await edit(prompt('scribble', 'add', [SPLEEN, [9, 15, 5]]))).get(1), [8, 17, 5], LIVER)).toEqual([
    true,
    false,
  ]);
  await edit(
    prompt('scribble', 'remove', [
      [9, 15, 5],
      [10, 16, 5],
    ]),
  );
  const drawn = [...requests[1].scribbles.entries()].filter(([, value]) => value);
  expect(drawn).toEqual([
    [offsetOf(SPLEEN, GRID.size), foreground],
    [offsetOf([9, 15, 5], GRID.size), background],
    [offsetOf([10, 16, 5], GRID.size), background],
  ]);
});

test('a brush widens a scribble within its slice', async () => {
  const { spec, requests } = await monaiLabel();
  await (
    await opened(spec, { options: { model: 'unlabelled', brush: 2.4 } })
  ).edit(prompt('scribble', 'add', [SPLEEN]));
  expect(requests[0].scribbles.filter((value) => value === 3)).toHaveLength(5);
});

test('a first scribble that removes takes the foreground from the mask, and is refused without one', async () => {
  const { spec, requests } = await monaiLabel();
  const [options, scribble] = [{ model: 'unlabelled' }, prompt('scribble', 'remove', [[0, 0, 0]])];
  await (await opened(spec, { options })).edit(scribble);
  expect(requests).toEqual([]);
  const { edit } = await opened(spec, { options, masks: asOnlyLabel(ball(SPLEEN, 3)) });
  expect((await edit(scribble)).get(1)).toEqual(ball(SPLEEN, 4.5));
});

test.each([
  [{ model: 'deepedt' }, /has no model "deepedt". Did you mean "deepedit"/],
  [{ model: 'segmentation' }, /is of the type segmentation, which takes no prompts/],
  [{ label: 'splen' }, /has no label "splen". Did you mean "spleen"/],
  [{}, /does not name its structure.*--option label=NAME to one of: spleen, left kidney, liver/],
])('the options %j are refused, and no scan is sent', async (options, message) => {
  const { spec, server } = await monaiLabel();
  const { spleen, at } = scanFolder();
  const outcome = run({ cases: [spleen], editors: [spec], users: ['click'], options, out: at('run'), warn() {} });
  await expect(outcome).rejects.toMatchObject({ name: 'InputError', message: expect.stringMatching(message) });
  expect(new Set(server.routes())).toEqual(new Set(['/info/']));
});

test.each([
  [{ status: 500, json: { detail: 'CUDA out of memory' } }, 'status 500: CUDA out of memory'],
  [{ body: '<html>Sign in</html>' }, 'it is no NRRD file: <html>Sign in</html>'],
  [{ body: 'NRRD0004\ntype: uint8\ndimension: 3\nsizes: 1 1 1\nencoding: raw\n\n\x01' }, 'past the grid'],
])('the answer %j ends the trial, and the scan is deleted from the server', async (answer, words) => {
  const { spec, server, sessions } = await monaiLabel();
  server.fault = once('/infer', () => answer);
  await expect((await opened(spec, { options: { label: 'liver' } })).edit(click(LIVER))).rejects.toThrow(words);
  expect(sessions.size).toBe(0);
});

test('a sweep over models gives each the users that it accepts', async () => {
  const { spec } = await monaiLabel();
  const { files, at } = scanFolder();
  const warn = vi.fn();
  const editors = [{ spec, options: { label: 'spleen' }, sweep: { model: ['deepedit', 'Histogram+GraphCut'] } }];
  const { trials } = await run({
    cases: [{ ...files, label: 1 }],
    editors,
    users: ['mixed'],
    steps: 4,
    out: at('run'),
    warn,
  });
  expect(warn.mock.calls).toEqual([[expect.stringContaining('GraphCut] gets scribbles one voxel wide')]]);
  expect(trials.map(({ editor, final }) => [editor, final.dice > 0.8])).toEqual([
    ['monailabel[model=deepedit]', true],
    ['monailabel[model=Histogram+GraphCut]', true],
  ]);
});

test('check-editor passes, and the gate fails a click that is mirrored inside the server', async () => {
  const { spec, settings } = await monaiLabel();
  const options = { label: 'spleen' };
  expect((await checkEditor(spec, { labels: ['spleen', 'liver'] })).passed).toBe(true);
  const { files, at } = scanFolder();
  const suite = {
    cases: [{ ...files, label: 1 }],
    editors: [spec],
    options,
    users: ['click'],
    steps: 3,
    baseline: at('baseline'),
  };
  await testSuite({ ...suite, update: true, out: at('first') });
  expect((await testSuite({ ...suite, out: at('same') })).verdict).toBe('pass');
  settings.isMirrored = true;
  expect((await testSuite({ ...suite, out: at('mirrored') })).verdict).toBe('fail');
});
