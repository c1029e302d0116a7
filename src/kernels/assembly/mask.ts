import { Ints, releaseTo, reserve } from './workspace';

/** A mask as in src/volume/mask.ts. Its runs follow these four fields. */
@unmanaged
@final
export class Mask {
  nx: i32 = 0;
  ny: i32 = 0;
  nz: i32 = 0;
  /** Two for each run. */
  length: i32 = 0;

  get runs(): Ints {
    return changetype<Ints>(changetype<usize>(this) + offsetof<Mask>());
  }

  /** The number of the row that an offset lies in, counted through all slices. */
  rowOf(offset: i32): i32 {
    return i32(u32(offset) / u32(this.nx));
  }

  sliceOf(offset: i32): i32 {
    return i32(u32(offset) / u32(this.nx * this.ny));
  }

  /** The index after the last run of the slice that the run at index `first` lies in. */
  sliceEnd(first: i32): i32 {
    const runs = this.runs;
    const nextSlice = (this.sliceOf(runs[first]) + 1) * this.nx * this.ny;
    let low = first >> 1;
    for (let high = this.length >> 1; low < high;) {
      const middle = (low + high) >> 1;
      if (runs[2 * middle] < nextSlice) low = middle + 1;
      else high = middle;
    }
    return 2 * low;
  }

  /** Lets the mask that was reserved last grow by `more` entries. */
  makeRoom(more: i32): void {
    releaseTo(changetype<usize>(this.runs));
    reserve(this.length + more, 4);
  }
}

/** A mask whose runs are still to be written. */
export function reserveMask(nx: i32, ny: i32, nz: i32, length: i32): Mask {
  const mask = changetype<Mask>(reserve(1, offsetof<Mask>()));
  mask.nx = nx;
  mask.ny = ny;
  mask.nz = nz;
  mask.length = length;
  mask.makeRoom(0);
  return mask;
}

export function voxelsOfRuns(runs: Ints, first: i32, end: i32): i32 {
  let voxels = 0;
  for (let i = first; i < end; i += 2) voxels += runs[i + 1] - runs[i];
  return voxels;
}
