import fc from 'fast-check';
import { expect, test } from 'vitest';
import { components } from '../../src/kernels/components.js';
import { assessor } from '../../src/measures/assess.js';
import { errorFinder } from '../../src/measures/error-tracker.js';
import { ALL_MEASURES } from '../../src/measures/keys.js';
import { measureMasks } from '../../src/measures/measure.js';
import { SurfaceTracker } from '../../src/measures/surface-tracker.js';
import { difference, subtract } from '../../src/volume/mask-algebra.js';
import { emptyMask, isEmpty, maskOfVoxels, voxelsOf } from '../../src/volume/mask.js';
import { allVoxels, block, scenes, slowBoundary, slowComponents, slowDistanceMm } from '../support/shapes.js';

const size = [5, 6, 7] as const;
const total = (values) => values.reduce((a, b) => a + b, 0);
const mean = (values) => (values.length > 0 ? total(values) / values.length : 0);

function percentile95(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const rank = 0.95 * (sorted.length - 1);
  return sorted[Math.floor(rank)] * (1 - (rank % 1)) + sorted[Math.ceil(rank)] * (rank % 1);
}

/** The definitions, voxel by voxel. `pad` has a table of its own. */
function slowMeasures(seg, ref, { size, spacingMm }) {
  const [s, r, sEdge, rEdge] = [voxelsOf(seg), voxelsOf(ref), slowBoundary(seg), slowBoundary(ref)];
  const from = (voxels, target) => voxels.map((voxel) => slowDistanceMm(voxel, target, spacingMm));
  const [forward, backward] = [from(sEdge, rEdge), from(rEdge, sEdge)];
  const pooled = [...forward, ...backward];
  const [over, under] = [from(slowBoundary(subtract(seg, ref)), rEdge), from(slowBoundary(subtract(ref, seg)), sEdge)];
  const scale = Math.max(...over, ...under);
  const shared = from(s, r).filter((mm) => mm === 0).length;
  const grid = allVoxels(size);
  const toR = from(grid, r);
  return {
    dice: (2 * shared) / (s.length + r.length),
    jaccard: shared / (s.length + r.length - shared),
    tpvf: shared / r.length,
    fpvf: r.length === grid.length ? 0 : (s.length - shared) / (grid.length - r.length),
    avd: Math.abs(s.length - r.length) * spacingMm[0] * spacingMm[1] * spacingMm[2],
    anvd: Math.abs(s.length - r.length) / r.length,
    hausdorff: Math.max(...pooled),
    region_hausdorff: Math.max(...from(s, r), ...from(r, s)),
    hd95: Math.max(percentile95(forward), percentile95(backward)),
    hd95_pooled: percentile95(pooled),
    assd: mean(pooled),
    rmssd: Math.sqrt(mean(pooled.map((mm) => mm ** 2))),
    nsd: mean(pooled.map((mm) => Number(mm <= 2.000001))),
    pmme: mean(forward),
    pmmse: mean(forward.map((mm) => mm ** 2)),
    pfom: total(forward.map((mm) => 1 / (1 + mm ** 2 / 9))) / Math.max(sEdge.length, rEdge.length),
    adbd: Math.abs(mean(from(s, sEdge)) - mean(from(r, rEdge))),
    odi: mean(over),
    udi: mean(under),
    sodi: mean(over.map((mm) => (mm / scale) ** 2)),
    sudi: mean(under.map((mm) => (mm / scale) ** 2)),
    baddeley: Math.sqrt(mean(from(grid, s).map((mm, i) => (mm - toR[i]) ** 2))),
  };
}

test('every measure equals its definition', () => {
  const property = fc.property(scenes(2, 9), ({ grid, masks: [seg, ref] }) => {
    fc.pre(!isEmpty(seg) && !isEmpty(ref));
    const found = measureMasks(seg, ref, grid.spacingMm, ALL_MEASURES);
    for (const [key, value] of Object.entries(slowMeasures(seg, ref, grid)))
      expect(found[key], key).toBeCloseTo(value, 9);
  });
  fc.assert(property, { seed: 811, numRuns: 100 });
});

test('measures kept up from step to step are exactly those computed afresh', () => {
  const property = fc.property(scenes(6, 16), ({ grid, masks: [ref, ...masks] }) => {
    const assess = assessor(ref, grid);
    // Small changes as well as large ones, and a return to an earlier mask.
    for (const mask of masks.flatMap((each) => [each, subtract(each, block(grid.size, [0, 0, 1], [20, 5, 1])), each])) {
      const { largest_error_mm3, ...kept } = assess(mask).measures;
      expect(kept).toEqual(measureMasks(mask, ref, grid.spacingMm, Object.keys(kept)));
      const errors = [subtract(mask, ref), subtract(ref, mask)].flatMap((wrong) => slowComponents(voxelsOf(wrong)));
      const voxelMm3 = grid.spacingMm.reduce((a, b) => a * b);
      expect(largest_error_mm3).toBeCloseTo(Math.max(0, ...errors.map((error) => error.length)) * voxelMm3, 9);
    }
  });
  fc.assert(property, { seed: 97, numRuns: 60 });
});

