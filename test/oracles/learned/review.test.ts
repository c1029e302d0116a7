import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { range } from '../../../src/base/collections.js';
import { writeVolume } from '../../../src/formats/write.js';
import { readLedger } from '../../../src/oracles/learned/ledger.js';
import { toDense } from '../../../src/volume/dense.js';
import { plainGrid } from '../../../src/volume/grid.js';
import { reviewerAgreement } from '../../../src/workflows/oracle/judge.js';
import { reviewMasks } from '../../../src/workflows/oracle/review.js';
import { openPage } from '../../support/browser.js';
import { CLI } from '../../support/cli.js';
import { hasChromium } from '../../support/needs.js';
import { expectToFit } from '../../support/schemas.js';
import { block } from '../../support/shapes.js';
import { bar, GRID, ledgerOf, ledgerWith, quiet } from './support.js';

const LEDGER = `case,version,mask,verdict,by,image
a,v1,20.nii,correct,Ann,scan.nii
a,v2,15.nii,,,
b,v2,9.nii,incorrect,oracle,
<i>c</i>,v2,12.nii,,,scan.nii
d,v2,13.nii,,,scan.nii
`;

function newLedger() {
  const ledger = ledgerWith(LEDGER);
  writeVolume(join(dirname(ledger), 'scan.nii'), { size: GRID.size, data: toDense(bar(20)) }, GRID);
  return ledger;
}

async function serve(ledger: string, options = {}) {
  const server = await reviewMasks(ledger, { ...quiet, ...options });
  onTestFinished(() => server.close());
  return server.url;
}

/** People's verdicts on the masks of v2, as "case: verdict by name". */
const verdictsIn = (ledger: string) =>
  readLedger(ledger)
    .entries.filter(({ version }) => version === 'v2')
    .flatMap((entry) => entry.reviews.map(({ by, verdict }) => `${entry.case}: ${verdict} by ${by}`));

const send = (url: string, headers: Record<string, string>, body?: string) =>
  new Promise((resolve, reject) => {
    request(url, { method: body === undefined ? 'GET' : 'POST', headers }, (reply) =>
      resolve(reply.resume().statusCode),
    )
      .on('error', reject)
      .end(body);
  });

const post = (url: string, name: string, verdict: string) =>
  send(
    `${url}verdict`,
    { origin: new URL(url).origin },
    `${new URLSearchParams({ case: name, version: 'v2', verdict })}`,
  );

