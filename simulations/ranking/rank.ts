// Runs suite.yaml on real cases, and ranks the editors for each user by the error that they leave.
// node dist/simulations/ranking/rank.js OUT_FOLDER DATA
// All editors run on the folders in DATA/cases that have an image, and those that need none on all of DATA/predicted.
// SEGSIM_PYTHON names the Python that has scikit-image. An interrupted run goes on where it was.
import { join } from 'node:path';
import { quote } from 'shlex';
import { groupBy } from '../../src/base/collections.js';
import { packageFile } from '../../src/base/package.js';
import { mean, sum } from '../../src/base/summary-statistics.js';
import { textTable } from '../../src/base/text-table.js';
import { run, type RunOptions, type TrialFigures } from '../../src/index.js';
import { readSuite } from '../../src/suites/suite.js';

const NEED_NO_IMAGE = ['slice-only', 'variational', 'interpolate', 'random-walker'];

const [out, data] = process.argv.slice(2);
if (!data) throw new Error('Give a folder for the runs, and the folder that holds cases/ and predicted/.');
const suite = packageFile('simulations/ranking/suite.yaml');

const remainingError = ({ start, final }: TrialFigures): number =>
  (1 - (final.jaccard ?? 0)) / (1 - (start.jaccard ?? 0));

function tableOf(trials: readonly TrialFigures[]): string {
  const users = [...new Set(trials.map(({ user }) => user))];
  const editors = [...groupBy(trials, ({ editor }) => editor)].map(([name, own]) => ({
    name,
    own,
    left: users.map((user) => mean(own.filter((trial) => trial.user === user).map(remainingError))),
  }));
  const rows = editors
    .toSorted((a, b) => sum(a.left) - sum(b.left))
    .map(({ name, own, left }) => [
      name,
      ...left.map((share, i) => `${share.toFixed(3)} (${1 + editors.filter((other) => other.left[i] < share).length})`),
      `${own.filter((trial) => remainingError(trial) > 1).length} of ${own.length}`,
      mean(own.map(({ effort }) => effort.seconds)).toFixed(0),
      String(own.filter(({ failure }) => failure).length),
    ]);
  return textTable(['editor', ...users, 'worse than they began', 'seconds', 'failed'], rows);
}

async function rank(folder: string, stems: readonly string[], editors: RunOptions['editors']): Promise<void> {
  const paths = Object.fromEntries(stems.map((stem) => [stem, join(data, folder, '{case}', `${stem}.nii.gz`)]));
  const cases = { ...paths, unpaired: 'skip' } as const;
  const { trials, report } = await run({ suite, cases, editors, out: join(out, folder), resume: true, jobs: 1 });
  console.log(
    `${folder}: the share of the error that is left, and the rank\n\n${tableOf(trials)}\n\nReport: ${report}\n`,
  );
}

const python = quote(process.env.SEGSIM_PYTHON ?? 'python3');
const all = readSuite(suite).editors?.map((entry) => String(entry).replace('exec:python3', () => `exec:${python}`));
await rank('cases', ['image', 'initial', 'reference'], all);
await rank('predicted', ['initial', 'reference'], NEED_NO_IMAGE);
