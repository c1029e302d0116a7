// Headers that contradict themselves, leave something out, or were lost.
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { loadCase } from '../../src/cases/load.js';
import { plainGrid, type Grid } from '../../src/volume/grid.js';
import { reordered } from '../../src/volume/orientation.js';
import { inspect } from '../../src/workflows/inspect.js';
import { measure } from '../../src/workflows/measure.js';
import { boxVolume, bytesOf, directionsOf, fileOf, folderOf, GRID, mapped } from '../support/volume-files.js';
import { metaHeader, nifti, nrrd, onGrid, segNrrd, volumeOf, type Volume } from '../support/volume-files.js';
import { expectGrid, expectVolume, measured, read, refusal } from './support.js';

const SAME = { dice: 1, hausdorff: 0, warnings: [] };
const [liver, tumour] = [boxVolume([1, 1, 1], [6, 6, 4]), boxVolume([5, 5, 2], [8, 7, 3])];
const asNifti = (volume: Volume, options: Parameters<typeof nifti>[1] = {}) => fileOf('a.nii', nifti(volume, options));

describe('NIfTI', () => {
  test('pixdim gives the spacing where the only form has unit steps', async () => {
    const file = asNifti(liver, { sform: { ...GRID, spacingMm: [1, 1, 1] } });
    const { grid, warnings } = await read(file);
    expectGrid(grid, GRID);
    expect(warnings).toEqual([expect.stringMatching(/pixdim .* 0.75 × 1.25 × 2.5, and its sform as 1 × 1 × 1/)]);
    expect((await inspect(file, { assume: { nifti: 'sform' }, warn: expect.unreachable })).spacing).toEqual([1, 1, 1]);
  });

  test('any other sform wins over pixdim, with a warning', async () => {
    const { grid, warnings } = await read(asNifti(liver, { pixdim: [1, 1, 1] }));
    expectGrid(grid, GRID);
    expect(warnings).toEqual([expect.stringContaining('The sform is used')]);
  });

  test.each([0, NaN])('an sform of %d gives way to the qform', async (value) => {
    const sform: Grid = { ...GRID, spacingMm: [value, value, value], originMm: [0, 0, 0] };
    expectGrid((await read(asNifti(liver, { sform, qform: [0, 0, 1, 20, -12.5, 40] }))).grid, GRID);
  });

  test('the qform can be chosen over an sform that disagrees', async () => {
    const file = asNifti(liver, { qform: [0, 0, 1, 1, 2, 3] });
    expect((await inspect(file, { assume: { nifti: 'qform' } })).origin).toEqual([-1, -2, 3]);
  });

  test('a third axis of length 0 is read only where the file is flat', async () => {
    const flat = volumeOf({ ...GRID, size: [14, 11, 1] }, ([x, y]) => x > y);
    await expectVolume(asNifti(flat, { lengths: [14, 11, 0] }), flat);
    expect(await refusal(read(asNifti(liver, { lengths: [14, 11, 0] })))).toMatch(/damaged/);
  });

  test('trailing axes of length 0 are dropped', () =>
    expectVolume(asNifti(liver, { lengths: [14, 11, 8, 0, 1, 0] }), liver));
});

test.each([
  { name: 'a pattern alone', value: 's%02d.raw', file: (z: number) => `s0${z + 1}.raw` },
  { name: 'a pattern and its start', value: 'my s%d.raw 0', file: (z: number) => `my s${z}.raw` },
  { name: 'a pattern and its range', value: 's%d 2 16', file: (z: number) => `s${2 * z + 2}` },
  { name: 'files that were gzipped', value: 's%d.raw', file: (z: number) => `s${z + 1}.raw.gz` },
])("MetaImage's data may be $name", ({ value, file }) => {
  const slices = [...Array(8).keys()].map((z) => {
    const bytes = bytesOf(liver.values.slice(154 * z, 154 * (z + 1)));
    return [file(z), file(z).endsWith('.gz') ? gzipSync(bytes) : bytes];
  });
  const folder = folderOf({ 'a.mhd': metaHeader(GRID, { ElementDataFile: value }), ...Object.fromEntries(slices) });
  return expectVolume(join(folder, 'a.mhd'), liver);
});

