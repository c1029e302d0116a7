import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { pairTableText } from '../../../src/oracles/learned/pair-file.js';
import { studyOracles, trainOracle } from '../../../src/workflows/oracle/learn.js';
import { openPage } from '../../support/browser.js';
import { scratch } from '../../support/cli.js';
import { hasChromium } from '../../support/needs.js';
import { fileWith, quiet, uniform } from './support.js';

describe.skipIf(!hasChromium())('in Chromium', () => {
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
    expect(await page.locator('live-chart').count()).toBe(2);
    expect(await page.locator('tbody tr').count()).toBe(sets.length + tests.length);
  });
});
