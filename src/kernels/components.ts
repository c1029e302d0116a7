import { lazy } from '../base/collections.js';
import { scratchRuns } from '../volume/mask-algebra.js';
import { firstRunFrom, slab, voxelCount, type Mask } from '../volume/mask.js';
import { interior, type Reach } from './boundary.js';

export interface Component extends Mask {
  readonly voxels: number;
  /** How many of its voxels have a face neighbour outside it. */
  readonly boundaryVoxels: number;
}

/** A mask's components, numbered by their first voxels. */
export interface RunLabels {
  /** For each run, its component. */
  readonly labels: Int32Array;
  readonly count: number;
  /** For each component, its size and the offset of its first voxel. */
  readonly voxels: Int32Array;
  readonly firsts: Int32Array;
}

/** The 6-connected components of a mask, or the 4-connected ones of each slice, by first voxel. About O(runs). */
export function components(mask: Mask, reach: Reach = 'volume'): Component[] {
  const labels = labelRuns(mask, reach);
  const [runsOf, boundaryVoxels] = [runsByLabel(mask, labels), boundaryCounts(mask, labels, reach)];
  return Array.from(labels.voxels, (voxels, label) => ({
    size: mask.size,
    runs: runsOf(label),
    voxels,
    boundaryVoxels: boundaryVoxels[label],
  }));
}

/** The largest 4-connected component in each slice across z that has one; of equal ones, the first. About O(runs). */
export function largestOfEachSlice(mask: Mask): Component[] {
  const { size } = mask;
  const { labels, count, voxels, firsts } = labelRuns(mask, 'slice');
  const sliceOf = (label: number): number => Math.floor(firsts[label] / (size[0] * size[1]));
  const isLargest = new Uint8Array(count);
  for (let label = 0, best = -1; label < count; label++) {
    const isRival = best >= 0 && sliceOf(best) === sliceOf(label);
    if (isRival && voxels[label] <= voxels[best]) continue;
    if (isRival) isLargest[best] = 0;
    isLargest[(best = label)] = 1;
  }
  const largest = chosenRuns(mask, labels, isLargest);
  const inner = interior(largest, 'slice');
  const found: Component[] = [];
  for (let label = 0; label < count; label++) {
    if (!isLargest[label]) continue;
    const z = sliceOf(label);
    const boundaryVoxels = voxels[label] - voxelCount(slab(inner, z, z));
    found.push({ size, runs: slab(largest, z, z).runs, voxels: voxels[label], boundaryVoxels });
  }
  return found;
}

export function labelRuns(mask: Mask, reach: Reach): RunLabels {
  const [[nx, ny], runs] = [mask.size, mask.runs];
  const parent = new Int32Array(runs.length / 2);
  for (let run = 0; run < parent.length; run++) parent[run] = run;
  for (let first = 0, below = 0; first < runs.length;) {
    const sliceStart = runs[first] - (runs[first] % (nx * ny));
    const end = firstRunFrom(mask, sliceStart + nx * ny);
    joinNeighbours(runs, parent, first, end, first, nx);
    if (reach === 'volume') joinNeighbours(runs, parent, first, end, below, nx * ny);
    [below, first] = [first, end];
  }
  return labelsOfForest(mask, parent);
}

/** Joins each run from index `first` up to `end` to those from index `from` that it touches `shift` offsets earlier. */
function joinNeighbours(
  runs: Int32Array,
  parent: Int32Array,
  first: number,
  end: number,
  from: number,
  shift: number,
): void {
  for (let i = first, j = from; i < end; i += 2) {
    const start = runs[i] - shift;
    const stop = runs[i + 1] - shift;
    while (runs[j + 1] <= start) j += 2;
    if (runs[j] >= stop) continue;
    let root = rootOf(parent, i >> 1);
    for (let k = j; runs[k] < stop; k += 2) {
      const other = rootOf(parent, k >> 1);
      root = parent[root] = parent[other] = Math.min(root, other);
    }
  }
}

export function rootOf(parent: Int32Array, run: number): number {
  while (parent[run] !== run) run = parent[run] = parent[parent[run]];
  return run;
}

/** Turns a union-find forest, in which the lower index is the root, into labels. */
export function labelsOfForest({ runs }: Mask, parent: Int32Array): RunLabels {
  let count = 0;
  for (let run = 0; run < parent.length; run++) {
    // A root takes the next label, and any other run that of its parent. Noise would defeat a branch here.
    const above = parent[run];
    parent[run] = count;
    parent[run] = parent[above];
    count += 1 - ((above - run) >>> 31);
  }
  const [voxels, firsts] = [new Int32Array(count), new Int32Array(count)];
  for (let run = parent.length - 1; run >= 0; run--) {
    voxels[parent[run]] += runs[2 * run + 1] - runs[2 * run];
    firsts[parent[run]] = runs[2 * run];
  }
  return { labels: parent, count, voxels, firsts };
}

/** For each component, how many of its voxels are on its boundary. */
export function boundaryCounts(mask: Mask, { labels, voxels }: RunLabels, reach: Reach): Int32Array {
  const [runs, inner, counts] = [mask.runs, interior(mask, reach).runs, voxels.slice()];
  for (let i = 0, run = 0; i < inner.length; i += 2) {
    while (runs[2 * run + 1] <= inner[i]) run++;
    counts[labels[run]] -= inner[i + 1] - inner[i];
  }
  return counts;
}

/** The runs whose labels are chosen. */
export function chosenRuns({ size, runs }: Mask, labels: Int32Array, isChosen: Uint8Array): Mask {
  const out = scratchRuns(runs.length);
  let length = 0;
  for (let run = 0; run < labels.length; run++) {
    out[length] = runs[2 * run];
    out[length + 1] = runs[2 * run + 1];
    length += 2 * isChosen[labels[run]];
  }
  return { size, runs: out.slice(0, length) };
}

/** Gives any component's runs. The first call sorts all runs by component, into one array that the results share. */
export function runsByLabel({ runs }: Mask, { labels, count }: RunLabels): (label: number) => Int32Array {
  if (count === 1) return () => runs;
  const sortedRuns = lazy(() => {
    const ends = new Int32Array(count + 1);
    for (let run = 0; run < labels.length; run++) ends[labels[run] + 1] += 2;
    for (let label = 0; label < count; label++) ends[label + 1] += ends[label];
    const sorted = new Int32Array(runs.length);
    for (let run = 0; run < labels.length; run++) {
      sorted[ends[labels[run]]++] = runs[2 * run];
      sorted[ends[labels[run]]++] = runs[2 * run + 1];
    }
    return { sorted, ends };
  });
  return (label) => {
    const { sorted, ends } = sortedRuns();
    return sorted.subarray(label > 0 ? ends[label - 1] : 0, ends[label]);
  };
}
