import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { quote, split } from 'shlex';
import { beforeAll, describe, expect, test } from 'vitest';
import { writeVolume } from '../../../src/formats/write.js';
import { toDense } from '../../../src/volume/dense.js';
import { plainGrid } from '../../../src/volume/grid.js';
import { union } from '../../../src/volume/mask-algebra.js';
import { openPage } from '../../support/browser.js';
import { expectRefusal, ROOT, scratch, segsim } from '../../support/cli.js';
import { expectToFit } from '../../support/schemas.js';
import { fileWith, moduleEditor } from '../../support/editors.js';
import { hasChromium } from '../../support/needs.js';
import { block } from '../../support/shapes.js';

const cwd = scratch();
const write = (name, text) => writeFileSync(join(cwd, name), text);
const read = (...path) => readFileSync(join(cwd, ...path), 'utf8');
const metamorph = (...args) => segsim(['metamorph', ...args], { cwd });
const again = (command) => segsim(split(command).slice(1), { cwd });

function results(...args) {
  const { status, stdout, stderr } = metamorph(...args, '--json');
  expect(status, stderr).not.toBe(2);
  expectToFit('metamorph.result', JSON.parse(stdout));
  return { status, ...JSON.parse(stdout) };
}

const countsOf = ({ relations }) =>
  relations.map(({ name, family, cases, violations }) => [name, family, cases, violations]);

