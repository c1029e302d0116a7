// Which trials of some runs a report covers, and what it calls them.
import { basename, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../src/base/collections.js';
import { InputError, suggest } from '../../src/base/input-error.js';
import { sum } from '../../src/base/summary-statistics.js';
import type { Verdict } from '../../src/gate/verdict.js';
import { trialAt, trialKeyAt } from '../../src/runs/manifest.js';
import type { Run } from '../../src/runs/open.js';
import type { TrialKey } from '../../src/runs/trial-record.js';
import { changedInputs } from '../../src/runs/reload.js';
import type { ReportTrial } from './data.js';
import type { Answer } from './detail.js';

export interface CollectOptions {
  /** Its findings speak of the last run. With two runs, the first is the base. */
  readonly verdict?: Verdict | null;
  /** Where the gate gave the base's masks and strokes to the new editor: its answers at the findings' steps. */
  readonly answers?: readonly Answer[];
  /** A name for each run; by default its folder's. */
  readonly names?: readonly string[];
  /** The cases to report on; by default all. */
  readonly cases?: readonly string[];
  /** The same for editors. */
  readonly editors?: readonly string[];
  /** Past this many steps in all, an even sample of the cases stands for the rest. */
  readonly mostSteps?: number;
}

const MOST_SAMPLED_FINDINGS = 100;

type Entry = Pick<ReportTrial, 'run' | 'index' | 'key'>;

export const distinct = <Item>(items: readonly Item[]): Item[] => [...new Set(items)];

export function runNames(runs: readonly Run[]): string[] {
  const short = runs.map(({ folder }) => basename(resolve(folder)));
  return distinct(short).length === runs.length ? short : runs.map(({ folder }) => folder);
}

function requireNames(runs: readonly Run[], list: 'cases' | 'editors', wanted: readonly string[] = []): void {
  const known = distinct(runs.flatMap(({ manifest }) => manifest[list].map(({ name }) => name)));
  const unknown = wanted.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const problem = `no run has ${list === 'cases' ? 'a case' : 'an editor'} "${unknown}"`;
  throw new InputError({ problem, remedy: suggest(unknown, known) });
}

export function entriesOf(runs: readonly Run[], { cases, editors }: CollectOptions): Entry[] {
  requireNames(runs, 'cases', cases);
  requireNames(runs, 'editors', editors);
  const entries = runs
    .flatMap((each, run) => each.finished().map((index) => ({ run, index, key: trialKeyAt(each.manifest, index) })))
    .filter(({ key }) => (cases?.includes(key.case) ?? true) && (editors?.includes(key.editor) ?? true));
  if (entries.length > 0) return entries;
  const remedy = 'Go on with `segsim run --resume`.';
  throw new InputError({ file: runs[0].folder, problem: 'there is no finished trial to report on', remedy });
}

/** The sample also has the first findings' cases, so that their links lead somewhere. */
export function sampled(
  runs: readonly Run[],
  entries: Entry[],
  { verdict, mostSteps = Infinity }: CollectOptions,
): { entries: Entry[]; notes: string[] } {
  // A label's values take about as much room as those of one step.
  const sizeOf = ({ run, index }: Entry): number => {
    const { manifest } = runs[run];
    return manifest.settings.steps + 1 + (manifest.cases[trialAt(manifest, index).case].labels?.length ?? 0);
  };
  const gap = Math.ceil(sum(entries.map(sizeOf)) / mostSteps);
  const all = distinct(entries.map(({ key }) => key.case));
  const found = verdict?.findings.slice(0, MOST_SAMPLED_FINDINGS).map(({ example }) => example?.case) ?? [];
  const chosen = new Set(all.filter((name, at) => gap <= 1 || at % gap === 0 || found.includes(name)));
  const note = `Of ${all.length} cases, this page shows a sample of ${chosen.size}. \`steps.csv\` and \`segsim report --figures\` cover all.`;
  return { entries: entries.filter(({ key }) => chosen.has(key.case)), notes: chosen.size < all.length ? [note] : [] };
}

/**
 * Names for a trial in the report. Runs of one editor on other cases or seeds join into one curve. The run's name is
 * added to an editor that differs or repeats a trial, and to a case whose inputs differ.
 */
export function namer(
  runs: readonly Run[],
  names: readonly string[],
  entries: readonly Entry[],
): (entry: Entry) => TrialKey {
  const recordOf = <List extends 'cases' | 'editors'>(
    list: List,
    { run, index }: Entry,
  ): Run['manifest'][List][number] =>
    runs[run].manifest[list][trialAt(runs[run].manifest, index)[list === 'cases' ? 'case' : 'editor']];
  const clashing = (by: 'case' | 'editor', clash: (group: Entry[]) => boolean): Set<string> =>
    new Set([...groupBy(entries, ({ key }) => key[by])].filter(([, group]) => clash(group)).map(([name]) => name));
  const cases = clashing('case', (group) =>
    group.some((entry) => changedInputs(recordOf('cases', group[0]), recordOf('cases', entry)).length > 0),
  );
  const editors = clashing(
    'editor',
    (group) =>
      new Set(group.map(({ key }) => JSON.stringify(key))).size < group.length ||
      group.some((entry) => !isDeepStrictEqual(recordOf('editors', group[0]), recordOf('editors', entry))),
  );
  return ({ run, key }) => {
    const apart = (name: string, among: Set<string>): string => (among.has(name) ? `${name} (${names[run]})` : name);
    return { ...key, case: apart(key.case, cases), editor: apart(key.editor, editors) };
  };
}
