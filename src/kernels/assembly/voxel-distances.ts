// Exact distances from scattered voxels to a target. The voxels are halved again and again, and each half keeps only the
// candidates that may be nearest to one of its voxels. Once few are left, each voxel is compared with each candidate.
import { Candidates, candidatesOf, narrowedTo } from './candidates';
import { Mask, voxelsOfRuns } from './mask';
import { longestAxis, spacingX, spacingY, spacingZ, squaredMm2 } from './spacing';
import { releaseTo, reserve, stackTop } from './workspace';

/** A voxel takes four integers: x, y, z, and the address of its result. */
const VOXEL_BYTES: usize = 16;

/** Halving stops at this many voxels, or this many candidates. */
const FEW_VOXELS: usize = 16;
const FEW_CANDIDATES = 16;

/** Writes the squared distance in mm² from each voxel of `from` to the target. Neither mask is empty. */
export function measureByVoxels(from: Mask, target: Mask, out: usize): void {
  const first = reserve(voxelsOfRuns(from.runs, 0, from.length), i32(VOXEL_BYTES));
  let end = first;
  // A result takes half the bytes of a listed voxel.
  for (let i = 0; i < from.length; i = from.sliceEnd(i)) {
    end = listVoxels(from, i, from.sliceEnd(i), end, out + ((end - first) >> 1));
  }
  halve(first, end, candidatesOf(target));
}

/** Lists the voxels of one slice at an address, and gives the address after them. */
function listVoxels(from: Mask, first: i32, end: i32, at: usize, result: usize): usize {
  const runs = from.runs;
  const z = from.sliceOf(runs[first]);
  for (let i = first; i < end; i += 2) {
    const row = from.rowOf(runs[i]);
    let voxel = i32x4(runs[i] - row * from.nx, row - z * from.ny, z, i32(result));
    for (let left = runs[i + 1] - runs[i]; left > 0; left--, at += VOXEL_BYTES, result += 8) {
      v128.store(at, voxel);
      voxel = i32x4.add(voxel, i32x4(1, 0, 0, 8));
    }
  }
  return at;
}

function halve(first: usize, end: usize, wider: Candidates): void {
  let low = v128.load(first);
  let high = low;
  for (let at = first; at < end; at += VOXEL_BYTES) {
    low = i32x4.min_s(low, v128.load(at));
    high = i32x4.max_s(high, v128.load(at));
  }
  const top = stackTop();
  const candidates = narrowedTo(low, high, wider);
  if (end - first <= FEW_VOXELS * VOXEL_BYTES || candidates.count <= FEW_CANDIDATES) compareAll(first, end, candidates);
  else {
    const middle = partition(first, end, low, high);
    halve(first, middle, candidates);
    halve(middle, end, candidates);
  }
  releaseTo(top);
}

/** Cuts the voxels' box across its longest side, and gives the address at which the second half begins. */
function partition(first: usize, end: usize, low: v128, high: v128): usize {
  const axis = longestAxis(i32x4.sub(high, low));
  const cut = i32x4.shr_s(i32x4.add(low, high), 1);
  let middle = first;
  for (let at = first; at < end; at += VOXEL_BYTES) {
    const voxel = v128.load(at);
    v128.store(at, v128.load(middle));
    v128.store(middle, voxel);
    middle += usize((~i32x4.bitmask(i32x4.gt_s(voxel, cut)) >> axis) & 1) * VOXEL_BYTES;
  }
  return middle;
}

function asDoubles(floats: usize, count: i32): usize {
  const doubles = reserve(count + 1, 8);
  for (let at: usize = 0; at < usize(count) << 2; at += 8) {
    v128.store(doubles + 2 * at, f64x2.promote_low_f32x4(v128.load64_zero(floats + at)));
  }
  return doubles;
}

/** The terms are added in the order that every other distance has, so that all give the same bits. */
function compareAll(first: usize, end: usize, candidates: Candidates): void {
  const xs = asDoubles(candidates.xs, candidates.count);
  const ys = asDoubles(candidates.ys, candidates.count);
  const zs = asDoubles(candidates.zs, candidates.count);
  const bytes = usize(candidates.count) << 3;
  const alongX = f64x2.splat(spacingX);
  const alongY = f64x2.splat(spacingY);
  const alongZ = f64x2.splat(spacingZ);
  for (let voxel = first; voxel < end; voxel += 2 * VOXEL_BYTES) {
    const other = min(voxel + VOXEL_BYTES, end - VOXEL_BYTES);
    const x = f64x2(f64(load<i32>(voxel, 0)), f64(load<i32>(other, 0)));
    const y = f64x2(f64(load<i32>(voxel, 4)), f64(load<i32>(other, 4)));
    const z = f64x2(f64(load<i32>(voxel, 8)), f64(load<i32>(other, 8)));
    let least = f64x2.splat(Infinity);
    for (let at: usize = 0; at < bytes; at += 8) {
      const toRow = f64x2.add(
        squaredMm2(y, v128.load64_splat(ys + at), alongY),
        squaredMm2(z, v128.load64_splat(zs + at), alongZ),
      );
      least = f64x2.pmin(least, f64x2.add(squaredMm2(x, v128.load64_splat(xs + at), alongX), toRow));
    }
    v128.store64_lane(load<usize>(voxel, 12), least, 0);
    v128.store64_lane(load<usize>(other, 12), least, 1);
  }
}
