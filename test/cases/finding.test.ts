import { join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findCases } from '../../src/cases/find.js';
import type { Cases } from '../../src/cases/schema.js';
import type { FileSource } from '../../src/cases/source.js';
import { planCases } from '../../src/suites/plan.js';
import { refusal } from '../formats/support.js';
import { expectRefusal, segsim } from '../support/cli.js';
import { series } from '../support/dicom-files.js';
import { boxVolume, folderOf, nifti, sum } from '../support/volume-files.js';

const twoLabels = sum(boxVolume([2, 3, 1], [9, 8, 4]), boxVolume([12, 0, 7], [13, 0, 7], 2));
const mask = nifti(twoLabels);
const masks = (...names: string[]) => Object.fromEntries(names.map((name) => [name, mask]));

/** Each case as its name, image, reference, initial mask and label. */
async function found(folder: string, cases: Cases) {
  const sources = (await findCases(cases, folder)) as FileSource[];
  const short = (path?: string) => (path ? relative(folder, path).normalize() : '-');
  return sources.map((one) =>
    [one.name, ...[one.image, one.reference, one.initial].map(short), one.label ?? '-'].join(' | '),
  );
}

describe('a pattern', () => {
  test('with ** is refused, since it would not reach deeper cases', async () => {
    expect(await refusal(found(folderOf(masks('a/b/seg.nii')), { reference: '**/seg.nii' }))).toMatch('cannot hold **');
  });

  test('pairs files and DICOM folders by {case}, in natural order', async () => {
    const scans = { ...series(twoLabels, { folder: 'p10/ct' }), ...series(twoLabels, { folder: 'p2 (é)/ct' }) };
    const folder = folderOf({
      ...scans,
      ...masks('p10/gt.nii', 'p2 (é)/GT.NII', 'auto/p10.nii', 'auto/p2 (é).nii'.normalize('NFD')),
    });
    expect(await found(folder, { reference: '{case}/gt.nii', image: '{case}/ct', initial: 'auto/{case}.nii' })).toEqual(
      ['p2 (é) | p2 (é)/ct | p2 (é)/GT.NII | auto/p2 (é).nii | -', 'p10 | p10/ct | p10/gt.nii | auto/p10.nii | -'],
    );
  });

  test.each([
    { image: '{case}.nii', reference: '{case}_seg.nii', initial: '{case}_seg_auto.nii' },
    { image: '{case}_0000.nii', reference: '{case}.nii', initial: 'auto_{case}.nii' },
    { image: '{case}_ct.nii', reference: '{case}_masks.nii', initial: '{case}_masks.nii' },
  ])('tells $image, $reference and $initial apart in one folder', async (cases) => {
    const files = Object.values(cases).map((pattern) => pattern.replace('{case}', 'a'));
    expect(await found(folderOf(masks(...files)), cases)).toEqual([['a', ...files, '-'].join(' | ')]);
  });

  test('lets one scan serve several masks', async () => {
    const folder = folderOf(masks('a/ct.nii', 'a/seg/liver.nii', 'a/seg/spleen.nii'));
    expect(await found(folder, { reference: '{case}/seg/{organ}.nii', image: '{case}/ct.nii' })).toEqual([
      'a/liver | a/ct.nii | a/seg/liver.nii | - | -',
      'a/spleen | a/ct.nii | a/seg/spleen.nii | - | -',
    ]);
  });

  test('names each file without a partner, unless those are skipped', async () => {
    const folder = folderOf(masks('gt/a.nii', 'gt/b.nii', 'auto/b.nii', 'auto/c.nii'));
    const cases = { reference: 'gt/*.nii', initial: 'auto/*.nii' };
    expect(await refusal(found(folder, cases))).toMatch(
      /auto\/c.nii: it has no partner[^]*gt\/a.nii: it has no partner/,
    );
    expect(await found(folder, { ...cases, unpaired: 'skip' })).toEqual(['b | - | gt/b.nii | auto/b.nii | -']);
  });
});

describe('a table', () => {
  const folder = folderOf(masks('Müller 1/gt.nii', 'Müller 1/auto.nii', 'b/gt.nii'));
  const clean = 'name,reference,initial,label\n007,Müller 1/gt.nii,Müller 1/auto.nii,2\nb,b/gt.nii,,\n';
  const casesOf = (text: string | Buffer) => found(folderOf({ 'cases.csv': text }, folder), { table: 'cases.csv' });

  test.each(
    Object.entries({
      clean,
      'a byte-order mark and CRLF': `\uFEFF${clean.replaceAll('\n', '\r\n')}`,
      'semicolons and a decimal comma': `sep=;\n${clean.replaceAll(',', ';').replace(';2', ';2,0')}`,
      tabs: clean.replaceAll(',', '\t'),
      'another letter case': clean.replace('name,reference,initial', 'Case ID, REFERENCE ,Initial'),
      'empty rows': clean.replaceAll('\n', '\n\n,,,\n'),
      'a title': `Liver study, March\n\n${clean}`,
      quotes: clean.replace(/[^,\n]+/g, '"$&"'),
      backslashes: clean.replaceAll('/', '\\'),
      'accents as macOS stores them': clean.normalize('NFD'),
    }),
  )('is read with %s', async (_, text) => {
    expect(await casesOf(text)).toEqual([
      '007 | - | Müller 1/gt.nii | Müller 1/auto.nii | 2',
      'b | - | b/gt.nii | - | -',
    ]);
  });

  test('without names takes them from the reference and the label', async () => {
    expect(await casesOf('reference,label\nb/gt.nii,1\nb/gt.nii,2')).toEqual([
      'b/gt:1 | - | b/gt.nii | - | 1',
      'b/gt:2 | - | b/gt.nii | - | 2',
    ]);
  });

  test.each([
    ['a misspelt column', clean.replace('initial', 'inital'), /"inital".*"initial"/],
    ['no references', clean.replace('reference', 'truth'), /no column "reference"/],
    ['an empty reference', clean.replace('b/gt.nii', ''), /cases.csv:3: the row has no reference/],
    ['too many cells', clean.replace('007', 'Doe, J'), /cases.csv:2: .*quotes/],
    ['one name twice', clean.replace('007', 'b'), /2 cases have the name "b"/],
    ['another encoding', Buffer.from(clean, 'latin1'), /UTF-8/],
  ])('is refused with %s', async (_, text, says) => expect(await refusal(casesOf(text))).toMatch(says));
});

