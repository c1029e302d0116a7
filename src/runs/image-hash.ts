// Hashes by which a run recognises an image again.
import { createHash } from 'node:crypto';
import { memoized } from '../base/collections.js';
import type { VoxelArray } from '../volume/image.js';

/** Stored hashes depend on this order. */
const NARROWEST_FIRST = [Uint8Array, Int16Array, Uint16Array, Int32Array, Float32Array, Float64Array];
const CHUNK_VOXELS = 2 ** 20;

/** The SHA-256 of the values as they are stored. */
export const bytesHash = memoized((values: VoxelArray) => createHash('sha256').update(values).digest('hex'));

/** The SHA-256 of the values as they would be stored in another type; null where that type cannot hold them all. */
function hashAs(Type: (typeof NARROWEST_FIRST)[number], values: VoxelArray): string | null {
  if (values.constructor === Type) return bytesHash(values);
  const hash = createHash('sha256');
  const chunk = new Type(Math.min(CHUNK_VOXELS, values.length));
  for (let start = 0; start < values.length; start += CHUNK_VOXELS) {
    const part = values.subarray(start, start + CHUNK_VOXELS);
    chunk.set(part);
    for (let i = 0; i < part.length; i++) if (chunk[i] !== part[i] && !Object.is(chunk[i], part[i])) return null;
    hash.update(chunk.subarray(0, part.length));
  }
  return hash.digest('hex');
}

/** The same for the same values in any data type: the hash of their bytes in the narrowest type that holds them. */
export const valuesHash = memoized((values: VoxelArray): string => {
  for (const Type of NARROWEST_FIRST) {
    const hash = hashAs(Type, values);
    if (hash !== null) return hash;
  }
  throw new Error('a Float64Array holds every value');
});