describe('a Slicer segmentation', () => {
  test('in which nothing is drawn is an empty mask on any grid', async () => {
    const empty = fileOf('a.seg.nrrd', segNrrd([volumeOf(plainGrid([1, 1, 1]), () => 0)], [['liver', 0, 1]]));
    expect(await measured(empty, asNifti(liver))).toMatchObject({ dice: 0, hausdorff: null, warnings: [] });
    expect(await measured(asNifti(liver), empty)).toMatchObject({ dice: 0, warnings: [] });
    const theCase = await loadCase(
      { name: 'a', reference: asNifti(liver), initial: empty },
      { warn: expect.unreachable },
    );
    expect([theCase.grid.size, theCase.initial.runs.length]).toEqual([GRID.size, 0]);
  });

  test('without Layer fields has a layer for each segment', async () => {
    const file = fileOf(
      'a.seg.nrrd',
      segNrrd(
        [liver, mapped(tumour, (value) => 2 * value)],
        [
          ['liver', undefined, 1],
          ['tumour', undefined, 2],
        ],
      ),
    );
    expect((await inspect(file)).labels).toEqual({ liver: 144, tumour: 24 });
  });

  test('of probabilities gives the layer that is named', async () => {
    const values = liver.values.flatMap((value, i) => [0.1 + 0.8 * value, 0.2 + 0.5 * tumour.values[i]]);
    const layers = { dimension: 4, sizes: '2 14 11 8', 'space directions': `none ${directionsOf(GRID)}` };
    const names = { Segment0_Name: 'liver', Segment1_Name: 'tumour' };
    const file = fileOf('a.seg.nrrd', nrrd({ grid: GRID, values }, { ...layers, ...names }, { type: 'Float32' }));
    expect(await measured(file, asNifti(tumour), { seg_label: 'tumour', threshold: 0.5 })).toMatchObject(SAME);
    expect((await inspect(file, { threshold: 0.5 })).labels).toEqual({ liver: 144, tumour: 24 });
  });
});

describe('a mask that was saved without its header', () => {
  const unit: Grid = { ...GRID, spacingMm: [1, 1, 1], originMm: [5, 6, 7] };
  const lost = asNifti({ ...liver, grid: plainGrid(GRID.size) });

  test("gets a warning, and --assume gives it the reference's geometry", async () => {
    const { warnings } = await measured(lost, asNifti({ ...liver, grid: unit }));
    expect(warnings).toEqual([expect.stringMatching(/its origin is 0.*--assume geometry=reference/)]);
    expect(await measured(lost, asNifti(liver), { assume: { geometry: 'reference' } })).toMatchObject(SAME);
  });

  test("may be the reference too, and both then take the image's", async () => {
    const options = { image: asNifti(liver), assume: { geometry: 'image' } } as const;
    const shifted = asNifti(boxVolume([1, 1, 2], [6, 6, 5], 1, plainGrid(GRID.size)));
    expect(await measured(shifted, lost, options)).toMatchObject({ hausdorff: 2.5, warnings: [] });
  });

  test('is told from one whose axes are only flipped', async () => {
    const flipped = reordered(plainGrid(GRID.size), [0, 1, 2], [true, false, false]);
    expect(await measured(lost, asNifti(onGrid({ ...liver, grid: plainGrid(GRID.size) }, flipped)))).toMatchObject(
      SAME,
    );
    expect((await measured(lost, asNifti({ ...liver, grid: flipped }))).warnings).toHaveLength(1);
  });

  test('cannot take the geometry of another shape', async () => {
    const other = asNifti(volumeOf(plainGrid([8, 11, 14]), () => 1));
    expect(await refusal(measure(lost, other, { assume: { geometry: 'reference' } }))).toMatch(
      /14 × 11 × 8 .* 8 × 11 × 14/,
    );
  });
});

test('a file with too many labels is told the limit', async () => {
  const grid = plainGrid([65537, 1, 1]);
  const file = fileOf(
    'a.nrrd',
    nrrd(
      volumeOf(grid, ([x]) => x + 1),
      {},
      { type: 'Int32' },
    ),
  );
  expect(await refusal(measure(file, file))).toMatch(/more than the limit of 65,536 labels/);
});
