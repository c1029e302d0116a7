// Finds an editor that takes the spacing as [z, y, x]. The same voxels are edited twice: once they are long along x,
// and once along z. Whatever the editor measures in mm spans fewer voxels along the long axis.
import { groupBy } from '../../base/collections.js';
import { variance } from '../../base/summary-statistics.js';
import type { SpacingMm } from '../../volume/grid.js';
import { voxelsOf } from '../../volume/mask.js';
import type { Attempt } from './attempt.js';
import { changeOf } from './diagnoses.js';
import { addingExercises, exercisesOf, onGrid, type Exercise, type Pupil } from './exercises.js';
import { BODY, BYSTANDER, GRID, scanOf } from './scan.js';

const SPACINGS: Readonly<Record<string, SpacingMm>> = { x: [2.4, 0.8, 0.8], z: [0.8, 0.8, 2.4] };
/** A ball in mm changes its shape by a factor of 9, and a disc by 3. Less than this may be chance. */
const CLEAR_FACTOR = 1.3;

/** Each exercise with voxels that are long along x, and then along z. */
export function spacingExercises(pupil: Pupil): Exercise[] {
  const axial = exercisesOf(pupil).filter(({ interaction }) => interaction.view === 'axial');
  // Where the image shows no lobe, distances alone decide how far an edit goes.
  const unguided = ['check-unguided-1', 'check-unguided-2'].flatMap((name) => {
    const image = scanOf([BODY, BYSTANDER], name);
    return addingExercises(pupil).map((exercise) => ({ ...exercise, name, image }));
  });
  return [...axial, ...unguided].flatMap((exercise) =>
    Object.entries(SPACINGS).map(([long, spacingMm]) => ({
      ...onGrid(exercise, { ...GRID, spacingMm }),
      name: `${exercise.name}-long-${long}`,
    })),
  );
}

/** How much farther the changed voxels spread along x than along z, counted in voxels. NaN for fewer than two. */
function elongation(attempt: Attempt): number {
  const voxels = voxelsOf(changeOf(attempt));
  // A single layer of voxels has the variance 1/12.
  const [x, z] = [0, 2].map((axis) => Math.sqrt(variance(voxels.map((voxel) => voxel[axis])) + 1 / 12));
  return voxels.length > 1 ? x / z : NaN;
}

/** A fault needs two exercises of one gesture that speak for it, and none that speaks against it. */
export function reversedSpacing(attempts: readonly Attempt[]): string | null {
  for (const [kind, own] of groupBy(attempts, ({ interaction }) => interaction.kind)) {
    const shapes = own.map(elongation);
    const factors = shapes.flatMap((shape, at) => (at % 2 === 0 ? shape / shapes[at + 1] : []));
    const isFound = factors.filter((factor) => factor > CLEAR_FACTOR).length >= 2;
    if (!isFound || factors.some((factor) => factor < 1 / CLEAR_FACTOR)) continue;
    return (
      `The spacing is used in reversed order: the edit of a ${kind} spreads over more voxels along x where they are ` +
      'long along x, and along z where they are long along z. The spacing is [x, y, z], so an array that is indexed ' +
      '[z, y, x], as in NumPy, needs it reversed.'
    );
  }
  return null;
}
