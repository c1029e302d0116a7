// The voxels of a target that may be the nearest one for some voxel in a box.
import { Mask, voxelsOfRuns } from './mask';
import { weights } from './spacing';
import { reserve } from './workspace';

/** The coordinates are 32-bit floats, in one array for each axis. Each array is padded with four distant voxels. */
@unmanaged
export class Candidates {
  xs: usize = 0;
  ys: usize = 0;
  zs: usize = 0;
  count: i32 = 0;
}

const DISTANT: f32 = 1e15;

/** A candidate is dropped only if it loses by this factor, which is far beyond the rounding of 32-bit floats. */
const SAFETY: f32 = 0.99999;

function reserveCandidates(most: i32): Candidates {
  const candidates = changetype<Candidates>(reserve(1, offsetof<Candidates>()));
  candidates.xs = reserve(most + 4, 4);
  candidates.ys = reserve(most + 4, 4);
  candidates.zs = reserve(most + 4, 4);
  return candidates;
}

function finish(candidates: Candidates, bytes: usize): Candidates {
  candidates.count = i32(bytes >> 2);
  v128.store(candidates.xs + bytes, f32x4.splat(DISTANT));
  v128.store(candidates.ys + bytes, f32x4.splat(DISTANT));
  v128.store(candidates.zs + bytes, f32x4.splat(DISTANT));
  return candidates;
}

/** All voxels of a mask. */
export function candidatesOf(mask: Mask): Candidates {
  const runs = mask.runs;
  const length = mask.length;
  const nx = mask.nx;
  const ny = mask.ny;
  const all = reserveCandidates(voxelsOfRuns(runs, 0, length));
  const xs = all.xs;
  const ys = all.ys;
  const zs = all.zs;
  let at: usize = 0;
  for (let i = 0; i < length;) {
    const row = u32(runs[i]) / u32(nx);
    const rowStart = i32(row) * nx;
    const y = f32x4.splat(f32(row % u32(ny)));
    const z = f32x4.splat(f32(row / u32(ny)));
    for (; i < length && runs[i] < rowStart + nx; i += 2) {
      const end = at + (usize(runs[i + 1] - runs[i]) << 2);
      // Four voxels are written at a time, and the next run overwrites those that were too many.
      for (let x = f32x4.add(f32x4.splat(f32(runs[i] - rowStart)), f32x4(0, 1, 2, 3)); at < end; at += 16) {
        v128.store(xs + at, x);
        v128.store(ys + at, y);
        v128.store(zs + at, z);
        x = f32x4.add(x, f32x4.splat(4));
      }
      at = end;
    }
  }
  return finish(all, at);
}

/** For each choice among four lanes, the order of bytes that moves the chosen lanes to the front. */
const PACKINGS = memory.data(16 * 16, 16);
for (let chosen = 0; chosen < 16; chosen++) {
  for (let lane = 0, place = 0; lane < 4; lane++) {
    if (chosen & (1 << lane)) store<i32>(PACKINGS + 16 * chosen + 4 * place++, 0x03020100 + 0x04040404 * lane);
  }
}

function weightedSquare(a: v128, b: v128, weight: v128): v128 {
  const gap = f32x4.sub(a, b);
  return f32x4.mul(f32x4.mul(gap, gap), weight);
}

function weightedGap(a: v128, b: v128, weight: v128): v128 {
  return f32x4.mul(f32x4.abs(f32x4.sub(a, b)), weight);
}

function spreadX(xyz: v128): v128 {
  return f32x4.splat(f32x4.extract_lane(xyz, 0));
}

function spreadY(xyz: v128): v128 {
  return f32x4.splat(f32x4.extract_lane(xyz, 1));
}

function spreadZ(xyz: v128): v128 {
  return f32x4.splat(f32x4.extract_lane(xyz, 2));
}

