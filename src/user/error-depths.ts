// How deep each error is, with as little searching as the answer allows.
import { memoized } from '../base/collections.js';
import { largestDistanceMm, NearestVoxel } from '../kernels/nearest.js';
import type { CaseSituation } from '../measures/assess-case.js';
import type { MaskError } from '../measures/errors.js';
import { referenceSurface } from '../measures/reference-surface.js';
import { lastVoxel, type Box } from '../volume/box.js';
import { perAxis, voxelAt, type SpacingMm } from '../volume/grid.js';
import { boundingBox, isEmpty, type Mask } from '../volume/mask.js';
import { stepDifference } from '../volume/step-change.js';
import { depthGauge, otherMask } from './depth.js';
import { situationOf } from './labels.js';

export const isSpeck = ({ voxels }: MaskError): boolean => voxels < 64;

/** An error's depth at an earlier step. Where it is not exact, the error was at most that deep. */
interface Known {
  readonly other: Mask;
  readonly depthMm: number;
  readonly isExact: boolean;
}

const knownDepths = new WeakMap<MaskError, Known>();
const boxOf = memoized(boundingBox);

function gapMm(a: Box | null, b: Box | null, spacingMm: SpacingMm): number {
  if (!a || !b) return Infinity;
  const [lastOfA, lastOfB] = [lastVoxel(a), lastVoxel(b)];
  const gap = perAxis((axis) => Math.max(a.start[axis] - lastOfB[axis], b.start[axis] - lastOfA[axis], 0));
  return Math.hypot(...perAxis((axis) => gap[axis] * spacingMm[axis]));
}

/** Gives the depth in mm of any error of a situation. A depth below `floorMm` may be given as anything up to that. */
export function errorDepths(situation: CaseSituation): (error: MaskError, floorMm: number) => number {
  const { size, spacingMm } = situation.grid;
  const longestStepMm = Math.max(...spacingMm);
  const toMask = memoized((mask: Mask) => new NearestVoxel(mask, spacingMm));
  const toReference = memoized((reference: Mask) => referenceSurface(reference, spacingMm).field.nearest);
  const changeBetween = memoized((now: Mask) => memoized((then: Mask) => boundingBox(stepDifference(then, now))));

  /** No voxel of a speck is farther from its first than a chain of all of them. */
  function ofSpeck(error: MaskError, target: NearestVoxel, floorMm: number): number {
    const roomMm = floorMm - (error.voxels - 1) * longestStepMm - 1e-9;
    const [x, y, z] = voxelAt(error.first, size);
    const isShallow = roomMm > 0 && target.squaredFrom(x, y, z, Infinity, roomMm ** 2) <= roomMm ** 2;
    return isShallow ? floorMm : largestDistanceMm(error, target, floorMm);
  }

  /** An error that an edit has left alone keeps its depth, unless the other mask changed within that distance of it. */
  function stillHolds({ other: then, depthMm }: Known, error: MaskError, now: Mask): boolean {
    return then === now || gapMm(boxOf(error), changeBetween(now)(then), spacingMm) > depthMm + 1e-6;
  }

  return (error, floorMm) => {
    const other = otherMask(error.intent, situationOf(error, situation));
    if (error.intent === 'add' && isEmpty(other)) return depthGauge(other, spacingMm)(error, () => error);
    const target = error.intent === 'add' ? toMask(other) : toReference(other);
    if (isSpeck(error)) return ofSpeck(error, target, floorMm);
    let known = knownDepths.get(error);
    if (!known || !(known.isExact || known.depthMm <= floorMm) || !stillHolds(known, error, other)) {
      const depthMm = largestDistanceMm(error, target, floorMm);
      known = { other, depthMm, isExact: depthMm > floorMm };
    }
    knownDepths.set(error, { ...known, other });
    return known.depthMm;
  };
}
