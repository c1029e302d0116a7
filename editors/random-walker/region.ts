// From a hint to seeds, and by the walk to the region that changes.
import { boxAround, growBox, squaredDistanceTransform, VIEW_AXES } from 'segsim/editor';
import type { AnyGesture, Box, GridSize, Interaction, SpacingMm, Voxel, VoxelArray } from 'segsim/editor';
import type { Hint } from './hint.js';
import { cellMeans, cellOf, forEachEdge, latticeOn, perAxis, type Lattice } from './lattice.js';
import { resemblance } from './resemblance.js';
import { CHANGE, edgeWeights, FREE, KEEP, walk } from './walk.js';

/** A small outline finds a strong edge by chance, such as a vessel's within an organ, so a large one counts for more. */
const AREA_POWER = 0.25;

export interface Scene {
  readonly size: GridSize;
  readonly spacing: SpacingMm;
  /** The case's channels; none where it has no image. */
  readonly images: readonly VoxelArray[];
  readonly mask: Uint8Array;
  readonly interaction: Interaction<AnyGesture>;
  /** What earlier inputs of the other intent meant. */
  readonly spared: readonly Voxel[];
  readonly beta: number;
  readonly prior: number;
}

export interface Task extends Scene {
  readonly hint: Hint;
}

/** How large the error is taken to be. */
export interface Extent {
  /** Cells this near to the meant voxels are seeds too. */
  readonly coreMm: number;
  /** Nothing changes farther than this from the meant voxels, */
  readonly reachMm: number;
  /** nor farther than this from the mask's outline. */
  readonly depthMm: number;
}

export interface Region {
  readonly lattice: Lattice;
  readonly chances: Float64Array;
  /** For each channel, the mean step in intensity across the new outline, times the outline's area to the power of `AREA_POWER`. */
  contrasts(): number[];
  /** From 0 to 1: how much more the meant voxels look like those with the intended value than like those that stay. */
  plausibility(): number;
}

export function boxNear(voxels: readonly Voxel[], marginMm: number, { size, spacing }: Scene): Box {
  const margin = perAxis((axis) => Math.ceil(marginMm / spacing[axis]) + 1);
  return growBox(boxAround(voxels), margin, size);
}

export function cellsAt(voxels: readonly Voxel[], lattice: Lattice): Uint8Array {
  const cells = new Uint8Array(lattice.cells);
  for (const cell of voxels.map((voxel) => cellOf(lattice, voxel))) if (cell >= 0) cells[cell] = 1;
  return cells;
}

/** 1 for the cells that mostly have the intended value already. */
export function doneCells(lattice: Lattice, { mask, size, interaction }: Scene): Uint8Array {
  const adds = interaction.intent === 'add';
  return new Uint8Array(cellMeans(lattice, mask, size).map((share) => Number(share >= 0.5 === adds)));
}

/** Each channel's mean in each cell. A case without an image is taken to have a blank one. */
export const intensitiesOn = (lattice: Lattice, { images, size }: Scene): Float64Array[] =>
  images.length > 0 ? images.map((image) => cellMeans(lattice, image, size)) : [new Float64Array(lattice.cells)];

/** 1 for the cells of the hint's slice that a box or a lasso leaves out. */
function leftOut(lattice: Lattice, { hint, interaction }: Task): Uint8Array {
  const cells = new Uint8Array(lattice.cells);
  if (!hint.enclosed) return cells;
  const { size, layers, box } = lattice;
  const across = VIEW_AXES[interaction.view][2];
  const step = [1, size[0], size[0] * size[1]][across];
  const layer = layers[across][interaction.slice - box.start[across]];
  const enclosed = cellsAt(hint.enclosed, lattice);
  return cells.map((_, cell) => Number(Math.floor(cell / step) % size[across] === layer && !enclosed[cell]));
}

export function regionOf(task: Task, { coreMm, reachMm, depthMm }: Extent): Region {
  const { hint } = task;
  const lattice = latticeOn(boxNear(hint.enclosed ?? hint.meant, reachMm, task), task.spacing);
  const squaredTo = (cells: Uint8Array): Float64Array => squaredDistanceTransform(cells, lattice.size, lattice.spacing);
  const intensities = intensitiesOn(lattice, task);
  const done = doneCells(lattice, task);
  const [toDone, toHint] = [squaredTo(done), squaredTo(cellsAt(hint.enclosed ?? hint.meant, lattice))];
  const [outside, spared] = [leftOut(lattice, task), cellsAt(task.spared, lattice)];
  const seeds = done.map((isDone, cell) => {
    if (isDone) return CHANGE;
    const isFar = toHint[cell] > reachMm ** 2 || toDone[cell] > depthMm ** 2;
    return isFar || outside[cell] || spared[cell] ? KEEP : FREE;
  });

  const toMeant = squaredTo(cellsAt(hint.meant, lattice));
  const isMeant = (cell: number): boolean => toMeant[cell] <= coreMm ** 2 && !done[cell];
  for (let cell = 0; cell < seeds.length; cell++) if (isMeant(cell)) seeds[cell] = CHANGE;

  const isKept = (cell: number): boolean => seeds[cell] === KEEP;
  const likeDone = (): Float64Array => resemblance(intensities, (cell) => done[cell] === 1, isKept);
  const prior = {
    chances: hint.meant.length > 0 ? resemblance(intensities, isMeant, isKept) : likeDone(),
    weight: task.prior / Math.min(reachMm, depthMm) ** 2,
  };
  const chances = walk(lattice, edgeWeights(lattice, intensities, task.beta), seeds, prior);
  return {
    lattice,
    chances,
    contrasts: () => intensities.map((values) => contrastOf(lattice, chances, done, values)),
    plausibility() {
      const own = likeDone().filter((_, cell) => isMeant(cell));
      return own.reduce((sum, chance) => sum + chance, 0) / Math.max(own.length, 1);
    },
  };
}

function contrastOf(lattice: Lattice, chances: Float64Array, done: Uint8Array, intensities: Float64Array): number {
  const cellMm3 = lattice.spacing[0] * lattice.spacing[1] * lattice.spacing[2];
  let [steps, area] = [0, 0];
  lattice.spacing.forEach((mm, axis) =>
    forEachEdge(lattice, axis, (cell, next) => {
      const side = Number(chances[cell] > 0.5) - Number(chances[next] > 0.5);
      if (side === 0 || done[cell] || done[next]) return;
      steps += (side * (intensities[cell] - intensities[next])) / mm;
      area += 1 / mm;
    }),
  );
  return area > 0 ? (Math.abs(steps) / area) * (area * cellMm3) ** AREA_POWER : 0;
}
