// The surface Dice of Nikolov et al. (2021), in which each element of a surface counts by its area.
import { cellAreasMm2 } from '../kernels/cell-areas.js';
import { NearestVoxel } from '../kernels/nearest.js';
import { toDense } from '../volume/dense.js';
import { perAxis, type SpacingMm } from '../volume/grid.js';
import { boundingBox, forEachVoxel, isEmpty, MaskBuilder, slab, type Mask } from '../volume/mask.js';

/** The cells of 2 × 2 × 2 voxels that a mask's surface passes through. Cell (x, y, z) ends with voxel (x, y, z). */
interface Surface {
  readonly cells: Mask;
  /** For each cell in turn, which of its voxels are in the mask: see `cellAreasMm2`. */
  readonly codes: readonly number[];
}

/** Along an axis of length 1, a cell holds the same voxel twice, so that a 2D mask's surface is its contour. */
function surfaceOf(mask: Mask): Surface {
  const [stepX, stepY, stepZ] = perAxis((axis) => Number(mask.size[axis] > 1));
  const size = [mask.size[0] + stepX, mask.size[1] + stepY, mask.size[2] + stepZ] as const;
  const [cells, codes] = [new MaskBuilder(size), [] as number[]];
  for (let z = 0; z < size[2]; z++) {
    const slices = slab(mask, z - stepZ, z);
    const box = boundingBox(slices);
    if (!box) continue;
    const [[x0, y0], width, height] = [box.start, box.size[0] + 2 * stepX, box.size[1] + 2 * stepY];
    const voxels = toDense(slices, { start: [x0 - stepX, y0 - stepY, z - stepZ], size: [width, height, 1 + stepZ] });
    const [toRow, toSlice] = [stepY * width, stepZ * width * height];
    const column = (at: number): number =>
      voxels[at] | (voxels[at + toRow] << 2) | (voxels[at + toSlice] << 4) | (voxels[at + toRow + toSlice] << 6);
    for (let y = 0; y < height - stepY; y++) {
      for (let x = 0; x < width - stepX; x++) {
        const code = column(x + width * y) | (column(x + stepX + width * y) << 1);
        if (code === 0 || code === 255) continue;
        const offset = x0 + x + size[0] * (y0 + y + size[1] * z);
        cells.add(offset, offset + 1);
        codes.push(code);
      }
    }
  }
  return { cells: cells.finish(), codes };
}

/** The share of the area of two non-empty masks' surfaces that lies within the tolerance of the other surface. */
export function surfaceDice(seg: Mask, ref: Mask, spacingMm: SpacingMm, toleranceMm: number): number {
  const surfaces = [surfaceOf(seg), surfaceOf(ref)];
  // Only on a grid of one voxel.
  if (isEmpty(surfaces[0].cells)) return 1;
  const areasMm2 = cellAreasMm2(spacingMm);
  const beyondMm2 = (toleranceMm + 1e-3) ** 2;
  let [nearMm2, allMm2] = [0, 0];
  for (const [side, { cells, codes }] of surfaces.entries()) {
    const other = new NearestVoxel(surfaces[1 - side].cells, spacingMm);
    let index = 0;
    forEachVoxel(cells, (x, y, z) => {
      const areaMm2 = areasMm2[codes[index++]];
      allMm2 += areaMm2;
      if (Math.sqrt(other.squaredFrom(x, y, z, beyondMm2)) <= toleranceMm) nearMm2 += areaMm2;
    });
  }
  return nearMm2 / allMm2;
}
