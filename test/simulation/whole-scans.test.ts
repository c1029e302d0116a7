// Label maps, channels, objects and tags from files to a run folder and back.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { findCases } from '../../src/cases/find.js';
import { loadCase } from '../../src/cases/load.js';
import { compare, exportMask, inspect, listRun, measure, replay, run } from '../../src/index.js';
import { voxelCount } from '../../src/volume/mask.js';
import { expectRefusal, scratch, segsim } from '../support/cli.js';
import { fileWith } from '../support/editors.js';
import { expectToFit } from '../support/schemas.js';
import { rowsOf } from '../support/study.js';
import { boxVolume, folderOf, GRID, mapped, nifti, segNrrd, sum } from '../support/volume-files.js';

const [liver, kidney] = [boxVolume([1, 1, 1], [6, 8, 5], 1), boxVolume([7, 2, 2], [10, 6, 4], 2)];
const reference = sum(liver, kidney);
// The liver takes the kidney's first column, and there is a speck of a label that the reference lacks.
const initial = [
  boxVolume([1, 1, 1], [7, 8, 4], 1),
  boxVolume([8, 2, 2], [10, 6, 4], 2),
  boxVolume([12, 9, 6], [12, 9, 6], 5),
].reduce(sum);
const image = (gain) => nifti(mapped(reference, (value) => gain * value));
const files = () =>
  folderOf({ 'ref.nii': nifti(reference), 'seg.nii': nifti(initial), 't1.nii': image(10), 't2.nii': image(20) });
const caseIn = (folder, keys = {}) => ({
  name: 'a',
  reference: join(folder, 'ref.nii'),
  initial: join(folder, 'seg.nii'),
  ...keys,
});
const quietly = { editors: ['slice-only'], steps: 3, jobs: 1, warn: () => undefined };

async function loaded(entry, folder) {
  const sources = await findCases([entry], folder);
  return Promise.all(sources.map((source) => loadCase(source, { warn: () => undefined })));
}

const voxelsByLabel = (masks) => Object.fromEntries([...masks].map(([label, mask]) => [label, voxelCount(mask)]));

describe('labels together', () => {
  test('give a row for each step and label, and the step can be exported and replayed as a label map', async () => {
    const folder = files();
    const out = join(folder, 'run');
    const flags = '--reference ref.nii --initial seg.nii --together --editor slice-only --steps 3 --json --out run';
    const { status, stdout } = segsim(['run', ...flags.split(' ')], { cwd: folder });
    expect(status).toBe(0);
    expectToFit('run.result', JSON.parse(stdout));

    const [steps, labels] = [rowsOf(out), parse(readFileSync(join(out, 'labels.csv')), { columns: true })];
    expect(steps.map(({ label, collateral_mm3 }) => [label, collateral_mm3]).slice(0, 2)).toEqual([
      ['', '0'],
      ['1', '0'],
    ]);
    expect(labels.map(({ step, label }) => `${step}:${label}`).slice(0, 4)).toEqual(['0:1', '0:2', '0:5', '1:1']);
    expect(Number(steps[0].dice)).toBeCloseTo((384 / 464 + 90 / 105) / 2, 12);

    const file = join(folder, 'last.nii.gz');
    expectToFit('exportMask.result', JSON.parse(segsim(['export', out, '--out', file, '--json']).stdout));
    for (const row of labels.filter(({ step, label }) => step === '3' && label !== '5')) {
      const { dice, hausdorff } = await measure(file, join(folder, 'ref.nii'), { label: Number(row.label) });
      expect([dice, hausdorff]).toEqual([Number(row.dice), expect.closeTo(Number(row.hausdorff), 6)]);
    }

    const again = await replay({ run: out, step: 2, editor: 'slice-only', out: join(folder, 'step') });
    expect(again.differingVoxels).toBe(0);
    expect((await inspect(join(folder, 'step/reference.nii.gz'))).labels).toEqual({ 1: 240, 2: 60 });
    expect(JSON.parse(readFileSync(join(folder, 'step/interaction.json'), 'utf8')).label).toBe(Number(steps[2].label));
  });

  test.each([
    { label: undefined, reference: { 1: 240, 2: 60, 5: 0 } },
    { label: 'ALL', reference: { 1: 240, 2: 60, 5: 0 } },
    { label: [2], reference: { 2: 60 } },
    { label: '2, 1', reference: { 1: 240, 2: 60 } },
    { label: [2, 9], reference: { 2: 60, 9: 0 } },
  ])('are those that label: $label names', async ({ label, reference: expected }) => {
    const folder = files();
    const [{ labels }] = await loaded(caseIn(folder, { together: true, label }), folder);
    expect(voxelsByLabel(labels.reference)).toEqual(expected);
  });

  test('are matched by their names, where both files have them', async () => {
    const named = (a, b) =>
      segNrrd(
        [
          sum(
            mapped(liver, (on) => on && a),
            mapped(kidney, (on) => on && b),
          ),
        ],
        [
          ['liver', 0, a],
          ['kidney', 0, b],
        ],
      );
    const folder = folderOf({ 'ref.seg.nrrd': named(1, 2), 'seg.seg.nrrd': named(2, 1) });
    const [{ labels }] = await loaded({ reference: 'ref.seg.nrrd', initial: 'seg.seg.nrrd', together: true }, folder);
    expect([[...labels.names.values()], labels.initial]).toEqual([['liver', 'kidney'], labels.reference]);
  });

  test.each([
    { keys: { label: ['spleen'] }, words: 'no label spleen' },
    { keys: { label: [8, 9] }, words: 'none of the labels' },
    { keys: { label: ['1+2', 2] }, words: 'overlap' },
    { keys: { seg_label: 1 }, words: 'seg_label does not go' },
  ])('are refused with $keys', async ({ keys, words }) => {
    const folder = files();
    await expect(loaded(caseIn(folder, { together: true, ...keys }), folder)).rejects.toThrow(words);
  });

  test('need no files, and a list without them makes a case of each label', async () => {
    const generate = { shape: 'abdomen', small: true };
    const [{ labels }] = await loaded({ generate, together: true }, '.');
    expect([...labels.names.values()]).toEqual(['liver', 'kidney', 'gallbladder']);
    const [one, other] = await loaded({ generate, label: ['kidney', 3] }, '.');
    expect([one.name, one.reference, other.reference]).toEqual([
      'abdomen-0:kidney',
      labels.reference.get(2),
      labels.reference.get(3),
    ]);
  });
});

