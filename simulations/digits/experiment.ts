// The experiment of "Object-based Metamorphic Testing through Image Structuring" (Wildandyawan and Nishi).
//   node dist/simulations/digits/experiment.js MNIST_IMAGES MNIST_LABELS OUT [NETWORK…]
// It needs Python with NumPy (python3, or SEGSIM_PYTHON). Trained weights stay in OUT, and are used again.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { join as commandLine } from 'shlex';
import { writeWhole } from '../../src/base/files.js';
import { packageFile } from '../../src/base/package.js';
import { mean } from '../../src/base/summary-statistics.js';
import { formatNumber, textTable } from '../../src/base/text-table.js';
import { percentOf } from '../../src/probes/metamorphic/findings.js';
import type { Counts, ProgramCounts } from '../../src/probes/metamorphic/stored.js';
import { metamorph } from '../../src/workflows/metamorph.js';
import { newRunFolder } from '../../src/workflows/run.js';
import { drawDigits } from './glyphs.js';
import { PAPER_PLAN, writeDigits } from './sources.js';

const ROWS = ['image', 'object', 'composite'] as const;

/** The misread images of Tables III, IV and V, of 7,290, 3,906 and 11,196. */
const PAPER_VIOLATIONS: Record<string, readonly number[]> = {
  'two-layer': [1954, 1515, 3469],
  'lenet-5': [1556, 1522, 3078],
  vgg16: [1582, 1514, 3096],
};
const PAPER_CASES = [7290, 3906, 11196];

const PYTHON = process.env.SEGSIM_PYTHON ?? 'python3';
const NETWORKS = packageFile('simulations/digits/networks.py');

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}

/** Trains a network unless its weights are there, and gives the spec that plugs it in. */
function trained(network: string, mnist: readonly string[], folder: string): string {
  const [weights, sources] = [join(folder, `${network}.npz`), join(folder, 'sources.json')];
  if (!existsSync(weights)) {
    writeWhole(sources, JSON.stringify(drawDigits().map(({ data }) => [...data])));
    const { status } = spawnSync(PYTHON, [NETWORKS, 'train', network, weights, ...mnist, sources], {
      stdio: 'inherit',
    });
    if (status !== 0)
      refuse(`${network} could not be trained. Check the two MNIST files, and that ${PYTHON} has NumPy.`);
  }
  return `${network}=exec:${commandLine([PYTHON, NETWORKS, 'serve', network, weights])}`;
}

const countsIn = ({ families, composite }: ProgramCounts, row: string): Counts =>
  families.find(({ family }) => family === row) ?? composite;

function comparison(programs: readonly ProgramCounts[]): string {
  const groups = programs.map((program) => [program]);
  const firstTwo = programs.filter(({ name }) => name !== 'vgg16');
  if (firstTwo.length === 2) groups.push(firstTwo);
  const lines = ROWS.flatMap((row, index) =>
    groups.map((group) => {
      const meanOf = (figure: (counts: Counts) => number): number =>
        mean(group.map((program) => figure(countsIn(program, row))));
      const paperRate = (100 * mean(group.map(({ name }) => PAPER_VIOLATIONS[name][index]))) / PAPER_CASES[index];
      const counts = [meanOf(({ cases }) => cases), meanOf(({ violations }) => violations)].map(String);
      const figures = [meanOf((each) => percentOf(each) ?? 0), paperRate, meanOf(({ makeMs }) => makeMs / 1000)];
      const name = group.map((program) => program.name).join(' and ');
      return [row, name, ...counts, ...figures.map((figure) => formatNumber(figure, 1))];
    }),
  );
  return textTable(['family', 'network', 'cases', 'misread', '%', 'paper %', 'making s'], lines, 2);
}

const [images, labels, folder, ...named] = process.argv.slice(2);
const networks = named.length > 0 ? named : Object.keys(PAPER_VIOLATIONS);
if (!folder || networks.some((network) => !Object.hasOwn(PAPER_VIOLATIONS, network))) {
  refuse(`Usage: experiment.js MNIST_IMAGES MNIST_LABELS OUT [${Object.keys(PAPER_VIOLATIONS).join('|')} …]`);
}
const result = await metamorph({
  ...PAPER_PLAN,
  pictures: writeDigits(folder),
  classifiers: networks.map((network) => trained(network, [images, labels], folder)),
  keep: 3,
  out: join(folder, basename(newRunFolder('metamorph'))),
  onProgress: ({ text }) => console.error(text),
});
for (const { program, source, message } of [...result.failures, ...result.notes]) {
  console.error(`Left out: ${program}, ${source}: ${message}`);
}
console.log(`${comparison(result.programs)}\n\nReport: ${result.report}`);
