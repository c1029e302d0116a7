// What the gate says of a run. `--json` prints a Verdict as it is; docs/gate.md describes it.
import type { TrialKey } from '../runs/trial-record.js';

export const CHECKS = ['failure', 'missing', 'spike', 'lockstep', 'drift', 'oracle', 'speed', 'requirement'] as const;
export type Check = (typeof CHECKS)[number];

/** `unsure` is no verdict: a person has to look. */
export type Outcome = 'pass' | 'fail' | 'unsure';

/** One step of one trial. */
export interface Place extends TrialKey {
  readonly step: number;
}

/** One difference that matters. A finding over all cases has null for what it lacks. */
export interface Finding {
  readonly check: Check;
  readonly case: string | null;
  readonly editor: string | null;
  readonly user: string | null;
  readonly seed: number | null;
  readonly step: number | null;
  readonly measure: string | null;
  /** The base's value; for a requirement, its limit. */
  readonly base: number | null;
  readonly new: number | null;
  /** What it does to the verdict. An improvement has `pass`. */
  readonly outcome: Outcome;
  /** What happened, with its values but without its place. */
  readonly message: string;
  /** The step that shows it best: its own or, for a finding over all cases, the worst one. */
  readonly example: Place | null;
  /** The command that repeats that step. */
  readonly replay: string | null;
}

export interface Verdict {
  readonly verdict: Outcome;
  /** What failed or needs a look, failures first. */
  readonly findings: readonly Finding[];
  readonly improvements: readonly Finding[];
  /** What is worth knowing but decides nothing, such as new cases or a slower editor. */
  readonly notes: readonly string[];
  /** The checks that ran, and the cases that they judged. */
  readonly checks: readonly Check[];
  readonly cases: readonly string[];
}

/** What one check saw. */
export type Observation = Finding | string;

type FindingFields = Pick<Finding, 'check' | 'message'> & Partial<Finding>;

/** A finding that fails unless it says otherwise, with null for all that it does not name. */
export function finding({ check, ...fields }: FindingFields): Finding {
  const place = { case: null, editor: null, user: null, seed: null, step: null };
  const values = { measure: null, base: null, new: null };
  return { check, ...place, ...values, outcome: 'fail', example: null, replay: null, ...fields };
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

/** The verdict that follows from some observations, of which texts are notes. */
export function verdictOf(observations: readonly Observation[], judged: Pick<Verdict, 'checks' | 'cases'>): Verdict {
  const all = observations.filter((observation) => typeof observation !== 'string');
  const having = (outcome: Outcome): Finding[] => all.filter((each) => each.outcome === outcome);
  const findings = [...having('fail'), ...having('unsure')];
  const notes = [...new Set(observations.filter((observation) => typeof observation === 'string'))];
  return { verdict: findings.at(0)?.outcome ?? 'pass', findings, improvements: having('pass'), notes, ...judged };
}
