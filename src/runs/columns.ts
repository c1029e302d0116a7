// The columns of steps.csv and labels.csv. docs/run-folder.md describes them. A new column goes last.
import type { InputProblem } from '../base/input-error.js';
import { sum } from '../base/summary-statistics.js';
import { spelling } from '../formats/spelling.js';
import type { Cell } from '../formats/table.js';
import { STEP_MEASURES } from '../measures/keys.js';
import type { CaseRecord, Manifest } from './manifest.js';
import type { LabelStep, StepRecord, TrialRecord } from './trial-record.js';

export type Columns<Row> = Record<string, (row: Row, trial: TrialRecord, record: CaseRecord) => Cell>;

const rounded = (value: number): number => Math.round(value * 1000) / 1000;

const PLACE: Columns<Pick<StepRecord, 'step'>> = {
  case: (_, trial) => trial.case,
  editor: (_, trial) => trial.editor,
  user: (_, trial) => trial.user,
  seed: (_, trial) => trial.seed,
  step: ({ step }) => step,
};

const MEASURED: Columns<Pick<StepRecord, 'measures'>> = Object.fromEntries(
  STEP_MEASURES.map((key) => [key, ({ measures }) => measures[key]]),
);

const OF_EVERY_RUN: Columns<StepRecord> = {
  ...PLACE,
  ...MEASURED,
  intent: ({ action }) => action?.interaction.intent,
  error_voxels: ({ action }) => action?.errorVoxels,
  view: ({ action }) => action?.interaction.view,
  slice: ({ action }) => action?.fileSlice,
  editor_ms: ({ editorMs }) => rounded(editorMs),
  simulator_ms: ({ simulatorMs }) => rounded(simulatorMs),
  status: ({ step }, { steps, stop }) => (step === steps.length - 1 ? stop : 'ok'),
  kind: ({ action }) => action?.interaction.kind,
  undo: ({ action }) => action && String(action.undo),
  stroke_mm: ({ effort }) => rounded(effort.strokeMm),
  slice_changes: ({ effort }) => effort.sliceChanges,
  view_changes: ({ effort }) => effort.viewChanges,
  null_reason: ({ measures }) => (measures.hausdorff === null ? 'the mask is empty' : null),
};

const OF_ORACLES: Columns<StepRecord> = { accepted: ({ accepted }) => String(accepted) };
const OF_GRAPHIC_ORACLE: Columns<StepRecord> = { oracle_distance: ({ oracleDistance }) => oracleDistance };
const OF_LABEL_MAPS: Columns<StepRecord> = {
  label: ({ action }) => action?.label,
  collateral_mm3: ({ collateral }) => collateral && sum(collateral.map(({ mm3 }) => mm3)),
};
const OF_TIME: Columns<StepRecord> = { seconds: ({ effort }) => effort.seconds };

const tagsIn = (cases: readonly Pick<CaseRecord, 'tags'>[]): string[] => [
  ...new Set(cases.flatMap(({ tags = {} }) => Object.keys(tags))),
];

export const hasLabelMaps = ({ cases }: Manifest): boolean => cases.some(({ labels }) => labels);

/** As pairs of a name and its cell, since an object would put a tag that is named with digits first. */
export function stepColumns(manifest: Manifest): [string, Columns<StepRecord>[string]][] {
  const { oracles, cases } = manifest;
  const own = {
    ...OF_EVERY_RUN,
    ...(oracles.length > 0 && OF_ORACLES),
    ...(oracles.some(({ kind }) => kind === 'graphic') && OF_GRAPHIC_ORACLE),
    ...(hasLabelMaps(manifest) && OF_LABEL_MAPS),
    ...OF_TIME,
  };
  const ofTag =
    (tag: string): Columns<StepRecord>[string] =>
    (_, __, { tags = {} }) =>
      Object.hasOwn(tags, tag) ? tags[tag] : null;
  return [
    ...Object.entries(own),
    ...tagsIn(cases).map((tag): [string, Columns<StepRecord>[string]] => [tag, ofTag(tag)]),
  ];
}

export const LABEL_COLUMNS: Columns<LabelStep & Pick<StepRecord, 'step'>> = {
  ...PLACE,
  label: ({ label }) => label,
  ...MEASURED,
  label_name: ({ label }, _, { labels }) => labels?.find((each) => each.label === label)?.name,
};

/** Programs that read a table often ignore letter case, so a tag has to differ from every column in more than that. */
export function tagProblems(cases: readonly Pick<CaseRecord, 'tags'>[]): InputProblem[] {
  const names = Object.keys({ ...OF_EVERY_RUN, ...OF_ORACLES, ...OF_GRAPHIC_ORACLE, ...OF_LABEL_MAPS, ...OF_TIME });
  return tagsIn(cases).flatMap((tag) => {
    const taken = names.find((name) => spelling(name) === spelling(tag));
    names.push(tag);
    const problem = `the tag "${tag}" is named like the column "${taken}" of steps.csv`;
    return taken === undefined ? [] : { problem, remedy: 'Give it another name, and spell it alike in all cases.' };
  });
}
