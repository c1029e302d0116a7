// The interior and the boundary of a mask, worked out on 64 voxels at a time. Three slices are held as bits.
import { betweenEnds, flipEnds, reserveZeroWords, Words, wordsPerRow } from './bit-rows';
import { Mask, reserveMask } from './mask';
import { Ints, reserve, reserveInts } from './workspace';

@unmanaged
class BitSlice {
  /** An empty row lies before the first row and after the last. */
  words: Words = changetype<Words>(0);
  /** For each row with voxels: its y, its first word that has any, and the word after its last run's end. */
  spans: Ints = changetype<Ints>(0);
  spansLength: i32 = 0;
  /** The index of the mask's first run after this slice. */
  end: i32 = 0;
  /** The entries that the slice's runs take. */
  runsLength: i32 = 0;
}

function reserveBitSlice(mask: Mask): BitSlice {
  const slice = changetype<BitSlice>(reserve(1, offsetof<BitSlice>()));
  slice.words = reserveZeroWords(wordsPerRow(mask.nx) * (mask.ny + 2)).from(wordsPerRow(mask.nx));
  slice.spans = reserveInts(3 * mask.ny);
  slice.spansLength = slice.runsLength = 0;
  return slice;
}

/** Replaces the bits by those of slice `z`, whose runs begin at index `first` if it has any. */
function loadSlice(slice: BitSlice, mask: Mask, z: i32, first: i32): void {
  const nx = mask.nx;
  const runs = mask.runs;
  const spans = slice.spans;
  const width = wordsPerRow(nx);
  for (let span = 0; span < slice.spansLength; span += 3) {
    const row = slice.words.from(width * spans[span]);
    for (let word = spans[span + 1], endWord = spans[span + 2]; word < endWord; word++) row[word] = 0;
  }
  const end = first < mask.length && mask.sliceOf(runs[first]) === z ? mask.sliceEnd(first) : first;
  let length = 0;
  for (let i = first; i < end;) {
    const rowNumber = mask.rowOf(runs[i]);
    const rowStart = rowNumber * nx;
    const y = rowNumber - z * mask.ny;
    const row = slice.words.from(width * y);
    const firstWord = (runs[i] - rowStart) >> 6;
    i = flipEnds(runs, i, end, rowStart, nx, row);
    const endWord = ((runs[i - 1] - rowStart) >> 6) + 1;
    for (let word = firstWord, bits: i64 = 0; word < endWord; word++) row[word] = bits = betweenEnds(row[word], bits);
    spans[length++] = y;
    spans[length++] = firstWord;
    spans[length++] = endWord;
  }
  slice.spansLength = length;
  slice.runsLength = end - first;
  slice.end = end;
}

/** Adds the runs of slice `z` to `out`. `invert` is all ones for the boundary, and zero for the interior. */
function erodeSlice(own: BitSlice, below: Words, above: Words, z: i32, invert: i64, out: Mask): void {
  const nx = out.nx;
  const width = wordsPerRow(nx);
  // An axis of length 1 has no neighbours: there a row stands in for those beside it, and the test along x passes.
  const toRow = out.ny > 1 ? width : 0;
  const withoutX: i64 = nx > 1 ? 0 : -1;
  const words = own.words;
  const spans = own.spans;
  const runs = out.runs;
  let length = out.length;
  for (let span = 0; span < own.spansLength; span += 3) {
    const y = spans[span];
    let before: i64 = 0;
    for (let word = spans[span + 1], endWord = spans[span + 2]; word < endWord; word++) {
      const at = width * y + word;
      const bits = words[at];
      const alongX = (((bits << 1) | (words[at - 1] >>> 63)) & ((bits >>> 1) | (words[at + 1] << 63))) | withoutX;
      const wanted = bits & ((alongX & words[at - toRow] & words[at + toRow] & below[at] & above[at]) ^ invert);
      const offset = 64 * word + nx * (y + out.ny * z);
      for (let ends = wanted ^ ((wanted << 1) | before); ends !== 0; ends &= ends - 1) {
        runs[length++] = offset + i32(ctz(ends));
      }
      before = wanted >>> 63;
    }
  }
  out.length = length;
}

/** The boundary of a mask, or else its interior. */
export function eroded(mask: Mask, reachesAcrossZ: bool, givesBoundary: bool): Mask {
  let below = reserveBitSlice(mask);
  let own = reserveBitSlice(mask);
  let above = reserveBitSlice(mask);
  const out = reserveMask(mask.nx, mask.ny, mask.nz, 0);
  if (mask.length === 0) return out;
  const usesZ = reachesAcrossZ && mask.nz > 1;
  const firstZ = mask.sliceOf(mask.runs[0]);
  loadSlice(own, mask, firstZ, 0);
  for (let z = firstZ, lastZ = mask.sliceOf(mask.runs[mask.length - 2]); z <= lastZ; z++) {
    loadSlice(above, mask, z + 1, own.end);
    // A new run ends only at or beside an end in its own row, or at one in the four rows that touch it.
    out.makeRoom(4 * own.runsLength + below.runsLength + above.runsLength);
    erodeSlice(own, usesZ ? below.words : own.words, usesZ ? above.words : own.words, z, givesBoundary ? -1 : 0, out);
    const free = below;
    below = own;
    own = above;
    above = free;
  }
  return out;
}
