import { expect, test } from 'vitest';
import { seededRandom } from '../../src/base/random.js';
import { decodeTrial, encodeTrial } from '../../src/runs/encoding.js';
import { masksOf } from '../../src/runs/trial-record.js';
import { plainGrid } from '../../src/volume/grid.js';
import { sameMask } from '../../src/volume/mask.js';
import { bitsOf, maskOfBits, packedBytes } from '../../src/volume/packed.js';
import { block } from '../support/shapes.js';
import { caseOf, editorThat, trialOn } from '../support/trials.js';

const size = [90, 70, 30] as const;
const theCase = caseOf(block(size, [2, 2, 2], [9, 9, 9]), block(size, [2, 2, 2], [12, 9, 9]));

test('a step of noise is stored as bits, and is the same when it is read', async () => {
  const random = seededRandom('noise');
  const trial = await trialOn(theCase, {
    steps: 1,
    editor: editorThat((mask) => mask.map(() => random.integer(0, 1))),
  });
  const read = decodeTrial(encodeTrial(trial), plainGrid(size));
  expect(bitsOf(read.steps[1].change)).toHaveLength(packedBytes(size));
  expect(sameMask(masksOf(read, theCase.initial)[1], masksOf(trial, theCase.initial)[1])).toBe(true);
});

test('a trial that could not be read again is refused before it is written', async () => {
  const trial = await trialOn(theCase, { steps: 1 });
  const wholeBody = [512, 512, 1000] as const;
  const step = { ...trial.steps[1], change: maskOfBits(new Uint8Array(packedBytes(wholeBody)), wholeBody) };
  expect(() => encodeTrial({ ...trial, steps: Array(12).fill(step) })).toThrow('Give fewer --steps');
});
