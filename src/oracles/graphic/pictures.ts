// From the files of a case to pictures on one grid.
import { InputError, type Warn } from '../../base/input-error.js';
import { onCommonGrid } from '../../cases/common-grid.js';
import { withGridOf } from '../../cases/headers.js';
import { isAll, labelsOf, referenceMask, segmentationMask, singleLabel } from '../../cases/labels.js';
import type { MaskOptions } from '../../cases/source.js';
import { foregroundOf, readLabelMap, type LabelMap } from '../../formats/label-map.js';
import { strengthOfLabel } from '../../formats/png.js';
import { openVolume } from '../../formats/read.js';
import { hasVoxels, type VolumeFile } from '../../formats/volume-file.js';
import { voxelsIn, type Grid } from '../../volume/grid.js';
import { intersect } from '../../volume/mask-algebra.js';
import { isEmpty, type Mask } from '../../volume/mask.js';
import type { Picture } from './features.js';
import type { CaseFiles } from './folders.js';
import type { GraphicOracle } from './oracle.js';

export interface CasePictures {
  readonly name: string;
  readonly grid: Grid;
  /** The reference file's own, by which slices are numbered. */
  readonly fileGrid?: Grid;
  readonly reference: Picture;
  /** One for each system. */
  readonly outputs: readonly Picture[];
  /** Other than the one who drew the reference. */
  readonly raters: readonly Picture[];
}

type Options = MaskOptions & { readonly warn: Warn };

/** A file's labels, and for each `thr` the voxels whose value is above it. */
interface GreyMap extends LabelMap {
  readonly above: readonly Mask[];
}

const isPng = ({ file }: LabelMap): boolean => /\.png$/i.test(file);

/** One case or, for the label `all`, one for each label of the reference. Each file is opened once. */
export async function loadPictures(files: CaseFiles, oracle: GraphicOracle, options: Options): Promise<CasePictures[]> {
  const thrs = [...new Set(oracle.features.map(({ thr }) => thr))].sort((a, b) => a - b);
  if (thrs.length === 0) thrs.push(0);
  if (options.assume?.geometry === 'image') {
    throw new InputError({ problem: 'grade reads no image', remedy: 'Assume geometry=reference.' });
  }
  const volumes: VolumeFile[] = [];
  for (const file of [files.reference, ...files.outputs, ...files.raters]) {
    volumes.push(await openVolume(file, options.warn, options.assume));
  }
  const maps: GreyMap[] = [];
  for (const [i, volume] of volumes.entries()) {
    const label = i > 0 && i <= files.outputs.length ? (options.segLabel ?? options.label) : options.label;
    const map = await readGreyMap(volume, thrs, volumes.find(hasVoxels)?.grid, { ...options, label });
    const takesGrid = i > 0 && options.assume?.geometry === 'reference';
    maps.push(takesGrid ? { ...map, ...withGridOf(map, maps[0]) } : map);
  }
  requireEqualPngs(maps);
  const labels = isAll(options.label) ? labelsOf(maps[0]) : [options.label];
  if (labels.length === 0) options.warn(`${files.reference}: it has no labels, and so gives no case.`);
  return labels.map((label) => {
    const { grid, pictures } = picturesOf(maps, thrs, { ...options, label }, files.outputs.length);
    const [reference, ...others] = pictures;
    const name = isAll(options.label) ? `${files.name}:${label}` : files.name;
    const outputs = others.splice(0, files.outputs.length);
    return { name, grid, fileGrid: maps[0].grid, reference, outputs, raters: others };
  });
}

/** In a file of probabilities, a `thr` above 0 can stand in for the threshold. */
async function readGreyMap(
  volume: VolumeFile,
  thrs: readonly number[],
  imageGrid: Grid | undefined,
  { label, threshold, assume, warn }: Options,
): Promise<GreyMap> {
  const readAbove = (thr: number): Promise<LabelMap> => {
    const nextFloat = thr * (1 + 2 ** -23);
    return readLabelMap(volume, {
      warn,
      assume,
      asGrey: thr > 0,
      imageGrid,
      wanted: singleLabel(label),
      threshold: thr > 0 ? Math.max(nextFloat, threshold ?? 0) : threshold,
    });
  };
  const map = await readAbove(thrs[0]);
  const above: Mask[] = [];
  const isColoured = isPng(map);
  for (const thr of thrs) {
    if (map.thresholded) above.push(foregroundOf(thr === thrs[0] ? map : await readAbove(thr)));
    else
      above.push(
        foregroundOf({
          ...map,
          segments: map.segments.filter(({ label }) => (isColoured ? strengthOfLabel(label) : label) > thr),
        }),
      );
  }
  if (isEmpty(above[0]) && !isEmpty(foregroundOf(map))) {
    warn(`${map.file}: none of its values is above thr = ${thrs[0]}, so it counts as empty.`);
  }
  return { ...map, above };
}

/** A PNG does not say where it lies, so two of different sizes cannot be laid over each other. */
function requireEqualPngs([reference, ...others]: readonly LabelMap[]): void {
  const sizeOf = ({ grid }: LabelMap): string => grid.size.slice(0, grid.size[2] === 1 ? 2 : 3).join('×');
  const other = others.find((map) => (isPng(map) || isPng(reference)) && sizeOf(map) !== sizeOf(reference));
  if (!other) return;
  const problem = `it is ${sizeOf(other)}, but ${reference.file} is ${sizeOf(reference)}`;
  throw new InputError({ file: other.file, problem, remedy: 'Save both at one size.' });
}

/** `maps` are the reference, then the outputs of so many systems, then raters. A mask is that of the lowest `thr`. */
function picturesOf(
  maps: readonly GreyMap[],
  thrs: readonly number[],
  options: Options,
  systems: number,
): { grid: Grid; pictures: Picture[] } {
  const [reference] = maps;
  const layers = maps.flatMap((map, i) => {
    const labelled =
      i === 0
        ? referenceMask(reference, maps[1], options, options.warn)
        : segmentationMask(map, reference, i <= systems ? options : { label: options.label }, options.warn);
    return map.above.map((mask) => ({ file: map.file, grid: map.grid, mask: intersect(labelled, mask) }));
  });
  const { grid, masks } = onCommonGrid(layers, undefined, options);
  if (voxelsIn(grid.size) > voxelsIn(reference.grid.size)) {
    const problem = 'another file of this case reaches past it';
    options.warn(
      `${reference.file}: ${problem}. Features are shares of the ${grid.size.join('×')} grid that covers all, for every system, and a rectangle counts from its corner.`,
    );
  }
  const pictures = maps.map(({ file }, i) => {
    const own = masks.slice(i * thrs.length, (i + 1) * thrs.length);
    return { name: file, mask: own[0], spacingMm: grid.spacingMm, above: new Map(thrs.map((thr, k) => [thr, own[k]])) };
  });
  return { grid, pictures };
}
