// The ways in which a program can get a volume's axes wrong, each as a map of voxels.
import { AXES, isOnGrid, offsetOf, perAxis, voxelAt, type Axis, type Voxel } from '../../volume/grid.js';
import { hasOffset, type Mask } from '../../volume/mask.js';
import { AXIS_ORDERS } from '../../volume/orientation.js';
import { GRID } from './scan.js';

interface MixUp {
  readonly words: string;
  move(voxel: Voxel): Voxel;
}

const FLIPS: readonly (readonly Axis[])[] = [[], [0], [1], [2], [0, 1], [0, 2], [1, 2], [0, 1, 2]];

const names = (axes: readonly Axis[]): string[] => axes.map((axis) => 'xyz'[axis]);

function mixUpsOf(order: readonly Axis[], flips: readonly Axis[]): MixUp[] {
  const { size } = GRID;
  const moved = AXES.filter((axis) => order[axis] !== axis);
  const words = [
    ...(moved.length === 2 ? [`${names(moved).join(' and ')} swapped`] : []),
    ...(moved.length === 3 ? [`the axes swapped into the order ${names(order).join(', ')}`] : []),
    ...(flips.length > 0 ? [`${names(flips).join(' and ')} flipped`] : []),
  ].join(', and ');
  const flip = (voxel: Voxel): Voxel =>
    perAxis((axis) => (flips.includes(axis) ? size[axis] - 1 - voxel[axis] : voxel[axis]));
  const reorder = (values: readonly number[]): [number, number, number] => perAxis((axis) => values[order[axis]]);
  // The indices may be in the wrong order, or the array may have been given its shape in that order too.
  return [
    { words, move: (voxel) => reorder(flip(voxel)) },
    { words, move: (voxel) => voxelAt(offsetOf(reorder(flip(voxel)), reorder(size)), size) },
    { words, move: (voxel) => flip(reorder(voxelAt(offsetOf(voxel, size), reorder(size)))) },
  ];
}

/** A program that finds its voxels from `points_mm`, and divides by the spacing of the opposite axis. */
const POINTS_BY_REVERSED_SPACING: MixUp = {
  words: 'the spacing in reversed order',
  move: (voxel) => perAxis((axis) => Math.round((voxel[axis] * GRID.spacingMm[axis]) / GRID.spacingMm[2 - axis])),
};

/** The simplest come first. */
const MIX_UPS = [
  ...FLIPS.flatMap((flips) => AXIS_ORDERS.flatMap((order) => mixUpsOf(order, flips))).filter((one) => one.words),
  POINTS_BY_REVERSED_SPACING,
];

/** Voxels that should be in a mask. */
export interface Sighting {
  readonly voxels: readonly Voxel[];
  readonly mask: Mask;
}

function shareFound(sightings: readonly Sighting[], move: MixUp['move']): number {
  const found = sightings.flatMap(({ voxels, mask }) =>
    voxels.map(move).map((voxel) => isOnGrid(voxel, mask.size) && hasOffset(mask, offsetOf(voxel, mask.size))),
  );
  return found.filter(Boolean).length / found.length;
}

/** Where the voxels are not in their masks, but most are after one mix-up of axes: that one, in words. */
export function findMixUp(sightings: readonly Sighting[]): string | null {
  if (sightings.length === 0 || shareFound(sightings, (voxel) => voxel) > 0.5) return null;
  const shares = MIX_UPS.map(({ move }) => shareFound(sightings, move));
  const best = Math.max(...shares);
  return best > 0.6 ? MIX_UPS[shares.indexOf(best)].words : null;
}
