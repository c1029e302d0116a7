import { writeFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { decode } from 'fast-png';
import type { Page } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { pointOf, type Voxel } from '../../src/volume/grid.js';
import { GRID, LIVER, STORED } from '../servers/support.js';
import { openPage } from '../support/browser.js';
import { hasChromium } from '../support/needs.js';
import { nifti, onGrid, volumeOf } from '../support/volume-files.js';
import { desk } from './support.js';

/** A bright voxel in each of the three slices through the middle of the grid, where the page opens. */
const BEADS = { axial: [4, 19, 7], coronal: [25, 12, 2], sagittal: [15, 3, 11] } as const;
/** For each view, the axes that run right and down on the screen, as radiologists read scans. */
const SCREEN = { axial: [0, 1, 1], coronal: [0, 2, -1], sagittal: [1, 2, -1] };

async function placeOf(page: Page, view: string, voxel: readonly number[]) {
  const { x, y, width } = (await page.locator(`[data-pane=${view}]`).boundingBox())!;
  const [right, down, sign] = SCREEN[view];
  const perMm = width / Math.max(...[right, down].map((axis) => GRID.size[axis] * GRID.spacingMm[axis]));
  const offCentre = (axis: number) => (voxel[axis] - (GRID.size[axis] - 1) / 2) * GRID.spacingMm[axis] * perMm;
  return [x + width / 2 + offCentre(right), y + width / 2 + sign * offCentre(down)] as const;
}

const plain = (bytes: Buffer) => (bytes[0] === 0x1f ? gunzipSync(bytes) : bytes).toString('latin1');

const idle = (page: Page) => page.locator('body[aria-busy=false]').waitFor();

async function drag(page: Page, view: string, ...voxels: (readonly number[])[]) {
  for (const [index, voxel] of voxels.entries()) {
    await page.mouse.move(...(await placeOf(page, view, voxel)));
    if (index === 0) await page.mouse.down();
  }
  await page.mouse.up();
  await idle(page);
}

async function press(page: Page, key: string) {
  await page.keyboard.press(key);
  await idle(page);
}

async function openTab(url: string) {
  const page = await openPage(url);
  await idle(page);
  return page;
}

describe.skipIf(!hasChromium())('the page of a sitting', () => {
  test('records the voxels under the pointer in all three views of a flipped, anisotropic scan', async () => {
    const { sit, trial, at } = desk();
    const isBead = (voxel: Voxel) => Object.values(BEADS).some((bead) => String(bead) === String(voxel));
    writeFileSync(
      at('image.nii'),
      nifti(
        onGrid(
          volumeOf(GRID, (voxel) => 200 * Number(isBead(voxel))),
          STORED,
        ),
      ),
    );
    const page = await openTab((await sit()).url);
    const last = () => trial().steps.at(-1)!.action!;
    const screen = decode(await page.screenshot());
    const greyAt = ([x, y]: readonly number[]) =>
      screen.data[screen.channels * (Math.floor(x) + screen.width * Math.floor(y))];

    // Hiding the mask redraws the viewer, which fills its 3D pane a frame later. No pane may move meanwhile.
    const [before, meanwhile] = await page.evaluate(() =>
      [0, 1].map(() => {
        const tops = [...document.querySelectorAll('[data-pane]')].map((pane) => pane.getBoundingClientRect().top);
        document.body.dispatchEvent(new KeyboardEvent('keydown', { key: 'g', bubbles: true }));
        return tops;
      }),
    );
    expect(meanwhile).toEqual(before);

    await press(page, '2');
    for (const [view, bead] of Object.entries(BEADS)) {
      expect(greyAt(await placeOf(page, view, bead)), view).toBeGreaterThan(200);
      await drag(page, view, bead);
      expect(last().interaction).toMatchObject({ kind: 'click', intent: 'add', view, strokes: [{ voxels: [bead] }] });
      last().interaction.strokes[0].points_mm[0].forEach((mm, axis) =>
        expect(mm).toBeCloseTo(pointOf(bead, GRID)[axis], 4),
      );
    }
    expect(last().timing!.lookMs).toBeGreaterThan(0);

    await press(page, '3');
    await press(page, 't');
    await page.mouse.move(...(await placeOf(page, 'coronal', BEADS.coronal)));
    await press(page, 'f');
    await drag(page, 'coronal', [20, 13, 4], [23, 13, 4], [23, 13, 6]);
    const voxels = [
      [20, 13, 4],
      [21, 13, 4],
      [22, 13, 4],
      [23, 13, 4],
      [23, 13, 5],
      [23, 13, 6],
    ];
    expect(last().interaction).toMatchObject({ kind: 'scribble', intent: 'remove', slice: 13, strokes: [{ voxels }] });
    expect(last().timing!.drawMs).toBeGreaterThan(0);

    await press(page, '6');
    await drag(page, 'axial', [9, 4, 7], [5, 8, 7]);
    await drag(page, 'sagittal', [15, 20, 10], [15, 21, 3]);
    expect(last().interaction).toMatchObject({
      kind: 'box3d',
      strokes: [
        {
          voxels: [
            [5, 4, 3],
            [9, 8, 10],
          ],
        },
      ],
    });
  });

  test('survives an undo, a reload, a second tab and a crash of the editor', async () => {
    const { sit, trial } = desk();
    const { url } = await sit();
    const page = await openTab(url);
    // The browser logs the server's refusal as an error.
    page.removeAllListeners('console');
    const drawn = () =>
      trial()
        .steps.slice(1)
        .map(({ action }) => [action!.interaction.strokes[0].voxels[0][0], action!.undo]);
    const outline = (tab: Page) => tab.locator('[data-pane=axial]').innerHTML();
    await press(page, '2');
    const empty = await outline(page);
    await drag(page, 'axial', [3, 3, 7]);
    expect(await outline(page)).not.toBe(empty);
    await press(page, 'Control+z');
    expect(await outline(page)).toBe(empty);

    await page.reload();
    await idle(page);
    await drag(page, 'axial', [5, 3, 7]);
    expect(drawn()).toEqual([
      [3, false],
      [5, true],
    ]);

    const other = await openTab(url);
    await press(other, '2');
    await drag(other, 'axial', [7, 3, 7]);
    await drag(page, 'axial', [9, 3, 7]);
    expect(await page.locator('#problem').textContent()).toContain('changed in another tab');
    expect(await page.locator('#status').textContent()).toContain('Step 3 ');

    await drag(page, 'axial', [0, 0, 7]);
    expect(await page.locator('#problem').textContent()).toContain('exited with code 7');
    expect(trial().stop).toBe('editor-failed');
    await drag(page, 'axial', [11, 3, 7]);
    await press(page, 'd');
    expect([trial().stop, drawn()]).toEqual([
      'finished',
      [
        [3, false],
        [5, true],
        [7, false],
        [11, false],
      ],
    ]);
    expect(trial().steps[4].log).toContain('exited with code 7');
  });

  test('gets the same bytes whatever a hidden reference is, and shows one that is not hidden', async () => {
    async function received(centre: Voxel, options = {}) {
      const { sit, at } = desk();
      writeFileSync(at('reference.nii'), nifti(volumeOf(GRID, (voxel) => String(voxel) === String(centre))));
      const page = await openTab((await sit(options)).url);
      const replies: Promise<string>[] = [];
      await page.route('**/*', async (route) => {
        const response = await route.fetch();
        replies.push(response.body().then((bytes) => plain(bytes).replace(/"editorMs":[^,}]+/, '')));
        await route.fulfill({ response });
      });
      await page.reload();
      await idle(page);
      // This click hits one of the two references.
      await press(page, '2');
      await drag(page, 'axial', [8, 15, 7]);
      await press(page, 'd');
      return { replies: await Promise.all(replies), text: await page.locator('main').textContent() };
    }
    const [one, other] = [await received([8, 15, 7]), await received(LIVER)];
    expect(one.replies).toHaveLength(5);
    expect(one.replies).toEqual(other.replies);
    expect((await received([8, 15, 7], { show_reference: true })).text).toMatch(/Dice 1\.000[^]*reference/);
  });
});
