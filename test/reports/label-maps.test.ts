// The report on a label map with two channels, whose editor starts by itself and eats into a neighbour.
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { collect } from '../../reports/run/collect.js';
import { ofLabel, valueOf } from '../../reports/run/data.js';
import { openRun } from '../../src/runs/open.js';
import { openPage } from '../support/browser.js';
import { fileWith } from '../support/editors.js';
import { hasChromium } from '../support/needs.js';
import { folderOf, nifti, volumeOf, within } from '../support/volume-files.js';
import { expectStep, GRID, runIn, soon, tableOf, textOf } from './support.js';

// Label 1 spans x 8..19 and label 2 x 20..27, both over 8 × 6 voxels of 2.5 mm³.
const inSlab = (voxel, first: number, last: number) => within(voxel, [first, 4, 6], [last, 11, 11]);
const VOLUMES = {
  reference: volumeOf(GRID, (voxel) => (inSlab(voxel, 8, 19) ? 1 : inSlab(voxel, 20, 27) ? 2 : 0)),
  flair: volumeOf(GRID, (voxel) => (inSlab(voxel, 8, 19) ? 200 : 20)),
  t1: volumeOf(GRID, (voxel) => (inSlab(voxel, 20, 27) ? 90 : 10)),
};

/** Its prediction has all of label 2 and half of label 1. It fills a box, and two more columns of voxels along x. */
const EDITOR = `export default { name: 'greedy', accepts: ['box3d', 'click'], labels: true, start: true, open({ size: [nx, ny, nz] }) {
  const fill = (mask, [x0, y0, z0], [x1, y1, z1], label) => {
    for (let z = z0; z <= z1; z++) for (let y = y0; y <= y1; y++) mask.fill(label, x0 + nx * (y + ny * z), x1 + 1 + nx * (y + ny * z));
    return mask;
  };
  return {
    start: () => fill(fill(new Uint8Array(nx * ny * nz), [8, 4, 6], [13, 11, 11], 1), [20, 4, 6], [27, 11, 11], 2),
    edit: (mask, { strokes: [{ voxels: [first, last] }], label }) => fill(mask, first, [last[0] + 2, last[1], last[2]], label),
  };
} };`;

let folder: string, entry, done;
beforeAll(async () => {
  folder = folderOf(
    Object.fromEntries(Object.entries(VOLUMES).map(([name, volume]) => [`${name}.nii`, nifti(volume)])),
  );
  const [reference, flair, t1] = Object.keys(VOLUMES).map((name) => join(folder, `${name}.nii`));
  entry = { name: 'slab', reference, image: { flair, t1 } };
  const cases = [{ ...entry, together: true, start: 'editor' }];
  done = await runIn(folder, {
    cases,
    editors: [fileWith('greedy.mjs', EDITOR)],
    users: [{ name: 'boxes', gesture: 'click', first: 'box3d' }],
    steps: 2,
  });
});

test("each label's curve has the values of labels.csv, and its own collateral damage", () => {
  const [trial] = collect([openRun(done.folder)], {}).data.trials;
  const rows = tableOf(join(done.folder, 'labels.csv'));
  expect(rows.map(({ label, step }) => valueOf(ofLabel(trial, `label ${label}`)!, 'dice', Number(step)))).toEqual(
    rows.map(({ dice }) => expect.closeTo(Number(dice), 6)),
  );
  const lost = (shown) => [0, 1, 2].map((step) => valueOf(shown, 'collateral_mm3', step));
  expect([trial, ofLabel(trial, 'label 1'), ofLabel(trial, 'label 2')].map(lost)).toEqual([
    [0, 240, 240],
    [0, 0, 0],
    [0, 240, 240],
  ]);
});

test('labels that are cases of their own are grouped like a tag', async () => {
  const apart = await runIn(folder, { cases: [{ ...entry, label: 'all' }], steps: 1 }, 'apart');
  expect(collect([openRun(apart.folder)], {}).data.trials.map(({ tags }) => tags)).toEqual([
    { label: '1' },
    { label: '2' },
  ]);
});

describe.skipIf(!hasChromium())('in a browser', () => {
  test('the page has a curve for each label, and the viewer its neighbours, channels, box and collateral damage', async () => {
    const page = await openPage(done.report);
    await soon(() => page.locator('#labels .legendtext').allTextContents()).toEqual(['label 2', 'label 1']);
    expect((await textOf(page, '#labels tbody tr'))[0]).toMatch(/^label 2 1 1\.000 0\.800 240$/);
    await page.getByRole('button', { name: 'label 2' }).click();
    const jaccards = await page.locator('.curves .js-plotly-plot').evaluate((plot) => plot['data'][0].y);
    expect(jaccards).toEqual([1, 0.75, 0.8]);

    await page.evaluate("location.hash = '#case=slab&step=0'");
    await expectStep(page, 0);
    expect((await textOf(page, '.story'))[0]).toMatch("The editor's own prediction");
    expect(await page.locator('.panes > :first-child [data-layer=mask]').getAttribute('d')).toMatch(
      /h-?6v-?8|v-?8h-?6/,
    );
    await page.keyboard.press('ArrowRight');
    await expectStep(page, 1);
    expect(await textOf(page, '.collateral, .effects button')).toEqual([
      'mended 720 mm³',
      'broken 240 mm³',
      'Collateral damage: label 2: 240 mm³',
    ]);
    expect(await page.locator('[data-gesture=box3d]').count()).toBe(3);
    expect(await textOf(page, '.panes > :first-child .name')).toEqual(['label 2']);
    const neighbours = () => page.locator('.panes > :first-child [data-label="label 2"]').count();
    expect(await neighbours()).toBe(2);
    await page.getByLabel('their reference').uncheck();
    expect(await neighbours()).toBe(1);

    const picture = () => page.locator('.panes > :first-child image').getAttribute('href');
    const flair = await picture();
    await page.selectOption('[name=channel]', { label: 't1' });
    expect(await picture()).not.toBe(flair);
  });
});
