// A row of a mask as one bit a voxel, in words of 64.
import { Ints, reserveZeros } from './workspace';

/** The same as `Ints`, for 64-bit words. */
@unmanaged
@final
export class Words {
  [key: number]: i64;

  @inline
  @operator('[]')
  get(index: i32): i64 {
    return load<i64>(changetype<usize>(this) + (usize(index) << 3));
  }

  @inline
  @operator('[]=')
  set(index: i32, value: i64): void {
    store<i64>(changetype<usize>(this) + (usize(index) << 3), value);
  }

  @inline
  from(index: i32): Words {
    return changetype<Words>(changetype<usize>(this) + (usize(index) << 3));
  }
}

export function reserveZeroWords(count: i32): Words {
  return changetype<Words>(reserveZeros(2 * count));
}

/** A row has at least one bit to spare, for the end of a run that fills it. */
export function wordsPerRow(nx: i32): i32 {
  return (nx >> 6) + 1;
}

/** Flips the bit at each end of the runs of one row, from index `first`. Gives the index of the next row's first run. */
export function flipEnds(runs: Ints, first: i32, end: i32, rowStart: i32, nx: i32, row: Words): i32 {
  let i = first;
  for (; i < end && runs[i] < rowStart + nx; i += 2) {
    const start = runs[i] - rowStart;
    const stop = runs[i + 1] - rowStart;
    row[start >> 6] ^= i64(1) << start;
    row[stop >> 6] ^= i64(1) << stop;
  }
  return i;
}

/** Turns a word with a bit at each end of a run into the runs' voxels. `before` is the result for the word before. */
export function betweenEnds(ends: i64, before: i64): i64 {
  let bits = ends ^ (ends << 1);
  bits ^= bits << 2;
  bits ^= bits << 4;
  bits ^= bits << 8;
  bits ^= bits << 16;
  return bits ^ (bits << 32) ^ (before >> 63);
}
