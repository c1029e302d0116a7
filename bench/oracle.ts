// The learned oracle's two costs: measuring a pair of masks, and `oracle study` on 200 pairs.
// node dist/bench/oracle.js CASE_FOLDER PAIRS_TABLE. The folder holds reference.nii.gz and initial.nii.gz.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { range } from '../src/base/collections.js';
import { writeWhole } from '../src/base/files.js';
import { packageFile } from '../src/base/package.js';
import { seededRandom } from '../src/base/random.js';
import { textTable } from '../src/base/text-table.js';
import { csvText } from '../src/formats/table.js';
import { LEDGER_COLUMNS } from '../src/oracles/learned/ledger.js';
import { pairTableText, readPairTable } from '../src/oracles/learned/pair-file.js';
import type { PairTable } from '../src/oracles/learned/pair-table.js';

const PAIRS = 200;

const [caseFolder, tableFile] = process.argv.slice(2);
const cwd = mkdtempSync(join(tmpdir(), 'segsim-bench-'));

/** The wall time of a whole command, with its start and its reading of files. */
function seconds(...args: string[]): string {
  const start = performance.now();
  execFileSync(process.execPath, [packageFile('dist/src/cli/main.js'), 'oracle', ...args], { cwd, stdio: 'pipe' });
  return ((performance.now() - start) / 1000).toFixed(2);
}

/** The table's rows in turn, as many as are needed. Each value moves by about 1%, so that no row repeats another. */
function resized({ attributes, rows }: PairTable): PairTable {
  const random = seededRandom('bench');
  const picked = range(PAIRS).map((place) => rows[place % rows.length]);
  const moved = (value: number): number => value * (1 + random.normal() / 100);
  return { attributes, rows: picked.map((row) => ({ class: row.class, values: row.values.map(moved) })) };
}

const masks = ['reference', 'initial'].map((name) => ['case', name, resolve(caseFolder, `${name}.nii.gz`), 'correct']);
writeWhole(join(cwd, 'ledger.csv'), csvText([LEDGER_COLUMNS, ...masks]));
writeWhole(join(cwd, 'table.csv'), pairTableText('table.csv', resized(readPairTable(tableFile))));
const rows = [
  ['pairs: the 18 measures of one pair', seconds('pairs', 'ledger.csv', '--out', 'pairs.csv')],
  ['pairs again', seconds('pairs', 'ledger.csv', '--out', 'pairs.csv')],
  [`study on ${PAIRS} pairs`, seconds('study', 'table.csv')],
];
console.log(textTable(['segsim oracle', 'seconds'], rows));
rmSync(cwd, { recursive: true });
