// Shared room in which to collect the runs of a result. Fresh memory would cost more than the merge that fills it.

let scratch = new Int32Array(1024);
/** Longer results get room of their own, which is not held for ever. */
const MOST_SCRATCH = 2 ** 20;

/** Room for at least `length` entries. The next call may give the same, so pass the result through `ownRuns` first. */
export function scratchRuns(length: number): Int32Array {
  if (length > MOST_SCRATCH) return new Int32Array(length);
  if (scratch.length < length) scratch = new Int32Array(length + (length >> 2));
  return scratch;
}

/** The runs, copied if they lie in the shared room or would keep a much larger buffer alive. */
export const ownRuns = (runs: Int32Array): Int32Array =>
  runs.buffer !== scratch.buffer && runs.byteLength > 0.8 * runs.buffer.byteLength ? runs : runs.slice();
