// The report's main uses in Firefox, which Playwright cannot drive as Debian builds it.
import { pathToFileURL } from 'node:url';
import { launch } from 'puppeteer-core';
import { expect, onTestFinished, test } from 'vitest';
import { hasProgram, onPath } from '../support/needs.js';
import { crashingRun, soon } from './support.js';

test.skipIf(!hasProgram('firefox-esr'))(
  'charts, switches, links and the viewer work in Firefox',
  { timeout: 300_000 },
  async () => {
    const { report } = await crashingRun();
    const browser = await launch({ browser: 'firefox', executablePath: onPath('firefox-esr'), timeout: 120_000 });
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    page.setDefaultTimeout(90_000);
    const problems: string[] = [];
    page.on('pageerror', (error) => problems.push(String(error)));
    page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
    page.on('request', (request) => /^(file|data|blob|about):/.test(request.url()) || problems.push(request.url()));
    const texts = (selector: string) => page.$$eval(selector, (all) => all.map((each) => each.textContent));
    const middleOf = (selector: string) =>
      page.$eval(selector, (shape) => {
        shape.scrollIntoView({ block: 'center' });
        const { x, y, width, height } = shape.getBoundingClientRect();
        return [Math.round(x + width / 2), Math.round(y + height / 2)] as const;
      });
    await page.setViewport({ width: 1366, height: 768 });
    await page.goto(pathToFileURL(report).href);
    await page.waitForSelector('[data-ready]');

    await page.select('[name=measure]', 'dice');
    await page.goto('about:blank');
    // `goBack` would wait for a load, and Firefox keeps the page alive.
    await page.evaluate('setTimeout(() => history.back())');
    await soon(() => texts('.curves .ytitle')).toEqual(['Dice']);
    expect(await texts('[name=measure] :checked')).toEqual(['Dice']);

    await page.mouse.click(...(await middleOf('.curves .legendtoggle')));
    await soon(async () => (await texts('.curves .scatterlayer .js-line')).length).toBe(1);
    await page.click('.curves [name=reset]');
    const cross = await middleOf('.curves .scatterlayer .trace:not(:has(.js-line)) .point');
    await page.mouse.move(...cross, { steps: 2 });
    await soon(async () => (await texts('.curves .hoverlayer'))[0]).toMatch(/crasher: .*slice-only: /);
    await page.mouse.click(...cross);
    await soon(() => texts('.facts .log')).toEqual([expect.stringMatching(/out of memory$/)]);
    const hiddenBelow = await page.$eval(
      '.facts .log',
      (log) => log.firstElementChild!.getBoundingClientRect().bottom - log.getBoundingClientRect().bottom,
    );
    expect(hiddenBelow).toBeLessThanOrEqual(0);

    await page.click('[name=large]:not([aria-pressed=true])');
    await page.keyboard.press('ArrowUp');
    const picture = () => page.$$eval('.scenes', (all) => all.map((each) => each.innerHTML));
    const chosen = await picture();
    await page.reload();
    await soon(picture).toEqual(chosen);
    await page.click('.facts [data-copies]');
    expect(await texts('.facts [data-copies]')).toEqual(['Copied']);
    expect(problems).toEqual([]);
  },
);
