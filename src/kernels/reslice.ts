import type { Mask } from '../volume/mask.js';
import { inViewOrder, type View } from '../volume/view.js';
import { betweenEnds, lowestBit } from './bit-erosion.js';

/** A mask with its axes in a view's order (u, v, across), so that the view's slices lie across z. O(surface). */
export function reslice(mask: Mask, view: View): Mask {
  if (view === 'axial') return mask;
  return { size: inViewOrder(mask.size, view), runs: view === 'coronal' ? coronalRuns(mask) : sagittalRuns(mask) };
}

/** The runs stay whole; a stable counting sort by y puts their rows in order. */
function coronalRuns({ size: [nx, ny, nz], runs }: Mask): Int32Array {
  const next = new Int32Array(ny + 1);
  for (let i = 0; i < runs.length; ) {
    const row = (runs[i] / nx) | 0;
    const first = i;
    while (i < runs.length && runs[i] < (row + 1) * nx) i += 2;
    next[(row % ny) + 1] += i - first;
  }
  for (let y = 0; y < ny; y++) next[y + 1] += next[y];
  const out = new Int32Array(runs.length);
  for (let i = 0; i < runs.length; ) {
    const row = (runs[i] / nx) | 0;
    const y = row % ny;
    const shift = nx * (((row / ny) | 0) + nz * y - row);
    let at = next[y];
    for (; i < runs.length && runs[i] < (row + 1) * nx; i += 2) {
      out[at++] = runs[i] + shift;
      out[at++] = runs[i + 1] + shift;
    }
    next[y] = at;
  }
  return out;
}

/** Runs along y begin and end where a voxel differs from the one before it; a stable counting sort by x pairs them up. */
function sagittalRuns(mask: Mask): Int32Array {
  const next = new Int32Array(mask.size[0] + 1);
  sortFaces(mask, next.subarray(1), null);
  for (let x = 1; x < next.length; x++) next[x] += next[x - 1];
  const out = new Int32Array(next[next.length - 1]);
  sortFaces(mask, next, out);
  return out;
}

/** For each face across y between the mask and its outside, advances `next[x]`, and writes it there if `out` is given. */
function sortFaces({ size: [nx, ny, nz], runs }: Mask, next: Int32Array, out: Int32Array | null): void {
  // A bit for each end of a run in a row or in the row before it. Between such bits, the two rows differ.
  const ends = new Int32Array((nx >> 5) + 1);
  function markEnds(first: number, row: number): number {
    let i = first;
    for (const rowStart = row * nx; i < runs.length && runs[i] < rowStart + nx; i += 2) {
      const start = runs[i] - rowStart;
      const end = runs[i + 1] - rowStart;
      ends[start >> 5] ^= 1 << start;
      ends[end >> 5] ^= 1 << end;
    }
    return i;
  }
  function writeFaces(row: number): void {
    for (let word = 0, carry = 0; word < ends.length; word++) {
      let bits = ends[word];
      if ((bits | carry) === 0) continue;
      ends[word] = 0;
      bits = betweenEnds(bits, carry);
      carry = bits >>> 31;
      for (; bits !== 0; bits &= (bits - 1) | 0) {
        const x = 32 * word + lowestBit(bits);
        const at = next[x]++;
        if (out) out[at] = row + ny * nz * x;
      }
    }
  }
  for (let first = 0, row = -1; first < runs.length; ) {
    const before = row;
    row = (runs[first] / nx) | 0;
    if (row !== before + 1 || row % ny === 0) writeFaces(before + 1);
    const end = markEnds(first, row);
    writeFaces(row);
    markEnds(first, row);
    first = end;
    if (first === runs.length) writeFaces(row + 1);
  }
}
