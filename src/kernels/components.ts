import { lazy } from '../base/collections.js';
import { firstRunFrom, type Mask } from '../volume/mask.js';
import { ownRuns, scratchRuns } from '../volume/scratch-runs.js';
import type { View } from '../volume/view.js';
import { interior, type Reach } from './boundary.js';
import { putResliced } from './reslice.js';
import { intsAt, inWorkspace, putMask, takeMask, type Address, type Kernels } from './workspace.js';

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

/**
 * The largest 4-connected component in each of a view's slices that has one; of equal ones, the first. Their axes are
 * in the view's order. About O(runs).
 */
export const largestOfEachSlice = (mask: Mask, view: View): Component[] =>
  inWorkspace((kernels) => {
    const at = putResliced(kernels, mask, view);
    kernels.keepLargestOfEachSlice(at);
    const { size, runs } = takeMask(at);
    const counts = intsAt(kernels.sliceCounts(at), 3 * size[2]);
    const found: Component[] = [];
    for (let i = 0, first = 0; i < counts.length; first += counts[i], i += 3) {
      if (counts[i] === 0) continue;
      const own = runs.subarray(first, first + counts[i]);
      found.push({ size, runs: own, voxels: counts[i + 1], boundaryVoxels: counts[i + 2] });
    }
    return found;
  });

export const labelRuns = (mask: Mask, reach: Reach): RunLabels =>
  labelsOfForest(mask, ({ faceForest }, at) => faceForest(at, reach === 'volume'));

/** The components that a kernel's union-find forest over the mask's runs stands for. */
export const labelsOfForest = (mask: Mask, plant: (kernels: Kernels, mask: Address) => Address): RunLabels =>
  inWorkspace((kernels) => {
    const at = putMask(mask);
    const forest = plant(kernels, at);
    const count = kernels.numberTrees(at, forest);
    const table = intsAt(kernels.voxelsAndFirsts(at, forest, count), 2 * count).slice();
    const labels = intsAt(forest, mask.runs.length / 2).slice();
    return { labels, count, voxels: table.subarray(0, count), firsts: table.subarray(count) };
  });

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
  return { size, runs: ownRuns(out.subarray(0, length)) };
}

/**
 * Gives any component's runs. The first few are each picked out of the mask. Once that has cost as much as sorting all
 * runs by component would, they are sorted, into one array that the results share.
 */
export function runsByLabel(mask: Mask, labels: RunLabels): (label: number) => Int32Array {
  if (labels.count === 1) return () => mask.runs;
  const sortedRuns = lazy(() => sortedByLabel(mask, labels));
  let passed = 0;
  return (label) => {
    if (passed < 2 * mask.runs.length) {
      const first = firstRunFrom(mask, labels.firsts[label]);
      const { runs, end } = pickedOut(mask, labels, label, first);
      passed += end - first + PICKING_COST;
      return runs;
    }
    const { sorted, ends } = sortedRuns();
    return sorted.subarray(label > 0 ? ends[label - 1] : 0, ends[label]);
  };
}

/** Making an array takes about as long as passing this many entries. */
const PICKING_COST = 200;

/** The runs of a component that begins at index `first`, and the index after its last. */
function pickedOut(
  { runs }: Mask,
  { labels, voxels }: RunLabels,
  label: number,
  first: number,
): { runs: Int32Array; end: number } {
  const out = scratchRuns(Math.min(runs.length - first, 2 * voxels[label]));
  let length = 0;
  let i = first;
  for (let left = voxels[label]; left > 0; i += 2) {
    // This is 1 for a run of the component and else 0, without a branch, which noise would defeat.
    const isOwn = ((labels[i >> 1] ^ label) - 1) >>> 31;
    out[length] = runs[i];
    out[length + 1] = runs[i + 1];
    length += 2 * isOwn;
    left -= (runs[i + 1] - runs[i]) * isOwn;
  }
  return { runs: ownRuns(out.subarray(0, length)), end: i };
}

function sortedByLabel({ runs }: Mask, { labels, count }: RunLabels): { sorted: Int32Array; ends: Int32Array } {
  const ends = new Int32Array(count + 1);
  for (let run = 0; run < labels.length; run++) ends[labels[run] + 1] += 2;
  for (let label = 0; label < count; label++) ends[label + 1] += ends[label];
  const sorted = new Int32Array(runs.length);
  for (let run = 0; run < labels.length; run++) {
    sorted[ends[labels[run]]++] = runs[2 * run];
    sorted[ends[labels[run]]++] = runs[2 * run + 1];
  }
  return { sorted, ends };
}
