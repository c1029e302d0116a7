// A union-find forest over the runs of a mask, in which the lower run is the root. Noise would defeat the processor's
// prediction of branches, so runs are compared without any, and only pairs that may join two trees are looked at again.
import { Mask } from './mask';
import { Ints, releaseTo, reserveInts, stackTop } from './workspace';

function rootOf(parent: Ints, run: i32): i32 {
  while (parent[run] !== run) {
    const higher = parent[parent[run]];
    parent[run] = higher;
    run = higher;
  }
  return run;
}

function join(parent: Ints, run: i32, other: i32): void {
  const a = rootOf(parent, run);
  const b = rootOf(parent, other);
  parent[max(a, b)] = min(a, b);
}

/** Plants the runs of one slice, from index `first` up to `end`. Each then points at its 4-connected root. */
export function plantSlice(runs: Ints, first: i32, end: i32, nx: i32, parent: Ints): void {
  const top = stackTop();
  const pairs = reserveInts(end - first + 2);
  let length = 0;
  for (let run = first >> 1; run < end >> 1; run++) parent[run] = run;
  for (let i = first, j = first, linked = -1; i < end;) {
    const stop = runs[i + 1] - nx;
    const otherStop = runs[j + 1];
    const touches = i32(runs[i] - nx < otherStop) & i32(runs[j] < stop);
    // A run hangs itself on the first run that it touches in the row before. Any further one makes a pair.
    const isFirst = touches & i32(i !== linked);
    linked = select(i, linked, touches);
    parent[i >> 1] = parent[select(j, i, isFirst) >> 1];
    pairs[length] = i >> 1;
    pairs[length + 1] = j >> 1;
    length += 2 * (touches - isFirst);
    i += 2 * i32(stop <= otherStop);
    j += 2 * i32(otherStop <= stop);
  }
  for (let pair = 0; pair < length; pair += 2) join(parent, parent[pairs[pair]], parent[pairs[pair + 1]]);
  for (let run = first >> 1; run < end >> 1; run++) parent[run] = parent[parent[run]];
  releaseTo(top);
}

/** Joins the runs from index `first` up to `end` to those from `below` up to `first` that lie `area` offsets earlier. */
export function joinSlices(runs: Ints, below: i32, first: i32, end: i32, area: i32, parent: Ints): void {
  const top = stackTop();
  const pairs = reserveInts(end - below + 2);
  let length = 0;
  for (let i = first, j = below; i < end && j < first;) {
    const stop = runs[i + 1] - area;
    const otherStop = runs[j + 1];
    pairs[length] = i >> 1;
    pairs[length + 1] = j >> 1;
    length += 2 * (i32(runs[i] - area < otherStop) & i32(runs[j] < stop));
    i += 2 * i32(stop <= otherStop);
    j += 2 * i32(otherStop <= stop);
  }
  for (let pair = 0; pair < length; pair += 2) {
    // Most roots are this near, and fixed steps towards them spare the loop's branch.
    const a = rootOf(parent, parent[parent[pairs[pair]]]);
    const b = rootOf(parent, parent[parent[parent[pairs[pair + 1]]]]);
    parent[max(a, b)] = min(a, b);
  }
  releaseTo(top);
}

/** Joins each run to those that it touches, if only at a corner, in the earlier row that is `dy` and `dz` away. */
export function joinAtCorners(mask: Mask, dy: i32, dz: i32, parent: Ints): void {
  const nx = mask.nx;
  const runs = mask.runs;
  const shift = nx * (dy + mask.ny * dz);
  for (let i = 0, j = 0; i < mask.length; i += 2) {
    const row = mask.rowOf(runs[i]);
    const y = (row % mask.ny) + dy;
    if (y < 0 || y >= mask.ny) continue;
    const start = max(runs[i] - 1, row * nx) + shift;
    const end = min(runs[i + 1] + 1, (row + 1) * nx) + shift;
    while (runs[j + 1] <= start) j += 2;
    for (let k = j; runs[k] < end; k += 2) join(parent, i >> 1, k >> 1);
  }
}
