// The clicks and scribbles of the user `human`, in the figures that are known for people. docs/evidence.md has the method.
// node dist/bench/human.js DATA, where DATA/predicted holds a folder for each case, and DATA/scribbles medscribble.npz.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { range } from '../src/base/collections.js';
import { seededRandom } from '../src/base/random.js';
import { largest, mean, quantile } from '../src/base/summary-statistics.js';
import { percent, textTable } from '../src/base/text-table.js';
import type { Gesture } from '../src/editing/contract.js';
import { clickDepthOf } from '../src/fit/drawing-figures.js';
import { targetOf, voxelsDrawn } from '../src/fit/target.js';
import { squaredDistanceTransform } from '../src/kernels/distance-transform.js';
import { assessor, type Situation } from '../src/measures/assess.js';
import { createUser, resolveUser } from '../src/user/named.js';
import type { Move } from '../src/user/user.js';
import { fromDense } from '../src/volume/dense.js';
import { offsetOf, plainGrid } from '../src/volume/grid.js';
import { boundingBox, emptyMask, hasOffset } from '../src/volume/mask.js';
import { casesIn } from './trials.js';

const CLICKS_PER_CASE = 5;
const SCRIBBLES_PER_MASK = 3;
const LEAST_PIXELS = 100;

const [data] = process.argv.slice(2);
if (!data) throw new Error('Give the folder that holds predicted/ and scribbles/.');
const human = await createUser(resolveUser('human'));

/** The moves of a trial in which the editor changes nothing, so that each is on another of the mask's own errors. */
function movesOn(situation: Situation, kind: Gesture, count: number, ...keys: (string | number)[]): Move[] {
  const player = human.start({ caseName: '', random: seededRandom(...keys), accepts: [kind] });
  return range(count).flatMap(() => player(situation) ?? []);
}

const rows: string[][] = [];
function addRow(title: string, values: readonly number[]): void {
  rows.push([title, String(values.length), ...[0.25, 0.5, 0.75].map((share) => quantile(values, share).toFixed(2))]);
}

const [depths, misses] = [{ add: [] as number[], remove: [] as number[] }, [] as number[]];
for await (const { name, grid, reference, initial } of casesIn(join(data, 'predicted'))) {
  const situation = assessor(reference, grid)(initial);
  for (const move of movesOn(situation, 'click', CLICKS_PER_CASE, name)) {
    const { intent } = move.interaction;
    const at = offsetOf(voxelsDrawn(move.interaction)[0], grid.size);
    const isHit = hasOffset(reference, at) === (intent === 'add') && hasOffset(initial, at) !== (intent === 'add');
    const on = targetOf(move, situation)?.on;
    misses.push(Number(!isHit));
    if (isHit && on && on.piece.pixels.voxels >= LEAST_PIXELS)
      depths[intent].push(clickDepthOf(move.interaction, on.canvas));
  }
}
addRow('click on a missed part: depth ÷ mean depth', depths.add);
addRow('click on an excess part: depth ÷ mean depth', depths.remove);

const npz = readFileSync(join(data, 'scribbles', 'medscribble.npz'));
const grid = plainGrid([256, 256, 1]);
const masks = Object.entries(unzipSync(npz, { filter: ({ name }) => name.endsWith('_mask.npy') }));
const scribbles = masks.flatMap(([name, npy]) => {
  const pixels = npy.subarray(-256 * 256);
  const reference = fromDense(pixels, grid.size);
  const outside = pixels.map((value) => Number(value === 0));
  const depth = squaredDistanceTransform(outside, grid.size, grid.spacingMm).map(Math.sqrt);
  const [deepest, side] = [depth.reduce((a, b) => Math.max(a, b)), largest(boundingBox(reference)?.size ?? [])];
  const situation = assessor(reference, grid)(emptyMask(grid.size));
  return range(SCRIBBLES_PER_MASK)
    .flatMap((seed) => movesOn(situation, 'scribble', 1, name, seed))
    .map(({ interaction }) => {
      const line = [...new Set(voxelsDrawn(interaction).map((voxel) => offsetOf(voxel, grid.size)))];
      const shares = line.map((at) => depth[at] / deepest);
      return [mean(shares), largest(shares), line.length / side, interaction.strokes.length];
    });
});
['mean depth ÷ greatest', 'greatest depth reached', 'length ÷ longer side', 'strokes'].forEach((title, i) =>
  addRow(
    `scribble: ${title}`,
    scribbles.map((figures) => figures[i]),
  ),
);

console.log(textTable(['figure', 'count', 'lower quartile', 'median', 'upper quartile'], rows));
console.log(`\n${percent(mean(misses))} of ${misses.length} clicks miss the error.`);
