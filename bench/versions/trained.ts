// A small click model that the benchmark trains. For each voxel near a click it decides whether the voxel changes.
import { memoized, range } from '../../src/base/collections.js';
import { seededRandom } from '../../src/base/random.js';
import type { Case } from '../../src/cases/case.js';
import { boxAround, growBox } from '../../src/volume/box.js';
import { toDense, withBox } from '../../src/volume/dense.js';
import { offsetOf, perAxis, voxelAt } from '../../src/volume/grid.js';
import { forEachVoxel, hasOffset } from '../../src/volume/mask.js';
import { Network, type Example } from './network.js';
import { radiusMmOf, type Request, type Tool } from './tool.js';

export interface Training {
  readonly seed: number;
  readonly epochs?: number;
  /** The mistakes that are made in real trainings. */
  readonly mistake?: 'image-lost' | 'labels-mirrored' | 'adds-only' | 'rate-too-high';
}

const INPUTS = 8;
const UNITS = 10;
const RATE = 0.02;
const EXAMPLES_PER_CLICK = 200;

/** The mean and the standard deviation of the image within the initial mask. */
const looksOf = memoized(({ image, initial, grid }: Case): readonly [mean: number, deviation: number] => {
  let [count, sum, squares] = [0, 0, 0];
  forEachVoxel(initial, (x, y, z) => {
    const value = image?.data[offsetOf([x, y, z], grid.size)] ?? 0;
    [count, sum, squares] = [count + 1, sum + value, squares + value * value];
  });
  return [sum / count, Math.sqrt(squares / count - (sum / count) ** 2) || 1];
});

/** Asks `decide` of each voxel that a click could change, and gives the mask with those changed that it says yes to. */
function editNear(
  theCase: Case,
  { mask, interaction }: Request,
  seesImage: boolean,
  decide: (inputs: Float32Array, offset: number) => boolean,
): Request['mask'] {
  const { grid, image, initial } = theCase;
  const reachMm = Math.max(5, Math.min(0.8 * radiusMmOf(initial, grid), 14));
  const [click] = interaction.strokes[0].voxels;
  const box = growBox(
    boxAround([click]),
    perAxis((axis) => Math.floor(reachMm / grid.spacingMm[axis])),
    grid.size,
  );
  const [before, value] = [toDense(mask, box), Number(interaction.intent === 'add')];
  const [after, inputs, [mean, deviation]] = [before.slice(), new Float32Array(INPUTS), looksOf(theCase)];
  const greyAt = (offset: number): number =>
    seesImage && image ? Math.max(-4, Math.min((image.data[offset] - mean) / deviation, 4)) : 0;
  const [[width, height, depth], [sx, sy, sz]] = [box.size, grid.spacingMm];
  const clicked = greyAt(offsetOf(click, grid.size));
  const isDone = (at: number): number => Number(before[at] === value);
  for (let z = 0, at = 0; z < depth; z++) {
    for (let y = 0; y < height; y++) {
      const row = offsetOf([box.start[0], box.start[1] + y, box.start[2] + z], grid.size);
      const [dy, dz] = [(box.start[1] + y - click[1]) * sy, (box.start[2] + z - click[2]) * sz];
      for (let x = 0; x < width; x++, at++) {
        const dx = (box.start[0] + x - click[0]) * sx;
        const away = Math.sqrt(dx * dx + dy * dy + dz * dz) / reachMm;
        if (away > 1 || isDone(at)) continue;
        const grey = greyAt(row + x);
        inputs[0] = 1;
        inputs[1] = 2 * value - 1;
        inputs[2] = 4 * away - 2;
        inputs[3] = Math.abs(grey - clicked) - 1;
        inputs[4] = Math.abs(grey) - 1;
        inputs[5] = inputs[1] * inputs[4];
        inputs[6] = (isDone(at - Math.min(x, 3)) + isDone(at + Math.min(width - 1 - x, 3))) / 2;
        inputs[6] += (isDone(at - width * Math.min(y, 3)) + isDone(at + width * Math.min(height - 1 - y, 3))) / 2;
        inputs[7] = inputs[1] * inputs[2];
        if (decide(inputs, row + x)) after[at] = value;
      }
    }
  }
  return withBox(mask, box, after);
}

/** A click on a training case, with the mask that it was made on. */
export interface Lesson {
  readonly theCase: Case;
  readonly request: Request;
}

function examplesOf({ theCase, request }: Lesson, mistake: Training['mistake']): Example[] {
  const { intent, strokes } = request.interaction;
  if (mistake === 'adds-only' && intent !== 'add') return [];
  const { size } = theCase.grid;
  // An augmentation mirrors the patch about the click, and forgets to mirror its labels.
  const mirrored = (offset: number): number => offset + 2 * (strokes[0].voxels[0][0] - voxelAt(offset, size)[0]);
  const examples: Example[] = [];
  editNear(theCase, request, mistake !== 'image-lost', (inputs, offset) => {
    const isObject = hasOffset(theCase.reference, mistake === 'labels-mirrored' ? mirrored(offset) : offset);
    examples.push({ inputs: inputs.slice(), isYes: isObject === (intent === 'add') });
    return false;
  });
  const every = Math.ceil(examples.length / EXAMPLES_PER_CLICK);
  return examples.filter((_, index) => index % every === 0);
}

/** Trains a model. Its seed sets the first weights and the order of the examples. */
export function trained(lessons: readonly Lesson[], { seed, epochs = 8, mistake }: Training): Tool {
  const random = seededRandom('training', seed);
  const examples = lessons.flatMap((lesson) => examplesOf(lesson, mistake));
  const network = new Network(INPUTS, UNITS, random);
  for (const epoch of range(epochs)) {
    const rate = mistake === 'rate-too-high' ? 10 * RATE : RATE / 2 ** epoch;
    for (const example of random.shuffled(examples)) network.learn(example, rate);
  }
  return (theCase) => (request) =>
    editNear(theCase, request, mistake !== 'image-lost', (inputs) => network.logit(inputs) > 0);
}
