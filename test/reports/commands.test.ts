import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { beforeAll, expect, test } from 'vitest';
import { loadCase } from '../../src/cases/load.js';
import { openRun } from '../../src/runs/open.js';
import { masksOf } from '../../src/runs/trial-record.js';
import { reordered } from '../../src/volume/orientation.js';
import { exportMask } from '../../src/workflows/export.js';
import { report } from '../../src/workflows/report.js';
import { testSuite } from '../../src/workflows/test.js';
import { expectRefusal, segsim } from '../support/cli.js';
import { series } from '../support/dicom-files.js';
import { moduleEditor } from '../support/editors.js';
import { expectToFit } from '../support/schemas.js';
import { folderOf } from '../support/volume-files.js';
import { GRID, partsOf, PHANTOM, phantomFiles, runIn } from './support.js';

const FILE_GRID = reordered(GRID, [2, 0, 1], [true, false, true]);
let cwd: string, entry;
beforeAll(async () => {
  ({ folder: cwd, entry } = phantomFiles(FILE_GRID));
  await runIn(cwd, { cases: [entry, { ...entry, name: 'other' }] });
  await runIn(cwd, { cases: [entry], steps: 1 }, 'second');
});

test('report joins runs in the working folder, and --no-images leaves every image out', () => {
  expect(segsim(['report', 'run', 'second', '--case', 'block', '--no-images'], { cwd })).toMatchObject({
    status: 0,
    stdout: 'Report: report.html\n',
  });
  const file = join(cwd, 'report.html');
  expect(['case', 'trial', 'image'].map((kind) => partsOf(file, kind))).toEqual([1, 2, 0]);
  expect(readFileSync(file, 'utf8')).toMatch(/holds no image data.*slice-only \(second\)/s);
  expect(partsOf(join(cwd, 'run/report.html'), 'image')).toBe(2);
});

test('report --json names the files that it wrote', () => {
  const { stdout } = segsim(['report', 'second', '--figures', 'print', '--json'], { cwd });
  expectToFit('report.result', JSON.parse(stdout));
  expect(JSON.parse(stdout)).toMatchObject({ report: null, figures: expect.arrayContaining(['print/dice.svg']) });
});

test('report --no-images on a judged run keeps its verdict, and leaves no scan in the folder', async () => {
  const [baseline, out, warnings] = [join(cwd, 'baseline'), join(cwd, 'judged'), [] as string[]];
  const suite = { cases: [entry], steps: 1, jobs: 1, baseline, warn: () => {} };
  await testSuite({ ...suite, editors: ['slice-only'], update: true, out: join(cwd, 'first') });
  const crasher = moduleEditor(`throw new Error('no entry');`, { accepts: ['sketch'] });
  await testSuite({ ...suite, editors: [{ name: 'slice-only', spec: crasher }], out });
  const verdictOf = () =>
    /<section id="verdict">.*?<\/section>/s.exec(readFileSync(join(out, 'report.html'), 'utf8'))![0];
  const [shown, rewrite] = [
    verdictOf(),
    () => report({ runs: [out], images: false, warn: (text) => warnings.push(text) }),
  ];
  expect(shown).toMatch(/Fail.*no entry.*Effects/s);
  await rewrite();
  expect([verdictOf(), warnings]).toEqual([shown, []]);
  expect(readdirSync(out).filter((name) => name.endsWith('.html'))).toEqual(['report.html']);
  expect(partsOf(join(out, 'report.html'), 'image')).toBe(0);

  rmSync(baseline, { recursive: true });
  await rewrite();
  expect([verdictOf(), ...warnings]).toEqual([
    expect.stringMatching('no entry'),
    expect.stringMatching('baseline has gone'),
  ]);
});

test('a page whose verdict the run does not store is kept, and --no-images takes its scan out', async () => {
  const require = [{ measure: 'jaccard', at_least: 0.99 }];
  const done = await runIn(cwd, { cases: [entry], steps: 1, require }, 'released');
  rmSync(join(done.folder, 'verdict.json'));
  const [old, aside] = [readFileSync(done.report, 'utf8'), join(done.folder, 'report-verdict.html')];
  await report({ runs: [done.folder], warn: () => {} });
  expect([readFileSync(aside, 'utf8') === old, partsOf(aside, 'image')]).toEqual([true, 1]);
  await report({ runs: [done.folder], images: false, warn: () => {} });
  expect([partsOf(aside, 'trial'), partsOf(aside, 'image')]).toEqual([1, 0]);
});

