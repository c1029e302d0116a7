import { appendFileSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { writeVolume } from '../../../src/formats/write.js';
import { readLedger } from '../../../src/oracles/learned/ledger.js';
import { pairTableText } from '../../../src/oracles/learned/pair-table.js';
import { toDense } from '../../../src/volume/dense.js';
import { studyOracles, trainOracle } from '../../../src/workflows/oracle/learn.js';
import { reviewMasks } from '../../../src/workflows/oracle/review.js';
import { openPage } from '../../support/browser.js';
import { scratch } from '../../support/cli.js';
import { hasChromium } from '../../support/needs.js';
import { bar, fileWith, GRID, ledgerWith, quiet, uniform } from './support.js';

const LEDGER = `case,version,mask,verdict,by,image
a,v1,20.nii,correct,,scan.nii
a,v2,15.nii,,,
b,v2,9.nii,incorrect,oracle,
<i>c</i>,v2,12.nii,,,
`;

async function review() {
  const ledger = ledgerWith(LEDGER);
  writeVolume(join(dirname(ledger), 'scan.nii'), { size: GRID.size, data: toDense(bar(20)) }, GRID);
  const server = await reviewMasks(ledger, { by: 'Kim', ...quiet });
  onTestFinished(() => server.close());
  return { ledger, url: server.url, verdicts: () => readLedger(ledger).entries.map(({ verdict }) => verdict) };
}

describe('the review server', () => {
  const statusOf = (url: string, headers: Record<string, string>, body?: string) =>
    new Promise((resolve, reject) => {
      const options = { method: body ? 'POST' : 'GET', headers };
      request(url, options, (response) => resolve(response.resume().statusCode))
        .on('error', reject)
        .end(body);
    });

  test('is on loopback, and answers its own page alone', async () => {
    const { url, ledger } = await review();
    const { origin, hostname } = new URL(url);
    const { revision } = await (await fetch(`${url}list`)).json();
    const form = `${new URLSearchParams({ revision, case: 'a', version: 'v2', verdict: 'correct' })}`;
    expect(hostname).toBe('127.0.0.1');
    for (const headers of [
      { origin: 'http://other.test' },
      { host: 'other.test' },
      { 'sec-fetch-site': 'cross-site' },
    ]) {
      expect([
        await statusOf(`${url}list`, headers),
        await statusOf(`${url}verdict`, { origin, ...headers }, form),
      ]).toEqual([403, 403]);
    }
    expect(await statusOf(`${url}verdict`, {}, form)).toBe(403);
    expect(await statusOf(`${url}verdict`, { origin }, form.replace('correct', 'fine'))).toBe(409);
    expect(readFileSync(ledger, 'utf8')).toBe(LEDGER);
    expect(await statusOf(`${url}verdict`, { origin }, form)).toBe(200);
    expect(readFileSync(ledger, 'utf8')).toBe(LEDGER.replace('15.nii,,', '15.nii,correct,Kim'));
  });
});

test('review refuses --ledger beside a ledger, whose verdicts would go elsewhere', async () => {
  await expect(reviewMasks(ledgerWith(LEDGER), { ledger: 'other.csv' })).rejects.toThrow('Leave --ledger out');
});

describe.skipIf(!hasChromium())('in Chromium', () => {
  const idle = (page) => page.waitForSelector('body[aria-busy=false]');
  const press = (page, key: string) => page.keyboard.press(key).then(() => idle(page));

  test('each key saves its verdict at once, and goes on to the next open mask', async () => {
    const { url, verdicts } = await review();
    const page = await openPage(url);
    await idle(page);
    expect(await page.textContent('#progress')).toBe('2 of 2 to go');
    expect(await page.textContent('#viewer')).toContain('v1 (correct)');
    await press(page, 'x');
    expect(verdicts()).toEqual(['correct', 'incorrect', null, null]);
    expect(await page.textContent('#current')).toContain('<i>c</i>, v2');
    await press(page, 'c');
    expect(await page.textContent('#progress')).toContain('No mask is left open');
    await press(page, 'ArrowLeft');
    await press(page, 'u');
    expect(verdicts()).toEqual(['correct', null, null, 'correct']);
  });

  test('U takes back the verdict that has just moved on', async () => {
    const { url, verdicts } = await review();
    const page = await openPage(url);
    await idle(page);
    await press(page, 'x');
    await press(page, 'u');
    expect(verdicts()).toEqual(['correct', null, null, null]);
  });

  test('a verdict on a ledger that was edited meanwhile is refused, and can be given anew', async () => {
    const { url, ledger, verdicts } = await review();
    const page = await openPage(url);
    await idle(page);
    // The browser logs the refusal as an error.
    page.removeAllListeners('console');
    appendFileSync(ledger, 'd,v2,9.nii,incorrect,,\ne,v2,9.nii,,,\n');
    await press(page, 'c');
    expect(await page.innerText('#problem')).toContain('edited meanwhile');
    expect(verdicts()).toEqual(['correct', null, null, null, 'incorrect', null]);
    expect(await page.textContent('#progress')).toBe('3 of 3 to go');
    await press(page, 'c');
    expect(verdicts()).toEqual(['correct', 'correct', null, null, 'incorrect', null]);
  });

  const { rows } = uniform(60, 2, ([a, b]) => a > 0.3 && b > 0.3);
  const table = fileWith(pairTableText('.csv', { attributes: ['<b>x', 'y'], rows }));

  test.each(['c45', 'ripper'] as const)(
    "the page of %s shows the model's rules, ROC curve and confusion",
    async (learner) => {
      const folder = scratch();
      const { size } = await trainOracle(table, { out: join(folder, 'model.json'), learner, ...quiet });
      const page = await openPage(join(folder, 'model.html'));
      expect(await page.locator('.leaf').count()).toBe(size);
      expect(await page.textContent('svg[aria-label="The model"]')).toContain('<b>x');
      expect(await page.locator('[aria-label="true positive rate"]:visible').isVisible()).toBe(true);
      const cells = (await page.locator('tbody td').allTextContents()).map(Number).filter(Number.isFinite);
      expect(cells.reduce((a, b) => a + b)).toBeCloseTo(rows.length);
    },
  );

  test("a study's page shows both plots and every test", async () => {
    const out = scratch();
    const { sets, tests } = await studyOracles(table, { out, learners: ['c45', 'part'], ...quiet });
    const page = await openPage(join(out, 'study.html'));
    expect(await page.locator('svg.chart').count()).toBe(2);
    expect(await page.locator('tbody tr').count()).toBe(sets.length + tests.length);
  });
});
