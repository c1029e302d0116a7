import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { pointOf, type Grid } from '../../src/volume/grid.js';
import { gridOfBox } from '../../src/volume/lattice.js';
import { reordered } from '../../src/volume/orientation.js';
import { inspect } from '../../src/workflows/inspect.js';
import { measureTable } from '../../src/workflows/measure.js';
import { boxContours, dicom, enhanced, rtstruct, seg, series, SYNTAX, type Tags } from '../support/dicom-files.js';
import { boxVolume, fileOf, folderOf, GRID, mapped, nifti, OBLIQUE, onGrid } from '../support/volume-files.js';
import { sum, volumeOf, type Volume } from '../support/volume-files.js';
import { expectVolume, measured, read, refusal } from './support.js';

const scan = volumeOf(OBLIQUE, ([x, y, z]) => 31 * x - 70 * y + 100 * z);
const ct = (...parts: Record<string, Uint8Array | string>[]) => join(folderOf(Object.assign({}, ...parts)), 'ct');
const withTags = (tags: (z: number) => Tags | null, volume = scan) => ct(series(volume, { tags }));
const placed = (slice: (z: number) => number) =>
  withTags((z) => ({ '0020,0032': ['DS', ...pointOf([0, 0, slice(z)], OBLIQUE).map((mm) => mm.toFixed(5))] }));
const asNifti = (volume: Volume) => fileOf('a.nii', nifti(volume, { type: 'Int16' }));
const SAME = { dice: 1, hausdorff: 0, warnings: [] };

describe('a series', () => {
  test.each(Object.entries(SYNTAX))('is read in the syntax %s', (_, syntax) =>
    expectVolume(ct(series(scan, { syntax })), scan),
  );

  test.each([SYNTAX.implicit, SYNTAX.explicit])('is read without a meta header, in %s', (syntax) =>
    expectVolume(ct(series(scan, { syntax, hasMeta: false })), scan),
  );

  test.each([SYNTAX.explicit, SYNTAX.rle])('is read from one file of many frames, in %s', (syntax) =>
    expectVolume(fileOf('all.dcm', enhanced(scan, syntax)), scan),
  );

  test.each([SYNTAX.implicit, SYNTAX.jpegLossless])("applies each slice's own slope, in %s", (syntax) => {
    const tags = (z: number): Tags => ({ '0028,1052': ['DS', -8], '0028,1053': ['DS', 1 + z / 4] });
    const scaled = mapped(scan, (value, i) => value * (1 + Math.floor(i / 154) / 4) - 8);
    return expectVolume(ct(series(scan, { syntax, tags })), scaled);
  });

  test('ignores the bits above those that are stored', () => {
    const soiled = mapped(scan, (value) => (value & 0xfff) | 0x5000);
    return expectVolume(
      withTags(() => ({ '0028,0101': ['US', 12] }), soiled),
      scan,
    );
  });

  test('is found in nested folders, beside copies and files of other kinds', () => {
    const slices = series(scan, { folder: 'ct/study/3' });
    const others = {
      'ct/DICOMDIR': 'index',
      'ct/study/3/IM0 (1)': slices['ct/study/3/IM0'],
      'ct/study/3/._IM0.dcm': 'Finder',
      'ct/study/3/notes.txt': 'notes',
      'ct/study/3/RS.dcm': rtstruct(GRID, {}),
      'ct/study/4/report.dcm': dicom({ '0008,0060': ['CS', 'SR'] }),
    };
    return expectVolume(ct(slices, others), scan);
  });

  test('leaves a scout out, with a warning', async () => {
    const scout = series(
      volumeOf({ ...GRID, size: [4, 4, 1] }, () => 1),
      { tags: () => ({ '0008,0008': ['CS', 'ORIGINAL', 'LOCALIZER'] }) },
    );
    const { values, warnings } = await read(ct(series(scan), { 'ct/scout': scout['ct/IM0'] }));
    expect([values, warnings]).toEqual([scan.values, [expect.stringContaining('1 scout')]]);
  });

  test('among others is listed with them, and is chosen by one of its files', async () => {
    const folder = withTags((z) => ({
      '0008,103e': ['LO', z < 5 ? 'arterial' : 'venös'],
      '0020,000e': ['UI', z < 5 ? '2.25.1' : '2.25.2'],
      '0020,0011': ['IS', z < 5 ? 3 : 4],
    }));
    const message = await refusal(read(folder));
    expect(message).toMatch('2 DICOM series');
    expect(message).toMatch('CT series 3 "arterial": 5 slices of 14 × 11, such as IM0');
    expect(message).toMatch('CT series 4 "venös": 3 slices of 14 × 11, such as IM20');
    expect(message).not.toMatch('Secret');
    await expectVolume(join(folder, 'IM20'), onGrid(scan, gridOfBox(OBLIQUE, { start: [0, 0, 5], size: [14, 11, 3] })));
  });

  test.each([
    {
      name: 'a missing slice',
      folder: () => withTags((z) => (z === 3 ? null : {})),
      says: /7, usually 2.5 mm apart[^]*5 mm between IM74 .* and IM47 .*1 slice missing/,
    },
    {
      name: 'a missing slice of four',
      folder: () => withTags((z) => (z === 1 || z > 3 ? null : {})),
      says: /1 slice missing/,
    },
    {
      name: 'thicker slices at one end',
      folder: () => placed((z) => z + Math.max(z - 5, 0) / 2),
      says: /unevenly[^]*3.75 mm between/,
    },
    { name: 'two phases', folder: () => placed((z) => z % 4), says: /time series.*8 slices at 4 positions/ },
    {
      name: 'a gantry tilt',
      folder: () => withTags((z) => ({ '0020,0032': ['DS', ...pointOf([0, z / 2, z], OBLIQUE)] })),
      says: /gantry tilt.*14.0°/,
    },
    {
      name: 'a slice without pixels',
      folder: () => withTags((z) => (z === 7 ? { '7fe0,0010': undefined } : {})),
      says: /IM57.*truncated/,
    },
    { name: 'colours', folder: () => withTags(() => ({ '0028,0002': ['US', 3] })), says: /colour/ },
    { name: 'no slices', folder: () => ct({ 'ct/a.nii': nifti(scan) }), says: /no DICOM slices/ },
  ])('with $name is refused', async ({ folder, says }) => expect(await refusal(read(folder()))).toMatch(says));

  test('with rounded positions is read, with a warning above 1% of a voxel', async () => {
    expect((await read(placed((z) => z + (z === 3 ? 0.005 : 0)))).warnings).toEqual([]);
    expect((await read(placed((z) => z + (z === 3 ? 0.04 : 0)))).warnings).toEqual([
      expect.stringContaining('0.04 of a voxel'),
    ]);
  });

  test('names the file whose compressed pixels are damaged', async () => {
    const tags = (z: number): Tags | null =>
      z === 1 ? { '7fe0,0010': ['OB', Buffer.alloc(40, 7)] } : z > 1 ? null : {};
    expect(await refusal(read(ct(series(scan, { syntax: SYNTAX.jpegLossless, tags }))))).toMatch(/IM37: .*damaged/);
  });
});