describe('of an editor', () => {
  const grid = plainGrid([24, 20, 8], [1, 1.2, 2]);
  const initial = block(grid.size, [4, 4, 2], [11, 14, 5]);
  const reference = union(initial, block(grid.size, [12, 6, 3], [18, 12, 4]));
  writeVolume(join(cwd, 'initial.nrrd'), initial, grid);
  writeVolume(join(cwd, 'reference.nrrd'), reference, grid);
  writeVolume(join(cwd, 'image.nrrd'), { size: grid.size, data: toDense(reference) }, grid);
  write(
    'suite.yaml',
    `cases: [{ name: '<b>&lesion', image: image.nrrd, reference: reference.nrrd, initial: initial.nrrd }]
editors: [slice-only]
steps: 1`,
  );
  const editor = (edit) => moduleEditor(edit, { accepts: ['sketch'] });
  const offByOne = editor('return paint(voxels.map(([x, y, z]) => [x, y, z + 1]));');
  let found;
  beforeAll(() => {
    found = results(
      'suite.yaml',
      '--editor',
      offByOne,
      '--relations',
      'flip',
      'pad',
      '--out',
      'found',
      '--junit',
      'j.xml',
    );
  });

  test('slice-only passes the exact family', () => {
    const { status, stdout } = metamorph('suite.yaml', '--relations', 'exact');
    expect([status, stdout]).toEqual([0, expect.stringContaining('PASS: 0 violations in 24 cases')]);
  });

  test('a slice off by one fails, in the exit code, the JSON and JUnit', () => {
    expect([found.status, countsOf(found)]).toEqual([
      1,
      [
        ['flip', 'exact', 3, 1],
        ['pad', 'exact', 3, 0],
      ],
    ]);
    expect(found.violations).toMatchObject([{ change: 'flip z' }]);
    expect(read('j.xml')).toMatch(
      /name="flip" time="[\d.]+"><failure message="1 violation in 3 cases">[^<]*segsim replay/,
    );
    expect(read('j.xml')).toMatch(/name="pad" time="[\d.]+"\/>/);
    expect(JSON.parse(read('found', 'results.json'))).toMatchObject({ format: 1, violations: found.violations });
  });

  test('the printed command replays the violation', () => {
    const { status, stdout, stderr } = again(found.violations[0].replay);
    expect(status, stderr).toBe(0);
    expect(stdout).toContain('The editor gave the recorded mask again.\nThe violation is still there (flip');
    expect(stdout).toMatch(/^jaccard +\S+ +0\.9\d+ /m);
  });

  test('an image is saved with a violation only if the editor needs it', () => {
    const savesImage = ({ violations }) => existsSync(join(cwd, violations[0].folder, 'image.nrrd'));
    const reader = editor('return paint(voxels.map(([x, y, z]) => [x, y, z + Number(opened.image !== null)]));');
    expect(savesImage(found)).toBe(false);
    expect(savesImage(results('suite.yaml', '--editor', reader, '--relations', 'flip'))).toBe(true);
  });

  test('a crash on a changed case is a violation, which is reduced and replays', () => {
    const fragile = editor(`if (nx > 33) throw new Error('too wide'); return paint();`);
    const { violations } = results('suite.yaml', '--editor', fragile, '--relations', 'pad');
    expect(violations).toMatchObject([
      { firstChange: 'pad by 11 voxels', change: 'pad by 5 voxels', summary: expect.stringContaining('too wide') },
    ]);
    const { status, stdout, stderr } = again(violations[0].replay.replace('segsim-replay', 'crash'));
    expect([status, stdout + stderr]).toEqual([1, expect.stringContaining('too wide')]);
  });

  test('an editor that refuses every edit gets no verdict', () => {
    expect(results('suite.yaml', '--editor', editor(`return 'refused';`), '--relations', 'flip').status).toBe(3);
  });

  test('two jobs find what one does', () => {
    const args = ['suite.yaml', '--editor', offByOne, '--relations', 'flip,rotate', '--seed', '1,2', '--budget', '5'];
    const [one, two] = ['1', '2'].map((jobs) => results(...args, '--jobs', jobs));
    const lines = ({ violations }) => violations.map(({ source, change, summary }) => [source, change, summary]);
    expect(one.relations.reduce((total, { cases }) => total + cases, 0)).toBe(10);
    expect([countsOf(two), lines(two)]).toEqual([countsOf(one), lines(one)]);
  });

  test("a user's relation runs beside the built-in ones", () => {
    write(
      'invert.ts',
      `export default { name: 'invert', family: 'image', factors: () => [[
        { label: 'invert', filter: (image: { data: Uint8Array }) => ({ ...image, data: image.data.map((v) => 1 - v) }) },
      ]] };`,
    );
    const picky = editor('return opened.image?.[0] ? mask : paint();');
    const own = results('suite.yaml', '--editor', picky, '--relations', 'repeat', 'invert.ts');
    expect(countsOf(own)).toEqual([
      ['repeat', 'exact', 1, 0],
      ['invert', 'image', 1, 1],
    ]);
  });

  test.skipIf(!hasChromium())('the page shows the tables, and the violation beside its source', async () => {
    const page = await openPage(join(cwd, found.report));
    expect(await page.locator('#families h3').allTextContents()).toEqual(['Exact', 'Composite']);
    expect(await page.locator('#alone li').allTextContents()).toEqual(['<b>&lesion, volume user, seed 0, step 1']);
    expect(await page.locator('.violation .slice').count()).toBe(4);
    expect(await page.locator('.violation code').textContent()).toBe(found.violations[0].replay);
    expect(read('found', await page.locator('#violations a').getAttribute('href'))).toContain('flip z');
  });

  const faulty = (change) =>
    fileWith('own.mjs', `export default { name: 'own', family: 'image', factors: () => ${change} };`);
  test.each([
    [['--relations', 'flop'], 'Did you mean "flip"'],
    [['--relations', fileWith('empty.mjs', 'export default {};')], 'is not a relation'],
    [['--relations', faulty(`[[{ label: 'x', filter() { throw new Error('oops'); } }]]`)], /own.mjs: .*oops/],
    [['--relations', faulty(`[[{ label: 'x', filter: (image) => image.data }]]`)], /own.mjs: .*filter\(\) must/],
    [
      ['--relations', faulty(`[[{ label: 'x', warp: { grid: { size: [9, 9, 9] }, toSource: (v) => v } }]]`)],
      /own.mjs: .*spacingMm/,
    ],
    [
      ['--relations', faulty(`[[{ label: 'x', redraw: () => ({ strokes: [{ voxels: [[-1, 0, 0]] }] }) }]]`)],
      /own.mjs: .*of the grid/,
    ],
    [['--classifier', 'x.js'], 'Give PICTURES.csv with --classifier'],
  ])('%j is refused', (args, message) => expectRefusal(metamorph('suite.yaml', ...args), message));
});

