// Strokes and logs as the viewer shows them, without a browser.
import { expect, test } from 'vitest';
import { slicePicture } from '../../reports/page/slice-picture.js';
import { plainLog } from '../../reports/run/logs.js';
import { momentAt, sceneAt } from '../../reports/run/moment.js';
import { openingOf } from '../../reports/run/opening.js';
import { collect } from '../../reports/run/collect.js';
import { detailOf } from '../../reports/run/trial-detail.js';
import { openRun } from '../../src/runs/open.js';
import { wholeBox } from '../../src/volume/box.js';
import { boxMask } from '../../src/volume/dense.js';
import { VIEWS } from '../../src/volume/view.js';
import { scratch } from '../support/cli.js';
import { GRID, runIn } from './support.js';

test('at every step, all three views cross the stroke', async () => {
  const cases = [{ name: 'made', generate: { seed: 2, small: true } }];
  const run = openRun(
    (await runIn(scratch(), { cases, users: ['volume', 'distance'], steps: 10, images: false })).folder,
  );
  const { data } = collect([run], {});
  const [{ grid, fileGrid }] = run.manifest.cases;
  const theCase = {
    grid,
    fileGrid,
    box: wholeBox(grid.size),
    labels: [{ label: 1, name: '', ...run.masksOf('made')! }],
  };
  const crossings = data.trials.flatMap((trial) => {
    const detail = detailOf(run, trial, data, {});
    return detail.steps.slice(1).flatMap(({ step }) => {
      const moment = momentAt(trial, detail, theCase, step);
      const scene = sceneAt(moment, theCase, []);
      const { cursor } = openingOf([moment], scene, theCase, 'stroke');
      return VIEWS.map((view) => slicePicture(scene, { view, cursor }).markup.includes('data-gesture'));
    });
  });
  expect(crossings).toEqual(Array(60).fill(true));
});

function strokePath(kind: string, strokes: number[][][], view, slice: number) {
  const interaction = {
    kind,
    intent: 'add',
    view: 'axial',
    slice: 6,
    marks: [],
    strokes: strokes.map((voxels) => ({ voxels, closed: false })),
  };
  const { markup } = slicePicture(
    { grid: GRID, box: wholeBox(GRID.size), image: null, layers: [], interaction },
    { view, slice },
  );
  return /data-gesture="\w+" color="[^"]+" d="([^"]+)"/.exec(markup)?.[1] ?? '';
}

// The picture's 100 units span 48 mm, and the box has 20 × 12.5 × 16 mm between its corners' centres.
test.each([
  { view: 'axial', slice: 2, mm: [20, 12.5] },
  { view: 'coronal', slice: 15, mm: [20, 16] },
  { view: 'sagittal', slice: 12, mm: [12.5, 16] },
  { view: 'axial', slice: 11, mm: null },
])('a 3D box is a rectangle of $mm mm in $view slice $slice', ({ view, slice, mm }) => {
  const path = strokePath(
    'box3d',
    [
      [
        [10, 5, 2],
        [30, 15, 10],
      ],
    ],
    view,
    slice,
  );
  const corners = path
    .split('M')
    .at(1)
    ?.split('L')
    .map((corner) => corner.split(' ').map(Number));
  const sides = corners && [0, 1].map((axis) => 0.48 * Math.abs(corners[2][axis] - corners[0][axis]));
  expect(sides).toEqual(mm?.map((side) => expect.closeTo(side, 1)));
});

test('of several clicks, a slice shows those that lie in it, in any view', () => {
  const clicks = [[[5, 5, 6]], [[20, 9, 6]], [[20, 25, 9]]];
  const rings = (view: string, slice: number) => strokePath('click', clicks, view, slice).split('m-2.6').length - 1;
  expect([rings('axial', 6), rings('axial', 9), rings('axial', 7), rings('sagittal', 20)]).toEqual([2, 1, 0, 2]);
});

test('ignored voxels are shaded, and what a step puts there is neither mended nor broken', () => {
  const row = (first: number, length: number) => boxMask({ start: [first, 5, 6], size: [length, 1, 1] }, GRID.size);
  const labels = [{ label: 1, name: '', reference: row(0, 4), initial: row(0, 2) }];
  const theCase = { grid: GRID, fileGrid: GRID, box: wholeBox(GRID.size), labels, ignored: row(7, 3) };
  const detail = {
    steps: [
      { step: 0, change: row(0, 0) },
      { step: 1, change: row(2, 8) },
    ],
    replays: [],
  };
  const moment = momentAt({ lastStep: 1, failure: null }, detail, theCase, 1);
  expect([moment.mended, moment.broken]).toEqual([row(2, 2), row(4, 3)]);
  expect(slicePicture(sceneAt(moment, theCase, []), { slice: 6 }).markup).toContain('data-layer="ignored"');
});

test('a log loses its colour codes, and a progress bar all but its last state', () => {
  expect(plainLog('\x1b[1;31mbold\x1b[0m\r\n 10%\r 99%\r\x1b[2K100%\r\nend\n')).toBe('bold\n100%\nend');
});