test('errors kept up from step to step are those found afresh', () => {
  const property = fc.property(scenes(5, 12), ({ grid, masks: [ref, ...masks] }) => {
    const findErrors = errorFinder(ref, undefined, Infinity);
    const cuts = [block(grid.size, [0, 3, 0], [20, 3, 20]), block(grid.size, [2, 0, 1], [2, 4, 1])];
    for (const mask of masks.flatMap((each) => [each, ...cuts.map((cut) => difference(each, cut))])) {
      const found = findErrors(mask).map(({ size, runs, voxels, boundaryVoxels }) => ({
        size,
        runs,
        voxels,
        boundaryVoxels,
      }));
      expect(found).toEqual([...components(subtract(ref, mask)), ...components(subtract(mask, ref))]);
    }
  });
  fc.assert(property, { seed: 98, numRuns: 60 });
});

test.each([
  { key: 'hausdorff', seg: [[0, 0, 0]], ref: [[3, 4, 0]], spacingMm: [1, 1, 1], expected: 5 },
  { key: 'hausdorff', seg: [[0, 0, 0]], ref: [[0, 0, 3]], spacingMm: [0.5, 0.7, 2.5], expected: 7.5 },
  { key: 'pfom', seg: [[0, 0, 0]], ref: [[3, 0, 0]], spacingMm: [1, 1, 1], expected: 0.5 },
  {
    key: 'pad',
    seg: [
      [0, 0, 0],
      [0, 0, 2],
    ],
    ref: [[1, 1, 1]],
    spacingMm: [1, 1, 3],
    expected: 9,
  },
  {
    key: 'pad',
    seg: [
      [0, 0, 0],
      [3, 4, 0],
    ],
    ref: [
      [0, 0, 0],
      [0, 0, 1],
    ],
    spacingMm: [1, 1, 1],
    expected: 6,
  },
  { key: 'nsd', seg: [[0, 0, 0]], ref: [[3, 0, 0]], spacingMm: [1, 1, 1], settings: { toleranceMm: 3 }, expected: 1 },
  {
    key: 'sodi',
    seg: [[0, 0, 0]],
    ref: [[3, 0, 0]],
    spacingMm: [1, 1, 1],
    settings: { odetScaleMm: 6, odetExponent: 3 },
    expected: 0.125,
  },
])('$key of $seg against $ref is $expected', ({ key, seg, ref, spacingMm, settings, expected }) => {
  const found = measureMasks(maskOfVoxels(seg, size), maskOfVoxels(ref, size), spacingMm, [key], settings);
  expect(found[key]).toBeCloseTo(expected, 12);
});

test('empty masks give stated values, and null for the rest', () => {
  const [none, some] = [emptyMask(size), block(size, [0, 0, 0], [1, 2, 6])];
  const measured = (seg, ref) => measureMasks(seg, ref, [1, 1, 2], ALL_MEASURES);
  const all = (value) => Object.fromEntries(ALL_MEASURES.map((key) => [key, value]));
  expect(measured(none, none)).toEqual({ ...all(0), dice: 1, jaccard: 1, tpvf: 1, nsd: 1, pfom: 1, surface_dice: 1 });
  const oneEmpty = { ...all(null), dice: 0, jaccard: 0, nsd: 0, surface_dice: 0, avd: 84 };
  expect(measured(none, some)).toEqual({ ...oneEmpty, fpvf: 0, tpvf: 0, anvd: 1 });
  expect(measured(some, none)).toEqual({ ...oneEmpty, fpvf: 0.2 });
});

test.each([
  { method: 'near the change', thresholds: { largeShare: Infinity, raggedVoxels: Infinity }, digits: Infinity },
  { method: 'afresh', thresholds: { largeShare: 0, raggedVoxels: Infinity }, digits: Infinity },
  { method: 'as a digest, and near the change after it', thresholds: { largeShare: 0.5, raggedVoxels: 0 }, digits: 11 },
])('surface distances measured $method equal the definition', ({ thresholds, digits }) => {
  const property = fc.property(scenes(4, 11), ({ grid, masks: [ref, ...masks] }) => {
    fc.pre(!isEmpty(ref));
    const tracker = new SurfaceTracker(ref, grid.spacingMm, 2.000001, thresholds);
    const [full, dot] = [block(grid.size, [0, 0, 0], [20, 20, 20]), block(grid.size, [0, 0, 0], [1, 1, 1])];
    const sequence = masks.flatMap((each) => [each, difference(each, full), difference(difference(each, full), dot)]);
    for (const mask of sequence.filter((each) => !isEmpty(each))) {
      const { largestMm, meanMm, nearShare, forward95Mm, backward95Mm } = tracker.follow(mask);
      const { assd, ...plain } = measureMasks(mask, ref, grid.spacingMm, ['hausdorff', 'hd95', 'nsd', 'assd']);
      expect({ hausdorff: largestMm, hd95: Math.max(forward95Mm, backward95Mm), nsd: nearShare }).toEqual(plain);
      expect(Math.abs(meanMm - assd)).toBeLessThanOrEqual(10 ** -digits);
    }
  });
  fc.assert(property, { seed: 21, numRuns: 50 });
});