describe('a SEG', () => {
  const liver = sum(boxVolume([1, 1, 1], [5, 4, 2], 1, OBLIQUE), boxVolume([3, 3, 6], [4, 9, 6], 1, OBLIQUE));
  const tumour = boxVolume([4, 4, 2], [6, 5, 2], 1, OBLIQUE);
  const file = (...args: Parameters<typeof seg>) => fileOf('seg.dcm', seg(...args));

  test('keeps overlapping segments apart, in frames that start within a byte', async () => {
    const both = file({ Leber: liver, Läsion: tumour, unused: mapped(liver, () => 0) });
    expect(await inspect(both)).toMatchObject({ size: [14, 11, 6], labels: { Leber: 54, Läsion: 6 } });
    expect(await inspect(both, { image: ct(series(scan)) })).toMatchObject({ size: [14, 11, 8] });
    expect(await measured(both, asNifti(liver), { label: 1 })).toMatchObject(SAME);
    expect(await measured(asNifti(tumour), both, { label: 'läsion', segLabel: 1 })).toMatchObject(SAME);
  });

  test.each([0, 1.25, 9])('finds the slices between its frames where it states a spacing of %d', async (statedMm) => {
    expect(await measured(file({ liver }, { statedMm }), asNifti(liver))).toMatchObject(SAME);
    expect(await measured(file({ tumour }, { statedMm }), asNifti(tumour))).toMatchObject(SAME);
  });

  test('on thicker slices than the image is refused, and not read as stripes', async () => {
    const thick = boxVolume([1, 1, 0], [5, 4, 2], 1, { ...OBLIQUE, spacingMm: [0.75, 1.25, 5] });
    expect(await refusal(measured(file({ thick }), asNifti(liver)))).toMatch('--resample');
    const unstated = file({ thick }, { statedMm: 0, thicknessMm: 5 });
    expect(await refusal(measured(unstated, asNifti(liver)))).toMatch('--resample');
  });

  test('of fractions needs a threshold, unless all are 0 or 1', async () => {
    const soft = file({ liver: mapped(liver, (value) => (value ? 100 : 99)) }, { type: 'FRACTIONAL' });
    expect(await refusal(measured(soft, asNifti(liver)))).toMatch(/0.495.*--threshold/);
    expect(await measured(soft, asNifti(liver), { threshold: 0.5 })).toMatchObject(SAME);
    const hard = file(
      { liver: mapped(liver, (value) => 200 * value) },
      { type: 'FRACTIONAL', syntax: SYNTAX.deflated },
    );
    expect(await measured(hard, asNifti(liver))).toMatchObject(SAME);
  });

  test('may be a label map, and the only file of a folder', async () => {
    const map = mapped(liver, (value, i) => (tumour.values[i] ? 2 : value));
    const folder = folderOf({ '1-1.dcm': seg({ liver: map, tumour }, { type: 'LABELMAP' }) });
    expect((await inspect(folder)).labels).toEqual({ liver: 52, tumour: 6 });
  });
});

