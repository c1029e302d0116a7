// Which of the reference's objects, such as lesions, a segmentation has found.
import { cornerLabels } from '../kernels/corner-components.js';
import { heaviestMatching, type Link } from '../kernels/matching.js';
import type { Mask } from '../volume/mask.js';

export interface ObjectCounts {
  /** Objects of the reference that have a match. */
  readonly found: number;
  readonly missed: number;
  /** Objects of the segmentation that have none. */
  readonly spurious: number;
}

/** Added to each pair's Jaccard index, so that of two matchings with the same total, the one with more pairs wins. */
const PAIR_BONUS = 1e-9;

/** Matches the 26-connected parts one to one, for the greatest total Jaccard index of pairs that reach `leastJaccard`. */
export function countObjects(seg: Mask, ref: Mask, leastJaccard: number): ObjectCounts {
  const [inSeg, inRef] = [cornerLabels(seg), cornerLabels(ref)];
  const overlaps = Array.from({ length: inRef.count }, () => new Map<number, number>());
  for (let i = 0, j = 0; i < seg.runs.length && j < ref.runs.length;) {
    const shared = Math.min(seg.runs[i + 1], ref.runs[j + 1]) - Math.max(seg.runs[i], ref.runs[j]);
    const [part, ofObject] = [inSeg.labels[i / 2], overlaps[inRef.labels[j / 2]]];
    if (shared > 0) ofObject.set(part, (ofObject.get(part) ?? 0) + shared);
    if (seg.runs[i + 1] < ref.runs[j + 1]) i += 2;
    else j += 2;
  }
  const links = overlaps.map((ofObject, object) =>
    [...ofObject].flatMap(([part, shared]): Link[] => {
      const jaccard = shared / (inSeg.voxels[part] + inRef.voxels[object] - shared);
      return jaccard >= leastJaccard ? [{ column: part, weight: jaccard + PAIR_BONUS }] : [];
    }),
  );
  const found = heaviestMatching(links).filter((link) => link !== null).length;
  return { found, missed: inRef.count - found, spurious: inSeg.count - found };
}
