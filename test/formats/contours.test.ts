// The conventions by which contours become voxels.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadCase } from '../../src/cases/load.js';
import type { Grid } from '../../src/volume/grid.js';
import { inspect } from '../../src/workflows/inspect.js';
import { expectRefusal, segsim } from '../support/cli.js';
import { boxContours, rtstruct, series, type Tags } from '../support/dicom-files.js';
import { expectToFit } from '../support/schemas.js';
import { boxVolume, fileOf, folderOf, GRID, nifti, OBLIQUE, volumeOf } from '../support/volume-files.js';
import { measured } from './support.js';

const SAME = { dice: 1, hausdorff: 0, warnings: [] };
const RT_UTILS: Tags = { '0008,1090': ['LO', 'rt-utils'] };

/** A picture in slice 2, with `#` for a voxel. */
const drawn = (rows: string[], grid = GRID) =>
  fileOf('a.nii', nifti(volumeOf(grid, ([x, y, z]) => z === 2 && rows[y]?.[x] === '#')));
const polygon = (corners: string) => corners.split(' ').map((corner) => [...corner.split(',').map(Number), 2]);
const box = (x0: number, y0: number, x1: number, y1: number) => boxContours([x0, y0, 2], [x1, y1, 2])[0];
const contours = (all: number[][][], options: Parameters<typeof rtstruct>[2] = {}, grid = GRID) =>
  fileOf('rs.dcm', rtstruct(grid, { organ: all }, { type: () => 'CLOSED_PLANAR', ...options }));

describe('contours through the centres of border pixels', () => {
  test.each([
    { name: 'a block', rows: ['###', '###', '###'], traced: ['0,0 0,2 2,2 2,0'] },
    {
      name: 'a line, a diagonal and a dot',
      rows: ['####.#', '', '#', '.#', '..#'],
      traced: ['0,0 3,0', '0,2 2,4', '5,0'],
    },
    {
      name: 'a thin wall',
      rows: ['#####', '#...#', '#...#', '#####'],
      traced: ['0,0 0,3 4,3 4,0', '0,1 1,0 3,0 4,1 4,2 3,3 1,3 0,2'],
    },
    {
      name: 'a ring whose two contours are the same',
      rows: ['..#', '.#.#', '#...#', '.#.#', '..#'],
      traced: ['2,0 0,2 2,4 4,2', '0,2 2,0 4,2 2,4'],
    },
  ])('of rt-utils give $name', async ({ rows, traced }) => {
    const file = contours(traced.map(polygon), { tags: RT_UTILS }, OBLIQUE);
    expect(await measured(file, drawn(rows, OBLIQUE))).toMatchObject(SAME);
  });

  test("leave rt-utils' contours along the pixels' edges as they are", async () => {
    expect(await measured(contours([box(0, 0, 1, 1)], { tags: RT_UTILS }), drawn(['##', '##']))).toMatchObject(SAME);
  });

  const [block, traced] = [drawn(['###', '###', '###']), contours([polygon('0,0 0,2 2,2 2,0')])];

  test('of another writer are noticed, and --assume takes their pixels in', async () => {
    const { dice, warnings } = await measured(traced, block);
    expect([dice, ...warnings]).toEqual([8 / 13, expect.stringContaining('--assume contours=through-centres')]);
    expect(await measured(traced, block, { assume: { contours: 'through-centres' } })).toMatchObject(SAME);
  });

  test('inspect shows the convention and the flag, which a run stores', () => {
    const file = contours([polygon('0,0 0,2 2,2 2,0')], { tags: RT_UTILS });
    const shown = segsim(['inspect', file, '--image', block]).stdout;
    expect(shown).toMatch(/contours=through-centres: .*\n.*rt-utils wrote the file.*--assume contours=outline/);
    const json = JSON.parse(
      segsim(['inspect', file, '--image', block, '--assume', 'contours=outline', '--json']).stdout,
    );
    expectToFit('inspect.result', json);
    expect(json).toMatchObject({ labels: { organ: 4 }, conventions: [{ answer: 'outline' }] });
    expectRefusal(segsim(['inspect', file, '--assume', 'contours=through-centers']), '"contours=through-centres"?');
    const flags = ['--assume', 'contours=through-centres', '--editor', 'slice-only', '--json'];
    const { stdout } = segsim(['run', '--reference', block, '--initial', traced, ...flags]);
    expect(JSON.parse(stdout).trials).toMatchObject([{ start: { jaccard: 1 } }]);
  });

  test('are a correction that the case names, and plain contours are none', async () => {
    const correctionsOf = async (reference: string) =>
      (await loadCase({ name: 'a', reference, image: block }, { warn: () => undefined })).corrections;
    expect(await correctionsOf(contours([polygon('0,0 3,0')], { tags: RT_UTILS }))).toEqual([
      'contours-through-centres',
    ]);
    expect(await correctionsOf(contours([box(0, 0, 4, 4), box(1, 1, 2, 2)]))).toBeUndefined();
  });
});

