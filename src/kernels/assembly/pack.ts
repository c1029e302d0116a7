// A whole mask as one bit a voxel, x fastest and the lowest bit first.
import { betweenEnds, flipEnds, reserveZeroWords, Words, wordsPerRow } from './bit-rows';
import { Mask } from './mask';

export function reserveBits(voxels: i32): Words {
  return reserveZeroWords(wordsPerRow(voxels));
}

/** Flips the bit at each end of a mask's runs. The ends that two masks share cancel, which leaves their difference. */
export function markEnds(mask: Mask, bits: Words): void {
  for (let i = 0; i < mask.length;) i = flipEnds(mask.runs, i, mask.sliceEnd(i), 0, i32.MAX_VALUE, bits);
}

/** Turns the marked ends into the voxels between them. */
export function fillBetweenEnds(bits: Words, voxels: i32): void {
  for (let word = 0, words = wordsPerRow(voxels), filled: i64 = 0; word < words; word++) {
    bits[word] = filled = betweenEnds(bits[word], filled);
  }
}
