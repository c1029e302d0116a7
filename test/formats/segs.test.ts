// DICOM SEGs and enhanced scans as their writers really save them.
import { join } from 'node:path';
import { deflateRawSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { plainGrid, pointOf, type Grid, type Voxel } from '../../src/volume/grid.js';
import { gridOfBox } from '../../src/volume/lattice.js';
import { inspect } from '../../src/workflows/inspect.js';
import { measureTable } from '../../src/workflows/measure.js';
import { enhanced, even, packedBits, seg, SYNTAX, type Tags } from '../support/dicom-files.js';
import { boxVolume, fileOf, folderOf, GRID, mapped, nifti, OBLIQUE, onGrid } from '../support/volume-files.js';
import { segNrrd, sum, volumeOf, within, type Volume } from '../support/volume-files.js';
import { expectVolume, measured, read, refusal } from './support.js';

const SAME = { dice: 1, hausdorff: 0, warnings: [] };
const asNifti = (volume: Volume) => fileOf('a.nii', nifti(volume));
const asSeg = (...args: Parameters<typeof seg>) => fileOf('seg.dcm', seg(...args));
/** Each of its slices differs, and none fills whole bytes. */
const wedge = volumeOf(GRID, ([x, y, z]) => x > 1 && y > 2 && x + y < 9 + z);
const [left, right] = [boxVolume([1, 1, 1], [3, 4, 3]), boxVolume([8, 5, 2], [11, 8, 6])];

describe('frames of one bit', () => {
  const toByte = (frames: number[][]): Tags[string] => ['OW', Buffer.concat(frames.map(packedBits))];

  test('are read where each is padded to a byte, or to two', async () => {
    expect(await measured(asSeg({ wedge }, { pixels: toByte }), asNifti(wedge))).toMatchObject(SAME);
    const narrow = onGrid(wedge, { ...GRID, size: [13, 10, 8] });
    const pixels = (frames: number[][]): Tags[string] => [
      'OW',
      Buffer.concat(frames.map((one) => even(packedBits(one)))),
    ];
    expect(await measured(asSeg({ narrow }, { pixels }), asNifti(narrow))).toMatchObject(SAME);
  });

  test('count as packed where the length fits both, until the user says otherwise', async () => {
    const two = boxVolume([1, 1, 1], [3, 4, 2]);
    const file = asSeg({ two }, { pixels: toByte });
    expect((await inspect(file)).conventions).toMatchObject([{ answer: 'packed', flags: ['--assume frames=padded'] }]);
    expect(await measured(file, asNifti(two), { assume: { frames: 'padded' } })).toMatchObject(SAME);
  });

  test.each([
    ['1.2.840.10008.1.2.1.98', packedBits],
    ['1.2.840.10008.1.2.8.1', (frame: number[]) => deflateRawSync(packedBits(frame))],
  ])('are read one by one in the syntax %s, and must be whole', async (syntax, encode) => {
    const file = (end?: number) =>
      asSeg({ wedge }, { syntax, pixels: (frames) => ['OB', ...frames.map((one) => even(encode(one.slice(0, end))))] });
    expect(await measured(file(), asNifti(wedge))).toMatchObject(SAME);
    expect(await refusal(inspect(file(80)))).toMatch(/truncated or damaged/);
  });
});

test("a label map's PixelPaddingValue is its background", async () => {
  const file = asSeg(
    { wedge: mapped(wedge, (value) => value || 200) },
    { type: 'LABELMAP', tags: { '0028,0120': ['US', 200] } },
  );
  expect(await measured(file, asNifti(wedge))).toMatchObject(SAME);
  expect(Object.keys((await inspect(file, { assume: { background: 'zero' } })).labels)).toEqual(['200', 'wedge']);
});

test('positions and thickness that agree overrule the stated spacing', async () => {
  const file = asSeg({ left }, { statedMm: 0.5, thicknessMm: 2.5 });
  expect(await inspect(file)).toMatchObject({ spacing: GRID.spacingMm, conventions: [{ answer: 'positions' }] });
  expect((await inspect(file, { assume: { slices: 'stated' } })).size).toEqual([14, 11, 11]);
});

test('frames that are cropped differently, or tile a slice, keep their places', async () => {
  const starts: Voxel[] = [
    [6, 4, 3],
    [0, 1, 3],
    [3, 2, 5],
  ];
  const tiles: Grid = { ...OBLIQUE, size: [3, 2, 3] };
  const frames = starts.map((start): Tags => ({
    '0020,9113': ['SQ', { '0020,0032': ['DS', ...pointOf(start, OBLIQUE).map((mm) => mm.toFixed(4))] }],
  }));
  const file = asSeg({ tiles: volumeOf(tiles, ([x]) => x > 0) }, { tags: { '5200,9230': ['SQ', ...frames] } });
  const expected = volumeOf(OBLIQUE, (voxel) =>
    starts.some(([x, y, z]) => within(voxel, [x + 1, y, z], [x + 2, y + 1, z])),
  );
  expect(await measured(file, asNifti(expected))).toMatchObject(SAME);
});

test('a SEG without a position matches its radiograph pixel by pixel', async () => {
  const flat = (grid: Grid) => volumeOf(grid, ([x, y]) => x > y);
  const unplaced: Tags = { '5200,9230': ['SQ', { '0062,000a': ['SQ', { '0062,000b': ['US', 1] }] }] };
  const file = asSeg({ heart: flat({ ...GRID, size: [14, 11, 1] }) }, { tags: unplaced });
  expect(await inspect(file)).toMatchObject({ size: [14, 11, 1], labels: { heart: 88 } });
  expect(await measured(file, asNifti(flat(plainGrid([14, 11, 1]))))).toMatchObject(SAME);
});

test('a threshold that empties a fractional segment gives a warning', async () => {
  const file = asSeg(
    { faint: mapped(left, (value) => 60 * value), clear: mapped(right, (value) => 150 * value) },
    { type: 'FRACTIONAL' },
  );
  const warnings = [expect.stringContaining('threshold 0.5, so the mask of "faint" is empty')];
  expect(await measured(file, asNifti(right), { threshold: 0.5 })).toMatchObject({ dice: 1, warnings });
});

test('segments of one name get a row each', async () => {
  const lungs = fileOf(
    'a.seg.nrrd',
    segNrrd(
      [left, right],
      [
        ['Lung', 0, 1],
        ['Lung', 1, 1],
      ],
    ),
  );
  const leftOnly = asSeg({ Lung: left, 'Lung ': boxVolume([0, 0, 0], [0, 0, 0]) });
  const rowsOf = async (...files: [string, string]) =>
    (await measureTable(...files, { label: 'all' })).rows.map(({ label, dice }) => [label, dice]);
  expect(await rowsOf(leftOnly, lungs)).toEqual([
    ['Lung (1)', 1],
    ['Lung (2)', 0],
  ]);
  const numbered = asNifti(
    sum(
      left,
      mapped(right, (value) => 2 * value),
    ),
  );
  expect(await rowsOf(numbered, asSeg({ Lung: left, 'Lung ': right }))).toEqual([
    ['Lung (1)', 1],
    ['Lung (2)', 1],
  ]);
});

describe('one file of an enhanced series', () => {
  const scan = volumeOf(GRID, ([x, y, z]) => 31 * x - 70 * y + 100 * z);
  const part = (first: number, count: number) =>
    onGrid(scan, gridOfBox(GRID, { start: [0, 0, first], size: [14, 11, count] }));
  const named = (parts: Volume[], tags: Tags = {}) =>
    join(
      folderOf(Object.fromEntries(parts.map((one, i) => [`${i}.dcm`, enhanced(one, SYNTAX.explicit, tags)]))),
      '0.dcm',
    );

  test('stands for the whole scan', () => expectVolume(named([part(3, 3), part(0, 3), part(6, 2)]), scan));

  test('stands for itself where the others are other times', () =>
    expectVolume(named([scan, mapped(scan, (value) => value + 1)]), scan));

  test('is refused where a part of its concatenation is missing', async () => {
    const file = named([part(0, 3), part(3, 3)], { '0020,9161': ['UI', '2.25.5'], '0020,9163': ['US', 3] });
    expect(await refusal(read(file))).toMatch(/split into 3 files, and only 2/);
  });
});
