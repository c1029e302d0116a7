// The overview's live charts and its tables, on a run in which one of two editors crashes.
import { readFileSync } from 'node:fs';
import { decode } from 'fast-png';
import { beforeAll, describe, expect, test } from 'vitest';
import { writeReport } from '../../reports/run/write.js';
import { openRun } from '../../src/runs/open.js';
import { openPage } from '../support/browser.js';
import { hasChromium } from '../support/needs.js';
import { clickAt, crashingRun, dotsOf, expectStep, marksIn, pointAt, soon, textOf, UID } from './support.js';

describe.skipIf(!hasChromium())('a report on a crashing editor and a sound one', () => {
  let done: Awaited<ReturnType<typeof crashingRun>>;
  beforeAll(async () => void (done = await crashingRun()));

  test('a chart gives all values at a step, zooms, isolates a line, hides its bands and saves what it shows', async () => {
    const page = await openPage(done.report, { hash: '#measure=dice' });
    const chart = page.locator('.curves live-chart');
    await soon(() => chart.locator('.ytitle').allTextContents()).toEqual(['Dice']);
    const [crasher, sound] = done.summary;
    // At step 0 the first line lies wholly under the second.
    await pointAt(page, dotsOf(page, '.curves', 0).first());
    const start = sound.start.dice.mean!.toFixed(3);
    await soon(() => chart.locator('.hoverlayer').textContent()).toMatch(
      new RegExp(`step 0.*crasher: ${start} .*editor failed \\(3 trials\\).*slice-only: ${start} `),
    );
    await pointAt(page, dotsOf(page, '.curves', 0).last());
    const [low, high] = [crasher, sound].map(({ final }) => final.dice.mean!.toFixed(3));
    await soon(() => chart.locator('.hoverlayer').textContent()).toMatch(new RegExp(`step 3.*${low}.*${high}`));

    const counts = () =>
      Promise.all(['.js-line', '.js-fill[d]'].map((part) => chart.locator(`.scatterlayer ${part}`).count()));
    expect(await counts()).toEqual([2, 2]);
    await chart.locator('.legendtoggle').nth(1).click();
    await soon(counts).toEqual([1, 1]);
    expect(await marksIn(page, '.curves').count()).toBe(0);

    const ticks = async () => (await chart.locator('.xtick').allTextContents()).filter(Boolean);
    const area = (await chart.locator('.nsewdrag').boundingBox())!;
    await page.mouse.move(area.x + 0.5 * area.width, area.y + 50);
    await page.mouse.down();
    await page.mouse.move(area.x + 0.99 * area.width, area.y + 52, { steps: 3 });
    await page.mouse.up();
    await soon(ticks).toEqual(['2', '3']);
    await chart.getByLabel('bands').uncheck();
    await soon(counts).toEqual([1, 0]);
    expect(await ticks()).toEqual(['2', '3']);

    const saved = async (name: string) => {
      const [file] = await Promise.all([page.waitForEvent('download'), chart.getByRole('button', { name }).click()]);
      expect(file.suggestedFilename()).toBe(`dice.${name.toLowerCase()}`);
      return readFileSync(await file.path());
    };
    const svg = String(await saved('SVG'));
    expect([
      ...['>2<', '>1<', 'Correction step'].map((text) => svg.replace(/class="ytick".*?<\/g>/g, '').includes(text)),
    ]).toEqual([true, false, true]);
    expect(decode(await saved('PNG')).width).toBe(3 * (await chart.boundingBox())!.width);
    await chart.getByRole('button', { name: 'Reset' }).click();
    await soon(ticks).toEqual(['0', '1', '2', '3']);
    expect([await counts(), await page.locator('.modebar-btn').count()]).toEqual([[2, 0], 0]);
  });

  test("each cause is listed, the crashing editor sorts last, and its ✕ opens the crash at its log's end", async () => {
    const page = await openPage(done.report, { viewport: { width: 1280, height: 720 } });
    expect(await textOf(page, '#failures li > .badge, #failures summary code')).toEqual([
      '✕ 2 trials',
      'no weights for c1',
      '✕ 1 trial',
      'out of memory',
    ]);
    await page.getByRole('button', { name: 'Steps to 55%' }).click();
    expect(await textOf(page, '#editors tbody tr')).toEqual([
      expect.stringMatching(/^slice-only .*\(\d\/3 reached\)/),
      expect.stringMatching(/^crasher .*\(1\/3 reached\) 2\.0/),
    ]);
    const overflows = (tables: Element[]) => tables.filter((table) => table.scrollWidth > table.clientWidth).length;
    expect(await page.locator('html, .table').evaluateAll(overflows)).toBe(0);

    await clickAt(page, marksIn(page, '.curves').first());
    await expectStep(page, 1);
    expect(page.url()).toContain('editor=crasher');
    const log = page.locator('.facts .log');
    expect(await log.textContent()).toMatch(/^loading layer 0\n.*\nout of memory$/s);
    const [frame, text] = await Promise.all([log.boundingBox(), log.locator('pre').boundingBox()]);
    expect(text!.y).toBeLessThan(frame!.y - 500);
    expect(text!.y + text!.height).toBeLessThanOrEqual(frame!.y + frame!.height);

    // A page has no `navigator.clipboard` where a CI server shows it over plain HTTP.
    await page.evaluate(`Object.defineProperty(navigator, 'clipboard', {});
      document.body.append(Object.assign(document.createElement('textarea'), { id: 'pasted' }))`);
    await page.locator('.facts').getByRole('button', { name: 'Copy' }).click();
    await page.locator('#pasted').press('Control+V');
    expect(await page.inputValue('#pasted')).toBe(await page.textContent('.facts .command code'));
  });

  test('the ranking, the sorted differences and the tags agree with the trials, and switches outlast a visit elsewhere', async () => {
    const page = await openPage(done.report);
    await page.waitForSelector('[data-ready]');
    const { editors, differences } = done.ranking[0];
    const [low, high] = differences[0].interval!.map((end) => Math.abs(end).toFixed(3));
    expect((await textOf(page, '#ranking tbody tr'))[1]).toMatch(
      new RegExp(`^${editors[1].rank} crasher ${editors[1].mean!.toFixed(3)} −.*\\(−${high} to .${low}\\)`),
    );

    await page.selectOption('[name=by]', 'end');
    const finalOf = (name: string, editor: string) =>
      done.trials.find((trial) => trial.case === name && trial.editor === editor)!.final.jaccard!;
    const gains = [UID, 'c1', 'c2'].map((name) => finalOf(name, 'slice-only') - finalOf(name, 'crasher')).sort();
    const heights = await page.locator('#differences .js-plotly-plot').evaluate((plot) => plot['data'][0].y);
    expect(heights).toEqual(gains.map((gain) => expect.closeTo(gain, 5)));

    const south = (finalOf('c1', 'slice-only') + finalOf('c2', 'slice-only')) / 2;
    expect((await textOf(page, '#tags tbody tr'))[0]).toMatch(new RegExp(`^site: south 2 .* ${south.toFixed(3)}$`));
    await page.getByRole('button', { name: 'site: south' }).click();
    await page.locator('[name=measure]').focus();
    await page.selectOption('[name=measure]', 'hausdorff');
    expect(await page.locator(':focus').getAttribute('name')).toBe('measure');

    await page.goto('about:blank');
    await page.goBack();
    await soon(() => page.locator('.curves .ytitle').allTextContents()).toEqual(['Hausdorff distance (mm)']);
    expect([await page.inputValue('[name=measure]'), await page.inputValue('[name=tag]')]).toEqual([
      'hausdorff',
      'site: south',
    ]);
    expect((await textOf(page, '#cases td:first-child')).sort()).toEqual(['c1', 'c2']);
    await clickAt(page, page.locator('#differences .bars .point').first());
    await soon(() => textOf(page, '.scene h3')).toEqual(['slice-only', 'crasher']);

    await page.getByRole('link', { name: 'Case', exact: true }).click();
    await page.locator('#case a[href$="show=harm"]').last().click();
    const { steps } = openRun(done.folder).trial({
      case: new URLSearchParams(page.url().split('#')[1]).get('case')!,
      editor: 'slice-only',
      user: 'volume',
      seed: 0,
    })!;
    const worth = steps
      .slice(1)
      .map(
        ({ measures }, at) =>
          (measures.jaccard! - steps[at].measures.jaccard!) / 0.01 +
          steps[at].measures.hausdorff! -
          measures.hausdorff!,
      );
    await expectStep(page, 1 + worth.indexOf(Math.min(...worth)));
  });

  test('a failed case that is cut for size keeps its cause and its log', async () => {
    const file = `${done.folder}/small.html`;
    await writeReport([openRun(done.folder)], file, { maxSizeMb: 0.004, images: false });
    const page = await openPage(file, { hash: '#case=c2&editor=crasher&step=1' });
    await soon(() => textOf(page, '#step .note')).toEqual([expect.stringContaining("lacks this case's masks")]);
    expect(await textOf(page, '#step :is(.failure, .log)')).toEqual([
      expect.stringContaining('code 3'),
      expect.stringMatching(/no weights for c2$/),
    ]);
    expect(await page.textContent('#overview')).not.toContain('fared best');
  });
});