describe('of a classifier', () => {
  const size = [20, 20, 1];
  const bars = { tall: block(size, [8, 5, 0], [11, 14, 0]), wide: block(size, [3, 8, 0], [16, 11, 0]) };
  for (const [name, bar] of Object.entries(bars)) {
    writeVolume(join(cwd, `${name}.nrrd`), { size, data: toDense(bar).map((set) => 255 * set) }, plainGrid(size));
  }
  write('bars.csv', 'Image;Label;Parts\ntall.nrrd;tall;1\nwide.nrrd;wide;1\n');
  // It takes a bar of exactly ten rows for tall, so a stretch misleads it.
  const rule = `({ size: [width], pixels }) => pixels.filter((value, at) => at % width === 9 && value > 127).length === 10 ? 'tall' : 'wide'`;
  const module = fileWith('rule.mjs', `export default { classify: ${rule} };`);
  const program = fileWith(
    'rule.cjs',
    `require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const request = JSON.parse(line);
      console.log(JSON.stringify(request.type === 'hello' ? request : { type: 'label', label: (${rule})(request) }));
    });`,
  );

  test('a module and a program are judged alike, and a violation is read again', () => {
    const specs = [`module=${module}`, `program=exec:${quote(process.execPath)} ${quote(program)}`];
    const flags = specs.flatMap((spec) => ['--classifier', spec]);
    const { status, programs, violations } = results('bars.csv', ...flags, '--relations', 'noise', 'stretch');
    expect(status).toBe(1);
    expect(countsOf(programs[1])).toEqual(countsOf(programs[0]));
    expect(programs[0].families).toMatchObject([
      { family: 'image', cases: 6, violations: 0 },
      { family: 'object', cases: 12, alone: ['tall is read as wide'] },
    ]);
    expect(again(violations.at(-1).replay)).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('tall is read as wide'),
    });
    expectRefusal(metamorph('bars.csv', ...flags, '--user', 'novice'), 'is for editors');
  });

  test('a source that is misread tests nothing', () => {
    write('wrong.csv', 'image,label\ntall.nrrd,wide\n');
    const notes = [{ source: 'tall.nrrd', message: 'wide is read as tall' }];
    expect(results('wrong.csv', '--classifier', module)).toMatchObject({ status: 3, relations: [], notes });
  });

  test.each([
    ['{ for (;;); }', 'within 0.5 s'],
    ['null', 'gave no label'],
  ])('one that does %s fails', (body, message) => {
    const broken = fileWith('broken.mjs', `export default { classify: () => ${body} };`);
    write('one.csv', 'image,label\ntall.nrrd,tall\n');
    const { status, failures } = results(
      'one.csv',
      '--classifier',
      broken,
      '--timeout',
      body.includes('for') ? '0.5' : '30',
    );
    expect([status, failures[0].message]).toEqual([1, expect.stringContaining(message)]);
  });

  test.each([
    ['image,label\ntall.nrrd,\n', 'bad.csv:2: the label is missing'],
    ['image,label,parts\ntall.nrrd,a,1.5\n', 'parts is "1.5"'],
    ['image,label\nimage.nrrd,a\n', 'Give a 2D picture'],
  ])('the table %j is refused', (text, message) => {
    write('bad.csv', text);
    expectRefusal(metamorph('bad.csv', '--classifier', module), message);
  });
});

test('results.json of the first release fits the schema of format 1', () => {
  const { format, ...results } = JSON.parse(readFileSync(join(ROOT, 'test/fixtures/metamorph-format-1.json'), 'utf8'));
  expect([format, results.violations.length]).toEqual([1, 1]);
  expectToFit('metamorph.result', results);
});
