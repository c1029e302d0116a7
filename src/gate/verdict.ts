// Findings, and the verdict that follows from them.
import type { z } from 'zod';
import type { TrialKey } from '../runs/trial-record.js';
import { summaryOf } from './summary.js';
import type { effectSchema, findingSchema, placeSchema, verdictSchema } from './verdict-schema.js';

type ReadOnlyLists<Fields> = {
  readonly [Key in keyof Fields]: Fields[Key] extends (infer Item)[] ? readonly Readonly<Item>[] : Fields[Key];
};

export type Place = Readonly<z.output<typeof placeSchema>>;
export type Finding = Readonly<z.output<typeof findingSchema>>;
export type Effect = Readonly<z.output<typeof effectSchema>>;
export type Verdict = ReadOnlyLists<z.output<typeof verdictSchema>>;
export type Check = Finding['check'];
export type Outcome = Finding['outcome'];

/** What one check saw. A text is a note. */
export type Observation = Finding | string;

interface FindingFields extends Partial<Omit<Finding, 'id'>> {
  readonly check: Check;
  readonly message: string;
  /** Tells its id from that of another finding of the same check, place and measure. */
  readonly aspect?: string;
}

/** A finding that fails unless it says otherwise, with null for all that it does not name. */
export function finding({ check, aspect, ...given }: FindingFields): Finding {
  const place = { case: null, editor: null, user: null, seed: null, step: null, by: null, group: null };
  const values = { measure: null, base: null, new: null };
  const fields = { ...place, ...values, outcome: 'fail', example: null, replay: null, ...given } as const;
  // The step is left out, since the same fault may show at another step of a later run.
  const parts = [check, fields.editor, fields.by, fields.group, fields.case, fields.user, fields.seed, fields.measure];
  const id = [...parts, aspect].flatMap((part) =>
    part === null || part === undefined ? [] : encodeURIComponent(part),
  );
  return { id: id.join('/'), check, ...fields };
}

export const placeOf = ({ case: name, editor, user, seed }: TrialKey, step: number): Place => ({
  case: name,
  editor,
  user,
  seed,
  step,
});

export const findingAt = (place: Place, fields: FindingFields): Finding =>
  finding({ ...place, example: place, ...fields });

/** Whether a finding's example is a step of the base, as the new editor answered it. In `compare`, none is. */
export const isOnBaseInputs = ({ check }: Finding): boolean => check === 'lockstep' || check === 'collateral';

export const findingsIn = (observations: readonly Observation[], outcome: Outcome): Finding[] =>
  observations.filter((each) => typeof each !== 'string').filter((each) => each.outcome === outcome);

/** The verdict that follows from some observations. */
export function verdictOf(
  observations: readonly Observation[],
  judged: Pick<Verdict, 'checks' | 'cases'> & Partial<Pick<Verdict, 'effects' | 'accepted'>>,
): Verdict {
  const { checks, cases, effects = [], accepted = [] } = judged;
  const findings = [...findingsIn(observations, 'fail'), ...findingsIn(observations, 'unsure')];
  const notes = [...new Set(observations.filter((observation) => typeof observation === 'string'))];
  const verdict = findings.at(0)?.outcome ?? 'pass';
  const rest = { effects, findings, accepted, improvements: findingsIn(observations, 'pass'), notes, checks, cases };
  return { verdict, summary: summaryOf({ verdict, ...rest }), ...rest };
}

/** A verdict after further observations, with notes before its own. */
export const withObservations = (verdict: Verdict, more: readonly Observation[]): Verdict =>
  verdictOf([...verdict.findings, ...verdict.improvements, ...more, ...verdict.notes], verdict);
