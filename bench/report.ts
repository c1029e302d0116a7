// A report's size, and how soon it shows in Chromium. docs/evidence.md has the method and the figures.
// node dist/bench/report.js RUN [CASES]
// With CASES, the run's cases are repeated under other names until there are that many.
import { mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser } from 'playwright-core';
import { writeReport } from '../reports/run/write.js';
import { range } from '../src/base/collections.js';
import { median } from '../src/base/summary-statistics.js';
import { textTable } from '../src/base/text-table.js';
import { trialCount } from '../src/runs/manifest.js';
import { openRun, type Run } from '../src/runs/open.js';
import { writeManifest, writeMasks, writeTrial } from '../src/runs/write.js';
import { LAPTOP, withChromium } from './chromium.js';

const ROUNDS = 3;

function repeated(run: Run, caseCount: number, folder: string): Run {
  const { manifest } = run;
  const perCase = trialCount(manifest) / manifest.cases.length;
  const cases = range(caseCount).map((at) => {
    const original = at % manifest.cases.length;
    const record = manifest.cases[original];
    const [name, masks] = [`${record.name}-${at}`, run.masksOf(record.name)];
    if (masks) writeMasks(folder, at, masks);
    for (const place of range(perCase)) {
      writeTrial(folder, at * perCase + place, { ...run.trialAt(original * perCase + place), case: name });
    }
    return { ...record, name };
  });
  writeManifest(folder, { ...manifest, cases });
  return openRun(folder);
}

interface Cost {
  readonly seconds: number;
  /** Of the page's main thread. Other programs on the machine hardly change it. */
  readonly cpuSeconds: number;
}

/** Each cost runs until the frame after the thing is there. */
async function visit(browser: Browser, file: string): Promise<Record<string, Cost>> {
  const page = await browser.newPage({ viewport: LAPTOP });
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable');
  let cpuSoFar = 0;
  async function until(selector: string, action: () => Promise<unknown>): Promise<Cost> {
    const [start, cpuBefore] = [performance.now(), cpuSoFar];
    await action();
    await page.waitForSelector(selector, { state: 'attached' });
    await page.evaluate('new Promise((done) => requestAnimationFrame(() => setTimeout(done)))');
    const seconds = (performance.now() - start) / 1000;
    const { metrics } = await session.send('Performance.getMetrics');
    cpuSoFar = metrics.find(({ name }) => name === 'ThreadTime')?.value ?? NaN;
    return { seconds, cpuSeconds: cpuSoFar - cpuBefore };
  }
  const times = {
    'overview drawn and live': await until('[data-ready]:not(:has(live-chart > svg))', () =>
      page.goto(pathToFileURL(file).href),
    ),
    'another measure': await until('#cases', () => page.selectOption('[name=measure]', 'dice')),
    'a step opened': await until('.viewer canvas', () =>
      page.evaluate("location.hash = document.querySelector('#cases a').hash + '&step=1'"),
    ),
    'the next step': await until('.strip [aria-current=true][href$="step=2"]', () => page.keyboard.press('ArrowRight')),
  };
  await page.close();
  return times;
}

const [folder, caseCount] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), 'segsim-bench-'));
try {
  const run = caseCount ? repeated(openRun(folder), Number(caseCount), join(scratch, 'run')) : openRun(folder);
  const file = join(scratch, 'report.html');
  const [start, cpuStart] = [performance.now(), process.cpuUsage()];
  await writeReport([run], file);
  const { user, system } = process.cpuUsage(cpuStart);
  const writing = { seconds: (performance.now() - start) / 1000, cpuSeconds: (user + system) / 1e6 };
  const visits = await withChromium(async (browser) => {
    const all = [];
    while (all.length < ROUNDS) all.push(await visit(browser, file));
    return all;
  });
  const text = readFileSync(file, 'utf8');
  const holding = (part: string): string => String(text.split(`<template id="${part}-`).length - 1);
  const megabytes = (statSync(file).size / 1e6).toFixed(1);
  console.log(
    `${run.manifest.cases.length} cases, ${holding('case')} with masks, ${holding('image')} with images: ${megabytes} MB`,
  );
  const rowOf = (name: string, costs: readonly Cost[]): string[] => [
    name,
    ...(['seconds', 'cpuSeconds'] as const).map((key) => median(costs.map((cost) => cost[key])).toFixed(2)),
  ];
  const rows = Object.keys(visits[0]).map((name) =>
    rowOf(
      name,
      visits.map((costs) => costs[name]),
    ),
  );
  console.log(textTable(['', 'seconds', 'CPU seconds'], [rowOf('written', [writing]), ...rows]));
} finally {
  rmSync(scratch, { recursive: true });
}