describe('several contours in a plane', () => {
  const crossing = [box(0, 0, 2, 1), box(1, 1, 3, 2)];
  const shrunk = box(0, 0, 2, 0).map(([x, y, z]) => [x, y / 2, z]);

  test.each([
    { name: 'two that overlap', all: crossing, rows: ['###', '####', '.###'] },
    { name: 'a doubled one', all: [box(0, 0, 1, 0), box(0, 0, 1, 0).reverse()], rows: ['##'] },
    { name: 'a doubled hole', all: [box(1, 1, 1, 1), box(0, 0, 2, 2), box(1, 1, 1, 1)], rows: ['###', '#.#', '###'] },
    {
      name: 'an island in a hole',
      all: [box(2, 2, 2, 2), box(0, 0, 4, 4), box(1, 1, 3, 3)],
      rows: ['#####', '#...#', '#.#.#', '#...#', '#####'],
    },
    {
      name: 'a hole in both of two that overlap',
      all: [box(0, 0, 3, 2), box(1, 0, 4, 2), box(2, 1, 2, 1)],
      rows: ['#####', '##.##', '#####'],
    },
    {
      name: 'a hole that another reaches into',
      all: [box(0, 0, 3, 2), box(1, 1, 2, 1), box(2, 1, 4, 1)],
      rows: ['####', '#.###', '####'],
    },
    { name: 'a wall that misses every centre', all: [box(0, 0, 2, 0), shrunk, box(0, 2, 0, 2)], rows: ['', '', '#'] },
  ])('give $name', async ({ all, rows }) => expect(await measured(contours(all), drawn(rows))).toMatchObject(SAME));

  test('cancel where their type or the user says so', async () => {
    const cancelled = drawn(['###', '#..#', '.###']);
    expect(await measured(contours(crossing, { type: () => 'CLOSEDPLANAR_XOR' }), cancelled)).toMatchObject(SAME);
    expect(await measured(contours(crossing), cancelled, { assume: { overlaps: 'xor' } })).toMatchObject(SAME);
    const { conventions } = await inspect(contours(crossing), { image: cancelled });
    expect(conventions?.[1]).toMatchObject({ answer: 'union', flags: ['--assume overlaps=xor'] });
  });

  test('are filled if interpolated, and counted in a warning if they are open', async () => {
    const types = ['INTERPOLATED_PLANAR', 'OPEN_PLANAR', 'OPEN_PLANAR', 'POINT'];
    const file = contours([box(0, 0, 1, 0), box(4, 4, 5, 5), box(7, 7, 8, 8), polygon('9,9')], {
      type: (i) => types[i],
    });
    const warnings = [expect.stringContaining('organ (2 OPEN_PLANAR, 1 POINT)')];
    expect(await measured(file, drawn(['##']))).toMatchObject({ dice: 1, warnings });
  });
});

describe('with --resample, each slice takes its nearest plane', () => {
  const fine: Grid = { ...GRID, size: [5, 4, 30], spacingMm: [0.75, 1.25, 1] };
  /** A plane at height z is one row of `width` pixels. The result gives each slice's width as a digit. */
  async function widths(planes: Record<number, number>, others: number[] = []) {
    const row = (z: number, width: number) => box(0, 0, width - 1, 0).map(([x, y]) => [x, y, z]);
    const organ = Object.entries(planes).map(([z, width]) => row(Number(z), width));
    const reference = fileOf('rs.dcm', rtstruct(fine, { organ, other: others.map((z) => row(z, 1)) }));
    const image = fileOf('a.nii', nifti(volumeOf(fine, () => 0)));
    const source = { name: 'a', reference, image, label: 'organ', resample: true };
    const { runs } = (await loadCase(source, { warn: expect.unreachable })).reference;
    const digits = Array(30).fill('.');
    for (let i = 0; i < runs.length; i += 2) digits[runs[i] / 20] = runs[i + 1] - runs[i];
    return digits.join('').replace(/\.+$/, '');
  }

  test.each([
    { name: '3 mm apart', planes: { 2: 1, 5: 2, 8: 3 }, expected: '.111222333' },
    { name: '2 mm apart, where a tie goes up', planes: { 2: 1, 4: 2, 6: 3 }, expected: '.112233' },
    { name: 'between the slices', planes: { 2: 1, 4.5: 2, 7: 3 }, expected: '.11122333' },
    { name: 'unevenly apart', planes: { 2: 1, 5: 2, 10: 3 }, expected: '.11122223333' },
    { name: 'of two lesions', planes: { 2: 1, 5: 2, 14: 3 }, expected: '.111222......333' },
    { name: 'that are only two, and far apart', planes: { 2: 1, 20: 2 }, expected: '..1.................2' },
    { name: 'as thick as those of another structure', planes: { 5: 2 }, others: [2, 5], expected: '....222' },
    { name: 'as thin as those of another structure', planes: { 2: 1, 5: 2 }, others: [2, 3], expected: '..1..2' },
  ])('of planes $name', async ({ planes, others, expected }) => expect(await widths(planes, others)).toBe(expected));
});

test('contours in another frame of reference than their scan get a warning', async () => {
  const volume = boxVolume([0, 0, 2], [1, 1, 2]);
  const ct = join(folderOf(series(volume, { tags: () => ({ '0020,0052': ['UI', '2.25.7'] }) })), 'ct');
  const warningsIn = async (uid: string) => {
    const file = contours([box(0, 0, 1, 1)], { tags: { '3006,0010': ['SQ', { '0020,0052': ['UI', uid] }] } });
    return (await measured(file, drawn(['##', '##']), { image: ct })).warnings;
  };
  expect(await warningsIn('2.25.7')).toEqual([]);
  expect(await warningsIn('2.25.8')).toEqual([expect.stringMatching(/rs\.dcm: its frame of reference/)]);
});
