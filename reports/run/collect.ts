// From run folders to a report's data, in one pass that holds one trial's masks at a time.
import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../src/base/collections.js';
import { mean } from '../../src/base/summary-statistics.js';
import type { Finding } from '../../src/gate/verdict.js';
import { figuresOf, setbacksOf, summarise, type Summary, type TrialFigures } from '../../src/runs/figures.js';
import type { Run } from '../../src/runs/open.js';
import type { StepRecord } from '../../src/runs/trial-record.js';
import { plannedTrials } from '../../src/runs/shard.js';
import { COLUMNS, valueOf, type ColumnKey, type ReportData, type ReportFinding, type ReportTrial } from './data.js';
import { distinct, entriesOf, namer, runNames, sampled, type CollectOptions } from './entries.js';

export interface Collected {
  readonly data: ReportData;
  readonly summary: readonly Summary[];
  /** What a reader has to know of the runs. */
  readonly notes: readonly string[];
}

function valuesOf(steps: readonly StepRecord[]): Float32Array {
  const spent = { stroke_mm: 0, slice_changes: 0, view_changes: 0 };
  const rows = steps.map(({ measures, effort, oracleDistance, accepted, action }): Record<ColumnKey, number | null> => {
    spent.stroke_mm += effort.strokeMm;
    spent.slice_changes += effort.sliceChanges;
    spent.view_changes += effort.viewChanges;
    const opinion = {
      oracle_distance: oracleDistance ?? null,
      accepted: accepted === undefined ? null : Number(accepted),
    };
    return { ...measures, ...spent, ...opinion, undo: Number(action?.undo ?? false) };
  });
  return Float32Array.from(COLUMNS.flatMap((key) => rows.map((row) => row[key] ?? NaN)));
}

/** A lockstep finding is shown on the base's trial, since that is where its mask and stroke come from. */
function located(finding: Finding, runs: readonly Run[], ofCase: readonly ReportTrial[]): ReportFinding {
  const { example, check } = finding;
  const alike = ofCase.filter(({ user, seed }) => user === example?.user && seed === example.seed);
  const idIn = (run: number): number | null => {
    const isSole = runs[run].manifest.editors.length === 1;
    return alike.find((trial) => trial.run === run && (isSole || trial.key.editor === example?.editor))?.id ?? null;
  };
  const [base, next] = [idIn(0), idIn(runs.length - 1)];
  if (check === 'lockstep') return { ...finding, judged: next, trial: base, beside: null };
  return { ...finding, judged: next, trial: next, beside: base === next ? null : base };
}

/** Cases with a finding or a failure, then the others from the lowest final overlap up. */
function worstFirst(trials: readonly ReportTrial[], findings: readonly ReportFinding[]): string[] {
  const ranked = [...groupBy(trials, (trial) => trial.case)]
    .map(([name, own]) => ({ name, overlap: mean(own.map((trial) => valueOf(trial, 'jaccard', Infinity) ?? 0)) }))
    .sort((a, b) => a.overlap - b.overlap);
  return distinct([
    ...findings.flatMap(({ trial }) => (trial === null ? [] : [trials[trial].case])),
    ...trials.filter(({ failure }) => failure !== null).map((trial) => trial.case),
    ...ranked.map(({ name }) => name),
  ]);
}

function notesOn(runs: readonly Run[], names: readonly string[], trials: readonly ReportTrial[]): string[] {
  const unfinished = runs.flatMap((run, at) => {
    const [finished, planned] = [run.finished().length, plannedTrials(run.manifest).length];
    return finished < planned ? [`Run ${names[at]} has only ${finished} of its ${planned} trials.`] : [];
  });
  const users = runs.flatMap(({ manifest }) => manifest.users.map((spec) => ({ spec, rules: manifest.versions.user })));
  const unlike = [...groupBy(users, ({ spec }) => spec.name)]
    .filter(([, group]) => group.some((user) => !isDeepStrictEqual(user, group[0])))
    .map(([name]) => `User ${name} is not the same in all runs, so its curves do not compare the editors alone.`);
  const steps = distinct(runs.map(({ manifest }) => String(manifest.settings.steps)));
  const caseLists = distinct(
    [...groupBy(trials, ({ editor }) => editor).values()].map((own) =>
      JSON.stringify(distinct(own.map((trial) => trial.case)).sort()),
    ),
  );
  return [
    ...unfinished,
    ...unlike,
    ...(steps.length > 1
      ? [`The runs have ${steps.join(' and ')} steps, so their values at the end do not compare.`]
      : []),
    ...(caseLists.length > 1 ? ['The editors ran on different cases, and each line is the mean over its own.'] : []),
  ];
}

export function collect(runs: readonly Run[], options: CollectOptions): Collected {
  const { verdict, names = runNames(runs) } = options;
  const { entries, notes } = sampled(runs, entriesOf(runs, options.cases), options);
  const nameOf = namer(runs, names, entries);
  const { targetJaccard } = runs[runs.length - 1].manifest.settings;
  const figures: TrialFigures[] = [];
  const trials = entries.map((entry, id): ReportTrial => {
    const record = { ...runs[entry.run].trialAt(entry.index), ...nameOf(entry) };
    figures.push(figuresOf(record, { steps: runs[entry.run].manifest.settings.steps, targetJaccard }));
    const { stop, failure, steps_to_target: stepsToTarget } = figures[id];
    const curves = { lastStep: record.steps.length - 1, values: valuesOf(record.steps), setbacks: setbacksOf(record) };
    return { id, ...entry, ...nameOf(entry), stop, failure, stepsToTarget, ...curves };
  });
  const byCase = groupBy(trials, ({ key }) => key.case);
  const locate = (each: Finding): ReportFinding => located(each, runs, byCase.get(each.example?.case ?? '') ?? []);
  const [findings, improvements] = [verdict?.findings, verdict?.improvements].map((list = []) => list.map(locate));
  const data: ReportData = {
    runs: runs.map(({ folder, manifest: { versions, settings, editors, users, seeds, oracles } }, run) => {
      return { name: names[run], folder, versions, settings, editors, users, seeds, oracles };
    }),
    cases: worstFirst(trials, findings),
    editors: distinct(trials.map(({ editor }) => editor)),
    users: distinct(trials.map(({ user }) => user)),
    targetJaccard,
    trials,
    verdict: verdict ? { ...verdict, findings, improvements } : null,
  };
  return { data, summary: summarise(figures), notes: [...notesOn(runs, names, trials), ...notes] };
}