describe('channels', () => {
  const seen = ({ channels }) => channels.map(({ name, image: { data } }) => `${name} ${Math.max(...data)}`);

  test('come from a map, a pattern, a table and a data set', async () => {
    const folder = folderOf({
      'labelsTr/a.nii': nifti(reference),
      'imagesTr/a_0000.nii': image(10),
      'imagesTr/a_0001.nii': image(20),
      'dataset.json': JSON.stringify({ channel_names: { 0: 't1', 1: 't2' } }),
      'cases.csv': 'reference;First;second\nlabelsTr/a.nii;imagesTr/a_0000.nii;imagesTr/a_0001.nii\n',
    });
    for (const entry of [
      { reference: 'labelsTr/a.nii', image: { t1: 'imagesTr/a_0000.nii', t2: 'imagesTr/a_0001.nii' } },
      { reference: 'labelsTr/{case}.nii', image: { t1: 'imagesTr/{case}_0000.nii', t2: 'imagesTr/{case}_0001.nii' } },
      { table: 'cases.csv', image: { t1: 'first', t2: 'second' } },
      { dataset: '.', channel: 'all' },
    ]) {
      expect((await loaded(entry, folder)).map(seen)).toEqual([['t1 20', 't2 40']]);
    }
  });

  test('come from a 4D file', async () => {
    const [first, second] = [10, 20].map((gain) => Buffer.from(image(gain)));
    const stacked = Buffer.concat([first, second.subarray(-reference.values.length)]);
    stacked.writeInt16LE(4, 40);
    stacked.writeInt16LE(2, 48);
    const folder = folderOf({ 'ref.nii': nifti(reference), 'both.nii': stacked });
    expect((await loaded({ reference: 'ref.nii', image: 'both.nii', channel: 'all' }, folder)).map(seen)).toEqual([
      ['0 20', '1 40'],
    ]);
  });

  test('on another grid are refused in one message', () => {
    const shifted = nifti({ ...reference, grid: { ...GRID, originMm: [-17, 12.5, 40] } });
    const cwd = folderOf({ 'ref.nii': nifti(reference), 't1.nii': image(10), 't2.nii': shifted });
    const result = segsim(
      'run --reference ref.nii --image t1=t1.nii --image t2=t2.nii --editor slice-only'.split(' '),
      { cwd },
    );
    expectRefusal(result, /t2\.nii: the channel t2 is not on the grid of the first channel/);
    expect(result.stderr.match(/the channel t2/g)).toHaveLength(1);
  });

  test('are inputs, so runs differ where a later one is replaced', async () => {
    const folder = files();
    const cases = [caseIn(folder, { image: { t1: join(folder, 't1.nii'), t2: join(folder, 't2.nii') } })];
    const base = await run({ ...quietly, cases, out: scratch() });
    writeFileSync(join(folder, 't2.nii'), image(30));
    const next = await run({ ...quietly, cases, out: scratch() });
    await expect(compare(base.folder, next.folder)).rejects.toThrow('another channel t2');
  });
});

