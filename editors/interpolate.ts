// The editor that clinicians have in their viewers: ITK interpolates the outline between a sketched slice and others.
import type { Editor } from 'segsim/editor';
import { fillBetweenSlices } from './interpolate/itk.js';
import { Block } from './shared/block.js';
import { extentOf } from './shared/extent.js';
import { grownRegion } from './shared/growth.js';
import { spreadingSession } from './shared/spreading-session.js';

const OPTIONS = { reach: 1, memory: true };

/** The old mask is taken to be right again this far from the sketch, for each mm of the region's width or depth. */
const GAP_PER_WIDTH = 0.8;
const GAP_PER_DEPTH = 1.6;
/** An earlier sketch up to this many times as far away is interpolated to instead. */
const SKETCH_RANGE = 2;

/** The slice on one side of the sketch at which the interpolation ends. */
function keySlice(block: Block, way: number, gapMm: number, sketched: readonly number[]): number {
  const gaps = sketched.map((slice) => way * (slice - block.slice)).filter((slices) => slices > 0);
  const slices = gaps.length > 0 ? Math.min(...gaps) : Math.round((block.marginShare * gapMm) / block.spacingMm[2]);
  return block.slice + way * Math.max(slices, 1);
}

/** The mask's key slices, as the sketch leaves them, and nothing in between. */
function keysOnly({ changeable, region, strides: [, , plane] }: Block, keys: number[], wanted: number): Uint8Array {
  const data = new Uint8Array(changeable.length);
  for (const key of keys) {
    for (let cell = key * plane; cell < (key + 1) * plane; cell++) data[cell] = changeable[cell] ^ wanted;
  }
  for (const cell of region) data[cell] = wanted;
  return data;
}

export default {
  name: 'interpolate',
  version: '1',
  accepts: ['sketch'],
  options: OPTIONS,
  ranges: { reach: [0, 100] },
  open: (editorCase) =>
    spreadingSession(editorCase, async (correction, keptIn, sketchedIn) => {
      const { widthMm, deepestMm } = extentOf(correction);
      const gapMm = editorCase.options.reach * Math.min(GAP_PER_WIDTH * widthMm, GAP_PER_DEPTH * deepestMm);
      const block = new Block(correction, [0, 0, SKETCH_RANGE * gapMm]);
      const [first, last] = [-1, 1].map((way) => keySlice(block, way, gapMm, sketchedIn(block)));
      if (last - first === 2) return block.patchOf(block.region);

      const [keys, wanted] = [[first, block.slice, last], correction.intent === 'add' ? 1 : 0];
      const filled = await fillBetweenSlices(keysOnly(block, keys, wanted), block.size, keys);
      const isBetween = (cell: number): boolean =>
        cell >= (first + 1) * block.strides[2] && cell < last * block.strides[2];
      const free = block.freeCells(keptIn(block));
      return block.patchOf(grownRegion(block, free, (cell) => isBetween(cell) && filled[cell] === wanted));
    }),
} satisfies Editor<typeof OPTIONS>;
