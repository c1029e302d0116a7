// Brings the masks of several files onto one grid, by where they lie in the patient.
import { InputError, type Warn } from '../base/input-error.js';
import { describeGrid, requireSizeWithinLimit } from '../formats/geometry.js';
import { joinBoxes, wholeBox, type Box } from '../volume/box.js';
import { AXES, voxelsIn, type Grid } from '../volume/grid.js';
import { gridOfBox, MAX_DRIFT_VOXELS, placeBox, placementOn, SILENT_DRIFT_VOXELS } from '../volume/lattice.js';
import { boundingBox, emptyMask, isEmpty, type Mask } from '../volume/mask.js';
import { boxOnLattice, moveMask, resampleMask } from '../volume/move.js';
import { inLpsOrder } from '../volume/orientation.js';

interface FileGrid {
  readonly file: string;
  readonly grid: Grid;
}

export interface FileMask extends FileGrid {
  readonly mask: Mask;
}

/** The mask on a grid that lies exactly on the lattice of `base`, in the axis order of `lattice`. */
function ontoLattice(item: FileMask, base: FileGrid, lattice: Grid, resample: boolean, warn: Warn): FileMask {
  const { file, grid, mask } = item;
  const placement = placementOn(grid, lattice);
  const { driftVoxels } = placement;
  if (driftVoxels <= MAX_DRIFT_VOXELS) {
    if (driftVoxels > SILENT_DRIFT_VOXELS) {
      warn(
        `${file}: its voxels lie up to ${driftVoxels.toFixed(2)} of a voxel from those of ${base.file}. This is taken for rounding.`,
      );
    }
    const own = gridOfBox(lattice, placeBox(wholeBox(grid.size), placement));
    return { file, grid: own, mask: moveMask(mask, grid, own) };
  }
  if (!resample) {
    const both = [item, base].map((one) => `\n  ${one.file}: ${describeGrid(one.grid)}`).join('');
    const remedy = 'Check that they belong together; --resample then resamples by nearest neighbour.';
    throw new InputError({ file, problem: `its voxels do not lie on those of ${base.file}`, remedy: remedy + both });
  }
  const box = boundingBox(mask);
  if (!box) return { file, grid: lattice, mask: emptyMask(lattice.size) };
  const inOrder = inLpsOrder(gridOfBox(grid, box));
  const around = gridOfBox(lattice, boxOnLattice(box, grid, lattice));
  requireSizeWithinLimit(file, around.size, 'resampled, it needs a grid of');
  const resampled = resampleMask(moveMask(mask, grid, inOrder), inOrder, around);
  const filled = boundingBox(resampled);
  if (!filled) warn(`${file}: its foreground falls between the voxels of ${base.file}, and resampling leaves none.`);
  const own = filled ? gridOfBox(around, filled) : lattice;
  return { file, grid: own, mask: moveMask(resampled, around, own) };
}

const lieApart = (a: Box, b: Box): boolean =>
  AXES.some((axis) => joinBoxes([a, b]).size[axis] >= a.size[axis] + b.size[axis]);

/**
 * Masks on one grid in LPS order. It is the image's, grown only where foreground lies outside it. Without an image it
 * is the smallest on the first mask's lattice that covers all files.
 */
export function onCommonGrid(
  files: readonly FileMask[],
  image: FileGrid | undefined,
  { resample = false, warn }: { resample?: boolean; warn: Warn },
): { grid: Grid; masks: Mask[] } {
  const base = image ?? files[0];
  const lattice = inLpsOrder(base.grid);
  const placed = files.map((item) => ontoLattice(item, base, lattice, resample, warn));
  const boxes = placed.flatMap(({ file, grid, mask }) => {
    const own = image ? boundingBox(mask) : wholeBox(grid.size);
    if (!own) return [];
    const box = placeBox(own, placementOn(grid, lattice));
    if (image && voxelsIn(joinBoxes([box, wholeBox(lattice.size)]).size) > voxelsIn(lattice.size)) {
      if (isEmpty(moveMask(mask, grid, lattice))) {
        const problem = `all of its foreground lies outside ${image.file}`;
        const both = `\n  mask: ${describeGrid(grid)}\n  image: ${describeGrid(lattice)}`;
        throw new InputError({ file, problem, remedy: `Check that they belong together, and their origins.${both}` });
      }
      warn(`${file}: its foreground reaches past ${image.file}. The image is padded, so that none is lost.`);
    }
    if (!image && !isEmpty(mask) && lieApart(box, wholeBox(lattice.size))) {
      warn(`${file}: its grid lies wholly outside that of ${base.file}. Unless both are cropped, check their origins.`);
    }
    return [box];
  });
  const grid = gridOfBox(lattice, joinBoxes([wholeBox(lattice.size), ...boxes]));
  requireSizeWithinLimit(base.file, grid.size, 'the files lie so far apart that they need a grid of');
  return { grid, masks: placed.map((item) => moveMask(item.mask, item.grid, grid)) };
}
