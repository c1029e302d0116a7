import { eroded } from './boundary';
import { joinAtCorners, joinSlices, plantSlice } from './forest';
import { Mask, voxelsOfRuns } from './mask';
import { Ints, releaseTo, reserveInts, reserveZeros, stackTop } from './workspace';

/** The forest of the 6-connected components, or of the 4-connected ones of each slice. */
export function faceForest(mask: Mask, reachesAcrossZ: bool): Ints {
  const parent = reserveInts(mask.length >> 1);
  for (let first = 0, below = 0; first < mask.length;) {
    const end = mask.sliceEnd(first);
    plantSlice(mask.runs, first, end, mask.nx, parent);
    if (reachesAcrossZ) joinSlices(mask.runs, below, first, end, mask.nx * mask.ny, parent);
    below = first;
    first = end;
  }
  return parent;
}

/** The forest of the 26-connected components. */
export function cornerForest(mask: Mask): Ints {
  const parent = faceForest(mask, false);
  joinAtCorners(mask, -1, 0, parent);
  for (let dy = -1; dy <= 1; dy++) joinAtCorners(mask, dy, -1, parent);
  return parent;
}

/** Replaces each run's parent by the number of its component, and gives the count of components. */
export function numberTrees(mask: Mask, parent: Ints): i32 {
  let count = 0;
  for (let run = 0, runs = mask.length >> 1; run < runs; run++) {
    // Without a branch: a root reads its own new number back, and any other run that of its parent, which came earlier.
    const former = parent[run];
    parent[run] = count;
    parent[run] = parent[former];
    count += i32(former === run);
  }
  return count;
}

/** Each component's count of voxels, and after these each one's first offset. */
export function voxelsAndFirsts(mask: Mask, labels: Ints, count: i32): Ints {
  const runs = mask.runs;
  const table = reserveZeros(2 * count);
  for (let i = mask.length - 2; i >= 0; i -= 2) {
    table[labels[i >> 1]] += runs[i + 1] - runs[i];
    table[count + labels[i >> 1]] = runs[i];
  }
  return table;
}

/** Moves the runs of a slice's largest 4-connected component to `out`, and gives the entries that they take. */
function keepLargest(runs: Ints, length: i32, nx: i32, out: Ints): i32 {
  const top = stackTop();
  const roots = reserveInts(length >> 1);
  const voxels = reserveZeros(length >> 1);
  plantSlice(runs, 0, length, nx, roots);
  for (let i = 0; i < length; i += 2) voxels[roots[i >> 1]] += runs[i + 1] - runs[i];
  let largest = 0;
  for (let run = 1; run < length >> 1; run++) if (voxels[run] > voxels[largest]) largest = run;
  let kept = 0;
  for (let i = 2 * largest, left = voxels[largest]; left > 0; i += 2) {
    const isOwn = i32(roots[i >> 1] === largest);
    const start = runs[i];
    const end = runs[i + 1];
    out[kept] = start;
    out[kept + 1] = end;
    kept += 2 * isOwn;
    left -= (end - start) * isOwn;
  }
  releaseTo(top);
  return kept;
}

/** Leaves only the largest 4-connected component of each slice in the mask; of equal ones, the first. */
export function keepLargestOfEachSlice(mask: Mask): void {
  let kept = 0;
  for (let first = 0; first < mask.length;) {
    const end = mask.sliceEnd(first);
    kept += keepLargest(mask.runs.from(first), end - first, mask.nx, mask.runs.from(kept));
    first = end;
  }
  mask.length = kept;
}

/** For each slice: the entries that its runs take, its voxels, and those of them on its boundary within the slice. */
export function sliceCounts(mask: Mask): Ints {
  const table = reserveZeros(3 * mask.nz);
  const inner = eroded(mask, false, false);
  for (let first = 0; first < mask.length; first = mask.sliceEnd(first)) {
    const end = mask.sliceEnd(first);
    const row = table.from(3 * mask.sliceOf(mask.runs[first]));
    row[0] = end - first;
    row[1] = voxelsOfRuns(mask.runs, first, end);
    row[2] = row[1];
  }
  for (let first = 0; first < inner.length; first = inner.sliceEnd(first)) {
    table[3 * inner.sliceOf(inner.runs[first]) + 2] -= voxelsOfRuns(inner.runs, first, inner.sliceEnd(first));
  }
  return table;
}
