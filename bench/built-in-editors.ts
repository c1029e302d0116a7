// How well the sketch editors correct real cases, beside `slice-only`, and how long an edit takes.
// node dist/bench/built-in-editors.js DATA, where DATA/cases and DATA/fullsize hold a folder for each case.
import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import propagate from '../editors/propagate.js';
import sliceOnly from '../editors/slice-only.js';
import variational from '../editors/variational.js';
import { mean, median } from '../src/base/summary-statistics.js';
import { formatNumber, textTable } from '../src/base/text-table.js';
import type { Case } from '../src/cases/case.js';
import { loadCase } from '../src/cases/load.js';
import { generateCase, SHAPES } from '../src/cases/phantom.js';
import { withFlaws } from '../src/cases/flaws.js';
import type { Editor } from '../src/editing/contract.js';
import type { TrialRecord } from '../src/runs/trial-record.js';
import { resolveUser } from '../src/user/named.js';
import { emptyMask } from '../src/volume/mask.js';
import { allCasesIn, trialOf } from './trials.js';

const EXPERTS = ['volume', 'distance'];
const EDITORS: readonly Editor[] = [variational, propagate];
const SHORT = 5;
const LONG = 20;
const UNSTEADY_SEEDS = [0, 1, 2];
/** The cases whose initial mask is a program's output, and those that are lesions. */
const AUTOMATIC = /amos|totalsegmentator|rootlets/;
const LESION = /tumour|nodule|sarcoma/;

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

async function trial(theCase: Case, editor: Editor, user: string, steps: number, seed = 0): Promise<TrialRecord> {
  const record = await trialOf(theCase, editor, resolveUser(user), steps, seed);
  if (record.failure) throw new Error(`${editor.name} on ${theCase.name}: ${record.failure.message}`);
  return record;
}

const jaccards = ({ steps }: TrialRecord): number[] => steps.map(({ measures }) => measures.jaccard ?? 0);
const afterShort = (record: TrialRecord): number => jaccards(record)[Math.min(SHORT, record.steps.length - 1)];
const gain = (record: TrialRecord): number => afterShort(record) - jaccards(record)[0];
const remainingError = (record: TrialRecord): number => (1 - afterShort(record)) / (1 - jaccards(record)[0]);

const fit = (cases: readonly Case[], editor: Editor): Case[] =>
  cases.filter(({ image }) => image || !editor.needsImage);

const done = new Map<Case, Map<string, TrialRecord>>();

/** A trial for each case; one that has been run before is not run again. */
async function trials(cases: readonly Case[], editor: Editor, user: string, steps = SHORT): Promise<TrialRecord[]> {
  const records = [];
  for (const theCase of cases) {
    const [known, key] = [done.get(theCase) ?? new Map<string, TrialRecord>(), `${editor.name} ${user}`];
    const record = known.get(key) ?? (await trial(theCase, editor, user, steps));
    done.set(theCase, known.set(key, record));
    records.push(record);
  }
  return records;
}

function setbacks(records: readonly TrialRecord[], steps: number): string {
  const losses = records
    .map(jaccards)
    .flatMap((curve) => curve.slice(1, steps + 1).map((value, i) => curve[i] - value));
  const count = losses.filter((loss) => loss > 0.01).length;
  return `${count} of ${losses.length} (${formatNumber((100 * count) / losses.length, 1)}%)`;
}

async function errorRow(label: string, all: readonly Case[], editor: Editor): Promise<string[]> {
  const cases = fit(all, editor);
  const [cells, records]: [string[], TrialRecord[]] = [[], []];
  for (const user of EXPERTS) {
    const own = await trials(cases, editor, user);
    const baseline = mean((await trials(cases, sliceOnly, user)).map(remainingError));
    cells.push(`${formatNumber(mean(own.map(remainingError)) / baseline, 3)} of ${formatNumber(baseline, 2)}`);
    records.push(...own);
  }
  return [label, editor.name, String(cases.length), ...cells, setbacks(records, SHORT)];
}

async function longRow(label: string, all: readonly Case[], editor: Editor): Promise<string[]> {
  const records = [];
  for (const user of EXPERTS) records.push(...(await trials(fit(all, editor), editor, user, LONG)));
  const timesMs = records.flatMap(({ steps }) => steps.slice(1).map(({ editorMs }) => editorMs));
  const figures = [median(timesMs), Math.max(...timesMs)].map((ms) => formatNumber(ms, 0));
  return [label, editor.name, String(records.length), setbacks(records, LONG), ...figures];
}

async function unsteadyRow(all: readonly Case[], editor: Editor): Promise<string[]> {
  const cases = fit(all, editor);
  const records = [];
  for (const theCase of cases) {
    for (const seed of UNSTEADY_SEEDS) records.push(await trial(theCase, editor, 'unsteady', SHORT, seed));
  }
  const share = mean(records.map(gain)) / mean((await trials(cases, editor, 'volume')).map(gain));
  return [editor.name, `${formatNumber(100 * share, 0)}%`, setbacks(records, SHORT)];
}

const [data] = process.argv.slice(2);
if (!data) throw new Error('Give the folder that holds cases/ and fullsize/.');
const cases = await allCasesIn(join(data, 'cases'));
const fullSize = await allCasesIn(join(data, 'fullsize'));
const named = (all: readonly Case[], pattern: RegExp): Case[] => all.filter(({ name }) => pattern.test(name));

const longRows = [];
for (const editor of EDITORS) {
  longRows.push(await longRow('all', cases, editor), await longRow('lesions', named(cases, LESION), editor));
}
for (const theCase of fullSize) longRows.push(await longRow(`full size: ${theCase.name}`, [theCase], variational));
console.log(`${LONG} steps by both users\n`);
console.log(textTable(['cases', 'editor', 'trials', 'steps that lose > 0.01', 'median ms', 'most ms'], longRows, 2));

const groups: Record<string, readonly Case[]> = {
  all: cases,
  'real automatic masks': named(cases, AUTOMATIC),
  'rater to rater': await raterCases(join(data, 'cases'), cases),
  'other flaws': cases.map((each) => ({
    ...each,
    initial: withFlaws(each.reference, each.grid, each.name, { seed: 7 }),
  })),
  generated: SHAPES.flatMap((shape) => [11, 12, 13].map((seed) => generateCase(shape, { shape, seed }))),
  'from an empty mask': cases.map((each) => ({ ...each, initial: emptyMask(each.grid.size) })),
};
const errorRows = [];
for (const [label, group] of Object.entries(groups)) {
  for (const editor of EDITORS) {
    if (fit(group, editor).length > 0) errorRows.push(await errorRow(label, group, editor));
  }
}
console.log(`\nRemaining error after ${SHORT} steps, as a share of that of slice-only\n`);
console.log(textTable(['cases', 'editor', 'count', ...EXPERTS, 'steps that lose > 0.01'], errorRows, 2));

const unsteadyRows = [];
for (const editor of EDITORS) unsteadyRows.push(await unsteadyRow(cases, editor));
console.log(`\n${SHORT} steps by the unsteady user, with 1 mm of inaccuracy\n`);
console.log(textTable(['editor', "share of the expert's gain", 'steps that lose > 0.01'], unsteadyRows));
