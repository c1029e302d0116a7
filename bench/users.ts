// What each user gains in five steps with a fitting built-in editor. docs/evidence.md has the method.
// node dist/bench/users.js CASES_FOLDER [USER…]
import randomWalker from '../editors/random-walker.js';
import variational from '../editors/variational.js';
import { mean, sum } from '../src/base/summary-statistics.js';
import { textTable } from '../src/base/text-table.js';
import type { Editor } from '../src/editing/contract.js';
import { CLINICAL_STEPS, DEFAULT_TARGET_JACCARD, figuresOf, type TrialFigures } from '../src/runs/figures.js';
import { usersOfEntry } from '../src/user/entries.js';
import { emptyMask } from '../src/volume/mask.js';
import { casesIn, trialOf } from './trials.js';

interface Row {
  readonly user: string;
  readonly editor: Editor;
  readonly fromEmpty?: boolean;
}

const SKETCHERS = ['volume', 'distance', 'novice', 'persistent', 'cautious', 'unsteady@1'];
const ROWS: readonly Row[] = [
  ...SKETCHERS.map((user) => ({ user, editor: variational })),
  ...['click', 'scribble', 'lasso', 'mixed', 'cvpr2025', 'box'].map((user) => ({ user, editor: randomWalker })),
  ...['box', 'cvpr2025'].map((user) => ({ user, editor: randomWalker, fromEmpty: true })),
];
/** For the users whose steps depend on the seed. */
const SEEDS = [1, 2, 3];

const [folder, ...wanted] = process.argv.slice(2);
const rows = ROWS.filter(({ user }) => wanted.length === 0 || wanted.includes(user));
const results = rows.map((): TrialFigures[] => []);
for await (const loaded of casesIn(folder)) {
  for (const [index, { user, editor, fromEmpty }] of rows.entries()) {
    const [spec] = await usersOfEntry(user, '.', {});
    const theCase = fromEmpty ? { ...loaded, initial: emptyMask(loaded.grid.size) } : loaded;
    for (const seed of spec.inaccuracyMm > 0 || spec.gestures.length > 1 ? SEEDS : [0]) {
      const trial = await trialOf(theCase, editor, spec, CLINICAL_STEPS, seed);
      if (trial.failure) throw new Error(`${theCase.name}, ${user}: ${trial.failure.message}`);
      results[index].push(figuresOf(trial, { steps: CLINICAL_STEPS, targetJaccard: DEFAULT_TARGET_JACCARD }));
    }
  }
}

const gainOf = ({ start, final }: TrialFigures): number => (final.jaccard ?? 0) - (start.jaccard ?? 0);
const shareOf = (trial: TrialFigures): number => gainOf(trial) / (1 - (trial.start.jaccard ?? 0));
const percent = (share: number): string => `${(100 * share).toFixed(0)}%`;

const lines = rows.map(({ user, editor, fromEmpty }, index) => {
  const trials = results[index];
  return [
    user + (fromEmpty ? ', from empty' : ''),
    editor.name,
    mean(trials.map(gainOf)).toFixed(3),
    percent(mean(trials.map(shareOf))),
    percent(sum(trials.map(({ setbacks }) => setbacks.count)) / trials.length / CLINICAL_STEPS),
    mean(trials.map(({ effort }) => effort.stroke_mm)).toFixed(0),
  ];
});
console.log(textTable(['user', 'editor', 'jaccard gained', 'of the missing', 'setbacks', 'mm drawn'], lines, 2));
