// The sketched region within its slice. A pixel is a cell's place in that slice.
import { squaredDistanceTransform } from 'segsim/editor';
import type { Block } from '../shared/block.js';

export interface Outline {
  /** Each pixel's distance to the region. */
  readonly toRegionMm: Float64Array;
  /** Each pixel's distance to the strokes, negative on the side that stays as it is. */
  readonly toStrokesMm: Float64Array;
  /** The radius of the largest circle in the region. */
  readonly radiusMm: number;
  /** The share of the region's border that is strokes, and not the old outline. It is 0 for an island or a hole. */
  readonly strokeShare: number;
  /** The pixels near the region that had the intended value already: what the region adjoins. */
  readonly base: readonly number[];
}

export function outlineOf({ size: [width, height], spacingMm, strides, slice, changeable, region }: Block): Outline {
  const [, row, plane] = strides;
  const distancesTo = (pixels: Uint8Array): Float64Array =>
    squaredDistanceTransform(pixels, [width, height, 1], spacingMm).map(Math.sqrt);
  const inverse = (pixels: Uint8Array): Uint8Array => pixels.map((value) => value ^ 1);

  const pixels = region.map((cell) => cell % plane);
  const inRegion = new Uint8Array(plane);
  for (const pixel of pixels) inRegion[pixel] = 1;
  const wasChangeable = changeable.subarray(slice * plane, (slice + 1) * plane);
  const stays = wasChangeable.map((value, pixel) => value & ~inRegion[pixel]);

  const [toRegionMm, inRegionMm, inStayingMm] = [inRegion, inverse(inRegion), inverse(stays)].map(distancesTo);
  const radiusMm = pixels.reduce((most, pixel) => Math.max(most, inRegionMm[pixel]), 0);
  const border = pixels.flatMap((at) => [at - 1, at + 1, at - row, at + row].filter((next) => !inRegion[next]));
  const nearMm = Math.max(radiusMm, 2 * spacingMm[0], 2 * spacingMm[1]) * (1 + 1e-9);
  return {
    toRegionMm,
    toStrokesMm: distancesTo(stays).map((mm, pixel) => mm - inStayingMm[pixel]),
    radiusMm,
    strokeShare: border.filter((pixel) => stays[pixel]).length / border.length,
    base: [...toRegionMm.keys()].filter((pixel) => !wasChangeable[pixel] && toRegionMm[pixel] <= nearMm),
  };
}
