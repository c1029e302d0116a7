// How often the gate fails a planted fault, and how often a harmless change. docs/evidence.md has the method.
// node dist/bench/planted/run.js CASES CACHE [--editor variational] [--half held-out] [--users volume,distance]
import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { mean } from '../../src/base/summary-statistics.js';
import { textTable } from '../../src/base/text-table.js';
import { loadCase } from '../../src/cases/load.js';
import type { Editor } from '../../src/editing/contract.js';
import type { TrialPair } from '../../src/gate/checks/pair.js';
import { marginsOf } from '../../src/gate/compare-runs.js';
import { judgeEditor } from '../../src/gate/judge-editor.js';
import { verdictOf, type Outcome } from '../../src/gate/verdict.js';
import { valueAt } from '../../src/runs/figures.js';
import { FAULTS, HARMLESS } from './changes.js';
import { pairsOfCase, STEPS } from './simulate.js';
import { CASES_PER_SUITE, casesOfHalf, drawSuites, HALVES, type DrawnSuite } from './suites.js';

const MARGINS = marginsOf();
const NAIVE_MARGIN = 0.01;

const gate = (pairs: readonly TrialPair[]): Outcome =>
  verdictOf(judgeEditor(pairs, { margins: MARGINS, steps: STEPS }).observations, { checks: [], cases: [] }).verdict;

const withoutLockstep = (pairs: readonly TrialPair[]): TrialPair[] =>
  pairs.map((pair) => ({ ...pair, lockstep: undefined }));

const finalFell = ({ base, next }: TrialPair): boolean =>
  (valueAt(base, 'jaccard', STEPS) ?? 0) - (valueAt(next, 'jaccard', STEPS) ?? 0) > NAIVE_MARGIN;

function shareRow(name: string, suites: readonly (readonly TrialPair[])[]): string[] {
  const percent = (flags: boolean[]): string => `${(100 * mean(flags.map(Number))).toFixed(1)}%`;
  const shares = (outcomes: Outcome[]): string[] =>
    ['fail', 'unsure'].map((kind) => percent(outcomes.map((each) => each === kind)));
  return [
    name,
    percent(suites.map((pairs) => pairs.some(({ lockstep }) => lockstep?.changedSteps || lockstep?.failure))),
    ...shares(suites.map(gate)),
    ...shares(suites.map(withoutLockstep).map(gate)),
    percent(suites.map((pairs) => pairs.some(finalFell))),
  ];
}

function table(
  title: string,
  changes: object,
  pairs: readonly Record<string, TrialPair[]>[],
  suites: readonly DrawnSuite[],
): string {
  const suitesOf = (change: string): TrialPair[][] => {
    const all = pairs.flatMap((ofCase) => ofCase[change]);
    return suites.map(({ cases, users }) =>
      all.filter(({ base }) => cases.includes(base.case) && users.includes(base.user)),
    );
  };
  const names = Object.keys(changes);
  return textTable(
    [title, 'takes effect', 'test fails', 'no verdict', 'compare fails', 'no verdict', 'naive rule fails'],
    [...names.map((name) => shareRow(name, suitesOf(name))), shareRow('all', names.flatMap(suitesOf))],
  );
}

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    editor: { type: 'string', default: 'variational' },
    half: { type: 'string', default: 'held-out' },
    users: { type: 'string', default: 'volume,distance' },
  },
});
const half = HALVES.find((each) => each === values.half);
if (positionals.length !== 2 || !half) {
  console.error(`Usage: run.js CASES CACHE [--editor BUILT-IN] [--half ${HALVES.join('|')}] [--users A,B]`);
  process.exit(2);
}
const [folder, cache] = positionals.map((path) => resolve(path));
const { default: editor } = (await import(`../../editors/${values.editor}.js`)) as { default: Editor };
const users = values.users.split(',');
const fileOf = (name: string, role: string): string => join(folder, name, `${role}.nii.gz`);
const isFit = (name: string): boolean => !editor.needsImage || existsSync(fileOf(name, 'image'));
const names = casesOfHalf(readdirSync(folder).sort(), half).filter(isFit);

const pairs: Record<string, TrialPair[]>[] = [];
for (const name of names) {
  const [reference, initial, image] = ['reference', 'initial', 'image'].map((role) => fileOf(name, role));
  const theCase = await loadCase(
    { name, reference, initial, ...(editor.needsImage && { image }) },
    { warn: console.warn },
  );
  pairs.push(await pairsOfCase(editor, { ...HARMLESS, ...FAULTS }, theCase, users, cache));
  console.error(`[${pairs.length}/${names.length}] ${name}`);
}
const suites = drawSuites(names, users);
console.log(
  `${editor.name}, ${half} half: ${suites.length} suites of ${CASES_PER_SUITE} out of ${names.length} cases\n`,
);
console.log([table('fault', FAULTS, pairs, suites), table('harmless change', HARMLESS, pairs, suites)].join('\n\n'));
