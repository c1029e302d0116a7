import type { DistanceField } from '../kernels/distance-field.js';
import { voxelCount, type Mask } from '../volume/mask.js';
import { Distances } from './distances.js';

const FREE = -1;
const MOST_SLOTS_AT_FIRST = 2 ** 13;
const HASHED = new Float64Array(1);
const HASHED_WORDS = new Int32Array(HASHED.buffer);

/**
 * How often each squared distance was added, less how often it was taken out. On a lattice few values occur, so a
 * tally is small. It is a hash table with linear probing in typed arrays, since a Map would box every key.
 */
export class Tally {
  private keys: Float64Array;
  private counts: Int32Array;
  private used = 0;

  /** About so many distances will be added. */
  constructor(expected: number) {
    const slots = 2 ** Math.ceil(Math.log2(Math.min(Math.max(expected, 256), MOST_SLOTS_AT_FIRST)));
    this.keys = new Float64Array(slots).fill(FREE);
    this.counts = new Int32Array(slots);
  }

  add(squaredMm2: number, times: number): void {
    const slot = this.slotOf(squaredMm2);
    this.counts[slot] += times;
    if (this.keys[slot] !== FREE) return;
    this.keys[slot] = squaredMm2;
    if (2 * ++this.used > this.keys.length) this.grow();
  }

  addAll(squaredMm2: Float64Array): void {
    for (let i = 0; i < squaredMm2.length; i++) this.add(squaredMm2[i], 1);
  }

  /** As a list. Where distances were taken out, it serves only to be added to one that has them. */
  distances(): Distances {
    const { keys, counts } = this;
    let values = new Float64Array(this.used);
    let length = 0;
    for (let slot = 0; slot < keys.length; slot++) if (counts[slot] !== 0) values[length++] = keys[slot];
    values = values.subarray(0, length).sort();
    const times = new Int32Array(length);
    for (let i = 0; i < length; i++) times[i] = counts[this.slotOf(values[i])];
    return new Distances(values, times);
  }

  private slotOf(key: number): number {
    const { keys } = this;
    HASHED[0] = key;
    let slot =
      Math.imul(Math.imul(HASHED_WORDS[0], 0x85ebca6b) ^ HASHED_WORDS[1], 0x9e3779b1) >>> (Math.clz32(keys.length) + 1);
    while (keys[slot] !== key && keys[slot] !== FREE) slot = (slot + 1) & (keys.length - 1);
    return slot;
  }

  private grow(): void {
    const { keys, counts } = this;
    this.keys = new Float64Array(2 * keys.length).fill(FREE);
    this.counts = new Int32Array(2 * keys.length);
    for (let old = 0; old < keys.length; old++) {
      if (keys[old] === FREE) continue;
      const slot = this.slotOf(keys[old]);
      this.keys[slot] = keys[old];
      this.counts[slot] = counts[old];
    }
  }
}

/** The distance from each voxel of a mask to a field's target. */
export function distancesFrom(from: Mask, field: DistanceField): Distances {
  const tally = new Tally(voxelCount(from));
  field.measure(from, (squared) => tally.addAll(squared));
  return tally.distances();
}
