// Grady, "Random walks for image segmentation" (2006), with the intensity prior of his 2005 paper.
import { forEachEdge, type Lattice } from './lattice.js';

/** A cell's seed: it is to have the intended value, it is to stay as it is, or the walk decides. */
export const [CHANGE, KEEP, FREE] = [1, 0, 2];

/** No edge is wholly shut, which keeps the system well conditioned. */
const LEAST_WEIGHT = 1e-3;
const TOLERANCE = 1e-4;
const MAX_ITERATIONS = 400;

/**
 * For each axis, the weight of each cell's edge to the next: exp(−β·Δ²) over the squared spacing, where Δ is the step
 * in intensity as a multiple of the root mean square of all steps. Δ² is the mean over the channels that vary.
 */
export function edgeWeights(lattice: Lattice, channels: readonly Float64Array[], beta: number): Float64Array[] {
  return lattice.spacing.map((mm, axis) => {
    const weights = new Float64Array(lattice.cells);
    let varying = 0;
    for (const values of channels) {
      let total = 0;
      forEachEdge(lattice, axis, (cell, next) => (total += (values[cell] - values[next]) ** 2));
      if (total === 0) continue;
      varying++;
      const scale = (beta * lattice.cells) / total;
      forEachEdge(lattice, axis, (cell, next) => (weights[cell] += scale * (values[cell] - values[next]) ** 2));
    }
    const share = 1 / Math.max(varying, 1);
    forEachEdge(lattice, axis, (cell) => (weights[cell] = (Math.exp(-share * weights[cell]) + LEAST_WEIGHT) / mm ** 2));
    return weights;
  });
}

/** Each free cell is also tied, with `weight`, to its own chance of being one to change. */
export interface Prior {
  readonly chances: Float64Array;
  readonly weight: number;
}

/** The Laplacian's rows for the free cells: six neighbours each, of which seeds have moved to the right-hand side. */
interface System {
  readonly neighbours: Int32Array;
  readonly weights: Float64Array;
  readonly diagonal: Float64Array;
  readonly rightSide: Float64Array;
}

/** Each cell's chance that a walker from it meets a CHANGE seed before a KEEP seed. */
export function walk(lattice: Lattice, edges: Float64Array[], seeds: Uint8Array, prior: Prior): Float64Array {
  const rows = new Int32Array(seeds.length);
  let count = 0;
  for (let cell = 0; cell < seeds.length; cell++) rows[cell] = seeds[cell] === FREE ? count++ : -1;
  const system = {
    neighbours: new Int32Array(6 * count),
    weights: new Float64Array(6 * count),
    diagonal: new Float64Array(count).fill(prior.weight),
    rightSide: prior.chances.filter((_, cell) => rows[cell] >= 0).map((chance) => chance * prior.weight),
  };
  const link = (cell: number, other: number, side: number, weight: number): void => {
    const row = rows[cell];
    if (row < 0) return;
    system.diagonal[row] += weight;
    if (rows[other] < 0) system.rightSide[row] += weight * seeds[other];
    else [system.neighbours[6 * row + side], system.weights[6 * row + side]] = [rows[other], weight];
  };
  edges.forEach((weights, axis) =>
    forEachEdge(lattice, axis, (cell, next) => {
      link(cell, next, 2 * axis, weights[cell]);
      link(next, cell, 2 * axis + 1, weights[cell]);
    }),
  );
  const solution = conjugateGradients(system);
  const chances = new Float64Array(seeds);
  for (let cell = 0; cell < seeds.length; cell++) if (rows[cell] >= 0) chances[cell] = solution[rows[cell]];
  return chances;
}

/** Solves the system with its diagonal as the preconditioner. O(free cells) an iteration. */
function conjugateGradients({ neighbours, weights, diagonal, rightSide }: System): Float64Array {
  const count = diagonal.length;
  const [solution, direction, product] = [new Float64Array(count), new Float64Array(count), new Float64Array(count)];
  const residual = rightSide.slice();
  let size = residual.reduce((total, value, row) => total + (value * value) / diagonal[row], 0);
  const goal = TOLERANCE ** 2 * size;
  for (let iteration = 0, kept = 0; iteration < MAX_ITERATIONS && size > goal; iteration++) {
    for (let row = 0; row < count; row++) direction[row] = residual[row] / diagonal[row] + kept * direction[row];
    let curvature = 0;
    for (let row = 0; row < count; row++) {
      let value = diagonal[row] * direction[row];
      for (let at = 6 * row; at < 6 * row + 6; at++) value -= weights[at] * direction[neighbours[at]];
      product[row] = value;
      curvature += value * direction[row];
    }
    const step = size / curvature;
    let nextSize = 0;
    for (let row = 0; row < count; row++) {
      solution[row] += step * direction[row];
      residual[row] -= step * product[row];
      nextSize += (residual[row] * residual[row]) / diagonal[row];
    }
    [kept, size] = [nextSize / size, nextSize];
  }
  return solution;
}
