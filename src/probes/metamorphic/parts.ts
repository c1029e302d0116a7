// An object's structure: the line segments of a character or a vessel, the body and the lobes of a blob.
import { largest } from '../../base/summary-statistics.js';
import { toDense } from '../../volume/dense.js';
import { perAxis, plainGrid, voxelsIn, type Grid, type Voxel } from '../../volume/grid.js';
import { boundingBox, voxelCount, type Mask } from '../../volume/mask.js';
import { centreLines } from './skeleton.js';
import { distanceMm, distanceToSegmentMm, longAxes, plus, towards, type GridMm } from './vector.js';
import { warpMask } from './warp.js';

/** A straight piece of the object: what lies within `radiusMm` of the line from `base` to `tip`. */
export interface Part {
  readonly base: GridMm;
  readonly tip: GridMm;
  readonly radiusMm: number;
}

interface Bead {
  readonly at: GridMm;
  readonly radiusMm: number;
}

export const lengthMm = ({ base, tip }: Part): number => distanceMm(base, tip);

const longestFirst = (parts: readonly Part[]): Part[] => parts.toSorted((a, b) => lengthMm(b) - lengthMm(a));

/** The object's parts, longest first. With `count`, exactly so many: the longest, halved where there are too few. */
export function splitIntoParts(object: Mask, grid: Grid, count?: number): Part[] {
  const straight = beadLines(object, grid).map(withoutCorners).flatMap(straightPieces);
  let parts = longestFirst(joinAligned(straight).filter((part) => lengthMm(part) > 0));
  while (count !== undefined && parts.length > 0 && parts.length < count) {
    const [longest, ...rest] = parts;
    const middle = plus(longest.base, towards(longest.base, longest.tip), lengthMm(longest) / 2);
    parts = longestFirst([{ ...longest, tip: middle }, { ...longest, base: middle }, ...rest]);
  }
  return parts.slice(0, count);
}

/** The centre lines, found on cubic voxels of which the object fills about 32 along each axis, whatever its size. */
function beadLines(object: Mask, grid: Grid): Bead[][] {
  const box = boundingBox(object);
  if (!box) return [];
  const { spacingMm } = grid;
  const axes = longAxes(grid);
  const sideMm = (voxels: number): number =>
    axes.reduce<number>((product, axis) => product * spacingMm[axis], voxels) ** (1 / axes.length);
  const stepMm = Math.max(sideMm(voxelCount(object)) / 32, sideMm(voxelsIn(box.size)) / 128);
  const stride = perAxis((axis) => (axes.includes(axis) ? stepMm / spacingMm[axis] : 0));
  const size = perAxis((axis) => (stride[axis] ? Math.ceil((box.size[axis] + 1) / stride[axis]) + 1 : 1));
  const first = perAxis((axis) => (stride[axis] ? box.start[axis] - 1 : 0));
  const toSource = (cube: Voxel): Voxel => perAxis((axis) => first[axis] + cube[axis] * (stride[axis] || 1));
  const cubes = warpMask(object, { grid: plainGrid(size), toSource })();
  return centreLines(toDense(cubes), size).map((line) =>
    line.map(({ centre, radius }) => ({
      at: perAxis((axis) => toSource(centre)[axis] * spacingMm[axis]),
      radiusMm: radius * stepMm,
    })),
  );
}

/** A centre line ends in a corner of a blunt tip, which would read as a bend. */
function withoutCorners(line: readonly Bead[]): readonly Bead[] {
  const most = Math.floor(line.length / 8);
  const rising = (beads: readonly Bead[]): number => {
    const thickMm = 0.8 * largest(beads.slice(0, most + 1).map((bead) => bead.radiusMm));
    return beads.findIndex((bead) => bead.radiusMm >= thickMm);
  };
  return line.slice(rising(line), line.length - rising(line.toReversed()));
}

/** Cuts a line at its corners, as Douglas and Peucker do, until no piece strays from its chord by its own radius. */
function straightPieces(line: readonly Bead[]): Part[] {
  const [base, tip] = [line[0].at, line[line.length - 1].at];
  const radiusMm = largest(line.map((bead) => bead.radiusMm));
  const straysMm = line.map(({ at }) => distanceToSegmentMm(at, base, tip));
  if (largest(straysMm) <= radiusMm) return [{ base, tip, radiusMm }];
  const corner = straysMm.indexOf(largest(straysMm));
  return [...straightPieces(line.slice(0, corner + 1)), ...straightPieces(line.slice(corner))];
}

/** Joins the pieces that continue each other across a junction, such as the two halves of a T's bar. */
function joinAligned(pieces: readonly Part[]): Part[] {
  const parts: Part[] = [];
  let waiting = longestFirst(pieces);
  for (let part = waiting.shift(); part; part = waiting.shift()) {
    const current = part;
    const joins = waiting.map((other) => joined(current, other));
    const partner = joins.findIndex(Boolean);
    if (partner < 0) parts.push(part);
    else waiting = [joins[partner] as Part, ...waiting.toSpliced(partner, 1)];
  }
  return parts;
}

function joined(a: Part, b: Part): Part | null {
  const thinnerMm = Math.min(a.radiusMm, b.radiusMm);
  const radiusMm = Math.max(a.radiusMm, b.radiusMm);
  if (radiusMm > 2 * thinnerMm) return null;
  for (const [base, nearA] of [
    [a.base, a.tip],
    [a.tip, a.base],
  ]) {
    for (const [nearB, tip] of [
      [b.base, b.tip],
      [b.tip, b.base],
    ]) {
      // At a junction a centre line dips towards the third branch.
      const inLine = [nearA, nearB].every((joint) => distanceToSegmentMm(joint, base, tip) <= 1.3 * thinnerMm);
      const isLonger = distanceMm(base, tip) > Math.max(lengthMm(a), lengthMm(b));
      if (inLine && isLonger && distanceMm(nearA, nearB) <= 3 * radiusMm) return { base, tip, radiusMm };
    }
  }
  return null;
}
