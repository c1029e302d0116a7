// steps.csv, labels.csv and interactions.jsonl: a run's trials for other programs to read. segsim itself never reads them.
import { closeSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { onFile } from '../base/files.js';
import { csvText, type Cell } from '../formats/table.js';
import { hasLabelMaps, LABEL_COLUMNS, stepColumns } from './columns.js';
import { interactionsFile, labelsFile, stepsFile } from './layout.js';
import { trialAt, type CaseRecord } from './manifest.js';
import type { Run } from './open.js';
import { labelledInteraction, type StepRecord, type TrialRecord } from './trial-record.js';

/** Rows for the reference's labels, and for any other label that the mask has at some step. */
function labelRows(trial: TrialRecord, record: CaseRecord): Cell[][] {
  const rows = trial.steps.flatMap(({ step, labels = [] }) => labels.map((each) => ({ ...each, step })));
  const shown = new Set([
    ...(record.labels ?? []).filter(({ inReference }) => inReference).map(({ label }) => label),
    ...rows.filter(({ measures }) => measures.dice !== 1).map(({ label }) => label),
  ]);
  const cellsOf = Object.values(LABEL_COLUMNS);
  return rows.filter(({ label }) => shown.has(label)).map((row) => cellsOf.map((cellOf) => cellOf(row, trial, record)));
}

function interactionLines({ case: name, editor, user, seed, steps }: TrialRecord): string {
  const lineOf = ({ step, action }: StepRecord): string =>
    action
      ? `${JSON.stringify({ case: name, editor, user, seed, step, interaction: labelledInteraction(action) })}\n`
      : '';
  return steps.map(lineOf).join('');
}

type Append = (text: string) => void;

/** Like writeWhole, for a file that need not fit in memory. */
function writeInParts(file: string, write: (append: Append) => void): void {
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

/** Writes the tables from the finished trials, in the order of their numbers. */
export function writeTables(run: Run): void {
  const { manifest, folder } = run;
  const columns = stepColumns(manifest);
  const withLabelTable = (write: (append: Append) => void): void =>
    hasLabelMaps(manifest) ? writeInParts(labelsFile(folder), write) : write(() => undefined);
  writeInParts(stepsFile(folder), (appendSteps) =>
    writeInParts(interactionsFile(folder), (appendLines) =>
      withLabelTable((appendLabels) => {
        appendSteps(csvText([columns.map(([name]) => name)]));
        appendLabels(csvText([Object.keys(LABEL_COLUMNS)]));
        for (const index of run.finished()) {
          const [trial, record] = [run.trialAt(index), manifest.cases[trialAt(manifest, index).case]];
          appendSteps(csvText(trial.steps.map((step) => columns.map(([, cellOf]) => cellOf(step, trial, record)))));
          appendLabels(csvText(labelRows(trial, record)));
          appendLines(interactionLines(trial));
        }
      }),
    ),
  );
}
