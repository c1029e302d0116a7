// A hunt's folder: a script for each find, a run that repeats them, and hunt.json, which numbers them.
import { join } from 'node:path';
import { groupBy } from '../../base/collections.js';
import type { Gesture, Intent } from '../../editing/contract.js';
import { sha256 } from '../../runs/manifest.js';
import type { TrialKey, TrialRecord } from '../../runs/trial-record.js';
import { scriptText } from '../../user/script.js';
import type { Grid } from '../../volume/grid.js';
import type { View } from '../../volume/view.js';
import { severityOf, type HarmMargins } from './harm.js';
import { worstFirst, type HuntSettings, type Suspect } from './search.js';

export const HUNT_FORMAT = 1;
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
export function scriptOf({ key, moves }: Sighting, grid: Grid): { id: string; caseName: string; text: string } {
  const id = sha256(scriptText(key.case, grid, moves)).slice(0, 8);
  const caseName = `${key.case}-find-${id}`;
  return { id, caseName, text: scriptText(caseName, grid, moves) };
}

/** The worst few of each editor, worst first. No trial has a second among them before every trial has its first. */
export function worstSightings(sightings: readonly Sighting[], most: number): Sighting[] {
  return [...groupBy(sightings, ({ key }) => key.editor).values()].flatMap((own) =>
    own
      .toSorted((a, b) => a.rank - b.rank || worstFirst(a, b))
      .slice(0, most)
      .sort(worstFirst),
  );
}

type Change = Readonly<Record<'before' | 'after', number | null>>;

export interface Find {
  /** From 1. */
  readonly number: number;
  readonly id: string;
  readonly case: string;
  /** The case's name in the hunt's run, and in a suite that the find is saved into. */
  readonly saved_as: string;
  readonly editor: string;
  readonly seed: number;
  readonly step: number;
  readonly input: {
    readonly kind: Gesture;
    readonly intent: Intent;
    readonly view: View;
    readonly slice: number;
  } | null;
  /** Whether it did harm again in a fresh session. The figures are from there. */
  readonly repeats: boolean;
  readonly failure: string | null;
  readonly jaccard: Change;
  readonly hausdorff: Change;
  /** The command that shows it. */
  readonly replay: string;
}

/** What hunt.json holds. */
export interface Hunted {
  readonly settings: HuntSettings;
  /** The edits of the search, and on how many errors one was harmful. */
  readonly edits: number;
  readonly harmful: number;
  readonly finds: readonly Find[];
  /** The searches that an editor cut short in a way that no find repeats, such as by not opening the case. */
  readonly failures: readonly (TrialKey & { readonly message: string })[];
}

export interface SavedFinds {
  /** The names of the new cases. A find that the suite has already is not among them. */
  readonly added: readonly string[];
  /** The folder of their scripts. */
  readonly scripts: string;
  /** Whether the suite names its editors. */
  readonly hasEditors: boolean;
}

/** What became of a sighting in the trial that repeated it. */
export function outcomeOf(
  { moves }: Sighting,
  { steps, failure }: TrialRecord,
  margins: HarmMargins,
): Pick<Find, 'step' | 'input' | 'repeats' | 'failure' | 'jaccard' | 'hausdorff'> {
  const step = failure?.action ? steps.length : Math.min(moves.length, steps.length - 1);
  const [before, after] = [steps[Math.max(step - 1, 0)], steps.at(step)];
  const action = after?.action ?? failure?.action;
  const changeOf = (key: keyof HarmMargins): Change => ({
    before: before.measures[key],
    after: after?.measures[key] ?? null,
  });
  const { kind, intent, view } = (action ?? moves[0]).interaction;
  return {
    step,
    input: action ? { kind, intent, view, slice: action.fileSlice } : null,
    repeats: failure !== null || (after !== undefined && severityOf([before.measures], after.measures, margins) > 1),
    failure: failure?.message ?? null,
    jaccard: changeOf('jaccard'),
    hausdorff: changeOf('hausdorff'),
  };
}
