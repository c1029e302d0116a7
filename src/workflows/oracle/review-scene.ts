// What a reviewer is shown of one mask.
import type { ReviewScene } from '../../../reports/oracle/review-list.js';
import { imagePart, INK, labelColour, type Layer } from '../../../reports/page/scene.js';
import { readImage } from '../../formats/read.js';
import { maskDigests, onRow, readEntryMasks, type ReadOptions } from '../../oracles/learned/ledger-masks.js';
import { judgedBefore, type Entry, type Ledger } from '../../oracles/learned/ledger.js';
import { sha256 } from '../../runs/manifest.js';
import { wholeBox } from '../../volume/box.js';
import { anyLabel } from '../../volume/label-masks.js';
import { isEmpty } from '../../volume/mask.js';

/** A CT of 512 × 512 × 256. Of a larger scan every second or third voxel is shown, and the page says so. */
const MOST_VOXELS = 2 ** 26;

export const stampOf = (ledger: Ledger, entry: Entry): Promise<string> =>
  onRow(ledger, entry, async () => sha256([entry.mask, ...(await maskDigests(entry))].join()));

/**
 * The mask over the whole scan, since what it has missed may lie anywhere, beside the latest mask of its case that was
 * found correct. The stamp is taken first: a file that is replaced while it is read then no longer fits it.
 */
export async function sceneFor(ledger: Ledger, entry: Entry, options: ReadOptions): Promise<ReviewScene> {
  const shown = await stampOf(ledger, entry);
  const correct = judgedBefore(ledger, entry).findLast(({ verdict }) => verdict === 'correct');
  const read = await readEntryMasks(ledger, [entry, ...(correct ? [correct] : [])], options);
  const { grid, fileGrid, masks, present, image: scan } = read;
  // Counted over both masks, so that an object with the wrong label does not look right.
  const filled = masks.flatMap((byLabel) => [...byLabel].flatMap(([label, mask]) => (isEmpty(mask) ? [] : label)));
  const isLabelMap = new Set(filled).size > 1;
  const layers = masks.flatMap((byLabel, place): Layer[] => {
    const [name, style, colour] =
      place === 0
        ? ([entry.version, 'outline', INK.mask] as const)
        : ([`${correct?.version} (correct)`, 'dashed', INK.reference] as const);
    if (!isLabelMap) return [{ name, style, colour, mask: anyLabel(byLabel) }];
    return Array.from(byLabel, ([label, mask]) => {
      return { name: `${name}: ${present.get(label)}`, style, colour: labelColour(label), mask };
    });
  });
  const box = wholeBox(grid.size);
  const voxels = scan && (await onRow(ledger, entry, () => readImage(scan, grid)));
  const image = voxels ? imagePart(voxels, grid, box, MOST_VOXELS) : null;
  return { grid, fileGrid, box, image, layers, shown, isEmpty: isEmpty(anyLabel(masks[0])) };
}
