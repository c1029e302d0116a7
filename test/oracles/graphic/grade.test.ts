import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { writePng } from '../../../simulations/graphic/files.js';
import { writeVolume } from '../../../src/formats/write.js';
import { plainGrid } from '../../../src/volume/grid.js';
import { moveMask } from '../../../src/volume/move.js';
import { reordered } from '../../../src/volume/orientation.js';
import { grade } from '../../../src/workflows/grade.js';
import { boxVolume, folderOf, mapped, nifti } from '../../support/volume-files.js';
import { openPage } from '../../support/browser.js';
import { expectRefusal, ROOT, scratch, segsim } from '../../support/cli.js';
import { hasChromium } from '../../support/needs.js';
import { expectToFit } from '../../support/schemas.js';
import { describing, descriptionFile, drawn, maskWhere } from './support.js';

const AREA = describing('Euclidean', ['Area'], 'precision 0.2');
const bar = (length) => drawn('#'.repeat(length).padEnd(10, '.'));
const row = (...values) => ({ size: [values.length, 1, 1], data: Float32Array.from(values) });

/** Grades a folder of files. Each is text, a mask, an image, or one of those with its grid. */
async function graded(files, text = AREA, { outputs = ['out'], raters = [], ...options } = {}, others = {}) {
  const folder = scratch();
  const at = (path) => join(folder, path);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(join(at(path), '..'), { recursive: true });
    const [volume, grid = plainGrid(volume.size)] = [content].flat();
    if (typeof content === 'string') writeFileSync(at(path), content);
    else if (/\.png$/i.test(path)) writePng(at(path), volume);
    else writeVolume(at(path), volume, grid);
  }
  const warnings = [];
  const oracle = descriptionFile(text, others);
  const folders = { outputs: outputs.map(at), references: at('ref'), raters: raters.map(at) };
  const grades = await grade({ ...folders, oracle, warn: (message) => warnings.push(message), ...options });
  return { ...grades, warnings, first: grades.systems[0].cases[0] };
}

const THREE_CASES = {
  ...{ 'ref/a.png': bar(2), 'ref/b.png': bar(2), 'ref/c.png': bar(2) },
  ...{ 'out/a.PNG': bar(3), 'out/b.nii.gz': bar(4), 'out/c.nrrd': bar(8) },
  ...{ 'out/notes.txt': 'no mask', 'out/._a.png': 'from macOS' },
};

describe('thresholds and grades', () => {
  test("the description's precision, and both grades", async () => {
    const { max, threshold, systems } = await graded(THREE_CASES);
    expect([max, threshold]).toEqual([1, 0.2]);
    const [{ name, pass_rate, grade_mean, grade_median, cases, detection }] = systems;
    expect([name, pass_rate]).toEqual(['out', 2 / 3]);
    expect(grade_mean).toBeCloseTo(7);
    expect(grade_median).toBeCloseTo(8);
    expect(detection).toMatchObject({ tp: 3, fp: 0, fn: 0, tn: 3, accuracy: 1 });
    expect(cases[2]).toMatchObject({ case: 'c', pass: false, failed_on: ['Area'] });
    expect(cases[2]).toMatchObject({ features: { Area: 0.8 }, reference_features: { Area: 0.2 } });
  });

  test('β and its sweep, with the baseline beside it', async () => {
    const { threshold, sweep, systems } = await graded(THREE_CASES, AREA, { beta: 0.1, sweep: true });
    expect(threshold).toBe(0.1);
    expect(sweep).toEqual({ over: 'beta', values: [0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5] });
    expect(systems[0].sweep.map((rate) => 3 * rate)).toEqual([0, 1, 1, 2, 2, 2, 2, 2, 2, 2]);
    expect(systems[0].criteria[2].sweep.map((rate) => 3 * rate)).toEqual([0, 0, 0, 0, 0, 0, 1, 1, 1, 2]);
  });

  test.each([[['raters']], [['raters/x', 'raters/y']]])('α and its sweep, with raters in %j', async (raters) => {
    const files = { ...THREE_CASES, 'raters/x/a.png': bar(1), 'raters/y/a.png': bar(5), 'raters/y/b.png': bar(3) };
    const { threshold, sweep, systems } = await graded(files, AREA, { raters, alpha: 1.25, sweep: true });
    expect(threshold).toBeCloseTo(0.5);
    expect(sweep.values).toEqual([1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.7, 1.8, 1.9, 2]);
    expect(systems[0].sweep.map((rate) => 3 * rate)).toEqual([2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3]);
  });

  test('a rater who drew nothing, and a threshold that nothing can fail, each get a warning', async () => {
    const files = { ...THREE_CASES, 'x/a.png': bar(0), 'x/b.png': bar(3) };
    const { warnings, systems } = await graded(files, describing('Canberra', ['Area']), { raters: ['x'] });
    expect(systems[0].pass_rate).toBe(1);
    expect(warnings).toEqual([
      expect.stringMatching(/x.a\.png: it is empty, unlike .*ref.a\.png/),
      'the threshold reaches MAX, so no output can fail.',
    ]);
  });

  test('ComplOverlap is an oracle of its own', async () => {
    const { max, systems } = await graded(THREE_CASES, 'similarity ComplOverlap precision 0.5');
    expect(max).toBe(1);
    expect(systems[0].cases.map(({ distance }) => distance)).toEqual([1 / 3, 0.5, 0.75]);
    expect(systems[0].cases[2].message).toBe('Fails on ComplOverlap (0.75 > 0.5).');
  });

  test.each([
    [{}, 'has no precision'],
    [{ alpha: 2 }, 'Give --raters too'],
    [{ beta: 0.1, raters: ['out'] }, 'two ways to a threshold'],
  ])('%j gives no threshold', async (options, words) => {
    await expect(graded(THREE_CASES, 'similarity ComplOverlap', options)).rejects.toThrow(words);
  });

  test("a reference's features are extracted once, for all systems and the whole sweep", async () => {
    const counter = 'let calls = 0; export default { extract: () => ++calls / 100 };';
    const files = { 'ref/a.png': bar(1), 'x/out/a.png': bar(2), 'y/out/a.png': bar(3), 'z/out/a.png': bar(4) };
    const options = { outputs: ['x/out', 'y/out', 'z/out'], beta: 0.1, sweep: true };
    const { systems } = await graded(files, describing('Canberra', ['Calls']), options, { 'Calls.js': counter });
    expect(systems.map(({ cases }) => cases[0].reference_features.Calls)).toEqual([0.01, 0.01, 0.01]);
    expect(systems.map(({ cases }) => cases[0].features.Calls)).toEqual([0.02, 0.03, 0.04]);
    expect(new Set(systems.map(({ name }) => name)).size).toBe(3);
  });
});

