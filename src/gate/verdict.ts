// Findings, and the verdict that follows from them.
import type { z } from 'zod';
import { counted } from '../base/text-table.js';
import type { TrialKey } from '../runs/trial-record.js';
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

/** The verdict that follows from some observations. */
export function verdictOf(observations: readonly Observation[], judged: Pick<Verdict, 'checks' | 'cases'>): Verdict {
  const all = observations.filter((observation) => typeof observation !== 'string');
  const having = (outcome: Outcome): Finding[] => all.filter((each) => each.outcome === outcome);
  const findings = [...having('fail'), ...having('unsure')];
  const notes = [...new Set(observations.filter((observation) => typeof observation === 'string'))];
  const found = findings.length > 0 ? counted(findings.length, 'finding') : 'No finding';
  return {
    verdict: findings.at(0)?.outcome ?? 'pass',
    summary: `${found} in ${counted(judged.cases.length, 'case')}.`,
    effects: [],
    findings,
    accepted: [],
    improvements: having('pass'),
    notes,
    ...judged,
  };
}