/** Writes each candidate's squared distance to a point, and gives the byte at which the least of them stands. */
function nearestTo(point: v128, candidates: Candidates, squared: usize): usize {
  const xs = candidates.xs;
  const ys = candidates.ys;
  const zs = candidates.zs;
  const x = spreadX(point);
  const y = spreadY(point);
  const z = spreadZ(point);
  const weightX = spreadX(weights);
  const weightY = spreadY(weights);
  const weightZ = spreadZ(weights);
  let least = f32x4.splat(Infinity);
  let places = i32x4.splat(0);
  for (let at: usize = 0, end = usize(candidates.count) << 2; at < end; at += 16) {
    const own = f32x4.add(
      f32x4.add(weightedSquare(v128.load(xs + at), x, weightX), weightedSquare(v128.load(ys + at), y, weightY)),
      weightedSquare(v128.load(zs + at), z, weightZ),
    );
    v128.store(squared + at, own);
    places = i32x4.max_s(places, v128.and(i32x4.splat(i32(at)), f32x4.lt(own, least)));
    least = f32x4.pmin(least, own);
  }
  let ofAll = f32x4.pmin(least, v128.shuffle<f32>(least, least, 2, 3, 0, 1));
  ofAll = f32x4.pmin(ofAll, v128.shuffle<f32>(ofAll, ofAll, 1, 0, 3, 2));
  const laneBytes = ctz(i32x4.bitmask(f32x4.eq(least, ofAll))) << 2;
  return i32x4.extract_lane(i8x16.swizzle(places, i32x4.splat(0x03020100 + 0x01010101 * laneBytes)), 0) + laneBytes;
}

/**
 * Drops each candidate that loses, everywhere in a box, to the one that is nearest to the box's centre (the filtering
 * of Kanungo et al., 2002). The box runs from the voxel `lowVoxel` to `highVoxel`.
 */
export function narrowedTo(lowVoxel: v128, highVoxel: v128, candidates: Candidates): Candidates {
  const low = f32x4.convert_i32x4_s(lowVoxel);
  const high = f32x4.convert_i32x4_s(highVoxel);
  const kept = reserveCandidates(candidates.count);
  const xs = candidates.xs;
  const ys = candidates.ys;
  const zs = candidates.zs;
  const keptXs = kept.xs;
  const keptYs = kept.ys;
  const keptZs = kept.zs;
  // The distances wait in the array of kept x, whose writing never overtakes their reading.
  const squared = keptXs;
  const best = nearestTo(f32x4.mul(f32x4.add(low, high), f32x4.splat(0.5)), candidates, squared);
  const bestSquared = v128.load32_splat(squared + best);
  const bestX = v128.load32_splat(xs + best);
  const bestY = v128.load32_splat(ys + best);
  const bestZ = v128.load32_splat(zs + best);
  // Between the centre and a corner, a rival gains this much on the best for each voxel that they are apart.
  const gains = f32x4.mul(f32x4.sub(high, low), weights);
  const gainX = spreadX(gains);
  const gainY = spreadY(gains);
  const gainZ = spreadZ(gains);
  const safety = f32x4.splat(SAFETY);
  let bytes: usize = 0;
  for (let at: usize = 0, end = usize(candidates.count) << 2; at < end; at += 16) {
    const x = v128.load(xs + at);
    const y = v128.load(ys + at);
    const z = v128.load(zs + at);
    const mostSquared = f32x4.add(
      f32x4.add(bestSquared, weightedGap(x, bestX, gainX)),
      f32x4.add(weightedGap(y, bestY, gainY), weightedGap(z, bestZ, gainZ)),
    );
    const chosen = i32x4.bitmask(f32x4.le(f32x4.mul(v128.load(squared + at), safety), mostSquared));
    const packing = v128.load(PACKINGS + 16 * chosen);
    v128.store(keptXs + bytes, i8x16.swizzle(x, packing));
    v128.store(keptYs + bytes, i8x16.swizzle(y, packing));
    v128.store(keptZs + bytes, i8x16.swizzle(z, packing));
    bytes += popcnt(chosen) << 2;
  }
  return finish(kept, bytes);
}