describe('a data set', () => {
  test('of nnU-Net has a file for each channel, and names labels and regions', async () => {
    const json = JSON.stringify({ labels: { background: 0, kidney: [1, 2], tumour: 2 } });
    const files = masks(
      'set/imagesTr/k_01_0000.nii',
      'set/imagesTr/k_01_0001.nii',
      'set/labelsTr/k_01.nii',
      'out/k_01.nii',
    );
    const folder = folderOf({ ...files, 'set/dataset.json': `\uFEFF${json}`, 'out/plans.json': '{}' });
    expect(await found(folder, { dataset: 'set', predictions: 'out', channel: 1, label: 'Kidney' })).toEqual([
      'k_01 | set/imagesTr/k_01_0001.nii | set/labelsTr/k_01.nii | out/k_01.nii | 1+2',
    ]);
  });

  test('of nnU-Net leaves out the label ignore', async () => {
    const json = JSON.stringify({ labels: { background: 0, kidney: 1, ignore: 2 } });
    const folder = folderOf({ ...masks('imagesTr/k_0000.nii', 'labelsTr/k.nii'), 'dataset.json': json });
    expect(await found(folder, { dataset: '.' })).toEqual([expect.stringMatching(/^k .* -$/)]);
    expect(await found(folder, { dataset: '.', label: 'all' })).toEqual([expect.stringMatching(/^k:kidney .* 1$/)]);
  });

  test('of the Decathlon gives a case for each label, and passes over hidden files', async () => {
    const json = JSON.stringify({ labels: { 0: 'background', 1: 'liver', 2: 'cancer' } });
    const folder = folderOf({
      ...masks('imagesTr/l_1.nii.gz', 'labelsTr/l_1.nii.gz', 'labelsTr/._l_1.nii.gz'),
      'dataset.json': json,
    });
    expect(await found(folder, { dataset: '.', label: 'all' })).toEqual([
      'l_1:liver | imagesTr/l_1.nii.gz | labelsTr/l_1.nii.gz | - | 1',
      'l_1:cancer | imagesTr/l_1.nii.gz | labelsTr/l_1.nii.gz | - | 2',
    ]);
  });
});

describe('run --list', () => {
  const list = (suite: string, files = masks('a.nii', 'b.nii')) =>
    segsim([
      'run',
      join(folderOf({ ...files, 'suite.yaml': suite }), 'suite.yaml'),
      '--list',
      '--json',
      '--editor',
      'slice-only',
    ]);

  test("gives an entry's own keys precedence over the suite's", () => {
    const { stdout } = list(
      '\uFEFFseg_label: 2\r\nCases:\r\n- {reference: a.nii, seg_label: 1}\r\n- {reference: b.nii}\r\n',
    );
    expect(JSON.parse(stdout).cases).toMatchObject([{ segLabel: 1 }, { segLabel: 2 }]);
  });

  test('names the line of a misspelt key, and the nearest one', () => {
    expectRefusal(list('cases:\n  - reference: a.nii\n    inital: b.nii\n'), 'suite.yaml:3', 'Did you mean "initial"');
  });

  test('reports the problems of all cases together', () => {
    const suite =
      'cases:\n- {reference: a.nii, label: 9}\n- {reference: gone.nii, initial: cut.nii}\n- {reference: empty.nii}';
    const files = {
      'a.nii': mask,
      'cut.nii': mask.subarray(0, 900),
      'empty.nii': nifti(boxVolume([0, 0, 0], [0, 0, 0], 0)),
    };
    expectRefusal(
      list(suite, files),
      'no label 9',
      'gone.nii: there is no such',
      /cut.nii: .*truncated/,
      'reference is empty',
    );
  });
});

test('a name that looks like a number stays as it was typed', async () => {
  const names = ['007', '1.1', '1.10', '1e3', '12345678901234567890'];
  const entries = names.map((name) => `  - { name: ${name}, reference: a.nii }\n`);
  const folder = folderOf({ ...masks('a.nii'), 'suite.yaml': `cases:\n${entries.join('')}` });
  expect((await planCases({ suite: join(folder, 'suite.yaml') })).map(({ name }) => name)).toEqual(names);
});

test('no-break spaces indent a suite as plain ones do, and a wrong choice is quoted', async () => {
  const text = 'cases:\n  - reference: a.nii\n    label: 2\n  - name: b\n    reference: a.nii\n';
  const folder = folderOf({
    ...masks('a.nii'),
    'copied.yaml': text.replaceAll(' ', '\u00a0'),
    'wrong.yaml': `${text}    unpaired: skip.\n`,
  });
  const cases = (await planCases({ suite: join(folder, 'copied.yaml') })) as FileSource[];
  expect(cases.map(({ label }) => label)).toEqual([2, undefined]);
  expect(await refusal(planCases({ suite: join(folder, 'wrong.yaml') }))).toMatch(/yaml:6: .*but found "skip."/);
});
