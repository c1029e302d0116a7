import type { Mask } from '../volume/mask.js';
import { interior, type Reach } from './boundary.js';

export interface Component extends Mask {
  readonly voxels: number;
  /** How many of its voxels have a face neighbour outside it. */
  readonly boundaryVoxels: number;
}

/** The 6-connected components of a mask, or the 4-connected ones of each slice, by first voxel. About O(runs). */
export function components(mask: Mask, reach: Reach = 'volume'): Component[] {
  const { size, runs } = mask;
  const labelled = labelRuns(mask, reach);
  const { labels, count, voxels } = labelled;
  const parts = partsOf(mask, labelled);

  const inner = interior(mask, reach).runs;
  const innerVoxels = new Int32Array(count);
  for (let i = 0, run = 0; i < inner.length; i += 2) {
    while (runs[2 * run + 1] <= inner[i]) run++;
    innerVoxels[labels[run]] += inner[i + 1] - inner[i];
  }

  return parts.map(({ runs }, label) => ({
    size,
    runs,
    voxels: voxels[label],
    boundaryVoxels: voxels[label] - innerVoxels[label],
  }));
}

/** A mask's components, numbered by their first voxels. */
export interface RunLabels {
  /** For each run, its component. */
  readonly labels: Int32Array;
  readonly count: number;
  /** For each component, its size. */
  readonly voxels: Int32Array;
}

/** Turns a union-find forest, in which the lower index is the root, into labels. */
export function labelsOfForest({ runs }: Mask, parent: Int32Array): RunLabels {
  let count = 0;
  for (let run = 0; run < parent.length; run++) parent[run] = parent[run] === run ? count++ : parent[parent[run]];
  const voxels = new Int32Array(count);
  for (let run = 0; run < parent.length; run++) voxels[parent[run]] += runs[2 * run + 1] - runs[2 * run];
  return { labels: parent, count, voxels };
}

/** A mask for each label. They share one array. */
export function partsOf({ size, runs }: Mask, { labels, count }: RunLabels): Mask[] {
  const starts = new Int32Array(count + 1);
  for (let run = 0; run < labels.length; run++) starts[labels[run] + 1] += 2;
  for (let label = 0; label < count; label++) starts[label + 1] += starts[label];
  const sorted = new Int32Array(runs.length);
  const next = starts.slice();
  for (let run = 0; run < labels.length; run++) {
    sorted[next[labels[run]]++] = runs[2 * run];
    sorted[next[labels[run]]++] = runs[2 * run + 1];
  }
  return Array.from({ length: count }, (_, label) => ({
    size,
    runs: sorted.subarray(starts[label], starts[label + 1]),
  }));
}

/** Each run's component, numbered by first voxel, through union-find in which the lower index is the root. */
function labelRuns(mask: Mask, reach: Reach): RunLabels {
  const [[nx, ny], runs] = [mask.size, mask.runs];
  const parent = new Int32Array(runs.length / 2);
  for (let run = 0; run < parent.length; run++) parent[run] = run;
  joinNeighbours(runs, parent, nx, nx * ny);
  if (reach === 'volume') joinNeighbours(runs, parent, nx * ny, 0);
  return labelsOfForest(mask, parent);
}

/** Joins each run to those that it touches `shift` offsets earlier, but never across a multiple of `period`. */
function joinNeighbours(runs: Int32Array, parent: Int32Array, shift: number, period: number): void {
  for (let i = 0, j = 0; i < runs.length; i += 2) {
    const start = runs[i] - shift;
    const end = runs[i + 1] - shift;
    while (runs[j + 1] <= start) j += 2;
    if (runs[j] >= end || (period > 0 && runs[i] % period < shift)) continue;
    for (let k = j; runs[k] < end; k += 2) {
      const a = rootOf(parent, i >> 1);
      const b = rootOf(parent, k >> 1);
      parent[Math.max(a, b)] = Math.min(a, b);
    }
  }
}

export function rootOf(parent: Int32Array, run: number): number {
  while (parent[run] !== run) run = parent[run] = parent[parent[run]];
  return run;
}
