// From two runs to a verdict.
import { groupBy } from '../base/collections.js';
import { InputError, suggest } from '../base/input-error.js';
import { given } from '../cases/source.js';
import type { Manifest } from '../runs/manifest.js';
import type { Run } from '../runs/open.js';
import { gateSchema, type Margins } from '../suites/gate-keys.js';
import { isAccepted } from './acceptance.js';
import { editorFactsOf, readAcceptances } from './baseline-format.js';
import type { TrialPair } from './checks/pair.js';
import { editorNotes } from './editor-identity.js';
import { judgeEditor } from './judge-editor.js';
import { unpaired } from './pairing.js';
import { verdictOf, type Check, type Observation, type Verdict } from './verdict.js';

export interface PairedRuns {
  readonly base: Run;
  readonly next: Run;
  readonly pairs: readonly TrialPair[];
  readonly margins: Margins;
  /** What further checks saw. */
  readonly others: Partial<Record<Check, readonly Observation[]>>;
  /** The ids of the findings that are about to be accepted. */
  readonly accept?: readonly string[];
  /** How many times these runs may be judged again with more seeds, if this is one of those times. */
  readonly laterLooks?: number;
}

export function judgeRuns({ base, next, pairs, margins, others, accept, laterLooks }: PairedRuns): Verdict {
  const acceptances = readAcceptances(base.folder);
  const { noises, editMs } = editorFactsOf(base);
  const { steps } = next.manifest.settings;
  const judgements = [...groupBy(pairs, (pair) => pair.base.editor)].map(([editor, own]) =>
    judgeEditor(own, {
      margins,
      steps,
      noise: noises.get(editor),
      editMs: editMs.get(editor),
      laterLooks,
      isAccepted: (each) => isAccepted(each, acceptances, accept),
    }),
  );
  const optional: Partial<Record<Check, boolean>> = {
    lockstep: pairs.some(({ lockstep }) => lockstep),
    collateral: pairs.some(({ labels }) => labels),
    expect: margins.expect !== 'no-worse',
  };
  const further = [...Object.keys(optional).filter((check) => optional[check as Check]), ...Object.keys(others)];
  const observations = [
    ...unpaired(base, next),
    ...editorNotes(base.manifest, next.manifest),
    ...judgements.flatMap((each) => each.observations),
    ...Object.values(others).flat(),
  ];
  return verdictOf(observations, {
    checks: ['failure', 'spike', 'drift', 'harm', ...(further as Check[])],
    cases: [...new Set(pairs.map((pair) => pair.next.case))],
    effects: judgements.flatMap((each) => each.effects),
  });
}

/** The defaults, overridden by each of some settings in turn. */
export const marginsOf = (...settings: readonly (Partial<Margins> | undefined)[]): Margins =>
  gateSchema.parse(Object.assign({}, ...settings.map((each) => given(each ?? {}))));

/** A misspelt tag would make no group, and so hide a harmed one. */
export function requireTags({ by = [] }: Margins, { cases }: Manifest): void {
  const known = [...new Set(cases.flatMap(({ tags = {} }) => Object.keys(tags)))];
  const stray = [by].flat().find((tag) => !known.includes(tag));
  if (stray === undefined) return;
  const remedy = known.length > 0 ? suggest(stray, known) : 'Give the cases "tags" in the suite.';
  throw new InputError({ problem: `no case has a tag "${stray}" to group by`, remedy });
}
