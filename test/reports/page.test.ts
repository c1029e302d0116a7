import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scaleOf } from '../../reports/page/chart-axes.js';
import { chart, chartFile, type Chart } from '../../reports/page/chart.js';
import { html } from '../../reports/page/html.js';
import { outlinePath } from '../../reports/page/outline.js';
import { pack, unpack } from '../../reports/page/packing.js';
import { table } from '../../reports/page/parts.js';
import { renderPage } from '../../reports/page/shell.js';
import { range } from '../../src/base/collections.js';
import { openPage } from '../support/browser.js';
import { scratch } from '../support/cli.js';
import { hasChromium } from '../support/needs.js';

test('a template keeps text as text, and markup as markup', () => {
  const made = html`<p title="${`"'`}">${['<b>&', html`<i>${0}</i>`, null, false, '\0']}</p>`;
  expect(made.markup).toBe('<p title="&#34;&#39;">&#60;b&#62;&#38;<i>0</i>\ufffd</p>');
});

test('packed values come back as they were', () => {
  const arrays = fc.oneof(fc.int32Array(), fc.uint16Array(), fc.uint8Array(), fc.float64Array({ noNaN: true }));
  const values = fc.array(fc.record({ name: fc.string({ unit: 'binary' }), data: arrays, none: fc.constant(null) }));
  fc.assert(
    fc.property(values, (value) => {
      expect(unpack(Buffer.concat(pack(value)))).toEqual(value);
    }),
    { seed: 1 },
  );
});

test.each([
  { values: [0.52, 0.93], ticks: '0.5 0.6 0.7 0.8 0.9 1.0' },
  { values: [0, 20], ticks: '0 5 10 15 20' },
  { values: [0, 2], whole: true, ticks: '0 1 2' },
  { values: [0, 0], ticks: '0.0 0.2' },
  { values: [], whole: true, ticks: '0 1' },
  { values: [-3, 2400, NaN], ticks: '-500 0 500 1,000 1,500 2,000 2,500' },
])('the ticks for $values are $ticks', ({ values, whole, ticks }) => {
  const scale = scaleOf({ label: '', whole }, values, [0, 100]);
  expect(scale.ticks.map(({ text }) => text).join(' ')).toBe(ticks);
});

test('an outline encloses exactly the set pixels', () => {
  const [width, height] = [7, 5];
  const slices = fc.uint8Array({ max: 1, minLength: width * height, maxLength: width * height });
  const encloses = (pixels: Uint8Array) => {
    const winding = new Uint8Array(pixels.length);
    let [u, v] = [0, 0];
    for (const [, move, a, b] of outlinePath(pixels, width, height).matchAll(/([Mhv])(-?\d+) ?(\d*)/g)) {
      if (move === 'M') [u, v] = [Number(a), Number(b)];
      if (move === 'h') u += Number(a);
      if (move !== 'v') continue;
      for (let row = Math.min(v, v + Number(a)); row < Math.max(v, v + Number(a)); row++) {
        for (let left = 0; left < u; left++) winding[left + width * row] += Math.sign(Number(a));
      }
      v += Number(a);
    }
    expect(winding).toEqual(pixels);
  };
  fc.assert(fc.property(slices, encloses), { seed: 2 });
});

const lines = (count: number): Chart => ({
  x: { label: 'step' },
  y: { label: 'overlap' },
  series: range(count).map((at) => ({
    name: `line ${at}`,
    points: range(3).map((x) => ({ x, y: at + x, interval: [at + x - 5, at + x + 5] as const })),
  })),
});

test('nine lines have nine colours and no bands, and three lines have their bands', () => {
  const [nine, three] = [9, 3].map((count) => chartFile('lines', [[lines(count)]]));
  expect([nine, three].map((text) => text.split('class="band"').length - 1)).toEqual([0, 3]);
  expect(new Set(nine.match(/stroke="#\w{6}"/g)).size).toBe(9);
});

test('in the static chart, a marked point lies over the plain points of later series', () => {
  const point = { x: 0, y: 1 };
  const series = [
    { name: 'a', points: [{ ...point, href: '#marked', marks: [{ name: 'failed', shape: 'cross' } as const] }] },
    { name: 'b', points: [{ ...point, href: '#plain' }] },
  ];
  expect(chartFile('marks', [[{ ...lines(0), series }]])).toMatch(/#plain.*#marked/s);
});

test('only a page with a chart carries Plotly', () => {
  const pages = ['text', chart(lines(1))].map((body) => renderPage({ title: 'page', body }));
  expect(pages.map((page) => page.includes('plotly.js'))).toEqual([false, true]);
});

test.skipIf(!hasChromium())('a page shows odd names as text, sorts its tables and switches its theme', async () => {
  const odd = `</script><b id="odd">"it's"`;
  const rows = [
    { name: odd, size: 10 },
    { name: 'none', size: null },
    { name: 'small', size: 9 },
  ];
  const body = [
    table(
      [
        { title: 'name', cell: (row) => row.name },
        { title: 'size', value: (row) => row.size },
      ],
      rows,
    ),
    chart({ x: { label: odd }, y: { label: 'y' }, series: [{ name: odd, points: [{ x: 0, y: 1 }] }], legend: true }),
    chart(lines(9)),
  ];
  const file = join(scratch(), 'page.html');
  writeFileSync(file, renderPage({ title: odd, body }));
  const page = await openPage(file);
  const names = () => page.locator('td:first-child').allTextContents();
  expect(await page.locator('#odd').count()).toBe(0);
  expect(await page.locator('h1').textContent()).toBe(odd);
  await page.getByRole('button', { name: 'size' }).click();
  expect(await names()).toEqual(['small', odd, 'none']);
  await page.getByRole('button', { name: 'size' }).click();
  expect(await names()).toEqual([odd, 'small', 'none']);
  expect(await page.locator('.legendtext').first().textContent()).toBe(odd);
  const drawn = (part: string) => page.locator('live-chart').last().locator(`.scatterlayer ${part}`).count();
  expect([await drawn('.js-line'), await drawn('.js-fill[d]')]).toEqual([9, 0]);
  const background = () => page.evaluate('getComputedStyle(document.documentElement).backgroundColor');
  const light = await background();
  await page.locator('#theme').click();
  expect(await background()).not.toBe(light);
  const [ofPage, ofChart] = await page.evaluate(() => [
    getComputedStyle(document.body).color,
    getComputedStyle(document.querySelector('.legendtext')!).fill,
  ]);
  expect(ofChart).toBe(ofPage);
});
