// The page's policy allows no WebAssembly, so it cannot use the kernels' components.
import { firstRunFrom, type Mask } from '../../src/volume/mask.js';

/** A mask's largest 6-connected part, found by a flood fill over its runs; of equal ones, the first. */
export function largestPart(mask: Mask): Mask {
  const { size, runs } = mask;
  const [nx, ny] = size;
  const isReached = new Uint8Array(runs.length);
  let largest = { voxels: 0, members: [] as number[] };
  for (let first = 0; first < runs.length; first += 2) {
    if (isReached[first]) continue;
    isReached[first] = 1;
    const part = { voxels: 0, members: [first] };
    for (const i of part.members) {
      part.voxels += runs[i + 1] - runs[i];
      const y = Math.floor(runs[i] / nx) % ny;
      for (const shift of [y > 0 ? -nx : 0, y < ny - 1 ? nx : 0, -nx * ny, nx * ny]) {
        for (let k = firstRunFrom(mask, runs[i] + shift); runs[k] < runs[i + 1] + shift; k += 2) {
          if (!isReached[k]) part.members.push(k);
          isReached[k] = 1;
        }
      }
    }
    if (part.voxels > largest.voxels) largest = part;
  }
  const inOrder = largest.members.sort((a, b) => a - b);
  return { size, runs: Int32Array.from(inOrder.flatMap((i) => [runs[i], runs[i + 1]])) };
}