describe('the review server', () => {
  test('is on loopback, and answers its own page alone', async () => {
    const ledger = newLedger();
    const url = await serve(ledger, { by: 'Kim' });
    const { origin, hostname } = new URL(url);
    const { revision } = await (await fetch(`${url}list`)).json();
    const form = `${new URLSearchParams({ revision, case: 'a', version: 'v2', verdict: 'correct' })}`;
    expect(hostname).toBe('127.0.0.1');
    for (const headers of [
      { origin: 'http://other.test' },
      { host: 'other.test' },
      { 'sec-fetch-site': 'cross-site' },
    ]) {
      const statuses = [await send(`${url}list`, headers), await send(`${url}verdict`, { origin, ...headers }, form)];
      expect(statuses).toEqual([403, 403]);
    }
    expect(await send(`${url}verdict`, {}, form)).toBe(403);
    expect(await send(`${url}verdict`, { origin }, form.replace('correct', 'fine'))).toBe(409);
    expect(readFileSync(ledger, 'utf8')).toBe(LEDGER);
    expect(await send(`${url}verdict`, { origin }, form)).toBe(200);
    expect(readFileSync(ledger, 'utf8')).toBe(LEDGER.replace('15.nii,,', '15.nii,correct,Kim'));
  });

  test('refuses --ledger beside a ledger, whose verdicts would go elsewhere', async () => {
    await expect(reviewMasks(newLedger(), { ledger: 'other.csv' })).rejects.toThrow('Leave --ledger out');
  });

  test('three processes that save the same and other rows at once lose no verdict', async () => {
    const cases = range(25).map((n) => `c${n}`);
    const ledger = ledgerOf(...cases.map((name) => `${name},v2,9.nii,,`));
    const statuses = ['Kim', 'Lee', 'Max'].map(async (by) => {
      const server = spawn(process.execPath, [CLI, 'oracle', 'review', ledger, '--by', by, '--json']);
      onTestFinished(() => void server.kill());
      const started = JSON.parse(String(await once(server.stdout, 'data')));
      expectToFit('reviewMasks.result', started);
      return { url: started.url, order: by === 'Max' ? cases.toReversed() : cases };
    });
    const servers = await Promise.all(statuses);
    const saved = await Promise.all(
      servers.flatMap(({ url, order }) => order.map((name) => post(url, name, 'correct'))),
    );
    expect(new Set(saved)).toEqual(new Set([200]));
    const expected = cases.flatMap((name) => ['Kim', 'Lee', 'Max'].map((by) => `${name}: correct by ${by}`));
    expect(verdictsIn(ledger).sort()).toEqual(expected.sort());
  });

  test("keeps the oracle's verdict beside the person's who overrules it", async () => {
    const ledger = newLedger();
    await post(await serve(ledger, { by: 'Kim', all: true }), 'b', 'correct');
    expect(readLedger(ledger).cases.get('b')).toMatchObject([{ verdict: 'correct', oracleVerdict: 'incorrect' }]);
  });

  test('shows a tie to a third reviewer, and a row that names a reviewer to that one', async () => {
    const ledger = ledgerOf(
      'a,v2,9.nii,correct,Kim',
      'a,v2,9.nii,incorrect,Lee',
      'b,v2,9.nii,correct,Kim',
      'b,v2,9.nii,,Max',
    );
    const dueFor = async (by) =>
      (await (await fetch(`${await serve(ledger, { by })}list`)).json()).rows.map(({ due }) => due);
    expect([await dueFor('kim'), await dueFor('Ann'), await dueFor('Max')]).toEqual([
      [false, false],
      [true, false],
      [true, true],
    ]);
  });

  describe('after a spreadsheet has saved an older copy', () => {
    async function overwritten() {
      const ledger = newLedger();
      const [kim, lee] = [await serve(ledger, { by: 'Kim' }), await serve(ledger, { by: 'Lee' })];
      for (const [url, name, verdict] of [
        [kim, 'a', 'correct'],
        [lee, 'a', 'incorrect'],
        [kim, 'd', 'correct'],
      ]) {
        await post(url, name, verdict);
      }
      const given = verdictsIn(ledger);
      writeFileSync(ledger, LEDGER.replace(/^d,.*\n/m, ''));
      return { ledger, given };
    }
    async function warningsOn(ledger: string) {
      const warnings: string[] = [];
      await reviewerAgreement(ledger, { warn: (text) => warnings.push(text) });
      return warnings.join();
    }

    test('other commands name the lost verdicts, and they can be restored with their rows', async () => {
      const { ledger, given } = await overwritten();
      expect(await warningsOn(ledger)).toMatch(
        /lost 3 verdicts.*a, v2: correct by Kim; a, v2: incorrect by Lee; d, v2/,
      );
      await serve(ledger, { lost: 'restore' });
      expect([verdictsIn(ledger), await warningsOn(ledger)]).toEqual([given, '']);
    });

    test('a line of the journal that ends within a character spoils no other, and a newer format is refused', async () => {
      const { ledger } = await overwritten();
      appendFileSync(`${ledger}.journal`, Buffer.from('\n{"by":"Zoë').subarray(0, -1));
      expect(await warningsOn(ledger)).toContain('lost 3 verdicts');
      appendFileSync(`${ledger}.journal`, '\n{"format":2}');
      await expect(warningsOn(ledger)).rejects.toThrow(/journal has format version 2.*Update segsim/);
    });

    test('they can be forgotten', async () => {
      const { ledger } = await overwritten();
      await serve(ledger, { lost: 'forget' });
      expect([verdictsIn(ledger), await warningsOn(ledger)]).toEqual([[], '']);
    });

    test('a verdict that a person has changed by hand is not lost', async () => {
      const ledger = newLedger();
      await post(await serve(ledger, { by: 'Kim' }), 'a', 'correct');
      writeFileSync(ledger, LEDGER.replace('15.nii,,', '15.nii,incorrect,Kim'));
      expect(await warningsOn(ledger)).toBe('');
    });
  });
});

