// Which trials of two runs belong together, and whether the runs can be compared at all.
import { groupBy, range } from '../base/collections.js';
import { InputError } from '../base/input-error.js';
import { contrast, fieldDifferences, namesOf } from '../runs/differences.js';
import { trialAt, trialCount, trialKeyAt, type CaseRecord, type Manifest } from '../runs/manifest.js';
import type { Run } from '../runs/open.js';
import type { TrialRecord } from '../runs/trial-record.js';
import { causeOfChange, changedInputs } from '../runs/reload.js';
import type { UserSpec } from '../user/named.js';
import { failuresIn } from './checks/failure.js';
import type { TrialPair } from './checks/pair.js';
import { pairOf } from './pair-trials.js';
import { finding, type Observation } from './verdict.js';

const SETTING_NAMES = { steps: 'the number of steps', stopAt: 'the Jaccard index to stop at' } as const;

const MOST_NAMED = 20;

/** The settings that bear on what a user does. Its speed does so only where its time is limited. */
const acting = (user: UserSpec): UserSpec => (user.maxSeconds === undefined ? { ...user, time: undefined } : user);

function userDifferences(base: Manifest, next: Manifest): string[] {
  const settings = base.users.flatMap((user) => {
    const other = next.users.find(({ name }) => name === user.name) ?? user;
    return fieldDifferences((key) => `the ${key} of user "${user.name}"`, acting(user), acting(other));
  });
  const [seedsWere, seedsAre] = [base, next].map(({ seeds }) => seeds.toSorted((a, b) => a - b));
  return [
    ...contrast("the version of the simulated user's rules", base.versions.user, next.versions.user),
    ...contrast('the users', namesOf(base.users).sort(), namesOf(next.users).sort()),
    ...contrast('the seeds', seedsWere, seedsAre),
    ...settings,
  ];
}

/** A corrected reader may give a case another name, as where it now reads the labels' names. */
function renamingCause(base: Manifest, next: Manifest): string {
  const [known, corrections] = [new Set(namesOf(base.cases)), base.cases.flatMap((each) => each.corrections ?? [])];
  const causes = next.cases.filter(({ name }) => !known.has(name)).map((each) => causeOfChange({ corrections }, each));
  return causes.find(Boolean)?.replace('because', 'perhaps because') ?? '';
}

function caseDifferences(base: Manifest, next: Manifest): string[] {
  const before = new Map(base.cases.map((record) => [record.name, record]));
  if (!next.cases.some(({ name }) => before.has(name)))
    return [`they have no case in common${renamingCause(base, next)}`];
  return next.cases.flatMap((record) => {
    const earlier = before.get(record.name) ?? record;
    const changed = changedInputs(earlier, record).join(' and another ');
    return changed ? [`case "${record.name}" has another ${changed}${causeOfChange(earlier, record)}`] : [];
  });
}

/** The base's name for each editor of the new run that it has too. Two runs of one editor each pair up by any name. */
export function pairEditors(base: Manifest, next: Manifest): Map<string, string> {
  const [was, now] = [namesOf(base.editors), namesOf(next.editors)];
  if (was.length === 1 && now.length === 1) return new Map([[now[0], was[0]]]);
  return new Map(now.filter((name) => was.includes(name)).map((name) => [name, name]));
}

/** All that two runs differ in besides their editors' versions. */
export function differencesInTerms(base: Manifest, next: Manifest): string[] {
  const settings = Object.keys(SETTING_NAMES) as (keyof typeof SETTING_NAMES)[];
  return [
    ...settings.flatMap((key) => contrast(SETTING_NAMES[key], base.settings[key], next.settings[key])),
    ...userDifferences(base, next),
    ...caseDifferences(base, next),
    ...(pairEditors(base, next).size > 0 ? [] : contrast('the editors', namesOf(base.editors), namesOf(next.editors))),
  ];
}

/** Refuses runs that differ in more than the editor, and names the differences. */
export function requireComparable(base: Manifest, next: Manifest, remedy: string): void {
  const differences = differencesInTerms(base, next);
  if (differences.length === 0) return;
  const rest = differences.length > MOST_NAMED ? [`and ${differences.length - MOST_NAMED} more differences`] : [];
  const problem = `the runs cannot be compared: ${[...differences.slice(0, MOST_NAMED), ...rest].join('; ')}`;
  throw new InputError({ problem, remedy });
}

/** Refuses an interrupted run or a shard, whose absent trials could hide a regression. */
export function requireFinished(run: Run): void {
  const [finished, planned] = [run.finished().length, trialCount(run.manifest)];
  if (finished === planned) return;
  const remedy = 'Finish it with `segsim run --resume`, or join its shards with `segsim merge`.';
  throw new InputError({ file: run.folder, problem: `the run has only ${finished} of its ${planned} trials`, remedy });
}

/** A case or an editor that went missing fails. A new one is listed, and fails only where the editor does. */
export function unpaired({ manifest: base }: Run, run: Run): Observation[] {
  const next = run.manifest;
  const editors = pairEditors(base, next);
  const without = (names: string[], others: Iterable<string>): string[] => {
    const known = new Set(others);
    return names.filter((name) => !known.has(name));
  };
  const message = 'the base has it, and the new run does not';
  const cause = renamingCause(base, next);
  const added = {
    cases: without(namesOf(next.cases), namesOf(base.cases)),
    editors: without(namesOf(next.editors), editors.keys()),
  };
  const crashes = range(trialCount(next)).flatMap((index) => {
    const { case: name, editor } = trialKeyAt(next, index);
    return added.cases.includes(name) || added.editors.includes(editor) ? failuresIn([run.trialAt(index)]) : [];
  });
  return [
    ...crashes,
    ...without(namesOf(base.cases), namesOf(next.cases)).map((name) =>
      finding({ check: 'missing', case: name, message: message + cause }),
    ),
    ...without(namesOf(base.editors), editors.values()).map((editor) => finding({ check: 'missing', editor, message })),
    ...Object.entries(added).flatMap(([kind, names]) =>
      names.length > 0 ? [`New ${kind}, not judged: ${names.join(', ')}.`] : [],
    ),
  ];
}

export interface PairedCase {
  /** As the new run has it. */
  readonly record: CaseRecord;
  readonly trials: readonly (readonly [base: TrialRecord, next: TrialRecord])[];
}

/** The trials that two finished runs share, one case at a time. */
export function* pairedTrials(base: Run, next: Run): Generator<PairedCase> {
  const editors = pairEditors(base.manifest, next.manifest);
  for (const [caseIndex, indices] of groupBy(next.finished(), (index) => trialAt(next.manifest, index).case)) {
    const trials = indices.flatMap((index) => {
      const key = trialKeyAt(next.manifest, index);
      const editor = editors.get(key.editor);
      const earlier = editor === undefined ? null : base.trial({ ...key, editor });
      return earlier ? [[earlier, next.trialAt(index)] as const] : [];
    });
    if (trials.length > 0) yield { record: next.manifest.cases[caseIndex], trials };
  }
}

/** Those trials as the pairs that the checks read. The qualities of their steps take a pass over the masks. */
export function scoredPairs(base: Run, next: Run, { withQuality = true } = {}): TrialPair[] {
  const pairs: TrialPair[] = [];
  for (const { record, trials } of pairedTrials(base, next)) {
    const masks = withQuality ? (next.masksOf(record.name) ?? base.masksOf(record.name)) : null;
    pairs.push(...trials.map(([was, now]) => pairOf(was, now, record, masks)));
  }
  return pairs;
}