describe('files', () => {
  test.each([
    [{ 'ref/b.png': bar(1) }, /ref.b\.png: it has no partner: no output .*out/],
    [{ 'out/b.png': bar(1) }, /out.b\.png: it has no partner: no reference .*ref/],
    [{ 'out/a.nii': bar(1) }, /a\.png: this and .*a\.nii both match/],
    [{ 'out/a.png': drawn('##', '..') }, /out.a\.png: it is 2×2, but .*a\.png is 10×1/],
    [{ 'out/a.png': '' }, /out.a\.png: the file is empty/],
    [{ 'out/a.png': 'no picture' }, /out.a\.png: .*damaged/],
  ])('fault %# is refused by name', async (files, message) => {
    await expect(graded({ 'ref/a.png': bar(1), 'out/a.png': bar(1), ...files })).rejects.toThrow(message);
  });

  test('a folder without masks is refused', async () => {
    await expect(graded({ 'ref/a.png': bar(1), 'out/a.jpg': 'x' })).rejects.toThrow('out: the folder holds no masks');
  });

  test('empty images have features of 0: two agree, and one is as far as can be by Canberra', async () => {
    const files = { 'ref/a.png': bar(0), 'out/a.png': bar(0), 'ref/b.png': bar(3), 'out/b.png': bar(0) };
    const text = describing('Canberra', ['Area', 'CenterOfMassX', 'Signature'], 'precision 1');
    const { systems } = await graded(files, text, { out: scratch() });
    expect(systems[0].cases.map(({ distance }) => distance)).toEqual([0, 3]);
  });

  test('volumes are compared in the patient, whatever their order of axes or their extent', async () => {
    const grid = plainGrid([9, 8, 7], [0.5, 1, 2]);
    const mask = maskWhere(grid.size, (x, y, z) => x > 1 && x < 7 && y > 2 && y < x && z > 0 && z < 4);
    const turned = reordered(grid, [2, 0, 1], [true, false, true]);
    const small = { ...grid, size: [6, 5, 4], originMm: [1, 2, 2] };
    const text = describing('Canberra', ['Signature', 'CenterOfMassZ', 'Depth', 'Perimeter'], 'precision 0');
    for (const other of [turned, small]) {
      const files = { 'ref/a.nii': [mask, grid], 'out/a.nrrd': [moveMask(mask, grid, other), other] };
      expect(await graded(files, text)).toMatchObject({ first: { distance: 0 }, warnings: [] });
    }
    const cropped = await graded(
      { 'ref/a.nii': [moveMask(mask, grid, small), small], 'out/a.nii': [mask, grid] },
      text,
    );
    expect(cropped.first).toMatchObject({ distance: 0, features: { Depth: 3 / 7 } });
    expect(cropped.warnings).toEqual([expect.stringContaining('the 9×8×7 grid')]);
    await expect(graded({ 'ref/a.nii': [mask, grid], 'out/a.nii': mask })).rejects.toThrow('--resample');
  });

  test.each([
    ['grey values', row(0, 10, 100, 101), ['thr = 0', 'thr = 100'], {}, [0.75, 0.25]],
    ['probabilities', row(0.1, 0.5, 0.7, 0.9), ['thr = 0.5', 'thr = 0.7'], {}, [0.5, 0.25]],
    ['probabilities with a threshold', row(0.1, 0.5, 0.7, 0.9), ['', 'thr = 0.8'], { threshold: 0.5 }, [0.75, 0.25]],
    ['one label', row(1, 2, 2, 3), ['thr = 0'], { label: 2 }, [0.5]],
  ])('thr on %s', async (_, image, settings, options, areas) => {
    const extractors = settings.map((setting) => `Area { ${setting} }`);
    const text = describing('Canberra', extractors, 'precision 0');
    const { first } = await graded({ 'ref/a.nii': image, 'out/a.nii': image }, text, options);
    expect(Object.values(first.features)).toEqual(areas);
  });

  test('a thr that leaves nothing of a mask is a warning', async () => {
    const text = describing('Canberra', ['Area { thr = 127 }'], 'precision 0');
    const { warnings } = await graded({ 'ref/a.nii': bar(3), 'out/a.png': bar(3) }, text);
    expect(warnings).toEqual([expect.stringMatching(/a\.nii: none of its values is above thr = 127/)]);
  });

  test('the label "all" makes a case of each', async () => {
    const { systems } = await graded({ 'ref/a.nii': row(1, 2, 2, 0), 'out/a.nii': row(1, 1, 1, 1) }, AREA, {
      label: 'all',
    });
    expect(systems[0].cases.map((each) => each.distance)).toEqual([0.75, 0.5]);
  });
});

