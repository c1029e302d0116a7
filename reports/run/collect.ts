// From run folders to a report's data, in one pass that holds one trial's masks at a time.
import { groupBy } from '../../src/base/collections.js';
import { mean, sum } from '../../src/base/summary-statistics.js';
import { rankEditors, type MeasureRanking } from '../../src/gate/ranking.js';
import { isOnBaseInputs, type Finding } from '../../src/gate/verdict.js';
import {
  figuresOf,
  setbacksOf,
  summarise,
  worstStepOf,
  type Summary,
  type TrialFigures,
} from '../../src/runs/figures.js';
import { trialAt, type CaseRecord } from '../../src/runs/manifest.js';
import type { Run } from '../../src/runs/open.js';
import type { StepRecord } from '../../src/runs/trial-record.js';
import { COLUMNS, valueOf, type ColumnKey, type ReportData, type ReportFinding, type ReportTrial } from './data.js';
import { distinct, entriesOf, namer, runNames, sampled, type CollectOptions } from './entries.js';
import { labelCourses } from './label-courses.js';
import { plainLog } from './logs.js';
import { notesOn } from './run-notes.js';

/** Of the logs of all failed trials together, and the least and the most of each. */
const LOG_CHARACTERS = { all: 1e6, least: 300, most: 4000 };

export interface Collected {
  readonly data: ReportData;
  readonly summary: readonly Summary[];
  /** Empty for one editor or one case. */
  readonly ranking: readonly MeasureRanking[];
  /** What a reader has to know of the runs. */
  readonly notes: readonly string[];
}

function valuesOf(steps: readonly StepRecord[]): Float32Array {
  const spent = { stroke_mm: 0, slice_changes: 0, view_changes: 0, seconds: 0 };
  let lostMm3 = 0;
  const rows = steps.map((step): Record<ColumnKey, number | null> => {
    const { measures, effort, oracleDistance, accepted, action, labels, collateral = [] } = step;
    lostMm3 += sum(collateral.map(({ mm3 }) => mm3));
    spent.stroke_mm += effort.strokeMm;
    spent.slice_changes += effort.sliceChanges;
    spent.view_changes += effort.viewChanges;
    spent.seconds += effort.seconds;
    const opinion = {
      oracle_distance: oracleDistance ?? null,
      accepted: accepted === undefined ? null : Number(accepted),
    };
    return {
      ...measures,
      ...spent,
      ...opinion,
      collateral_mm3: labels ? lostMm3 : null,
      undo: Number(action?.undo ?? false),
    };
  });
  return Float32Array.from(COLUMNS.flatMap((key) => rows.map((row) => row[key] ?? NaN)));
}

/** A finding on the base's mask and stroke is shown on the base's trial, where the new editor's answers are known. */
function located<Found extends Finding>(
  finding: Found,
  runs: readonly Run[],
  ofCase: readonly ReportTrial[],
  hasAnswers: boolean,
): Found & ReportFinding {
  const { example } = finding;
  const alike = ofCase.filter(({ user, seed }) => user === example?.user && seed === example.seed);
  const idIn = (run: number): number | null => {
    const isSole = runs[run].manifest.editors.length === 1;
    return alike.find((trial) => trial.run === run && (isSole || trial.key.editor === example?.editor))?.id ?? null;
  };
  const [base, next] = [idIn(0), idIn(runs.length - 1)];
  if (hasAnswers && isOnBaseInputs(finding)) return { ...finding, judged: next, trial: base, beside: null };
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

/** A miss counts as the longest run's steps, so that a shorter run gains nothing by it. */
const withCap = (figures: TrialFigures, cap: number): TrialFigures => ({
  ...figures,
  steps_to_target_capped: figures.steps_to_target ?? cap,
  ...(figures.steps_to_acceptance === null && { steps_to_acceptance_capped: cap }),
});

const ownLabel = ({ source, labels }: CaseRecord): string[] =>
  !labels && 'label' in source && source.label !== undefined ? [String(source.label)] : [];

/** Where the labels of a file are cases of their own, as with `label: all`, the label counts as a tag. */
function tagsOf(theCase: CaseRecord, hasLabelCases: boolean): CaseRecord['tags'] {
  const [label] = ownLabel(theCase);
  return hasLabelCases && label ? { label, ...theCase.tags } : theCase.tags;
}

function withShortLogs(trials: readonly ReportTrial[]): ReportTrial[] {
  const share = LOG_CHARACTERS.all / trials.filter(({ failureLog }) => failureLog).length;
  const kept = Math.max(LOG_CHARACTERS.least, Math.floor(share));
  return trials.map((trial) => (trial.failureLog ? { ...trial, failureLog: trial.failureLog.slice(-kept) } : trial));
}

export function collect(runs: readonly Run[], options: CollectOptions): Collected {
  const { verdict, names = runNames(runs) } = options;
  const { entries, notes } = sampled(runs, entriesOf(runs, options), options);
  const nameOf = namer(runs, names, entries);
  const { targetJaccard } = runs[runs.length - 1].manifest.settings;
  const figures: TrialFigures[] = [];
  const cap = Math.max(...runs.map(({ manifest }) => manifest.settings.steps));
  const hasLabelCases = runs.map(({ manifest }) => new Set(manifest.cases.flatMap(ownLabel)).size > 1);
  const whole = entries.map((entry, id): ReportTrial => {
    const { manifest } = runs[entry.run];
    const theCase = manifest.cases[trialAt(manifest, entry.index).case];
    const record = { ...runs[entry.run].trialAt(entry.index), ...nameOf(entry) };
    figures.push(withCap(figuresOf(record, { steps: manifest.settings.steps, targetJaccard }), cap));
    const { stop, steps_to_target: stepsToTarget, editor_ms: editorMs } = figures[id];
    return {
      ...{
        id,
        ...entry,
        ...nameOf(entry),
        stop,
        stepsToTarget,
        editorMs,
        tags: tagsOf(theCase, hasLabelCases[entry.run]),
      },
      failure: record.failure && plainLog(record.failure.message),
      failureLog: record.failure ? plainLog(record.failure.log).slice(-LOG_CHARACTERS.most) : undefined,
      lastStep: record.steps.length - 1,
      values: valuesOf(record.steps),
      setbacks: setbacksOf(record),
      worst: worstStepOf(record),
      labels: labelCourses(record, theCase),
    };
  });
  const trials = withShortLogs(whole);
  const byCase = groupBy(trials, ({ key }) => key.case);
  const locate = <Found extends Finding>(each: Found): Found & ReportFinding =>
    located(each, runs, byCase.get(each.example?.case ?? '') ?? [], options.answers !== undefined);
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
    verdict: verdict ? { ...verdict, findings, improvements, accepted: verdict.accepted.map(locate) } : null,
  };
  const ranking = data.cases.length > 1 ? rankEditors(figures) : [];
  return { data, summary: summarise(figures), ranking, notes: [...notesOn(runs, names, trials), ...notes] };
}
