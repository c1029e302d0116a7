import { join } from 'node:path';
import { decode } from 'fast-png';
import { beforeAll, describe, expect, test } from 'vitest';
import { openRun } from '../../src/runs/open.js';
import { reordered } from '../../src/volume/orientation.js';
import { repository, setFault, typed } from '../gate/support.js';
import { openPage } from '../support/browser.js';
import { segsim } from '../support/cli.js';
import { moduleEditor } from '../support/editors.js';
import { hasChromium } from '../support/needs.js';
import { clickAt, dotsOf, expectStep, extentOf, GRID, phantomFiles, runIn, soon, textOf } from './support.js';

const pane = (view: string) => `[data-pane=${view}]`;

describe.skipIf(!hasChromium())('the step viewer', () => {
  // The block's middle is at L 5.5, A 0.6 and S 15 mm: in the grid at x 35.5, y 7.5 and z 17.5.
  test.each([
    { name: 'in LPS order', fileGrid: GRID, slices: [17, 7, 35] },
    { name: 'flipped on every axis', fileGrid: reordered(GRID, [0, 1, 2], [true, true, true]), slices: [6, 24, 12] },
    {
      name: 'with its axes in another order',
      fileGrid: reordered(GRID, [2, 0, 1], [false, true, false]),
      slices: [17, 7, 12],
    },
  ])('left is left in each view, for a file $name', async ({ fileGrid, slices }) => {
    const { folder, entry } = phantomFiles(fileGrid);
    const { report } = await runIn(folder, { cases: [entry], steps: 1 });
    const page = await openPage(report, { hash: '#case=block&step=0' });
    await expectStep(page, 0);

    const views = [
      { view: 'axial', letters: 'RLAP', side: 'right', mm: [12, 10] },
      { view: 'coronal', letters: 'RLSI', side: 'right', mm: [12, 12] },
      { view: 'sagittal', letters: 'APSI', side: 'left', mm: [10, 12] },
    ];
    for (const [at, { view, letters, side, mm }] of views.entries()) {
      await page.click(`[name=large][value=${view}]`);
      await page.locator('[name=slice]').fill(String([17, 7, 35][at]));
      expect((await textOf(page, `${pane(view)} figure > b`)).join('')).toBe(letters);
      expect(await textOf(page, `${pane(view)} figcaption span`)).toEqual([
        `slice ${slices[at]}`,
        ['S 14.0 mm', 'A 1.3 mm', 'L 5.0 mm'][at],
      ]);
      const [reference, mask] = await Promise.all(
        ['reference', 'mask'].map((name) => extentOf(page, `${pane(view)} [data-layer="${name}"]`)),
      );
      expect(reference.x > 0.5 ? 'right' : 'left').toBe(side);
      expect(reference.y).toBeLessThan(0.5);
      // What the mask lacks is on the patient's left, and so on the screen's right.
      if (view !== 'sagittal') expect(mask.x).toBeLessThan(reference.x);

      const [bar, frame] = await Promise.all(
        ['.scale', 'figure'].map((part) => page.locator(`${pane(view)} ${part}`).boundingBox()),
      );
      const sideMm = (parseFloat((await textOf(page, `${pane(view)} .scale`))[0]) * frame!.width) / bar!.width;
      expect(reference.width * sideMm).toBeCloseTo(mm[0], 1);
      expect(reference.height * sideMm).toBeCloseTo(mm[1], 1);

      const { data, width, channels } = decode(await page.locator(pane(view)).screenshot());
      const greyAt = (x: number, y: number) => data[channels * (Math.floor(x * width) + width * Math.floor(y * width))];
      const { x, y } = reference;
      expect(greyAt(x, y)).toBeGreaterThan(100 + Math.max(greyAt(1 - x, y + 0.2), greyAt(x, 1 - y + 0.1)));
    }
    // In 3D too, the reference alone shows at the end that is lettered L.
    await page.click('[name=large][value="3D"]');
    const yellowX = await page.locator('canvas').evaluate((canvas: HTMLCanvasElement) => {
      const { data, width } = canvas.getContext('2d')!.getImageData(0, 0, canvas.width, canvas.height);
      const xs = [...Array(width * width).keys()]
        .filter((at) => data[4 * at] > 1.5 * data[4 * at + 2] + 20)
        .map((at) => (at % width) / width);
      return xs.reduce((a, b) => a + b) / xs.length;
    });
    expect(yellowX).toBeGreaterThan(0.6);
    expect(await page.locator('.direction', { hasText: 'L' }).getAttribute('style')).toContain('left: 95%');
  });

  test('a finding leads to its step, which shows the harm beside the base', async () => {
    const cwd = repository();
    expect(segsim(['test', 'suite.yaml', '--baseline', 'base', '--update'], { cwd }).status).toBe(0);
    setFault(cwd, 'blob');
    expect(segsim(['test', 'suite.yaml', '--baseline', 'base', '--out', 'new'], { cwd }).status).toBe(1);
    const page = await openPage(join(cwd, 'new/report.html'), { colorScheme: 'dark' });
    expect((await textOf(page, 'section h2'))[0]).toMatch(/Fail \d findings in 2 cases/);
    await soon(() => page.locator('.curves .legendtext').allTextContents()).toContain('finding');

    await page.locator('.findings li', { hasText: 'spike' }).filter({ hasText: 'b c' }).getByRole('link').click();
    await expectStep(page, 4);
    expect(await textOf(page, '.scene h3')).toEqual(['tool (new)', 'tool (base)']);
    expect((await textOf(page, '.finding'))[0]).toMatch(/spike hausdorff rose by/);
    expect(await textOf(page, '.effects button:nth-child(2)')).toEqual(['broken 1 mm³', 'broken 0 mm³']);
    const count = (scene: number, selector: string) => page.locator('.scene').nth(scene).locator(selector).count();
    // The stray voxel fills a good part of the large pane, and no outline covers its colour.
    expect([await count(0, '[data-layer=broken]'), await count(1, '[data-layer=broken]')]).toEqual([3, 0]);
    const stray = '.scene:first-child .panes > :first-child [data-layer=broken]';
    expect((await extentOf(page, stray)).width).toBeGreaterThan(1 / 30);
    const { data, channels } = decode(await page.locator(stray).screenshot());
    const isOrange = (at: number) => data[at * channels] > data[at * channels + 2] + 80;
    const pixels = [...Array(data.length / channels).keys()];
    expect(pixels.filter(isOrange).length / pixels.length).toBeGreaterThan(0.2);
    expect((await textOf(page, '.log'))[0]).toMatch(/^editing in/);
    const command = await page.locator('.facts .command code').first().textContent();
    expect(typed(command!, cwd).result).toMatchObject({ case: 'b c', step: 4, differingVoxels: 0 });

    // Reached by key, the same step shows its stroke.
    await page.keyboard.press('ArrowLeft');
    await page.keyboard.press('ArrowRight');
    await soon(async () => page.url()).toContain('show=stroke');
    await soon(() => count(0, '[data-gesture=sketch]')).toBe(3);
    for (const name of ['mended', 'reference', 'mask before', 'mask after']) {
      await soon(() => count(0, `.panes > :first-child [data-layer="${name}"]`)).toBe(1);
    }

    await page.goBack();
    await page.locator('.findings li', { hasText: 'lockstep' }).first().getByRole('link').click();
    await soon(() => textOf(page, '.scene h3')).toEqual([
      'tool (base)',
      'the new editor, given the same mask and stroke',
    ]);
    expect(await textOf(page, '.effects button:nth-child(2)')).toEqual(['broken 0 mm³', 'broken 1 mm³']);
  });

  describe('on a run with every gesture', () => {
    let folder: string, report: string;
    beforeAll(async () => {
      // Step 2 clears the mask, which the cautious user takes back. A box fails at step 3.
      const edit = `if (context.step === 3 && interaction.kind === 'box') throw new Error('no <b>third</b> box');
        return context.step === 2 ? mask.fill(0) : paint();`;
      const editors = [moduleEditor(edit, { accepts: ['sketch', 'click', 'scribble', 'box', 'lasso'] })];
      const files = phantomFiles();
      ({ folder, report } = await runIn(files.folder, {
        cases: [files.entry],
        editors,
        users: ['cautious', 'click', 'scribble', 'box', 'lasso'],
      }));
    });

    test('a point opens its step, keys move through steps and slices, and the reasons are the recorded ones', async () => {
      const page = await openPage(report);
      await clickAt(page, dotsOf(page, '.curves', 0).nth(1));
      await expectStep(page, 1);
      const { action, measures } = openRun(folder).trialAt(0).steps[1];
      const { view, slice } = action!.interaction;
      const shownSlice = () => page.locator(`${pane(view)} figure`).getAttribute('data-slice');
      expect(await shownSlice()).toBe(String(slice));
      expect(await textOf(page, '[data-measure=jaccard] td:nth-child(2)')).toEqual([
        `0.667 → ${measures.jaccard!.toFixed(3)}`,
      ]);
      expect(await textOf(page, '.reasons tbody tr')).toEqual([
        'add 480 mm³ 2.50',
        ...action!.reasons.slices.map((each) => `${each.view} slice ${each.slice} ${each.rating.toFixed(2)}`),
      ]);
      await page.keyboard.press('ArrowUp');
      expect(await shownSlice()).toBe(String(slice + 1));
      expect(await page.locator(`${pane(view)} [data-gesture]`).count()).toBe(0);
      await page.locator(pane(view)).hover();
      await page.mouse.wheel(0, 100);
      await soon(shownSlice).toBe(String(slice));

      const picture = () => page.locator(`${pane(view)} image`).getAttribute('href');
      const automatic = await picture();
      await page.selectOption('[name=preset]', 'CT lung');
      expect([await page.inputValue('[name=window]'), (await picture()) === automatic]).toEqual(['1500', false]);
      await page.getByLabel('reference').uncheck();
      expect(await page.locator('[data-layer=reference]').count()).toBe(0);

      await page.keyboard.press('ArrowRight');
      await expectStep(page, 2);
      expect(await textOf(page, '[data-measure=hausdorff] td:nth-child(2)')).toEqual([expect.stringMatching(/→ –$/)]);
      await page.keyboard.press('ArrowRight');
      await expectStep(page, 3);
      expect(page.url()).toMatch(/#case=block&editor=test&user=cautious&step=3&window=1500_-600&hide=reference$/);
      expect((await textOf(page, '.story'))[0]).toMatch('undoes step 2');
      expect(await page.locator('[data-layer=undone]').count()).toBeGreaterThan(0);
      expect(await textOf(page, '[data-measure=jaccard] td:nth-child(2)')).toEqual([
        expect.stringMatching(`^${measures.jaccard!.toFixed(3)} →`),
      ]);
      await page.goBack();
      await page.waitForSelector('#editors');
    });

    test('a reload, Back and a copied link show the same picture, and fields keep their keys and the focus', async () => {
      const page = await openPage(report, { hash: '#user=cautious&step=1&measure=dice&over=stroke_mm' });
      await expectStep(page, 1);
      const pictureOf = async (shown = page) => {
        await shown.waitForSelector('.step-curves .xtitle');
        const parts = ['.scenes', '.step-curves .ytitle', '.step-curves .xtitle'];
        return Promise.all(parts.map((part) => shown.locator(part).innerHTML()));
      };
      const first = await pictureOf();
      await page.locator('[name=large]:not([aria-pressed=true])').first().focus();
      await page.keyboard.press('Enter');
      expect(await page.locator(':focus').getAttribute('aria-pressed')).toBe('true');
      const slider = page.locator('[name=slice]');
      const slice = Number(await slider.inputValue());
      await slider.press('ArrowRight');
      expect([await slider.inputValue(), page.url().includes('step=1')]).toEqual([String(slice + 1), true]);
      await page.locator('[name=zoom]').fill('2.5');
      await page.selectOption('[name=preset]', 'CT bone');
      const chosen = await pictureOf();
      expect(chosen).toEqual([expect.not.stringContaining(first[0]), 'Dice', 'Stroke length so far (mm)']);

      const copied = await openPage(report, { hash: new URL(page.url()).hash });
      expect(await pictureOf(copied)).toEqual(chosen);
      await page.locator('.strip a').last().click();
      await expectStep(page, 3);
      await page.goBack();
      await expectStep(page, 1);
      expect(await pictureOf()).toEqual(chosen);
      await page.reload();
      expect(await pictureOf()).toEqual(chosen);
    });

    test('no line of the side panel breaks within a quantity, however narrow it is', async () => {
      const page = await openPage(report, { hash: '#user=cautious&step=1' });
      await expectStep(page, 1);
      const quantities = await page.locator('.facts').evaluate((panel: HTMLElement) => {
        panel.style.width = '1px';
        const found = [];
        const texts = document.createTreeWalker(panel, NodeFilter.SHOW_TEXT);
        while (texts.nextNode()) {
          for (const { 0: text, index } of texts.currentNode.textContent!.matchAll(/([LRAPSI]\s)?[\d.]+\s(mm|ms)/g)) {
            const range = new Range();
            range.setStart(texts.currentNode, index);
            range.setEnd(texts.currentNode, index + text.length);
            found.push({ text, lines: range.getClientRects().length });
          }
        }
        return found;
      });
      expect(quantities).toHaveLength(5);
      expect(quantities.filter(({ lines }) => lines > 1)).toEqual([]);
    });

    test('each gesture has its own shape, and a failure shows the stroke that caused it', async () => {
      const page = await openPage(report);
      const shapes = {
        click: /^M[^L]*a2\.6/,
        scribble: /^M[^M]*L/,
        box: /^M([^LM]+)(L[^LM]+){3}L\1M/,
        lasso: /^M([^LM]+)(L[^LM]+){5,}L\1M/,
      };
      for (const [user, shape] of Object.entries(shapes)) {
        await page.evaluate(`location.hash = '#user=${user}&step=1'`);
        expect(await page.locator(`.panes > :first-child [data-gesture=${user}]`).getAttribute('d')).toMatch(shape);
      }
      await page.getByRole('link', { name: 'Case', exact: true }).click();
      await page.getByRole('link', { name: 'the editor failed' }).click();
      await expectStep(page, 3);
      expect((await textOf(page, '.failure'))[0]).toMatch('no <b>third</b> box');
      expect(await page.locator('.panes > :first-child [data-gesture=box]').count()).toBe(1);

      await page.evaluate("location.hash = '#case=lost&step=1'");
      await soon(() => textOf(page, '#problem')).toEqual(['This report has no trial with case "lost".']);
    });
  });
});
