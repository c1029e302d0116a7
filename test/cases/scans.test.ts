// Scans with several labels: shared files, labels that some scans lack, and voxels that nobody annotated.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findCases } from '../../src/cases/find.js';
import { loadCase } from '../../src/cases/load.js';
import { RecentFiles } from '../../src/cases/recent-files.js';
import { voxelCount } from '../../src/volume/mask.js';
import { measureTable } from '../../src/workflows/measure.js';
import { run } from '../../src/workflows/run.js';
import { measured, refusal } from '../formats/support.js';
import { scratch } from '../support/cli.js';
import { boxVolume, folderOf, mapped, nifti, sum } from '../support/volume-files.js';

const [first, second] = [boxVolume([1, 1, 1], [3, 4, 3]), boxVolume([8, 5, 2], [11, 8, 6], 2)];
const [one, both] = [nifti(first), nifti(sum(first, second))];
const warn = () => undefined;

test('the labels of a scan share one reading of each file, and the next scan gets its own', async () => {
  const folder = folderOf({ 'ct.nii': both, 'a.nii': both, 'b.nii': both, 'other.nii': one });
  const [image, reference, initial, other] = ['ct', 'a', 'b', 'other'].map((name) => join(folder, `${name}.nii`));
  const recent = new RecentFiles();
  const load = (source: object) => loadCase({ name: 'a', image, reference, initial, ...source }, { warn, recent });
  const earlier = await load({ label: 1 });
  for (const file of [image, reference, initial]) rmSync(file);
  const later = await load({ label: 2 });
  expect([voxelCount(earlier.reference), voxelCount(later.reference), voxelCount(later.initial)]).toEqual([36, 80, 80]);
  expect(later.image).toBe(earlier.image);
  expect((await load({ label: 1, reference: other })).image).toBe(earlier.image);
  expect((await load({ label: 1, reference: other, image: other })).image?.data).not.toEqual(earlier.image?.data);
});

test("one structure's probabilities are refused for labels that are corrected together", async () => {
  const folder = folderOf({
    'r.nii': both,
    'p.nii': nifti(
      mapped(first, (value) => 0.8 * value),
      { type: 'Float32' },
    ),
  });
  const [source] = await findCases({ reference: 'r.nii', initial: 'p.nii', threshold: 0.5, together: true }, folder);
  expect(await refusal(loadCase(source, { warn }))).toMatch(/p\.nii: it holds the probabilities of one structure/);
});

describe('a label that some references of a folder lack', () => {
  const folder = folderOf({ 'r/a.nii': both, 'r/b.nii': one, 'p/a.nii': both, 'p/b.nii': both });
  const folders = [join(folder, 'p'), join(folder, 'r')] as const;

  test('gives rows for the others in measure', async () => {
    expect(await measureTable(...folders, { label: 2 })).toMatchObject({ rows: [{ case: 'a' }], without_label: ['b'] });
    expect(await refusal(measureTable(...folders, { label: 3 }))).toMatch(/has no label 3.*one of: 1, 2/);
  });

  test('gives cases for the others in a suite', async () => {
    const warnings: string[] = [];
    const cases = await findCases({ reference: 'r/{case}.nii', label: 2 }, folder, {}, (text) => warnings.push(text));
    expect([cases.map(({ name }) => name), warnings]).toEqual([['a'], [expect.stringMatching(/no label 2: b\.$/)]]);
    const cases3 = { reference: join(folder, 'r/{case}.nii'), label: 3 };
    expect(await refusal(run({ cases: cases3, out: scratch() }))).toMatch(/has no label 3/);
  });
});

describe("nnU-Net's label ignore", () => {
  const json = JSON.stringify({ labels: { background: 0, organ: 1, ignore: 2 } });
  const prediction = nifti(sum(first, boxVolume([9, 6, 3], [10, 7, 5])));
  const dataset = folderOf({
    'dataset.json': json,
    'imagesTr/a_0000.nii': one,
    'labelsTr/a.nii': both,
    'p/a.nii': prediction,
  });
  const files = [join(dataset, 'p/a.nii'), join(dataset, 'labelsTr/a.nii')] as const;

  test('is not scored by measure, unless it is asked for', async () => {
    expect(await measured(...files)).toMatchObject({ dice: 1, warnings: [] });
    expect((await measureTable(...files, { label: 'all' })).rows).toMatchObject([{ label: 1, dice: 1 }]);
    expect(await measured(...files, { label: 2, seg_label: 1 })).toMatchObject({ jaccard: 12 / 116 });
  });

  test.each([{}, { label: 'organ' }, { together: true }])(
    'is neither scored nor corrected in a run with %j',
    async (keys) => {
      const { trials } = await run({
        cases: { dataset, predictions: join(dataset, 'p'), ...keys },
        editors: ['slice-only'],
        out: scratch(),
      });
      expect(trials).toMatchObject([{ stop: 'perfect', start: { jaccard: 1 } }]);
    },
  );

  test('leaves the initial mask as the editor would get it', async () => {
    const [source] = await findCases({ dataset, predictions: 'p', label: 'organ' }, dataset);
    const { initial, ignored, labelName, corrections } = await loadCase(source, { warn });
    expect([voxelCount(initial), voxelCount(ignored!), labelName, corrections]).toEqual([
      48,
      80,
      'organ',
      ['ignore-label'],
    ]);
  });
});
