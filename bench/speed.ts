// segsim's speed beside a SciPy peer, with the target for each kind of work. docs/evidence.md has the method and figures.
// node dist/bench/speed.js DATA [PART…]
// DATA holds the folders fullsize and cases of docs/data.md. SEGSIM_PEER_PYTHON names a Python with SciPy, SimpleITK
// and edt, and SEGSIM_PYTHON one with NumPy.
import { join } from 'node:path';
import { suggest } from '../src/base/input-error.js';
import { textTable } from '../src/base/text-table.js';
import type { Case } from '../src/cases/case.js';
import { loadCase } from '../src/cases/load.js';
import { pythonStepMs } from './hosting.js';
import { listingCosts } from './many-labels.js';
import { coreRows, interruptionRow } from './speed/commands.js';
import { KINDS, movingRows, raggedRows } from './speed/redrawn.js';
import { factorText, msText, type Row } from './speed/row.js';
import { tidyRows } from './speed/tidy.js';
import { filesIn } from './timing.js';

const [data, ...asked] = process.argv.slice(2);
const [kidneys, nodule] = ['kidneys-kits19-00115', 'lung-nodule-lidc0001'].map((name) => join(data, 'fullsize', name));

const caseIn = (folder: string): Promise<Case> =>
  loadCase({ name: 'case', ...filesIn(folder) }, { warn: console.error });

function labelRow(): Row {
  const { one, forty } = listingCosts();
  const [fortyMs, oneMs] = [1000 * forty.seconds, 1000 * one.seconds];
  return [
    'listing 40 labels, beside one',
    msText(fortyMs),
    msText(oneMs),
    `${factorText(fortyMs / oneMs)} the cost`,
    '2× at most',
  ];
}

const kinds = Object.keys(KINDS) as (keyof typeof KINDS)[];

const PARTS: Record<string, () => Iterable<Row> | Promise<Row[]>> = {
  tidy: () => tidyRows(filesIn(kidneys)),
  moving: async () => movingRows(await caseIn(kidneys)),
  ragged: () => kinds.flatMap((kind) => raggedRows(kind, [256, 256, 160], 3)),
  large: () => (['noisy', 'inverted'] as const).flatMap((kind) => raggedRows(kind, [512, 512, 300], 2)),
  labels: () => [labelRow()],
  hosting: async () => [
    ['hosting a Python editor, median step', msText(await pythonStepMs(await caseIn(nodule))), '', '', '10 ms'],
  ],
  cores: () => coreRows(join(data, 'cases')),
  interruption: async () => [await interruptionRow()],
};

const unknown = asked.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) throw new Error(`There is no part "${unknown}". ${suggest(unknown, Object.keys(PARTS))}`);

for (const name of asked.length > 0 ? asked : Object.keys(PARTS)) {
  console.log(`${textTable([name, 'segsim', 'peer', 'gain', 'target'], [...(await PARTS[name]())])}\n`);
}