describe('an RTSTRUCT', () => {
  const [box, contours] = [boxVolume([2, 3, 1], [9, 8, 4], 1, OBLIQUE), boxContours([2, 3, 1], [9, 8, 4])];
  const file = (structures: Parameters<typeof rtstruct>[1], grid: Grid = OBLIQUE) =>
    fileOf('RS.dcm', rtstruct(grid, structures));

  test('is filled at voxel centres by the even-odd rule', async () => {
    const structures = {
      ring: [...contours, ...boxContours([4, 5, 2], [5, 6, 2])],
      triangle: [
        [
          [-0.5, -0.5, 0],
          [4.2, -0.5, 0],
          [-0.5, 4.2, 0],
        ],
      ],
      'through centres': [
        [
          [1, 1, 0],
          [4, 1, 0],
          [4, 3, 0],
          [1, 3, 0],
        ],
      ],
      isocentre: [[[3, 3, 3.5]]],
    };
    const { labels } = await inspect(file(structures), { image: ct(series(scan)) });
    expect(labels).toEqual({ ring: 192 - 4, triangle: 10, 'through centres': 6 });
  });

  test("takes the other mask's lattice, in any axis order, and reaches past its extent", async () => {
    const cropped = reordered(
      gridOfBox(OBLIQUE, { start: [2, 3, 1], size: [8, 6, 2] }),
      [2, 0, 1],
      [true, false, true],
    );
    const found = await measured(file({ GTV: contours }), asNifti(onGrid(box, cropped)));
    expect(found).toMatchObject({ jaccard: 0.5, hausdorff: expect.closeTo(5), warnings: [] });
  });

  test('is read without a meta header or an ending', async () => {
    const bare = fileOf('RS1.2.3', rtstruct(OBLIQUE, { GTV: contours }, { hasMeta: false }));
    expect(await measured(asNifti(box), bare, { label: 'gtv' })).toMatchObject(SAME);
  });

  test('needs a grid', async () => {
    expect(await refusal(inspect(file({ GTV: contours })))).toMatch(/GTV.*--image/);
  });

  test('from another scan is refused, or resampled on request', async () => {
    const between = file({ GTV: contours }, { ...OBLIQUE, originMm: pointOf([0, 0, 0.4], OBLIQUE) });
    expect(await refusal(measured(between, asNifti(box)))).toMatch('--resample');
    expect(await measured(between, asNifti(box), { resample: true })).toMatchObject(SAME);
    expect(await refusal(measured(file({ GTV: contours }, GRID), asNifti(box)))).toMatch('tilted');
  });

  test('whose planes lie closer than the slices is refused, or resampled on request', async () => {
    const lifted = (by) => contours.map((contour) => contour.map(([x, y, z]) => [x, y, z + by]));
    const dense = file({ GTV: [...lifted(-0.25), ...lifted(0.25)] });
    expect(await refusal(measured(dense, asNifti(box)))).toMatch('--resample');
    expect(await measured(dense, asNifti(box), { resample: true })).toMatchObject(SAME);
  });

  test('gives the structure that is asked for, though another lies between the slices', async () => {
    const mixed = file({
      GTV: contours,
      marker: boxContours([0, 0, 0], [1, 1, 0]).map((one) => one.map(([x, y]) => [x, y, 1.5])),
    });
    expect(await measured(asNifti(box), mixed, { label: 'gtv' })).toMatchObject(SAME);
  });

  test('keeps all of its structures for the label all, whatever the other file is read by', async () => {
    const { rows } = await measureTable(asNifti(box), file({ a: contours, b: contours }), {
      label: 'all',
      segLabel: 1,
    });
    expect(rows.map(({ label, dice }) => [label, dice])).toEqual([
      ['a', 1],
      ['b', 1],
    ]);
  });

  test('warns where every other slice is left out', async () => {
    const sparse = file({ GTV: boxContours([2, 3, 1], [9, 8, 5]).filter((_, i) => i % 2 === 0) });
    expect((await measured(sparse, asNifti(box))).warnings).toEqual([expect.stringContaining('no two neighbouring')]);
  });
});
