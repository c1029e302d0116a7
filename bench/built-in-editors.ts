// How well the sketch editors correct real cases, beside `slice-only`, and how long an edit takes.
// node dist/bench/built-in-editors.js DATA [GROUP…], where DATA/cases, DATA/predicted and DATA/fullsize hold a folder
// for each case. The groups are the keys of GROUPS; by default all.
import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import propagate from '../editors/propagate.js';
import sliceOnly from '../editors/slice-only.js';
import variational from '../editors/variational.js';
import { lazy } from '../src/base/collections.js';
import { largest, mean, median } from '../src/base/summary-statistics.js';
import { formatNumber, textTable } from '../src/base/text-table.js';
import type { Case } from '../src/cases/case.js';
import { withFlaws } from '../src/cases/flaws.js';
import { loadCase } from '../src/cases/load.js';
import { generateCase } from '../src/cases/phantom.js';
import type { Editor } from '../src/editing/contract.js';
import { CLINICAL_STEPS, SETBACK_MARGINS } from '../src/runs/figures.js';
import type { TrialRecord } from '../src/runs/trial-record.js';
import { resolveUser } from '../src/user/named.js';
import { emptyMask } from '../src/volume/mask.js';
import { allCasesIn, trialOf } from './trials.js';

const EXPERTS = ['volume', 'distance'];
const EDITORS: readonly Editor[] = [variational, propagate];

const [data, ...wanted] = process.argv.slice(2);
if (!data) throw new Error('Give the folder that holds cases/, predicted/ and fullsize/.');
const [real, predicted] = ['cases', 'predicted'].map((folder) => lazy(() => allCasesIn(join(data, folder))));

/** Each further reader's mask as an initial mask. */
async function raterCases(folder: string, cases: readonly Case[]): Promise<Case[]> {
  const rated = [];
  for (const { name, image } of cases) {
    for (const file of readdirSync(join(folder, name)).filter((each) => /^rater\d/.test(each))) {
      const [reference, initial] = ['reference.nii.gz', file].map((each) => resolve(folder, name, each));
      rated.push({ ...(await loadCase({ name, reference, initial }, { warn: console.warn })), image });
    }
  }
  return rated;
}

const startingFrom = async (initialOf: (theCase: Case) => Case['initial']): Promise<Case[]> =>
  (await real()).map((each) => ({ ...each, initial: initialOf(each) }));

const GROUPS: Readonly<Record<string, () => Case[] | Promise<Case[]>>> = {
  predicted,
  'predicted-first': async () => (await predicted()).filter((_, i) => i % 2 === 0),
  'predicted-second': async () => (await predicted()).filter((_, i) => i % 2 === 1),
  cases: real,
  readers: async () => raterCases(join(data, 'cases'), await real()),
  flaws: () => startingFrom(({ reference, grid, name }) => withFlaws(reference, grid, name, { seed: 7 })),
  empty: () => startingFrom(({ grid }) => emptyMask(grid.size)),
  generated: () =>
    (['lesion', 'vessel', 'organ'] as const).flatMap((shape) =>
      [11, 12, 13].map((seed) => generateCase(shape, { shape, seed })),
    ),
  fullsize: () => allCasesIn(join(data, 'fullsize')),
};

async function trials(cases: readonly Case[], editor: Editor, user: string): Promise<TrialRecord[]> {
  const records = [];
  for (const theCase of cases) {
    const record = await trialOf(theCase, editor, resolveUser(user), CLINICAL_STEPS, 0);
    if (record.failure) throw new Error(`${editor.name} on ${theCase.name}: ${record.failure.message}`);
    records.push(record);
  }
  return records;
}

const jaccards = ({ steps }: TrialRecord): number[] => steps.map(({ measures }) => measures.jaccard ?? 0);
const remainingError = (record: TrialRecord): number =>
  (1 - (jaccards(record).at(-1) ?? 0)) / (1 - jaccards(record)[0]);

async function rowOf(cases: readonly Case[], editor: Editor): Promise<string[]> {
  const [shares, records]: [string[], TrialRecord[]] = [[], []];
  for (const user of EXPERTS) {
    const [own, plain] = [await trials(cases, editor, user), await trials(cases, sliceOnly, user)];
    shares.push(formatNumber(mean(own.map(remainingError)) / mean(plain.map(remainingError)), 3));
    records.push(...own);
  }
  const losses = records.map(jaccards).flatMap((curve) => curve.slice(1).map((value, i) => curve[i] - value));
  const timesMs = records.flatMap(({ steps }) => steps.slice(1).map(({ editorMs }) => editorMs));
  return [
    editor.name,
    String(cases.length),
    ...shares,
    `${losses.filter((loss) => loss > SETBACK_MARGINS.jaccard).length} of ${losses.length}`,
    String(records.filter((record) => remainingError(record) > 1).length),
    ...[median(timesMs), largest(timesMs)].map((ms) => formatNumber(ms, 0)),
  ];
}

const rows = [];
for (const group of wanted.length > 0 ? wanted : Object.keys(GROUPS)) {
  const all = await GROUPS[group]();
  for (const editor of EDITORS) {
    const cases = all.filter(({ image }) => image || !editor.needsImage);
    if (cases.length > 0) rows.push([group, ...(await rowOf(cases, editor))]);
  }
}
const header = [
  'group',
  'editor',
  'cases',
  ...EXPERTS,
  'steps that lose > 0.01',
  'worse trials',
  'median ms',
  'most ms',
];
console.log(`The error left after ${CLINICAL_STEPS} steps, as a share of that of slice-only\n`);
console.log(textTable(header, rows, 2));