test('objects are cases of their own, largest first, in which the other parts are ignored', async () => {
  // The two blocks of the larger part touch at a corner.
  const parts = [boxVolume([0, 0, 0], [1, 1, 1]), boxVolume([6, 4, 2], [7, 5, 3]), boxVolume([8, 6, 4], [9, 7, 5])];
  const folder = folderOf({ 'ref.nii': nifti(parts.reduce(sum)), 'seg.nii': nifti(sum(parts[0], parts[1])) });
  const { folder: out } = await run({ ...quietly, cases: [caseIn(folder)], objects: true, out: scratch() });
  const starts = rowsOf(out).filter(({ step }) => step === '0');
  expect(starts.map((row) => [row.case, row.jaccard, row.status])).toEqual([
    ['a:1', '0.5', 'ok'],
    ['a:2', '1', 'perfect'],
  ]);
  expect((await exportMask({ run: out, case: 'a:2', out: join(folder, 'a2.nii') })).voxels).toBe(16);
});

describe('tags', () => {
  test('become the last columns, and a table gives only those that are named', async () => {
    const folder = folderOf({ 'cases.csv': 'name,reference,Site,patient\nb,ref.nii,=north,Doe\n' }, files());
    const cases = [
      caseIn(folder, { tags: { organ: 'liver', 2: 7 } }),
      { table: join(folder, 'cases.csv'), tags: ['site'] },
    ];
    const { folder: out } = await run({ ...quietly, steps: 1, cases, out: scratch() });
    const lines = readFileSync(join(out, 'steps.csv'), 'utf8').trim().split('\n');
    expect(lines.map((line) => line.split(',').slice(-3).join())).toEqual([
      '2,organ,site',
      '7,liver,',
      '7,liver,',
      ",,'=north",
      ",,'=north",
    ]);
    expect(readFileSync(join(out, 'run.json'), 'utf8')).not.toContain('Doe');
    expectToFit('listRun.result', JSON.parse(JSON.stringify(await listRun({ ...quietly, cases }))));
  });

  test.each(['Dice', 'label'])('named %s like a column are refused', async (tag) => {
    await expect(listRun({ ...quietly, cases: [caseIn(files(), { tags: { [tag]: 1 } })] })).rejects.toThrow(
      'is named like the column',
    );
  });
});

describe('a tool that works from clicks alone', () => {
  const clicker = (says = '', start = '') =>
    fileWith(
      'clicker.mjs',
      `export default { name: 'clicker', accepts: ['click', 'box3d'], takesMask: false, ${says}
        open: ({ mask }) => ({ ${start} edit: () => 'refused' }) };`,
    );

  test('gets a user who clicks, and a warning where it starts from a mask', async () => {
    const warnings = [];
    const options = { cases: [caseIn(files())], editors: [clicker()], warn: (text) => warnings.push(text) };
    expect((await listRun(options)).users).toEqual(['click']);
    await listRun({ ...options, first: 'box3d' });
    expect(warnings).toEqual([expect.stringMatching(/takes no mask.*--first box3d/)]);
  });

  test.each([
    { keys: { start: 'editor' }, words: 'the editor clicker cannot start by itself' },
    { keys: { first: 'lasso' }, words: 'opens with lasso, which the editor clicker does not accept' },
  ])('is refused with $keys', async ({ keys, words }) => {
    await expect(listRun({ ...quietly, cases: [caseIn(files())], editors: [clicker()], ...keys })).rejects.toThrow(
      words,
    );
  });

  test('may make step 0 itself, which can be replayed', async () => {
    const predictor = (count) => clicker('start: true,', `start: () => mask.fill(1, 0, ${count}),`);
    const { folder } = await run({
      ...quietly,
      cases: [caseIn(files())],
      editors: [predictor(9)],
      start: 'editor',
      out: scratch(),
    });
    expect((await exportMask({ run: folder, step: 0, out: join(scratch(), 'first.nii') })).voxels).toBe(9);
    expect((await replay({ run: folder, step: 0, editor: predictor(12), out: scratch() })).differingVoxels).toBe(3);
  });
});