test("the segmentation paper's Figure 9, on the command line", () => {
  const cwd = scratch();
  execFileSync(process.execPath, [join(ROOT, 'dist/simulations/graphic/ragged-edge.js'), cwd]);
  const args = ['grade', 'program', '--references', 'references', '--raters', 'rater', '--oracle', 'canberra.oracle'];
  const text = segsim([...args, '--sweep'], { cwd });
  expect(text.status, text.stderr).toBe(0);
  expect(text.stdout).toMatch(/breast-3 +Fails on Signature \([^)]*\).*, though it passes on overlap/);
  expect(readFileSync(join(cwd, 'grades.html'), 'utf8')).toContain('Pass rate over α');

  const gated = segsim([...args, '--json', '--pass-rate', '0.9'], { cwd });
  expect(gated.status).toBe(1);
  expectToFit('grade.result', JSON.parse(gated.stdout));
  const failing = JSON.parse(gated.stdout).systems[0].cases.filter(({ pass }) => !pass);
  expect(failing.map((each) => each.case)).toEqual(['breast-3', 'breast-6']);

  writeFileSync(join(cwd, 'canberra.oracle'), 'similarity Canberra\n  extractor Signatur');
  expectRefusal(segsim(args, { cwd }), 'canberra.oracle:2:13', 'Did you mean "Signature"');
});

test.skipIf(!hasChromium())('the page shows sweeps, and each failure with its feature and both outlines', async () => {
  const block = (x, y, z) => Math.max(x, y) < 6 && z < 3;
  const [whole, larger] = [block, (x, y, z) => block(x, y, z) || (x === 6 && y < 6 && z < 3)];
  const withIsland = (x, y, z) => larger(x, y, z) || (x === 9 && y === 9 && z === 5);
  const [reference, good, bad] = [whole, larger, withIsland].map((inside) => maskWhere([10, 10, 6], inside));
  const name = '<img src=x>';
  const files = { [`ref/${name}.nii`]: reference, [`good/${name}.nii`]: good, [`bad/${name}.nii`]: bad };
  const text = describing('Canberra', ['Area', 'NumObjects'], 'precision 0.2');
  const grades = await graded(files, text, { outputs: ['good', 'bad'], sweep: true, out: scratch() });

  const page = await openPage(grades.page);
  expect(await page.locator('#sweep').textContent()).toMatch(/All features.*Area.*NumObjects.*ComplOverlap/s);
  await page.click('#cases a');
  const failure = page.locator('article:target');
  expect(await failure.locator('h3').innerText()).toBe(name);
  expect(await failure.locator('p').innerText()).toMatch(/^Fails on NumObjects \(0.333 > 0.1\)/);
  expect(await failure.locator('.slice').first().locator('[data-layer]').count()).toBe(2);
  expect(await failure.locator('[data-view=axial][data-slice="5"] [data-layer=output]').count()).toBe(1);
  expect(await page.locator('article').count()).toBe(1);
});

