// The pictures of the report in the README and in docs/report.md, from generated cases.
// node dist/bench/report-picture.js docs
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { decode, encode } from 'fast-png';
import { range } from '../src/base/collections.js';
import { demo } from '../src/workflows/demo.js';
import { run } from '../src/workflows/run.js';
import { withChromium } from './chromium.js';

const STEP = '#case=liver-lesion&editor=variational&user=volume&step=1';

/** Keeps the upper five bits of each channel, so that the file packs smaller. */
function smaller(png: Uint8Array): Uint8Array {
  const picture = decode(png);
  return encode(
    { ...picture, data: picture.data.map((value) => (value & 0xf8) | (value >> 5)) },
    { zlib: { level: 9 } },
  );
}

const folder = resolve(process.argv[2]);
const scratch = mkdtempSync(join(tmpdir(), 'segsim-bench-'));
// The page shows the run's folder as it was typed, so it is a short, relative one.
process.chdir(scratch);
try {
  const cases = range(6).map((seed) => ({ name: `generated-${seed + 1}`, generate: { seed, small: true } }));
  const overview = await run({ cases, editors: ['slice-only', 'variational'], out: 'six-cases', jobs: 1 });
  const { report } = await demo({ out: 'demo' });
  await withChromium(async (browser) => {
    const page = await browser.newPage({ viewport: { width: 1366, height: 800 } });
    const save = async (name: string): Promise<void> =>
      writeFileSync(join(folder, name), smaller(await page.screenshot()));
    await page.goto(pathToFileURL(overview.report).href);
    await page
      .locator('.curves .nsewdrag')
      .first()
      .hover({ position: { x: 100, y: 150 } });
    await page.waitForSelector('.hoverlayer .legend');
    await save('report-curves.png');
    await page.goto(pathToFileURL(report).href + STEP);
    await page.waitForSelector('.viewer canvas');
    await page.mouse.move(0, 0);
    await save('report.png');
  });
} finally {
  process.chdir(tmpdir());
  rmSync(scratch, { recursive: true });
}
