import { readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { collect } from '../../reports/run/collect.js';
import { writeReport } from '../../reports/run/write.js';
import { mean, sum, variance } from '../../src/base/summary-statistics.js';
import { openRun } from '../../src/runs/open.js';
import { report } from '../../src/workflows/report.js';
import { descriptionFile } from '../oracles/graphic/support.js';
import { openPage } from '../support/browser.js';
import { scratch } from '../support/cli.js';
import { hasChromium } from '../support/needs.js';
import { rowsOf } from '../support/study.js';
import {
  clickAt,
  dotsOf,
  expectStep,
  GRID,
  marksIn,
  partsOf,
  phantomFiles,
  pointAt,
  runIn,
  shrinkingCases,
  soon,
  tableOf,
  textOf,
} from './support.js';

test('figures give the mean over cases with its interval, over steps or effort', async () => {
  const { folder, cases } = shrinkingCases(3);
  const done = await runIn(folder, { cases, users: ['unsteady@0,2'], seeds: [1, 2] });
  const figures = join(folder, 'figures');
  expect((await report({ runs: [done.folder], figures, over: 'stroke_mm' })).report).toBe(null);
  const rows = rowsOf(done.folder).filter(({ user }) => user === 'unsteady@2');
  const meansBy = (key: string, step: string) =>
    [...new Set(rows.map((row) => row[key]))].map((value) =>
      mean(rows.filter((row) => row[key] === value && row.step === step).map(({ jaccard }) => Number(jaccard))),
    );

  const point = tableOf(join(figures, 'curves.csv')).find(
    ({ measure, user, step }) => measure === 'jaccard' && user === 'unsteady@2' && step === '2',
  )!;
  const ofCases = meansBy('case', '2');
  expect(Number(point.mean)).toBeCloseTo(mean(ofCases), 6);
  // Student's t for 95% is 4.30265 with two degrees of freedom, and 12.7062 with one.
  expect(Number(point.high)).toBeCloseTo(Math.min(1, mean(ofCases) + 4.30265 * Math.sqrt(variance(ofCases) / 3)), 4);
  expect(point.n).toBe('3');
  expect(Number(point.stroke_mm)).toBeCloseTo(
    2 * mean(rows.filter(({ step }) => ['1', '2'].includes(step)).map(({ stroke_mm }) => Number(stroke_mm))),
    2,
  );

  const [exact, shaky] = tableOf(join(figures, 'robustness-jaccard.csv'));
  const ofSeeds = meansBy('seed', '3');
  expect(exact).toMatchObject({ user: 'unsteady', inaccuracy_mm: '0', low: exact.high, n: '2' });
  expect(shaky.inaccuracy_mm).toBe('2');
  expect(Number(shaky.low)).toBeCloseTo(Math.max(0, mean(ofSeeds) - 12.7062 * Math.sqrt(variance(ofSeeds) / 2)), 4);
  const picture = readFileSync(join(figures, 'curves.svg'), 'utf8');
  expect(picture).toMatch(/Stroke length so far.*target 87%/s);
  expect(picture).not.toMatch('href');
});

test('runs on other cases join into one curve, and repeated trials or changed cases stay apart', async () => {
  const { folder, cases } = shrinkingCases(2);
  const runOn = async (name: string, entry) =>
    openRun((await runIn(folder, { cases: [entry], steps: 1 }, name)).folder);
  const [a, b, c] = [
    await runOn('a', cases[0]),
    await runOn('b', cases[1]),
    await runOn('c', { ...cases[1], name: 'c0' }),
  ];
  expect(collect([a, b], {}).data).toMatchObject({ editors: ['slice-only'], cases: ['c1', 'c0'] });
  expect(collect([a, c], {}).data).toMatchObject({
    editors: ['slice-only (a)', 'slice-only (c)'],
    cases: ['c0 (c)', 'c0 (a)'],
  });
  expect([collect([a, b], {}).notes, collect([a, c], {}).notes]).toEqual([
    [],
    [expect.stringMatching('different cases')],
  ]);
  expect(collect([a, b], { mostSteps: 3 })).toMatchObject({
    data: { cases: ['c0'] },
    notes: [expect.stringMatching('sample of 1')],
  });
});

describe.skipIf(!hasChromium())('the overview', () => {
  test('lists the worst case first, switches its curves, and marks what the oracle accepts', async () => {
    const { folder, cases } = shrinkingCases(3);
    const graphicOracle = descriptionFile('similarity Euclidean\nextractor Area\nprecision = 0.0005');
    const done = await runIn(folder, { cases, steps: 8, graphic_oracle: graphicOracle });
    const page = await openPage(done.report);
    await page.waitForSelector('[data-ready]');
    const [{ start, at_5 }] = done.summary;
    expect((await textOf(page, '#editors tbody tr'))[0]).toMatch(
      `slice-only volume 3 ${start.jaccard.mean!.toFixed(3)} ${at_5.jaccard.mean!.toFixed(3)}`,
    );
    expect(await textOf(page, '#cases td:first-child')).toEqual(['c2', 'c1', 'c0']);
    expect(await page.locator('.curves .shape-label-text').allTextContents()).toEqual([
      'target 87%',
      '5 steps',
      '5 steps',
      '5 steps',
    ]);

    await page.selectOption('[name=measure]', 'oracle_distance');
    await page.selectOption('[name=over]', 'slice_changes');
    expect(await page.locator('.curves').textContent()).toMatch(
      /threshold.*Changes of slice so far.*Graphic oracle's distance/s,
    );
    expect((await textOf(page, '#cases h2'))[0]).toMatch("Graphic oracle's distance");

    await page.getByRole('link', { name: 'c0', exact: true }).click();
    const first = done.trials[0].steps_to_acceptance!;
    expect(first).toBeGreaterThan(0);
    const taken = openRun(done.folder)
      .trialAt(0)
      .steps.slice(0, first + 1);
    expect(done.trials[0].seconds_to_acceptance).toBe(sum(taken.map(({ effort }) => effort.seconds)));
    await page.selectOption('#case [name=over]', 'step');
    expect(await page.locator('#case .legendtext').allTextContents()).toContain('first accepted by the oracle');
    await clickAt(page, marksIn(page, '#case'));
    await expectStep(page, first);
    expect(await textOf(page, '.facts .badge')).toEqual(['✓ the oracle accepts']);
  });

  test('shows without scripts', async () => {
    const { folder, entry } = phantomFiles();
    const page = await openPage((await runIn(folder, { cases: [entry] })).report, { javaScriptEnabled: false });
    expect(await page.locator('.curves .point').count()).toBe(12);
  });

  test('names with quotes, markup or a leading = stay text, in the page and in the figures', async () => {
    const [name, editor] = [`=1+1 "a'</template></script><img id=odd src=x>&step=9#%`, '@<b id=odd>"e",%{y}&amp;'];
    const { folder, entry } = phantomFiles(GRID, name);
    const done = await runIn(folder, {
      cases: [entry],
      editors: [{ name: editor, spec: 'slice-only' }, 'slice-only'],
      steps: 2,
    });
    const page = await openPage(done.report);
    await soon(() => page.locator('.curves .legendtext').allTextContents()).toEqual([editor, 'slice-only']);
    await pointAt(page, dotsOf(page, '.curves', 0).first());
    await soon(() => page.locator('.hoverlayer').textContent()).toContain(`${editor}: 0.667`);
    await page.getByRole('link', { name, exact: true }).click();
    await page.locator('#case').getByRole('link', { name: editor, exact: true }).click();
    await expectStep(page, 1);
    await page.selectOption('[name=beside]', { label: 'slice-only' });
    await soon(() => textOf(page, '.scene h3')).toEqual([editor, 'slice-only']);
    expect(await textOf(page, '[name=case] option')).toEqual([name]);
    expect(await page.locator('#odd').count()).toBe(0);

    const figures = scratch();
    await report({ runs: [done.folder], figures });
    expect(tableOf(join(figures, 'dice.csv'))[0].editor).toBe(`'${editor}`);
    const picture = await openPage(join(figures, 'dice.svg'));
    expect(await picture.locator('text').allTextContents()).toContain(editor);
  });

  test('files that have moved or changed leave masks and a note, until a suite finds them', async () => {
    const { folder, entry } = phantomFiles();
    const done = await runIn(folder, { cases: [entry], steps: 1 });
    const warnings: string[] = [];
    const rewrite = (options = {}) => report({ runs: [done.folder], warn: (text) => warnings.push(text), ...options });
    renameSync(entry.image, join(folder, 'moved.nii'));
    await rewrite();
    const page = await openPage(done.report, { hash: '#case=block&step=1' });
    await expectStep(page, 1);
    expect((await textOf(page, '#step .note'))[0]).toMatch('had moved or changed');
    expect([await page.locator('.viewer image').count(), await page.locator('[data-layer=reference]').count()]).toEqual(
      [0, 3],
    );

    writeFileSync(entry.image, readFileSync(entry.reference));
    await rewrite();
    expect(partsOf(done.report, 'image')).toBe(0);
    expect(warnings).toEqual([
      expect.stringMatching(/image\.nii: there is no such file/),
      expect.stringMatching('changed after the run began'),
    ]);

    writeFileSync(join(folder, 'suite.yaml'), JSON.stringify({ cases: [{ ...entry, image: 'moved.nii' }] }));
    await rewrite({ suite: join(folder, 'suite.yaml') });
    expect([partsOf(done.report, 'image'), warnings.length]).toEqual([1, 2]);
  });

  test('a report that is too small for all cases keeps the worst, and says how to get the others', async () => {
    const { folder, cases } = shrinkingCases(3);
    const done = await runIn(folder, { cases });
    await writeReport([openRun(done.folder)], done.report, { maxSizeMb: 0.004, images: false });
    expect(partsOf(done.report, 'case')).toBe(1);
    const page = await openPage(done.report, { hash: '#case=c2&step=1' });
    await page.waitForSelector('[data-layer=mended]');
    await page.selectOption('[name=case]', { label: 'c0' });
    await soon(() => textOf(page, '#step .note code')).toEqual([
      `segsim report ${done.folder} --case=c0 --no-images --out case.html`,
    ]);
    expect(await page.locator('#viewer').isVisible()).toBe(false);
  });
});

test('images are thinned or left out to keep a size', async () => {
  const folder = scratch();
  const cases = [1, 2, 3].map((seed) => ({ name: `g${seed}`, generate: { seed, small: true } }));
  const done = await runIn(folder, { cases, steps: 1 });
  expect(partsOf(done.report, 'image')).toBe(3);
  await report({ runs: [done.folder], maxSizeMb: 0.3 });
  expect(statSync(done.report).size).toBeLessThan(300_000);
  expect([partsOf(done.report, 'case'), [1, 2].includes(partsOf(done.report, 'image'))]).toEqual([3, true]);
});