describe.skipIf(!hasChromium())('the page also shows', () => {
  const size = [90, 20, 40] as const;
  const block = (x, y, z) => x > 1 && x < 8 && y > 1 && y < 8 && z > 1 && z < 6;
  const reference = maskWhere(size, block);
  const oracle = describing('Euclidean', ['Area', 'NumObjects'], 'precision 0.12');

  test("the terminal's warning of an empty rater's mask", async () => {
    const files = { 'ref/a.nii': reference, 'out/a.nii': reference, 'rater/a.nii': maskWhere(size, () => false) };
    const grades = await graded(files, oracle, { raters: ['rater'], out: scratch() });
    expect(await (await openPage(grades.page)).innerText('#warnings')).toMatch(/a\.nii: it is empty.*widens/);
  });

  test("the one feature that a passing case fails, and the reference's outline in spite of a far speck", async () => {
    const speckled = maskWhere(size, (x, y, z) => block(x, y, z) || (x > 80 && y > 15 && z === 35));
    const grades = await graded({ 'ref/a.nii': reference, 'out/a.nii': speckled }, oracle, { out: scratch() });
    expect(grades.first.pass).toBe(true);
    const page = await openPage(grades.page);
    expect(await page.innerText('#cases a')).toMatch(/pass.*NumObjects/s);
    await page.click('#cases a');
    expect(await page.innerText('article:target p')).toMatch(/fails on NumObjects alone. Extra or missed: 1 object/);
    expect(await page.locator('article:target .slice:has([data-layer=reference])').count()).toBe(3);
    expect(await page.locator('article:target [data-slice="35"] [data-layer=output]').count()).toBe(1);
  });
});

test('in a run, a description is a curve, a requirement and a reason to stop', () => {
  const cwd = scratch();
  const size = [12, 10, 8] as const;
  const upTo = (top) => maskWhere(size, (x, y, z) => x > 1 && x < 8 && y > 1 && y < 6 && z > 0 && z <= top);
  writeVolume(join(cwd, 'ref.nii'), upTo(6), plainGrid(size));
  writeVolume(join(cwd, 'seg.nii'), upTo(3), plainGrid(size));
  // Each slice is 24 of the grid's 960 voxels, or 0.025.
  writeFileSync(join(cwd, 'area.oracle'), describing('Euclidean', ['Area'], 'precision 0.03'));
  const suite = (byStep) => ({
    cases: [{ reference: 'ref.nii', initial: 'seg.nii' }],
    ...{ editors: ['slice-only'], users: ['content'], views: ['axial'], graphic_oracle: 'area.oracle' },
    require: [{ accepted: true, by_step: byStep }],
  });
  const statuses = [1, 2].map((byStep) => {
    writeFileSync(join(cwd, 'suite.yaml'), JSON.stringify(suite(byStep)));
    return segsim(['run', 'suite.yaml', '--out', `by-${byStep}`], { cwd }).status;
  });
  expect(statuses).toEqual([1, 0]);
  const rows = parse(readFileSync(join(cwd, 'by-2/steps.csv')), { columns: true });
  expect(rows.map((row) => [Number(row.oracle_distance).toFixed(3), row.accepted, row.status].join())).toEqual([
    '0.075,false,ok',
    '0.050,false,ok',
    '0.025,true,target-reached',
  ]);
});

test('a run is not resumed once a module of its description has changed', () => {
  const cwd = scratch();
  writeFileSync(join(cwd, 'own.oracle'), describing('Euclidean', ['Own'], 'precision 0.1'));
  writeFileSync(join(cwd, 'suite.yaml'), 'cases: { generate: { small: true } }\ngraphic_oracle: own.oracle\nsteps: 1');
  const runWith = (value) => {
    writeFileSync(join(cwd, 'Own.mjs'), `export default { extract: () => ${value} };`);
    return segsim(['run', 'suite.yaml', '--out', 'run', '--resume'], { cwd });
  };
  expect(runWith(0.5).status).toBe(0);
  expectRefusal(runWith(0.25), 'oracle');
});

test('with a thr, a file is still warned of for its faults, but not for its many grey values', async () => {
  const grey = nifti(
    mapped(boxVolume([0, 0, 0], [1, 1, 1]), (_, i) => (i === 0 ? NaN : i % 200)),
    { type: 'Float32' },
  );
  const oracle = describing('Euclidean', ['Area { thr = 100 }'], 'precision 0.1');
  const cwd = folderOf({ 'ref/a.nii': grey, 'out/a.nii': grey, 'grey.oracle': oracle });
  const { stderr } = segsim(['grade', 'out', '--references', 'ref', '--oracle', 'grey.oracle'], { cwd });
  expect(stderr).toContain('some voxels are NaN');
  expect(stderr).not.toContain('--threshold');
});
