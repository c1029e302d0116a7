// Files that nibabel, SimpleITK, tifffile and pydicom write.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { plainGrid } from '../../src/volume/grid.js';
import { inspect } from '../../src/workflows/inspect.js';
import { measureTable } from '../../src/workflows/measure.js';
import { ROOT, scratch } from '../support/cli.js';
import { hasPython, PYTHON } from '../support/needs.js';
import { fileOf, folderOf, GRID, mapped, nifti, OBLIQUE, volumeOf } from '../support/volume-files.js';
import { expectVolume, measured, read, refusal } from './support.js';

const scan = volumeOf(OBLIQUE, ([x, y, z]) => 31 * x - 70 * y + 100 * z);
const labels = volumeOf(plainGrid(GRID.size), ([x, y, z]) => (x + 2 * y + 3 * z) % 5);

describe.skipIf(!hasPython('nibabel', 'SimpleITK', 'pydicom', 'tifffile', 'imagecodecs'))('another writer', () => {
  const folder = scratch();
  const path = (name: string) => join(folder, name);
  const bytes = (name: string) => readFileSync(path(name));
  beforeAll(() => void execFileSync(PYTHON, [join(ROOT, 'test/formats/write_files.py'), folder]));

  test.each([
    ...['nibabel.nii.gz', 'nibabel-2.nii', 'pair.hdr', 'pair-2.img.gz', 'nibabel.mgz'],
    ...['itk.nii.gz', 'itk.nrrd', 'itk.mha', 'itk.mnc', 'plain-nhdr.nhdr', 'plain-mhd.mhd'],
    ...['plain', 'rle', 'jpeg-ls', 'jpeg-2000'],
  ])('%s holds the scan in its place', (name) => expectVolume(path(name), scan));

  test('GIPL keeps no directions, and Analyze no origin either', async () => {
    await expectVolume(path('itk.gipl.gz'), { ...scan, grid: GRID });
    await expectVolume(path('analyze.img'), { ...scan, grid: plainGrid(GRID.size, GRID.spacingMm) });
  });

  test('a MINC file of the MINC tools is in RAS', async () => {
    expect((await read(path('history.mnc'))).grid.originMm).toEqual([20, -12.5, 40].map((mm) => expect.closeTo(mm)));
  });

  test.each(['int32.tif', 'int64.tiff', 'palette.tif'])('%s holds the labels', (name) =>
    expectVolume(path(name), labels),
  );

  test('a TIFF in tiles keeps all 16 bits', () => expectVolume(path('tiles.tif'), { ...scan, grid: labels.grid }));

  test('a TIFF of one bit holds 0 and 1', () =>
    expectVolume(
      path('bits.tif'),
      mapped(labels, (value) => Number(value === 1)),
    ));

  test.each([
    ['frames.mgz', /time series/],
    ['movie.tif', /time series/],
    ['zstd.tif', /compression is number 50000, which segsim does not read/],
    ['colour.tif', /in colour.*minisblack/],
  ])('%s is refused', async (name, message) => expect(await refusal(read(path(name)))).toMatch(message));

  test.each(['nibabel.mgz', 'nibabel.mgh', 'plain-gipl.gipl', 'itk.mnc', 'int32.tif', 'palette.tif'])(
    'a truncated %s is refused',
    async (name) => {
      const cut = fileOf(name, bytes(name).subarray(0, bytes(name).length * 0.8));
      expect(await refusal(read(cut))).toMatch(/truncated or damaged/);
    },
  );

  test.each(['analyze', 'pair'])('the voxels of %s must be there, and whole', async (name) => {
    const header = { 'A.HDR': bytes(`${name}.hdr`) };
    expect(await refusal(read(join(folderOf(header), 'A.HDR')))).toMatch(/A\.img is missing/);
    const cut = folderOf({ ...header, 'A.IMG': bytes(`${name}.img`).subarray(0, -1) });
    expect(await refusal(read(join(cut, 'A.HDR')))).toMatch(/A\.IMG: the file is truncated/);
  });

  test('in a folder, a pair is one case, and an original beside its NIfTI is none', async () => {
    const mask = nifti({ ...labels, grid: OBLIQUE });
    const pair = { 'p/a.hdr': bytes('pair.hdr'), 'p/a.img': bytes('pair.img') };
    const cases = folderOf({ ...pair, 'r/a.nii': mask, 'r/a.tif': bytes('int32.tif') });
    expect((await measureTable(join(cases, 'p'), join(cases, 'r'))).rows.map((row) => row.case)).toEqual(['a']);
  });

  test("a NIfTI extension's names find their labels, also in a file without names", async () => {
    const named = path('named.nii.gz');
    expect(Object.keys((await inspect(named)).labels)).toEqual(['spleen', 'liver & bile', 'rib_3', 'rib_4']);
    const plain = fileOf('a.nii', nifti({ ...mapped(labels, (value) => (value === 2 ? 2 : 0)), grid: OBLIQUE }));
    expect(await measured(plain, named, { label: 'Liver & bile', image: named })).toMatchObject({ dice: 1 });
  });

  test.each([
    ['korean.dcm', 'PTV 간'],
    ['chinese.dcm', '左肾 2'],
    ['gb18030.dcm', '肝脏'],
    ['japanese.dcm', '肝臓 A'],
    ['mixed.dcm', 'Rückenmark Печень'],
  ])('%s names its structure %s', async (file, name) => {
    expect((await inspect(path(file), { image: path('itk.nrrd') })).segments).toMatchObject([{ name }]);
  });
});
