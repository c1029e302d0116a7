// How long a person waits from the end of a stroke to the new outline, beyond the editor's own time.
// Usage: node dist/bench/try.js SUITE [EDITOR] [SCREENSHOT.png]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { largest, median } from '../src/base/summary-statistics.js';
import { openRun } from '../src/runs/open.js';
import { tryEditor } from '../src/workflows/try.js';
import { LAPTOP, withChromium } from './chromium.js';

const STROKES = 12;
const [suite, editor = 'slice-only', screenshot] = process.argv.slice(2);
const out = mkdtempSync(join(tmpdir(), 'segsim-bench-'));

/** Settles with the ms from the pointer's going up to the end of the first frame that has the answer. */
const WATCH = `window.waited = new Promise((resolve) => addEventListener('pointerup', ({ timeStamp }) => {
  const observer = new MutationObserver(() => {
    if (document.body.ariaBusy !== 'false') return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - timeStamp)));
  });
  observer.observe(document.body, { attributeFilter: ['aria-busy'] });
}, { once: true, capture: true })); null`;

/** Loops around the middle of each view in turn. */
async function strokeTimesMs(page: Page): Promise<number[]> {
  const times = [];
  for (let stroke = 0; stroke < STROKES; stroke++) {
    const pane = await page
      .locator('[data-pane]:not([data-pane="3D"])')
      .nth(stroke % 3)
      .boundingBox();
    if (!pane) throw new Error('The page has no slices.');
    await page.evaluate(WATCH);
    for (let point = 0; point <= 8; point++) {
      const [angle, radius] = [(point * Math.PI) / 4, pane.width * (0.04 + 0.008 * stroke)];
      await page.mouse.move(
        pane.x + pane.width / 2 + radius * Math.cos(angle),
        pane.y + pane.width / 2 + radius * Math.sin(angle),
      );
      if (point === 0) await page.mouse.down();
    }
    await page.mouse.up();
    times.push(await page.evaluate<number>('window.waited'));
    await page.waitForTimeout(300);
  }
  return times;
}

async function measure(browser: Browser, url: string): Promise<void> {
  const page = await browser.newPage({ viewport: LAPTOP });
  await page.goto(url);
  for (const [index, { name, grid }] of openRun(out).manifest.cases.entries()) {
    await page.locator('body[aria-busy=false]').waitFor({ timeout: 300_000 });
    const timesMs = await strokeTimesMs(page);
    const { steps } = openRun(out).trialAt(index);
    const beyondMs = timesMs.map((ms, stroke) => ms - steps[stroke + 1].editorMs);
    console.log(
      `${name} (${grid.size.join('×')}): median ${median(beyondMs).toFixed(0)} ms, most ${largest(beyondMs).toFixed(0)} ms`,
    );
    if (screenshot && index === 0) await page.screenshot({ path: screenshot });
    await page.keyboard.press('d');
  }
}

const ending = new AbortController();
await tryEditor({
  ...{ suite, out, editors: [editor], steps: STROKES, images: false, show_reference: true, signal: ending.signal },
  onReady: ({ url }) => void withChromium((browser) => measure(browser, url)).finally(() => ending.abort()),
});
rmSync(out, { recursive: true });
