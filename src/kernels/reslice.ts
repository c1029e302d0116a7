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
  for (let i = 0; i < runs.length;) {
    const row = (runs[i] / nx) | 0;
    const first = i;
    while (i < runs.length && runs[i] < (row + 1) * nx) i += 2;
    next[(row % ny) + 1] += i - first;
  }
  for (let y = 0; y < ny; y++) next[y + 1] += next[y];
  const out = new Int32Array(runs.length);
  for (let i = 0; i < runs.length;) {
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
  let [ends, laterEnds] = [new Int32Array((nx >> 5) + 1), new Int32Array((nx >> 5) + 1)];
  let row = -1;
  for (let i = 0; i < runs.length;) {
    const before = row;
    row = (runs[i] / nx) | 0;
    if (row !== before + 1 || row % ny === 0) writeFaces(ends, before + 1, ny * nz, next, out);
    for (const rowStart = row * nx; i < runs.length && runs[i] < rowStart + nx; i += 2) {
      const start = runs[i] - rowStart;
      const end = runs[i + 1] - rowStart;
      laterEnds[start >> 5] ^= 1 << start;
      laterEnds[end >> 5] ^= 1 << end;
    }
    for (let word = 0; word < ends.length; word++) ends[word] ^= laterEnds[word];
    writeFaces(ends, row, ny * nz, next, out);
    const cleared = ends;
    ends = laterEnds;
    laterEnds = cleared;
  }
  writeFaces(ends, row + 1, ny * nz, next, out);
}

/** Writes the faces before one row, and clears `ends`. */
function writeFaces(ends: Int32Array, row: number, rows: number, next: Int32Array, out: Int32Array | null): void {
  for (let word = 0, carry = 0; word < ends.length; word++) {
    if ((ends[word] | carry) === 0) continue;
    let bits = betweenEnds(ends[word], carry);
    carry = bits >>> 31;
    ends[word] = 0;
    for (; bits !== 0; bits &= (bits - 1) | 0) {
      const x = 32 * word + lowestBit(bits);
      const at = next[x]++;
      if (out !== null) out[at] = row + rows * x;
    }
  }
}
