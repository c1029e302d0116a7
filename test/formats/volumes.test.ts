import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { crc32, deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { writeVolume } from '../../src/formats/write.js';
import { fromDense } from '../../src/volume/dense.js';
import { plainGrid, pointOf } from '../../src/volume/grid.js';
import { AXIS_ORDERS, reordered } from '../../src/volume/orientation.js';
import { inspect } from '../../src/workflows/inspect.js';
import { scratch } from '../support/cli.js';
import { hasPython, PYTHON } from '../support/needs.js';
import { boxVolume, bytesOf, directionsOf, fileOf, folderOf, GRID, mapped } from '../support/volume-files.js';
import { metaHeader, mha, nifti, nrrd, nrrdHeader, OBLIQUE, segNrrd, sum } from '../support/volume-files.js';
import { TYPES, volumeOf, type Type } from '../support/volume-files.js';
import { expectGrid, expectVolume, read, refusal } from './support.js';

const ramp = (grid = OBLIQUE) => volumeOf(grid, ([x, y, z]) => x + 3 * y + 10 * z);
const [volume, raw] = [ramp(), bytesOf(ramp().values)];

describe.each([false, true])('with bigEndian %s', (bigEndian) => {
  test.each(Object.keys(TYPES) as Type[])('%s is read from every format', async (type) => {
    const signed = mapped(volume, (value) => (type.includes('Uint') ? value : value - 50));
    const stored = { type, bigEndian };
    await expectVolume(fileOf('a.nii', nifti(signed, stored)), signed);
    await expectVolume(fileOf('a.NII.GZ', nifti(signed, { ...stored, version: 2 })), signed);
    await expectVolume(fileOf('a.Nrrd', nrrd(signed, { encoding: 'gzip' }, stored)), signed);
    await expectVolume(fileOf('a.MHA', mha(signed, {}, stored)), signed);
  });
});

test('a volume larger than the pieces in which it is read arrives whole', async () => {
  const large = volumeOf(plainGrid([101, 67, 23]), ([x, y, z]) => x * y - z);
  const { values } = await read(fileOf('a.nii.gz', nifti(large, { type: 'Float64' })));
  expect(values.findIndex((value, i) => value !== large.values[i])).toBe(-1);
});

describe('NIfTI', () => {
  const plain = ramp(GRID);
  const halfTurn = [0, 0, 1, 20, -12.5, 40];

  test.each([
    { name: 'the qform alone', options: { sform: null, qform: halfTurn } },
    { name: 'two forms that agree', options: { qform: halfTurn } },
    { name: 'metres', options: { unit: 'm' } },
    { name: 'microns', options: { unit: 'um' } },
    { name: 'trailing axes of length 1', options: { lengths: [14, 11, 8, 1, 1] } },
  ] as { name: string; options: Parameters<typeof nifti>[1] }[])('the grid is right with $name', ({ options }) =>
    expectVolume(fileOf('a.nii', nifti(plain, options)), plain),
  );

  test('a negative qfac turns the third axis', async () => {
    const { grid } = await read(fileOf('a.nii', nifti(plain, { sform: null, qform: halfTurn, qfac: -1 })));
    expectGrid(grid, { ...GRID, direction: [1, 0, 0, 0, 1, 0, 0, 0, -1] });
  });

  test('without a form the spacing alone counts', async () => {
    expectGrid((await read(fileOf('a.nii', nifti(plain, { sform: null })))).grid, plainGrid(GRID.size, GRID.spacingMm));
  });

  test('the sform wins over a stale qform, with a warning', async () => {
    const { grid, warnings } = await read(fileOf('a.nii', nifti(plain, { qform: [0, 0, 0, 5, 5, 5] })));
    expectGrid(grid, GRID);
    expect(warnings).toEqual([expect.stringContaining('qform and sform disagree')]);
  });

  test('pixdim gives the spacing where the sform has only rounded it', async () => {
    const sform = { ...GRID, spacingMm: [0.75003, 1.25, 2.5] as const };
    expect((await read(fileOf('a.nii', nifti(plain, { sform })))).grid.spacingMm).toEqual(GRID.spacingMm);
  });

  test.each([
    [1, -1024],
    [0.5, 3],
    [400, 0],
  ])('an image is scaled by %d and shifted by %d', (slope, intercept) =>
    expectVolume(
      fileOf('a.nii', nifti(volume, { scaling: [slope, intercept] })),
      mapped(volume, (value) => value * slope + intercept),
    ),
  );

  test('a time series is refused, unless a channel is named', async () => {
    const file = fileOf('a.nii.gz', nifti(volume, { lengths: [14, 11, 4, 2] }));
    expect(await refusal(read(file))).toMatch(/time series.*14 × 11 × 4 × 2/);
    expect((await read(file, 1)).values).toEqual(volume.values.slice(14 * 11 * 4));
    expect(await refusal(read(file, 2))).toMatch('no channel 2');
  });
});

test.each([nifti, nrrd, mha])('$name: axes may miss a right angle by up to 1°', async (write) => {
  const name = `a.${write === nifti ? 'nii' : write.name}`;
  const sheared = (degrees: number) => {
    const angle = (degrees * Math.PI) / 180;
    return ramp({ ...GRID, direction: [1, 0, 0, 0, 1, Math.sin(angle), 0, 0, Math.cos(angle)] });
  };
  await expectVolume(fileOf(name, write(sheared(0.9))), sheared(0.9));
  expect(await refusal(read(fileOf(name, write(sheared(1.5)))))).toMatch(/sheared.*1\.5°/);
});

describe('NRRD and MetaImage', () => {
  const slices = Object.fromEntries(
    Array.from({ length: 8 }, (_, z) => [`s0${z + 1}.raw`, raw.subarray(154 * z, 154 * (z + 1))]),
  );
  const list = `LIST\n${Object.keys(slices).join('\n')}`;
  const after = (text: string) => Buffer.concat([Buffer.from(text), raw]);

  test.each([
    { name: 'a raw file', fields: { 'data file': 'my data.raw' }, files: { 'my data.raw': raw } },
    { name: 'gzip', fields: { encoding: 'gz', datafile: 'sub/a.raw.gz' }, files: { 'sub/a.raw.gz': gzipSync(raw) } },
    { name: 'text', fields: { encoding: 'ascii', datafile: 'a.txt' }, files: { 'a.txt': volume.values.join('\n') } },
    { name: 'skipped bytes', fields: { 'byte skip': 3, datafile: 'a' }, files: { a: after('xyz') } },
    { name: 'the last bytes', fields: { 'byte skip': -1, datafile: 'a' }, files: { a: after('preamble') } },
    { name: 'skipped lines', fields: { 'line skip': 2, datafile: 'a' }, files: { a: after('one\ntwo\n') } },
    { name: 'a list of slices', fields: { datafile: list }, files: slices },
    { name: 'numbered slices', fields: { datafile: 's%02d.raw 1 8 1' }, files: slices },
  ])('a detached NRRD header finds $name', ({ fields, files }) =>
    expectVolume(join(folderOf({ 'a.nhdr': nrrdHeader(OBLIQUE, fields), ...files }), 'a.nhdr'), volume),
  );

  test.each([
    { name: 'a raw file', fields: { ElementDataFile: 'é 1.raw' }, files: { 'é 1.raw': raw } },
    { name: 'zlib', fields: { CompressedData: 'True', ElementDataFile: 'a.z' }, files: { 'a.z': deflateSync(raw) } },
    { name: 'skipped bytes', fields: { HeaderSize: 3, ElementDataFile: 'a' }, files: { a: after('xyz') } },
    { name: 'the last bytes', fields: { HeaderSize: -1, ElementDataFile: 'a' }, files: { a: after('preamble') } },
    { name: 'a list of slices', fields: { ElementDataFile: list }, files: slices },
  ])('a detached MetaImage header from Windows finds $name', ({ fields, files }) => {
    const header = `\uFEFF${metaHeader(OBLIQUE, fields).replaceAll('\n', '\r\n')}`;
    return expectVolume(join(folderOf({ 'a.mhd': header, ...files }), 'a.mhd'), volume);
  });

  test('a data file that is missing is named', async () => {
    expect(await refusal(read(fileOf('a.nhdr', nrrdHeader(GRID, { datafile: 'gone.raw' }))))).toMatch('gone.raw');
  });

  test.each([
    {
      space: 'right-anterior-superior',
      'space directions': '(-0.75,0,0) (0,-1.25,0) (0,0,2.5)',
      'space origin': '(20,-12.5,40)',
    },
    { space: 'LAS', 'space directions': '(0.75, 0, 0) (0, -1.25, 0) (0, 0, 2.5)', 'space origin': '(-20,-12.5,40)' },
    {
      'space units': '"um" "um" "um"',
      'space directions': '(750,0,0) (0,1250,0) (0,0,2500)',
      'space origin': '(-2e4,12500,4e4)',
    },
    { dimension: 4, sizes: '1 14 11 8', 'space directions': `none ${directionsOf(GRID)}` },
    { 'space directions': undefined, spacings: '0.75 1.25 2.5' },
    {
      'space directions': undefined,
      'space origin': undefined,
      spacings: '0.75 1.25 2.5',
      'axis mins': '-20.375 12.5 38.75',
      centerings: 'cell node ???',
    },
  ])('NRRD gives LPS and mm from %o', (fields) => expectVolume(fileOf('a.nrrd', nrrd(ramp(GRID), fields)), ramp(GRID)));

  test('several channels are refused', async () => {
    const vectors = { dimension: 4, sizes: '2 14 11 4', 'space directions': `none ${directionsOf(GRID)}` };
    expect(await refusal(read(fileOf('a.nrrd', nrrd(volume, vectors))))).toMatch('several channels');
    expect(await refusal(read(fileOf('a.mha', mha(volume, { ElementNumberOfChannels: 3 }))))).toMatch(
      'several channels',
    );
  });

  const [liver, cyst, tumour] = [
    boxVolume([1, 1, 1], [5, 4, 3]),
    boxVolume([8, 1, 1], [9, 1, 1], 2),
    boxVolume([4, 4, 3], [6, 5, 3]),
  ];

  test("Slicer's segments keep their names, in whichever layer", async () => {
    const file = segNrrd(
      [sum(liver, cyst), tumour],
      [
        ['Leber: groß', 0, 1],
        ['cyst', 0, 2],
        ['tumour', 1, 1],
        ['unused', 1, 2],
      ],
    );
    expect((await inspect(fileOf('a.seg.nrrd', file))).labels).toEqual({ 'Leber: groß': 60, cyst: 2, tumour: 6 });
  });

  test('before 2020 each segment had a layer of its own', async () => {
    const file = fileOf('a.seg.nrrd', segNrrd([liver, tumour], [['liver'], ['tumour']]));
    expect((await inspect(file)).labels).toEqual({ liver: 60, tumour: 6 });
    expect(await refusal(read(file))).toMatch('not an image');
  });
});

describe('PNG', () => {
  function png(
    width: number,
    depth: number,
    colourType: number,
    rows: number[][],
    palette?: number[],
    clear?: number[],
  ) {
    const long = (...values: number[]) => bytesOf(values, { type: 'Uint32', bigEndian: true });
    const chunk = (name: string, content: Buffer) => {
      const named = Buffer.concat([Buffer.from(name), content]);
      return Buffer.concat([long(content.length), named, long(crc32(named))]);
    };
    const bytes = Buffer.concat([
      Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
      chunk('IHDR', Buffer.concat([long(width, rows.length), Buffer.from([depth, colourType, 0, 0, 0])])),
      ...(palette ? [chunk('PLTE', Buffer.from(palette))] : []),
      ...(clear ? [chunk('tRNS', bytesOf(clear, { type: 'Uint16', bigEndian: true }))] : []),
      chunk('IDAT', deflateSync(Buffer.from(rows.flatMap((row) => [0, ...row])))),
      chunk('IEND', Buffer.alloc(0)),
    ]);
    return fileOf('a.PNG', bytes);
  }
  const grey = (...values: number[]) => values.flatMap((value) => [value, value, value]);

  test.each([
    {
      name: '8 bits',
      file: png(3, 8, 0, [
        [0, 255, 7],
        [1, 0, 0],
      ]),
      values: [0, 255, 7, 1, 0, 0],
    },
    {
      name: '16 bits',
      file: png(3, 16, 0, [
        [0, 0, 1, 44, 0, 7],
        [0, 1, 0, 0, 0, 0],
      ]),
      values: [0, 300, 7, 1, 0, 0],
    },
    { name: '1 bit', file: png(3, 1, 0, [[0b01100000], [0b10000000]]), values: [0, 1, 1, 1, 0, 0] },
    { name: 'grey as RGB', file: png(3, 8, 2, [grey(0, 255, 7), grey(1, 0, 0)]), values: [0, 255, 7, 1, 0, 0] },
    {
      name: 'a palette of greys',
      file: png(3, 2, 3, [[0b01001000], [0b00010100]], grey(255, 0, 7)),
      values: [0, 255, 7, 255, 0, 0],
    },
    {
      name: 'a transparent background',
      file: png(3, 8, 4, [
        [9, 0, 9, 255, 7, 255],
        [1, 255, 9, 0, 9, 0],
      ]),
      values: [0, 9, 7, 1, 0, 0],
    },
    {
      name: 'one grey is transparent',
      file: png(
        3,
        8,
        0,
        [
          [9, 1, 9],
          [9, 9, 2],
        ],
        undefined,
        [9],
      ),
      values: [0, 1, 0, 0, 0, 2],
    },
    {
      name: 'one colour is transparent',
      file: png(3, 8, 2, [grey(9, 0, 9), grey(9, 9, 0)], undefined, grey(9)),
      values: [0, 255, 0, 0, 0, 255],
    },
    {
      name: 'black on transparent',
      file: png(3, 8, 4, [
        [0, 0, 0, 255, 0, 255],
        [0, 255, 0, 0, 0, 0],
      ]),
      values: [0, 255, 255, 255, 0, 0],
    },
  ])('$name', ({ file, values }) => expectVolume(file, { grid: plainGrid([3, 2, 1]), values }));

  test('a palette that has its background last is not read inside out', async () => {
    const reduced = png(4, 8, 3, [[1, 1, 1, 0]], [255, 0, 0, 0, 0, 0]);
    const padded = png(4, 8, 3, [[0, 0, 0, 1]], [68, 1, 84, 255, 0, 0, 0, 0, 0]);
    expect((await inspect(reduced)).labels).toEqual({ [0x1ff0000]: 1 });
    expect((await inspect(padded)).labels).toEqual({ 1: 1 });
  });

  test('colours are labels in a mask, and brightness in an image', async () => {
    const indexed = png(4, 8, 3, [[0, 1, 2, 2]], [0, 0, 0, 255, 0, 0, 0, 0, 255]);
    const rgb = png(4, 8, 2, [[0, 0, 0, 255, 0, 0, 0, 0, 255, 0, 0, 255]]);
    expect((await inspect(indexed)).labels).toEqual({ 1: 1, 2: 2 });
    expect((await inspect(rgb)).labels).toEqual({ [0x1ff0000]: 1, [0x10000ff]: 2 });
    for (const file of [indexed, rgb]) expect((await read(file)).values).toEqual([0, 54, 18, 18]);
  });
});

describe('written masks', () => {
  const grids = AXIS_ORDERS.map((order, i) => reordered(OBLIQUE, order, [i % 2 > 0, i % 3 > 0, i > 3]));
  const folder = scratch();
  const written = grids.flatMap((grid, i) =>
    ['nii', 'nii.gz', 'nrrd'].map((ending) => {
      const [file, one] = [join(folder, `${i}.${ending}`), boxVolume([5, 3, 2], [5, 3, 2], 1, grid)];
      writeVolume(file, fromDense(Uint8Array.from(one.values), grid.size), grid);
      return { file, one, place: pointOf([5, 3, 2], grid).map((mm) => expect.closeTo(mm, 3)) };
    }),
  );

  test('are read back', async () => {
    for (const { file, one } of written) await expectVolume(file, one);
  });

  test.skipIf(!hasPython('nibabel'))('lie at the right place for nibabel, by either form', () => {
    const files = written.filter(({ file }) => file.includes('.nii'));
    const script = `import json, sys, nibabel, numpy
images = [nibabel.load(file) for file in sys.argv[1:]]
def place(image, form): return ((form @ [*numpy.argwhere(image.get_fdata())[0], 1])[:3] * [-1, -1, 1]).tolist()
print(json.dumps([[place(image, image.get_sform()), place(image, image.get_qform())] for image in images]))`;
    const { stdout } = spawnSync(PYTHON, ['-c', script, ...files.map(({ file }) => file)], { encoding: 'utf8' });
    expect(JSON.parse(stdout)).toEqual(files.map(({ place }) => [place, place]));
  });
});
