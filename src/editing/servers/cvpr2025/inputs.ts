// What an entry to the challenge reads: the arrays of inputs/CASE.npz.
import { quantileByRank } from '../../../base/summary-statistics.js';
import { boxAround, lastVoxel } from '../../../volume/box.js';
import type { Grid } from '../../../volume/grid.js';
import type { Image, VoxelArray } from '../../../volume/image.js';
import { maskOfLabel, ONLY_LABEL, type LabelMasks } from '../../../volume/label-masks.js';
import { isEmpty } from '../../../volume/mask.js';
import type { EditorOptions, Interaction } from '../../contract.js';
import { toLabelArray } from '../../../formats/label-array.js';
import { intensityWindow } from '../../prompts.js';
import { numberArray, objectArray } from './npz.js';
import { levelAndWidth } from './options.js';
import type { Picklable } from './pickle.js';

/** The interactions for which the entry is run once. */
export type Round = readonly Interaction[];

/** The level and the width of the window from the 0.5th to the 99.5th percentile. */
function autoWindow(data: VoxelArray): number[] {
  const sorted = data.toSorted();
  const [low, high] = [0.005, 0.995].map((share) => quantileByRank(sorted.length, share, (rank) => sorted[rank]));
  return [(low + high) / 2, high - low || 1];
}

function windowed(data: VoxelArray, window: string): VoxelArray {
  if (window === 'none') return data;
  const [level, width] = window === 'auto' ? autoWindow(data) : levelAndWidth(window);
  return new Uint8Array(intensityWindow(data, level, width).map((share) => Math.round(255 * share)));
}

/** The arrays that are the same in every round. */
export function scanArrays({ data }: Image, { size, spacingMm }: Grid, options: EditorOptions): Record<string, Buffer> {
  const spacing = options.spacing_order === 'xyz' ? spacingMm : spacingMm.toReversed();
  return {
    imgs: numberArray(windowed(data, String(options.window)), size.toReversed()),
    spacing: numberArray(Float64Array.from(spacing), [3]),
  };
}

const labelOf = ({ label = ONLY_LABEL }: Interaction): number => label;

function boxOf({ strokes, slice }: Interaction): Picklable {
  const box = boxAround(strokes[0].voxels);
  const [[z_mid_x_min, z_mid_y_min, z_min], [z_mid_x_max, z_mid_y_max, z_max]] = [box.start, lastVoxel(box)];
  return { z_min, z_max, z_mid: slice, z_mid_x_min, z_mid_y_min, z_mid_x_max, z_mid_y_max };
}

function clickArrays(rounds: readonly Round[], classes: readonly number[]): Record<string, Buffer> {
  const byClass = classes.map((label) => rounds.map((round) => round.find((click) => labelOf(click) === label)));
  const points = (clicks: readonly (Interaction | undefined)[], intent: string): Picklable =>
    clicks.flatMap((click) => (click?.intent === intent ? [click.strokes[0].voxels[0].toReversed()] : []));
  const order = byClass.map((clicks) =>
    clicks.map((click) => (click ? { add: 'fg', remove: 'bg' }[click.intent] : null)),
  );
  return {
    clicks: objectArray(byClass.map((clicks) => ({ fg: points(clicks, 'add'), bg: points(clicks, 'remove') }))),
    clicks_order: objectArray(order, [classes.length, rounds.length]),
  };
}

/**
 * The prompts and the current masks, with the labels that are classes 1, 2, … to the entry. As from the challenge's
 * evaluator, there are no `clicks` before the first click, and no `prev_pred` either unless there is a mask.
 */
export function promptArrays(
  rounds: readonly Round[],
  masks: LabelMasks,
): { classes: number[]; arrays: Record<string, Buffer> } {
  const boxes = new Map(
    rounds.flat().flatMap((each) => (each.kind === 'box3d' ? [[labelOf(each), boxOf(each)] as const] : [])),
  );
  const clickRounds = rounds
    .map((round) => round.filter(({ kind }) => kind === 'click'))
    .filter((round) => round.length > 0);
  const hasClicks = clickRounds.length > 0;
  // A label that only the mask has gets no box. As a class it would leave the entry without the others' boxes.
  const prompted = new Set(rounds.flat().map(labelOf));
  const classes = [...masks.keys()].filter((label) => boxes.size === 0 || prompted.has(label));
  const previous = new Map(classes.map((label, index) => [index + 1, maskOfLabel(masks, label)]));
  const { size } = maskOfLabel(previous, 1);
  const arrays = hasClicks ? clickArrays(clickRounds, classes) : {};
  if (classes.every((label) => boxes.has(label)))
    arrays.boxes = objectArray(classes.map((label) => boxes.get(label) ?? null));
  if (hasClicks || ![...previous.values()].every(isEmpty))
    arrays.prev_pred = numberArray(toLabelArray(previous, size), size.toReversed());
  return { classes, arrays };
}
