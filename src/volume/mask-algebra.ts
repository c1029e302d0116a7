// Set operations on two masks of one grid. Each is one merge, O(runs of both).
import { emptyMask, firstRunFrom, MaskBuilder, voxelCount, type Mask } from './mask.js';
import { ownRuns, scratchRuns } from './scratch-runs.js';

export function union(a: Mask, b: Mask): Mask {
  const [p, q] = [a.runs, b.runs];
  const builder = new MaskBuilder(a.size, (p.length + q.length) / 2);
  for (let i = 0, j = 0; i < p.length || j < q.length;) {
    if (j >= q.length || (i < p.length && p[i] <= q[j])) builder.add(p[i++], p[i++]);
    else builder.add(q[j++], q[j++]);
  }
  return builder.finish();
}

/** The voxels of `a` that are in `b` too. With `shift`, those whose offset plus `shift` is in `b`. */
export function intersect(a: Mask, b: Mask, shift = 0): Mask {
  const [p, q] = [a.runs, b.runs];
  if (p.length === 0) return emptyMask(a.size);
  const out = scratchRuns(p.length + q.length);
  let length = 0;
  for (let i = 0, j = firstRunFrom(b, p[0] + shift); i < p.length && j < q.length;) {
    const start = Math.max(p[i], q[j] - shift);
    const end = Math.min(p[i + 1], q[j + 1] - shift);
    if (start < end) {
      out[length++] = start;
      out[length++] = end;
    }
    if (p[i + 1] === end) i += 2;
    else j += 2;
  }
  return { size: a.size, runs: ownRuns(out.subarray(0, length)) };
}

/** Where one mask has this many entries before the other's next run, they are passed over or copied at once. */
const FAR = 64;

/** The voxels of `a` that are not in `b`. */
export function subtract(a: Mask, b: Mask): Mask {
  const [p, q] = [a.runs, b.runs];
  if (p.length === 0) return emptyMask(a.size);
  const out = scratchRuns(p.length + q.length);
  let length = 0;
  for (let i = 0, j = firstRunFrom(b, p[0]); i < p.length; i += 2) {
    let start = p[i];
    const end = p[i + 1];
    // From one step to the next, most runs stay as they are.
    if (j < q.length && q[j] === start && q[j + 1] === end) {
      j += 2;
      continue;
    }
    if (j + FAR < q.length && q[j + FAR] < start) j = firstRunFrom(b, start);
    while (j < q.length && q[j + 1] <= start) j += 2;
    if (i + FAR < p.length && (j === q.length || p[i + FAR] < q[j])) {
      const untouched = p.subarray(i, j === q.length ? p.length : firstRunFrom(a, q[j]));
      out.set(untouched, length);
      length += untouched.length;
      i += untouched.length - 2;
      continue;
    }
    for (let k = j; k < q.length && q[k] < end; k += 2) {
      if (q[k] > start) {
        out[length++] = start;
        out[length++] = q[k];
      }
      start = q[k + 1];
    }
    if (start < end) {
      out[length++] = start;
      out[length++] = end;
    }
  }
  return { size: a.size, runs: ownRuns(out.subarray(0, length)) };
}

/** The voxels in which two masks differ. Applied to a mask and such a difference, it gives the other mask. */
export function difference(a: Mask, b: Mask): Mask {
  const [p, q, nx] = [a.runs, b.runs, a.size[0]];
  const out = scratchRuns(p.length + q.length);
  let [i, j, length, rowEnd] = [0, 0, 0, 0];
  // The ends of runs are merged, and equal ones cancel. Within a row that takes no branch, which noise would defeat.
  while (i < p.length && j < q.length) {
    const gap = p[i] - q[j];
    const least = q[j] + (gap & (gap >> 31));
    if (least >= rowEnd) {
      if (gap === 0 && (i ^ j) & 1 && least % nx === 0) {
        // One mask's run ends with its row, and the other's begins the next.
        out[length++] = i & 1 ? p[i++] : q[j++];
        continue;
      }
      if (gap === 0 && ((i ^ j) & 1) === 0) {
        for (; i < p.length && j < q.length && p[i] === q[j]; i++) j++;
        continue;
      }
      if (p[i] >= q[j] + nx || q[j] >= p[i] + nx) {
        // Only one mask has runs here.
        if (gap < 0) for (const until = q[j]; i < p.length && p[i] < until;) out[length++] = p[i++];
        else for (const until = p[i]; j < q.length && q[j] < until;) out[length++] = q[j++];
        continue;
      }
      rowEnd = least + ((nx - (least % nx)) % nx);
    }
    const isMine = gap >>> 31;
    const isTheirs = (-gap | 0) >>> 31;
    out[length] = least;
    length += isMine | isTheirs;
    i += 1 - isTheirs;
    j += 1 - isMine;
  }
  const rest = i < p.length ? p.subarray(i) : q.subarray(j);
  out.set(rest, length);
  return { size: a.size, runs: ownRuns(out.subarray(0, length + rest.length)) };
}

/** For each voxel of a mask in turn, 1 if it belongs to `part`, which lies within the mask. */
export function membership(mask: Mask, part: Mask): Uint8Array {
  const [p, q] = [mask.runs, part.runs];
  const isMember = new Uint8Array(voxelCount(mask));
  for (let i = 0, j = 0, before = 0; j < q.length; j += 2) {
    for (; p[i + 1] <= q[j]; i += 2) before += p[i + 1] - p[i];
    for (let offset = q[j]; offset < q[j + 1]; offset++) isMember[before + offset - p[i]] = 1;
  }
  return isMember;
}
