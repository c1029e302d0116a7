// A click as people make it: well inside the error, but not at its deepest point, and now and then just beside it.
import type { Random } from '../../base/random.js';
import { mean } from '../../base/summary-statistics.js';
import type { Canvas } from '../canvas.js';
import { sideSteps } from '../rim.js';
import type { Drawing } from '../sketch.js';
import { depthsOf } from './cells.js';

/** The standard deviation of a click's depth ratio. */
export const CLICK_SPREAD = 0.3;
/** A first click, on an object of which the mask has nothing, lies this many times as deep. It does not miss. */
const FIRST_CLICK = 1.2;

const cellsWhere = (set: Uint8Array): number[] => [...set.keys()].filter((cell) => set[cell]);

/** Each cell's depth ratio: its depth in the piece, as a multiple of the piece's mean depth. */
export function depthRatios(canvas: Canvas): Float64Array {
  const depthsMm = depthsOf(canvas);
  const meanMm = mean(cellsWhere(canvas.inPiece).map((cell) => depthsMm[cell]));
  return depthsMm.map((mm) => mm / meanMm);
}

/** A click whose depth ratio is about `depth`, or which lands on a pixel beside the piece with the chance `miss`. */
export function looseClick(canvas: Canvas, { depth, miss }: { depth: number; miss: number }, random: Random): Drawing {
  const { inPiece, inMask, width, isOnGrid } = canvas;
  const [inside, ratios] = [cellsWhere(inPiece), depthRatios(canvas)];
  const isFirst = !inMask.includes(1);
  const beside = [...new Set(inside.flatMap((cell) => sideSteps(width).map((step) => cell + step)))].filter(
    (cell) => !inPiece[cell] && isOnGrid(cell),
  );
  const wanted = (isFirst ? FIRST_CLICK : 1) * depth + CLICK_SPREAD * random.normal();
  const offBy = (cell: number): number => Math.abs(ratios[cell] - wanted);
  const least = inside.reduce((best, cell) => Math.min(best, offBy(cell)), Infinity);
  const misses = random.uniform() < miss && !isFirst && beside.length > 0;
  const cell = random.pick(misses ? beside : inside.filter((each) => offBy(each) <= least + 0.02));
  return { strokes: [{ closed: false, voxels: [canvas.voxelOf(cell)] }], marks: [] };
}