test('export writes the initial mask byte for byte as the file had it', () => {
  expect(
    segsim(['export', 'run', '--case', 'block', '--editor', 'slice-only', '--step', '0', '--out', 'mask.nii'], { cwd })
      .status,
  ).toBe(0);
  const voxelsOf = (file: string) => readFileSync(file).subarray(352);
  expect(voxelsOf(join(cwd, 'mask.nii')).equals(voxelsOf(entry.initial))).toBe(true);
  expectRefusal(segsim(['export', 'run', '--out', 'x.nii'], { cwd }), 'several cases', 'block, other');
});

test.each(['mask.nii.gz', 'mask.nrrd'])("export writes the last step as %s, on the file's own grid", async (name) => {
  const [run, out] = [openRun(join(cwd, 'run')), join(cwd, name)];
  expect(await exportMask({ run: run.folder, case: 'block', out })).toMatchObject({ step: 3 });
  const read = await loadCase({ name: 'read', reference: out }, { warn: () => {} });
  expect(read.fileGrid).toEqual(FILE_GRID);
  expect(read.reference).toEqual(masksOf(run.trialAt(0), run.masksOf('block')!.initial)[3]);
});

test.each([
  { options: { step: 4 }, words: /no mask for step 4.*from 0 to 3/ },
  { options: { out: 'mask.png' }, words: /does not write this format/ },
  { options: { out: 'reference.nii' }, words: /an input of the run/ },
])('export refuses $options', async ({ options, words }) => {
  const out = join(cwd, options.out ?? 'refused.nii');
  await expect(exportMask({ run: join(cwd, 'run'), case: 'block', ...options, out })).rejects.toThrow(words);
  expect(existsSync(join(cwd, 'refused.nii'))).toBe(false);
});

test('export does not overwrite an input that has moved', async () => {
  const moved = phantomFiles(FILE_GRID);
  const [suite, out] = [join(moved.folder, 'suite.yaml'), join(moved.folder, 'reference.nii')];
  writeFileSync(suite, JSON.stringify({ cases: [moved.entry] }));
  await expect(exportMask({ run: join(cwd, 'second'), suite, out })).rejects.toThrow('an input of the run');
});

test.each([
  { runs: ['nowhere'], words: /no such folder/ },
  { runs: ['run', 'second/../run/'], words: /named twice/ },
  { runs: ['run'], cases: ['blok'], words: /case "blok".*"block"/ },
  { runs: ['run'], out: 'run.json', words: /a report is an HTML file/ },
  { runs: ['run'], noImages: true, words: /no option "noImages".*Did you mean "images"/ },
  { runs: ['run'], over: 'stroke_mm', words: /Give --figures too/ },
])('report refuses $words', async ({ runs, words, ...options }) => {
  await expect(report({ ...options, runs: runs.map((run) => join(cwd, run)) })).rejects.toThrow(words);
});

test("no patient's details from a header reach the run folder or its report", async () => {
  const tags = () => ({ '0010,0020': ['LO', 'Secret-ID'], '0008,103E': ['LO', 'Secret series'] });
  folderOf(series(PHANTOM.image, { tags }), cwd);
  const { folder } = await runIn(cwd, { cases: [{ ...entry, image: join(cwd, 'ct') }], steps: 1 }, 'dicom');
  const files = readdirSync(folder, { recursive: true })
    .map((name) => join(folder, String(name)))
    .filter((file) => statSync(file).isFile());
  const texts = files.map((file) =>
    (file.endsWith('.gz') ? gunzipSync(readFileSync(file)) : readFileSync(file)).toString(),
  );
  const parts = [...texts.join().matchAll(/<template id="[^"]+">([^<]+)/g)].map(([, text]) =>
    gunzipSync(Buffer.from(text, 'base64')).toString(),
  );
  expect(parts).toHaveLength(4);
  expect([...texts, ...parts].join()).not.toMatch('Secret');
});
