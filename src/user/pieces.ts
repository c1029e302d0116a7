import { largestOfEachSlice, type Component } from '../kernels/components.js';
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
  const sliceOf = ({ size, runs }: Mask): number => Math.floor(runs[0] / (size[0] * size[1]));
  const pieces = largestOfEachSlice(error, view).map((pixels) => ({ view, slice: sliceOf(pixels), pixels }));
  return { view, error, pieces };
}
