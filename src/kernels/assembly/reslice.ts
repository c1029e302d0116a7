// A mask with its axes in the order of the coronal or the sagittal view. Both are stable counting sorts.
import { betweenEnds, flipEnds, reserveZeroWords, Words, wordsPerRow } from './bit-rows';
import { Mask, reserveMask } from './mask';
import { Ints, releaseTo, reserveZeros, stackTop } from './workspace';

/** Turns counts into the places at which each kind begins, and gives their sum. */
function accumulate(counts: Ints, kinds: i32): i32 {
  let total = 0;
  for (let kind = 0; kind < kinds; kind++) {
    const count = counts[kind];
    counts[kind] = total;
    total += count;
  }
  return total;
}

/**
 * For each run of the slice that begins at index `first`, advances `next` at its y, and writes it there unless `out` is
 * null. Gives the index at which the next slice begins.
 */
function sortRows(mask: Mask, first: i32, next: Ints, out: Ints | null): i32 {
  const end = mask.sliceEnd(first);
  const nx = mask.nx;
  const runs = mask.runs;
  const z = mask.sliceOf(runs[first]);
  for (let i = first; i < end;) {
    const row = mask.rowOf(runs[i]);
    const y = row - z * mask.ny;
    const shift = nx * (z + mask.nz * y - row);
    let at = next[y];
    for (const rowEnd = (row + 1) * nx; i < end && runs[i] < rowEnd; i += 2, at += 2) {
      if (out === null) continue;
      out[at] = runs[i] + shift;
      out[at + 1] = runs[i + 1] + shift;
    }
    next[y] = at;
  }
  return end;
}

/** The runs stay whole, and only their rows are put in order. */
export function coronal(mask: Mask): Mask {
  const next = reserveZeros(mask.ny);
  for (let i = 0; i < mask.length;) i = sortRows(mask, i, next, null);
  const out = reserveMask(mask.nx, mask.nz, mask.ny, accumulate(next, mask.ny));
  for (let i = 0; i < mask.length;) i = sortRows(mask, i, next, out.runs);
  return out;
}

/**
 * Sorts the voxels in which a row differs from the one before: at each, a run along y begins or ends. `ends` has the
 * ends of both rows' runs flipped into it, and is cleared.
 */
function sortFacesOfRow(mask: Mask, ends: Words, row: i32, next: Ints, out: Ints | null): void {
  const rows = mask.ny * mask.nz;
  let differing: i64 = 0;
  for (let word = 0, words = wordsPerRow(mask.nx); word < words; word++) {
    if (ends[word] === 0 && differing >= 0) continue;
    differing = betweenEnds(ends[word], differing);
    ends[word] = 0;
    for (let bits = differing; bits !== 0; bits &= bits - 1) {
      const x = 64 * word + i32(ctz(bits));
      const at = next[x];
      next[x] = at + 1;
      if (out !== null) out[at] = row + rows * x;
    }
  }
}

/** The same as `sortRows`, for the faces across y between a slice's voxels and their outside, which go by their x. */
function sortFaces(mask: Mask, first: i32, next: Ints, out: Ints | null): i32 {
  const end = mask.sliceEnd(first);
  const top = stackTop();
  const nx = mask.nx;
  const words = wordsPerRow(nx);
  let ends = reserveZeroWords(words);
  let laterEnds = reserveZeroWords(words);
  let row = -1;
  for (let i = first; i < end;) {
    const before = row;
    row = mask.rowOf(mask.runs[i]);
    if (row !== before + 1) sortFacesOfRow(mask, ends, before + 1, next, out);
    i = flipEnds(mask.runs, i, end, row * nx, nx, laterEnds);
    for (let word = 0; word < words; word++) ends[word] ^= laterEnds[word];
    sortFacesOfRow(mask, ends, row, next, out);
    const cleared = ends;
    ends = laterEnds;
    laterEnds = cleared;
  }
  sortFacesOfRow(mask, ends, row + 1, next, out);
  releaseTo(top);
  return end;
}

/** Runs along y begin and end where a voxel differs from the one in the row before it. */
export function sagittal(mask: Mask): Mask {
  const next = reserveZeros(mask.nx);
  for (let i = 0; i < mask.length;) i = sortFaces(mask, i, next, null);
  const out = reserveMask(mask.ny, mask.nz, mask.nx, accumulate(next, mask.nx));
  for (let i = 0; i < mask.length;) i = sortFaces(mask, i, next, out.runs);
  return out;
}
