// Whether fit recovers the settings of simulated users from 100 of their steps on real cases.
// node dist/bench/fit.js CASES_FOLDER, of which it takes the ten smallest cases.
import sliceOnly from '../editors/slice-only.js';
import { textTable } from '../src/base/text-table.js';
import { estimatesOf, settingsOf } from '../src/fit/estimates.js';
import { observationsOf } from '../src/fit/recordings.js';
import { resolveUser, type OwnSettings } from '../src/user/named.js';
import { voxelCount } from '../src/volume/mask.js';
import { allCasesIn, trialOf } from './trials.js';

const USERS: readonly OwnSettings[] = [
  { error: 'volume', slice: 'volume', inaccuracy: 0.5 },
  { error: 'volume', slice: 'distance', inaccuracy: 3 },
  { error: 'distance', slice: 'distance', inaccuracy: 1 },
  { error: 'largest', slice: 'first', inaccuracy: 2 },
  { error: 'weighted', slice: 'volume', inaccuracy: 1 },
  { error: 'random', slice: 'random', inaccuracy: 1 },
];
const [CASES, STEPS] = [10, 10];

const all = await allCasesIn(process.argv[2]);
const cases = all.toSorted((a, b) => voxelCount(a.reference) - voxelCount(b.reference)).slice(0, CASES);
const rows = [];
for (const user of USERS) {
  const recordings = [];
  for (const theCase of cases) {
    const trial = await trialOf(theCase, sliceOnly, resolveUser(user), STEPS, 0);
    recordings.push({ trial, isPerson: false, observations: observationsOf(trial, theCase) });
  }
  const found = settingsOf(estimatesOf(recordings));
  rows.push([user, found].map(({ error, slice, inaccuracy }) => `${error}, ${slice}, ${inaccuracy} mm`));
}
console.log(textTable(['error, slice and inaccuracy', 'as fitted'], rows, 2));
