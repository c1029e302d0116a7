// A hunt's folder: a script for each find, a run that repeats them, and hunt.json, which numbers them.
import { join } from 'node:path';
import { groupBy } from '../../base/collections.js';
import type { CaseSource } from '../../cases/source.js';
import type { StepMeasures } from '../../measures/keys.js';
import { sha256 } from '../../runs/manifest.js';
import type { StepRecord, TrialKey, TrialRecord } from '../../runs/trial-record.js';
import { scriptText } from '../../user/script.js';
import type { Grid } from '../../volume/grid.js';
import { severityOf } from './harm.js';
import { worstFirst, type Suspect } from './search.js';
import type { Find, HarmMargins } from './stored.js';

/** The name of the folder of scripts, and so of the user who plays them. */
export const FINDS = 'finds';

export const huntFile = (folder: string): string => join(folder, 'hunt.json');
export const runFolder = (folder: string): string => join(folder, 'run');
export const scriptsFolder = (folder: string): string => join(folder, FINDS);
export const scriptName = (id: string): string => `${id}.json`;

/** A suspect, and the trial of the hunt that came across it. */
export interface Sighting extends Suspect {
  readonly key: TrialKey;
  /** Its place among that trial's suspects, from 0 for the worst. */
  readonly rank: number;
}

/** The same moves on the same case always get the same id, and so the same name as a case. */
export function scriptOf(
  { key, moves }: Pick<Sighting, 'key' | 'moves'>,
  grid: Grid,
): { id: string; caseName: string; text: string } {
  const id = sha256(scriptText(key.case, grid, moves)).slice(0, 8);
  const caseName = `${key.case}-find-${id}`;
  return { id, caseName, text: scriptText(caseName, grid, moves) };
}

/** The same case under another name. Generated flaws are drawn by the name, so they are told the old one. */
export const renamed = (source: CaseSource, name: string): CaseSource => ({
  ...source,
  name,
  ...(source.flaws && { flaws: { like: source.name, ...source.flaws } }),
});

/** The worst few of each editor, worst first. No trial has a second among them before every trial has its first. */
export function worstSightings(sightings: readonly Sighting[], most: number): Sighting[] {
  return [...groupBy(sightings, ({ key }) => key.editor).values()].flatMap((own) =>
    own
      .toSorted((a, b) => a.rank - b.rank || worstFirst(a, b))
      .slice(0, most)
      .sort(worstFirst),
  );
}

interface Loss {
  readonly label: number | null;
  readonly before: StepMeasures;
  readonly after: StepMeasures | undefined;
  readonly severity: number;
}

/** Of a label map, the label that lost most in a step or, where none lost anything, the one that was edited. */
function worstLoss(
  before: StepRecord,
  after: StepRecord | undefined,
  edited: number | undefined,
  margins: HarmMargins,
): Loss {
  const losses = (before.labels ?? [{ label: null, measures: before.measures }]).map(({ label, measures }, at) => {
    const now = after?.labels?.[at].measures ?? after?.measures;
    return { label, before: measures, after: now, severity: now ? severityOf([measures], now, margins) : 0 };
  });
  return losses.toSorted((a, b) => worstFirst(a, b) || Number(b.label === edited) - Number(a.label === edited))[0];
}

/** What became of a sighting in the trial that repeated it. */
export function outcomeOf(
  { moves }: Sighting,
  { steps, failure }: TrialRecord,
  margins: HarmMargins,
): Omit<Find, 'number' | 'id' | 'case' | 'saved_as' | 'editor' | 'seed' | 'replay'> {
  const step = failure?.action ? steps.length : Math.min(moves.length, steps.length - 1);
  const action = steps.at(step)?.action ?? failure?.action;
  const { label, before, after, severity } = worstLoss(
    steps[Math.max(step - 1, 0)],
    steps.at(step),
    action?.label,
    margins,
  );
  const changeOf = (key: keyof HarmMargins): Find['jaccard'] => ({ before: before[key], after: after?.[key] ?? null });
  const { kind, intent, view } = (action ?? moves[0]).interaction;
  return {
    step,
    input: action ? { kind, intent, view, slice: action.fileSlice } : null,
    repeats: failure !== null || severity > 1,
    failure: failure?.message ?? null,
    label: action?.label ?? null,
    harmed_label: label,
    jaccard: changeOf('jaccard'),
    hausdorff: changeOf('hausdorff'),
  };
}
