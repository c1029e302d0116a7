// Exact distances to a target from voxels that fill much of their box. The box itself is halved, as the voxels are in
// voxel-distances.ts, down to bricks whose rows are each compared with the candidates at once.
import { Candidates, candidatesOf, narrowedTo } from './candidates';
import { Mask } from './mask';
import { longestAxis, spacingX, spacingY, spacingZ, squaredMm2 } from './spacing';
import { releaseTo, reserve, stackTop } from './workspace';

/** A brick is this many voxels long. */
const BRICK = 8;
/** A brick is not halved once its rows times its candidates are this few. */
const FEW_COMPARISONS = 384;

/** The squared distances from the voxels of the box, which begins at `origin`. */
let table: usize = 0;
let origin = i32x4.splat(0);
let rowBytes: usize = 0;
let sliceBytes: usize = 0;

/**
 * Writes the squared distance in mm² from each voxel of `from` to the target, and up to three more values after them.
 * Neither mask is empty. The last four arguments are the bounding box of `from` along x and y.
 */
export function measureByBox(from: Mask, target: Mask, out: usize, x: i32, y: i32, width: i32, height: i32): void {
  const z = from.sliceOf(from.runs[0]);
  const depth = from.sliceOf(from.runs[from.length - 2]) - z + 1;
  const padded = (width + BRICK - 1) & -BRICK;
  origin = i32x4(x, y, z, 0);
  rowBytes = usize(padded) << 3;
  sliceBytes = rowBytes * height;
  table = reserve(padded * height * depth + 3, 8);
  halve(origin, i32x4.add(origin, i32x4(padded - 1, height - 1, depth - 1, 0)), candidatesOf(target));
  for (let first = 0; first < from.length; first = from.sliceEnd(first)) {
    out = lookUp(from, first, from.sliceEnd(first), out);
  }
}

function cellOf(x: i32, y: i32, z: i32): usize {
  const inSlice = rowBytes * (y - i32x4.extract_lane(origin, 1)) + 8 * (x - i32x4.extract_lane(origin, 0));
  return table + sliceBytes * (z - i32x4.extract_lane(origin, 2)) + inSlice;
}

/** Copies the cells of one slice's voxels from the table. Gives the address after their results. */
function lookUp(from: Mask, first: i32, end: i32, out: usize): usize {
  const runs = from.runs;
  const z = from.sliceOf(runs[first]);
  for (let i = first; i < end;) {
    const row = from.rowOf(runs[i]);
    const rowStart = row * from.nx;
    const cells = cellOf(0, row - z * from.ny, z);
    for (const rowEnd = rowStart + from.nx; i < end && runs[i] < rowEnd; i += 2) {
      const after = out + 8 * (runs[i + 1] - runs[i]);
      // Four cells are copied at a time, and the next run overwrites those that were too many.
      for (let cell = cells + 8 * (runs[i] - rowStart); out < after; cell += 32, out += 32) {
        v128.store(out, v128.load(cell));
        v128.store(out, v128.load(cell, 16), 16);
      }
      out = after;
    }
  }
  return out;
}

function halve(low: v128, high: v128, wider: Candidates): void {
  const top = stackTop();
  const candidates = narrowedTo(low, high, wider);
  const steps = i32x4.sub(high, low);
  const isBrick = i32x4.extract_lane(steps, 0) < BRICK;
  const rows = (i32x4.extract_lane(steps, 1) + 1) * (i32x4.extract_lane(steps, 2) + 1);
  if (isBrick && (rows === 1 || i64(rows) * candidates.count <= FEW_COMPARISONS)) compareBrick(low, high, candidates);
  else {
    const axis = longestAxis(isBrick ? i32x4.replace_lane(steps, 0, 0) : steps);
    const isAxis = i32x4.eq(i32x4(0, 1, 2, 3), i32x4.splat(axis));
    // Along x, the first half is a whole number of bricks.
    const half = v128.and(i32x4.shr_s(i32x4.add(steps, i32x4(1, 1, 1, 0)), 1), i32x4(-BRICK, -1, -1, 0));
    const cut = i32x4.add(low, half);
    halve(low, v128.bitselect(i32x4.sub(cut, i32x4.splat(1)), high, isAxis), candidates);
    halve(v128.bitselect(cut, low, isAxis), high, candidates);
  }
  releaseTo(top);
}

function thisAndNext(first: i32): v128 {
  return f64x2(f64(first), f64(first + 1));
}

/** For each candidate, its squared distances along one axis to `count` voxels from `first`. Two at a time are written. */
function tableAlong(coordinates: usize, candidates: i32, first: i32, count: i32, spacing: f64): usize {
  const out = reserve(candidates * count + 1, 8);
  const scale = f64x2.splat(spacing);
  for (let candidate = 0; candidate < candidates; candidate++) {
    const own = f64x2.splat(f64(load<f32>(coordinates + 4 * candidate)));
    let voxels = thisAndNext(first);
    for (let at = out + 8 * candidate * count, end = at + 8 * count; at < end; at += 16) {
      v128.store(at, squaredMm2(voxels, own, scale));
      voxels = f64x2.add(voxels, f64x2.splat(2));
    }
  }
  return out;
}

/** The terms are added in the order that every other distance has, so that all give the same bits. */
function compareBrick(low: v128, high: v128, candidates: Candidates): void {
  const count = candidates.count;
  const x = i32x4.extract_lane(low, 0);
  const y = i32x4.extract_lane(low, 1);
  const z = i32x4.extract_lane(low, 2);
  const height = i32x4.extract_lane(high, 1) - y + 1;
  const depth = i32x4.extract_lane(high, 2) - z + 1;
  const alongX = tableAlong(candidates.xs, count, x, BRICK, spacingX);
  const alongY = tableAlong(candidates.ys, count, y, height, spacingY);
  const alongZ = tableAlong(candidates.zs, count, z, depth, spacingZ);
  for (let slice = 0; slice < depth; slice++) {
    for (let row = 0, cell = cellOf(x, y, z + slice); row < height; row++, cell += rowBytes) {
      let a = f64x2.splat(Infinity);
      let b = a;
      let c = a;
      let d = a;
      let atY = alongY + 8 * row;
      let atZ = alongZ + 8 * slice;
      for (let atX = alongX, end = alongX + 8 * BRICK * count; atX < end; atX += 8 * BRICK) {
        const toRow = f64x2.add(v128.load64_splat(atY), v128.load64_splat(atZ));
        a = f64x2.pmin(a, f64x2.add(v128.load(atX, 0), toRow));
        b = f64x2.pmin(b, f64x2.add(v128.load(atX, 16), toRow));
        c = f64x2.pmin(c, f64x2.add(v128.load(atX, 32), toRow));
        d = f64x2.pmin(d, f64x2.add(v128.load(atX, 48), toRow));
        atY += 8 * height;
        atZ += 8 * depth;
      }
      v128.store(cell, a, 0);
      v128.store(cell, b, 16);
      v128.store(cell, c, 32);
      v128.store(cell, d, 48);
    }
  }
}
