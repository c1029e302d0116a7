import { setTimeout as sleep } from 'node:timers/promises';
import { checkEditor, run, testSuite } from 'segsim';
import { expect, test } from 'vitest';
import { toDense } from '../../src/volume/dense.js';
import { offsetOf } from '../../src/volume/grid.js';
import { asOnlyLabel } from '../../src/volume/label-masks.js';
import { hasOffset } from '../../src/volume/mask.js';
import { nnInteractive } from './nninteractive-stand-in.js';
import { ball, click, EMPTY, GRID, IMAGE, LIVER, opened, prompt, scanFolder, SPLEEN } from './support.js';

test('the image and the initial mask arrive as (z, y, x), and our copy follows the server’s mask', async () => {
  const { spec, held } = await nnInteractive();
  const initial = ball(LIVER, 2);
  const { edit } = await opened(spec, { masks: asOnlyLabel(initial) });
  expect(held()).toMatchObject({ shape: [14, 24, 30], image: IMAGE.data, target: toDense(initial) });
  const mask = (await edit(click(SPLEEN))).get(1)!;
  expect([SPLEEN, LIVER].map((voxel) => hasOffset(mask, offsetOf(voxel, GRID.size)))).toEqual([true, true]);
  expect(toDense(mask)).toEqual(held().target);
});

const sagittal = { view: 'sagittal', axis: 0, slice: 7 };
test.each([
  ['click', [[7, 2, 3]], 1],
  [
    'scribble',
    [
      [7, 2, 3],
      [7, 3, 4],
      [7, 4, 4],
    ],
    3,
  ],
  [
    'box',
    [
      [7, 5, 6],
      [7, 2, 3],
    ],
    4 * 4,
  ],
  [
    'box3d',
    [
      [7, 2, 3],
      [9, 3, 6],
    ],
    3 * 2 * 4,
  ],
  // A diamond of eight voxels around five.
  [
    'lasso',
    [
      [7, 2, 3],
      [7, 3, 2],
      [7, 4, 1],
      [7, 5, 2],
      [7, 6, 3],
      [7, 5, 4],
      [7, 4, 5],
      [7, 3, 4],
    ],
    13,
  ],
])('a %s marks its own voxels on the server', async (kind, voxels, count) => {
  const { spec, held } = await nnInteractive({ supported: { bbox3d: true } });
  await (await opened(spec)).edit(prompt(kind, 'remove', voxels, sagittal));
  expect(held().prompts).toMatchObject([{ isPositive: false, points: expect.arrayContaining(voxels) }]);
  expect(held().prompts[0].points).toHaveLength(count);
});

test('it accepts what the capabilities list', async () => {
  const { spec } = await nnInteractive({ supported: { lasso: false, scribble: false } });
  expect((await opened(spec)).session.info.accepts).toEqual(['click', 'box']);
});

test.each([
  { capabilities: {}, route: '/undo' },
  { capabilities: { supports_undo: false }, route: '/add_initial_seg_interaction' },
  { capabilities: { supports_undo: false, supports_initial_label: false }, route: '/reset_interactions' },
])('a step is taken back through $route', async ({ capabilities, route }) => {
  const { spec, server, held } = await nnInteractive({ capabilities });
  const { edit } = await opened(spec);
  const first = await edit(click(SPLEEN));
  await edit(click(LIVER));
  const before = server.asked.length;
  const mask = (await edit(click([8, 17, 5]), { undo: true, from: first })).get(1)!;
  expect(server.routes()[before]).toBe(route);
  expect(held().prompts.map(({ points }) => points)).toEqual([[SPLEEN], [[8, 17, 5]]]);
  expect([[5, 13, 5], LIVER].map((voxel) => hasOffset(mask, offsetOf(voxel, GRID.size)))).toEqual([true, false]);
});

test('labels take turns in one lease, each with its own mask and prompts', async () => {
  const { spec, held } = await nnInteractive({ sessions: 1 });
  const names = [
    [1, 'spleen'],
    [6, 'liver'],
  ];
  const { edit } = await opened(spec, {
    masks: new Map([
      [1, EMPTY],
      [6, EMPTY],
    ]),
    names,
  });
  await edit(click(SPLEEN));
  const { 6: liver } = Object.fromEntries(await edit(click(LIVER), { label: 6 }));
  expect(toDense(liver)).toEqual(held().target);
  const masks = await edit(click([8, 17, 5]));
  expect(held().prompts.map(({ points }) => points)).toEqual([[SPLEEN], [[8, 17, 5]]]);
  expect([toDense(masks.get(1)!), masks.get(6)]).toEqual([held().target, liver]);
});

test('heartbeats keep the lease while nothing is drawn', async () => {
  const { spec, server } = await nnInteractive({ livenessSeconds: 2 });
  const { edit } = await opened(spec);
  await sleep(2300);
  await edit(click(SPLEEN));
  expect(server.routes()).toContain('/heartbeat');
});

test('a full server is waited for, but not for ever', async () => {
  const { spec, server } = await nnInteractive({ sessions: 1 });
  const other = await opened(spec);
  await expect(opened(spec, { openMs: 1000 })).rejects.toThrow(
    'editor-timeout: no session became free within 1 s: server is at capacity (1 sessions)',
  );
  const [waiting, claims] = [opened(spec), server.asked.length];
  await expect.poll(() => server.asked.length).toBeGreaterThan(claims + 3);
  await other.session.close();
  await (await waiting).edit(click(SPLEEN));
});

test('every user’s gestures improve a scan that is stored flipped, one trial at a time', async () => {
  const { spec, server, leases } = await nnInteractive();
  const { spleen, at } = scanFolder();
  const users = ['click', 'scribble', 'box', 'lasso'];
  const { trials } = await run({ cases: [spleen], editors: [spec], users, steps: 4, out: at('run') });
  for (const { user, start, final } of trials) expect(final.dice, user).toBeGreaterThan(start.dice + 0.05);
  expect(
    server
      .routes()
      .filter((route) => /claim|release/.test(route))
      .join(''),
  ).toBe('/claim/release'.repeat(4));
  expect(leases.size).toBe(0);
});

test('check-editor passes, and the gate fails a click that is mirrored inside the server', async () => {
  const { spec, settings } = await nnInteractive({ supported: { scribble: false, bbox2d: false, lasso: false } });
  expect((await checkEditor(spec)).passed).toBe(true);
  const { spleen, at } = scanFolder();
  const suite = { cases: [spleen], editors: [spec], users: ['click'], steps: 3, baseline: at('baseline') };
  await testSuite({ ...suite, update: true, out: at('first') });
  expect((await testSuite({ ...suite, out: at('same') })).verdict).toBe('pass');
  settings.isMirrored = true;
  expect((await testSuite({ ...suite, out: at('mirrored') })).verdict).toBe('fail');
});
