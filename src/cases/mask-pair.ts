// The masks of one label in a segmentation and its reference, on one grid.
import type { Grid } from '../volume/grid.js';
import { subtract } from '../volume/mask-algebra.js';
import { emptyMask, type Mask } from '../volume/mask.js';
import { onCommonGrid, type FileMask } from './common-grid.js';
import { meantIn, referenceMask, segmentationMask } from './labels.js';
import { readPairFiles, type PairFiles, type PairOptions } from './pair-files.js';

export { readPairFiles, type PairFiles, type PairOptions };

/** A segmentation and its reference on one grid, whose axes point along +L, +P and +S. */
export interface MaskPair {
  readonly grid: Grid;
  readonly segmentation: Mask;
  readonly reference: Mask;
  /** Voxels that nobody has annotated. The reference has none of them. */
  readonly ignored?: Mask;
}

/** Masks of a pair's files on one grid, with its ignored voxels. */
export function onGridOfPair(
  masks: readonly FileMask[],
  { reference, image, ignored }: PairFiles,
  options: PairOptions,
): ReturnType<typeof onCommonGrid> & Pick<MaskPair, 'ignored'> {
  if (!ignored) return onCommonGrid(masks, image, options);
  const common = onCommonGrid([...masks, { ...reference, mask: ignored }], image, options);
  return { grid: common.grid, masks: common.masks.slice(0, -1), ignored: common.masks.at(-1) };
}

/** The masks of one label as the files hold them, which is how an editor gets them. */
export function wholePairOf(files: PairFiles, given: PairOptions): MaskPair {
  const { segmentation, reference } = files;
  const options = { ...given, label: meantIn(reference, given.label, given.warn) };
  const own = [{ ...reference, mask: referenceMask(reference, segmentation, options, options.warn) }];
  if (segmentation)
    own.push({ ...segmentation, mask: segmentationMask(segmentation, reference, options, options.warn) });
  const { masks, ...common } = onGridOfPair(own, files, options);
  return { ...common, reference: masks[0], segmentation: masks[1] ?? emptyMask(common.grid.size) };
}

/** The masks of one label as they are measured: the segmentation has lost its ignored voxels. */
export function pairOf(files: PairFiles, options: PairOptions): MaskPair {
  const pair = wholePairOf(files, options);
  return pair.ignored ? { ...pair, segmentation: subtract(pair.segmentation, pair.ignored) } : pair;
}

export const loadMaskPair = async (segmentation: string, reference: string, options: PairOptions): Promise<MaskPair> =>
  pairOf(await readPairFiles(segmentation, reference, options), options);