describe.skipIf(!hasChromium())('the review page', () => {
  const idle = (page) => page.waitForSelector('body[aria-busy=false]');
  const press = (page, key: string) => page.keyboard.press(key).then(() => idle(page));
  async function opened(url: string) {
    const page = await openPage(url);
    await idle(page);
    return page;
  }
  const largeSlice = (page) => page.locator('.slice').first().getAttribute('data-slice');

  test('saves each verdict at once, goes on to the next open mask, and takes the latest back', async () => {
    const ledger = newLedger();
    const page = await opened(await serve(ledger, { by: 'Kim' }));
    expect(await page.textContent('#progress')).toBe('3 of 3 to go');
    expect(await page.textContent('#viewer')).toContain('v1 (correct)');
    appendFileSync(ledger, 'e,v2,9.nii,,,\n');
    await press(page, 'x');
    expect(await page.textContent('#current')).toContain('<i>c</i>, v2');
    expect(await page.textContent('#progress')).toBe('3 of 4 to go');
    await press(page, 'c');
    await press(page, 'u');
    expect(verdictsIn(ledger)).toEqual(['a: incorrect by Kim']);
    expect(await page.textContent('#remarks')).toContain('Press C to give it again');
  });

  test.each([
    ['on servers of their own', ['Kim', 'Lee'], ['Kim', 'Lee']],
    ['without names', ['', ''], ['', 'reviewer 2']],
  ])("two reviewers %s keep both verdicts, and neither takes back the other's", async (_, names, signed) => {
    const ledger = newLedger();
    const first = await opened(await serve(ledger, { by: names[0] }));
    const second = await opened(names[1] ? await serve(ledger, { by: names[1] }) : first.url());
    await press(first, 'c');
    await press(second, 'u');
    expect(await second.innerText('#problem')).toContain('no verdict of yours');
    await press(second, 'x');
    expect(verdictsIn(ledger)).toEqual([`a: correct by ${signed[0]}`, `a: incorrect by ${signed[1]}`]);
    expect(await second.innerText('#remarks')).toMatch(/said correct/);
    await press(second, 'u');
    expect(verdictsIn(ledger)).toEqual([`a: correct by ${signed[0]}`]);
  });

  test('names the verdicts that an older copy lacks, and puts them back', async () => {
    const ledger = newLedger();
    const page = await opened(await serve(ledger, { by: 'Kim' }));
    await press(page, 'c');
    writeFileSync(ledger, LEDGER);
    await press(page, 'x');
    expect(await page.innerText('#lost')).toContain('a, v2: correct by Kim');
    await page.click('[data-lost=restore]');
    await page.waitForSelector('#lost', { state: 'hidden' });
    expect(verdictsIn(ledger)).toEqual(['a: correct by Kim', '<i>c</i>: incorrect by Kim']);
  });

  test('shows the whole scan around a small mask, and each label of a label map', async () => {
    const ledger = ledgerWith('case,version,mask,verdict,image\na,v2,mask.nii,,scan.nii\n');
    const grid = plainGrid([40, 40, 60], [3, 3, 5]);
    const [one, two] = [1, 3].map((x) => toDense(block(grid.size, [x, 1, 1], [x + 1, 2, 2])));
    const data = one.map((set, at) => set + 2 * two[at]);
    for (const name of ['mask.nii', 'scan.nii'])
      writeVolume(join(dirname(ledger), name), { size: grid.size, data }, grid);
    const page = await opened(await serve(ledger));
    expect(await page.getAttribute('[name=slice]', 'max')).toBe('59');
    expect(await page.textContent('.keys')).toMatch(/v2: 1.*v2: 2/s);
  });

  test('keys act on the page after a preset is chosen, and window and zoom last', async () => {
    const ledger = newLedger();
    const page = await opened(await serve(ledger, { by: 'Kim' }));
    await page.locator('[name=zoom]').fill('3');
    await page.focus('[name=preset]');
    await page.selectOption('[name=preset]', 'CT lung');
    const slice = Number(await largeSlice(page));
    await press(page, 'ArrowDown');
    expect(Number(await largeSlice(page))).toBe(slice - 1);
    await page.focus('[name=preset]');
    await press(page, 'c');
    expect(verdictsIn(ledger)).toEqual(['a: correct by Kim']);
    expect([await page.inputValue('[name=preset]'), await page.inputValue('[name=zoom]')]).toEqual(['CT lung', '3']);
  });

  test('no control keeps the keys, an outline comes back, and Enter held on a button acts once', async () => {
    const ledger = newLedger();
    const page = await opened(await serve(ledger, { by: 'Kim' }));
    const slice = Number(await largeSlice(page));
    await page.focus('[name=preset]');
    await press(page, 'ArrowDown');
    expect([Number(await largeSlice(page)), await page.inputValue('[name=preset]')]).toEqual([slice - 1, 'automatic']);
    await page.uncheck('.keys [value=v2]');
    await page.fill('[name=window]', '300');
    await press(page, 'c');
    expect(verdictsIn(ledger)).toEqual(['a: correct by Kim']);
    expect([await page.inputValue('[name=window]'), await page.isChecked('.keys [value=v2]')]).toEqual(['300', true]);
    await page.focus('[data-key=x]');
    for (let held = 0; held < 2; held++) await page.keyboard.down('Enter').then(() => idle(page));
    expect(verdictsIn(ledger)).toHaveLength(2);
  });

  test('tells of a wrong label, an empty mask, and a verdict without a name that a key would change', async () => {
    const ledger = ledgerOf('a,v1,20.nii,correct', 'a,v2,two.nii,', 'b,v2,0.nii,incorrect');
    const data = toDense(bar(20)).map((set) => 2 * set);
    writeVolume(join(dirname(ledger), 'two.nii'), { size: GRID.size, data }, GRID);
    const page = await opened(await serve(ledger, { all: true, candidate: 'v2' }));
    expect(await page.textContent('.keys')).toMatch(/v2: 2.*v1 \(correct\): 1/s);
    expect(await page.innerText('#remarks')).toBe('');
    await press(page, 'ArrowRight');
    expect(await page.innerText('#remarks')).toMatch(/This mask is empty.*start with --by NAME/);
  });

  test('a key that is held, or pressed again as the next mask appears, acts once', async () => {
    const ledger = newLedger();
    const page = await opened(await serve(ledger, { by: 'Kim' }));
    await page.evaluate(async () => {
      const pressX = () => document.body.dispatchEvent(new KeyboardEvent('keydown', { key: 'x', bubbles: true }));
      pressX();
      await new Promise((shown) =>
        new MutationObserver(shown).observe(document.querySelector('#viewer')!, { childList: true }),
      );
      await new Promise((later) => setTimeout(later, 100));
      pressX();
    });
    await idle(page);
    expect(verdictsIn(ledger)).toEqual(['a: incorrect by Kim']);
    await press(page, 'c');
    for (let held = 0; held < 3; held++) await page.keyboard.down('u').then(() => idle(page));
    expect(verdictsIn(ledger)).toEqual(['a: incorrect by Kim']);
  });

  test('a mask whose file is replaced while on show takes no verdict, and is shown again', async () => {
    const ledger = newLedger();
    const page = await opened(await serve(ledger, { by: 'Kim' }));
    // The browser logs the refusal as an error.
    page.removeAllListeners('console');
    const outline = () => page.locator('[data-layer=v2]').first().getAttribute('d');
    const before = await outline();
    writeVolume(join(dirname(ledger), '15.nii'), bar(4), GRID);
    await press(page, 'c');
    expect(await page.innerText('#problem')).toContain('has changed since it was shown');
    expect([verdictsIn(ledger), (await outline()) === before]).toEqual([[], false]);
    await press(page, 'x');
    expect(verdictsIn(ledger)).toEqual(['a: incorrect by Kim']);
  });
});
