import { mean } from '../../base/summary-statistics.js';
import { squaredDepthsIn, type Canvas } from '../canvas.js';

/**
 * The number of steps from a cell to each cell that it reaches through `open` ones, and -1 for the rest; and those
 * cells, nearest first. O(cells).
 */
export function walk(
  from: number,
  open: Uint8Array,
  steps: readonly number[],
): { levels: Int32Array; order: number[] } {
  const levels = new Int32Array(open.length).fill(-1);
  const order = [from];
  levels[from] = 0;
  for (const cell of order) {
    for (const step of steps) {
      if (!open[cell + step] || levels[cell + step] >= 0) continue;
      levels[cell + step] = levels[cell] + 1;
      order.push(cell + step);
    }
  }
  return { levels, order };
}

/** Of a piece's deepest cells, the one nearest to their middle: in a band, many are equally deep. */
export function centreOf(squaredDepths: Float64Array, { width }: Canvas): number {
  const most = squaredDepths.reduce((a, b) => Math.max(a, b));
  const deepest = [...squaredDepths.keys()].filter((cell) => squaredDepths[cell] > most - 1e-9);
  const [u, v] = [mean(deepest.map((cell) => cell % width)), mean(deepest.map((cell) => Math.floor(cell / width)))];
  const offCentre = (cell: number): number => Math.hypot((cell % width) - u, Math.floor(cell / width) - v);
  return deepest.reduce((best, cell) => (offCentre(cell) < offCentre(best) - 1e-9 ? cell : best));
}

/** Each cell's squared distance in mm² to the outside of the piece. */
export const squaredDepthsOf = (canvas: Canvas): Float64Array => squaredDepthsIn(canvas.inPiece, canvas);

export const depthsOf = (canvas: Canvas): Float64Array => squaredDepthsOf(canvas).map(Math.sqrt);
