// steps.csv and interactions.jsonl: a run's trials for other programs to read. segsim itself never reads them.
import { closeSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { onFile } from '../base/files.js';
import { csvText, type Cell } from '../formats/table.js';
import { STEP_MEASURES } from '../measures/keys.js';
import { interactionsFile, stepsFile } from './layout.js';
import type { Manifest } from './manifest.js';
import type { Run } from './open.js';
import type { StepRecord, TrialRecord } from './trial-record.js';

type Columns = Record<string, (step: StepRecord, trial: TrialRecord) => Cell>;

const rounded = (value: number): number => Math.round(value * 1000) / 1000;

const COLUMNS: Columns = {
  case: (_, trial) => trial.case,
  editor: (_, trial) => trial.editor,
  user: (_, trial) => trial.user,
  seed: (_, trial) => trial.seed,
  step: ({ step }) => step,
  ...Object.fromEntries(STEP_MEASURES.map((key) => [key, ({ measures }: StepRecord) => measures[key]])),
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

const columnsOf = ({ oracles }: Manifest): Columns => ({
  ...COLUMNS,
  ...(oracles.length > 0 && { accepted: ({ accepted }) => String(accepted) }),
  ...(oracles.some(({ kind }) => kind === 'graphic') && { oracle_distance: ({ oracleDistance }) => oracleDistance }),
});

function interactionLines({ case: name, editor, user, seed, steps }: TrialRecord): string {
  const lineOf = ({ step, action }: StepRecord): string =>
    action ? `${JSON.stringify({ case: name, editor, user, seed, step, interaction: action.interaction })}\n` : '';
  return steps.map(lineOf).join('');
}

/** Like writeWhole, for a file that need not fit in memory. */
function writeInParts(file: string, write: (append: (text: string) => void) => void): void {
  const partial = `${file}.partial`;
  onFile(file, () => {
    const descriptor = openSync(partial, 'w');
    try {
      write((text) => writeFileSync(descriptor, text));
    } catch (error) {
      rmSync(partial);
      throw error;
    } finally {
      closeSync(descriptor);
    }
    renameSync(partial, file);
  });
}

/** Writes both files from the finished trials, in the order of their numbers. */
export function writeTables(run: Run): void {
  const columns = columnsOf(run.manifest);
  writeInParts(stepsFile(run.folder), (appendRows) =>
    writeInParts(interactionsFile(run.folder), (appendLines) => {
      appendRows(csvText([Object.keys(columns)]));
      for (const trial of run.trials()) {
        appendRows(csvText(trial.steps.map((step) => Object.values(columns).map((cellOf) => cellOf(step, trial)))));
        appendLines(interactionLines(trial));
      }
    }),
  );
}
