import { largestOfEachSlice, type Component } from '../kernels/components.js';
import { reslice } from '../kernels/reslice.js';
import type { Mask } from '../volume/mask.js';
import type { View } from '../volume/view.js';

/** The largest 4-connected part of an error in one slice. Its axes are in the view's order: u, v, across. */
export interface Piece {
  readonly view: View;
  readonly slice: number;
  readonly pixels: Component;
}

export interface ErrorInView {
  readonly view: View;
  /** The whole error, on the case's grid. */
  readonly error: Mask;
  /** One for each slice that cuts the error, from the lowest. */
  readonly pieces: readonly Piece[];
}

export function errorInView(error: Mask, view: View): ErrorInView {
  const resliced = reslice(error, view);
  const sliceArea = resliced.size[0] * resliced.size[1];
  const sliceOf = ({ runs }: Mask): number => Math.floor(runs[0] / sliceArea);
  return {
    view,
    error,
    pieces: largestOfEachSlice(resliced).map((pixels) => ({ view, slice: sliceOf(pixels), pixels })),
  };
}
