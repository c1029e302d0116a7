// Absolute requirements, which need no baseline.
import { groupBy } from '../base/collections.js';
import { counted } from '../base/text-table.js';
import { covers, type Requirement } from '../suites/gate-keys.js';
import { failuresIn } from './checks/failure.js';
import { shown, stepShifts, type ScoredTrial } from './scores.js';
import { findingAt, placeOf, verdictOf, type Finding, type Observation, type Verdict } from './verdict.js';

type Breach = Pick<Finding, 'measure' | 'base' | 'new' | 'message'> & { readonly step: number };

function breachOf(rule: Requirement, trial: ScoredTrial): Breach | null {
  const steps = trial.steps.slice(0, (rule.by_step ?? Infinity) + 1);
  const step = steps.length - 1;
  const { measure, at_least: least = -Infinity, at_most: most = Infinity, max_setback: allowed } = rule;
  const deadline = `by step ${rule.by_step ?? step}${step < (rule.by_step ?? step) ? ` (the trial ended at step ${step})` : ''}`;
  if (measure === undefined) {
    const message = `the oracle accepted no mask ${deadline}`;
    return steps.some(({ accepted }) => accepted)
      ? null
      : { step, measure: 'accepted', base: null, new: null, message };
  }
  if (allowed !== undefined) {
    const worst = stepShifts(trial, measure, step).at(0);
    if (!worst || worst.worseBy <= allowed) return null;
    const [by, from, to, limit] = [worst.worseBy, worst.from, worst.to, allowed].map((each) => shown(measure, each));
    const message = `${measure} got worse by ${by} in one step, from ${from} to ${to}; at most ${limit} is allowed`;
    return { step: worst.step, measure, base: allowed, new: worst.worseBy, message };
  }
  const values = steps.map(({ measures }) => measures[measure]).filter((value) => value !== null);
  if (values.some((value) => value >= least && value <= most)) return null;
  const [bound, limit, nearest] =
    rule.at_least === undefined ? ['at most', most, Math.min] : ['at least', least, Math.max];
  const best = values.length > 0 ? nearest(...values) : null;
  const message = `${measure} has to be ${bound} ${shown(measure, limit)} ${deadline}; the nearest was ${shown(measure, best)}`;
  return { step, measure, base: limit, new: best, message };
}

function checkRule(rule: Requirement, number: number, trials: readonly ScoredTrial[]): Observation[] {
  const covered = trials.filter(({ editor, user }) => covers(rule.editor, editor) && covers(rule.user, user));
  const whom = [rule.editor, rule.user].filter(Boolean).join(' with ');
  if (covered.length === 0) return [`Requirement ${number} is not checked: it is for ${whom}, which this run lacks.`];
  return [...groupBy(covered, ({ editor }) => editor)].flatMap(([editor, own]): Observation[] => {
    const findings = own.flatMap((trial) => {
      const breach = breachOf(rule, trial);
      return breach ? [findingAt(placeOf(trial, breach.step), { check: 'requirement', ...breach })] : [];
    });
    if (findings.length === 0 || (own.length - findings.length) / own.length < rule.share) return findings;
    return [
      `${editor} misses requirement ${number} in ${findings.length} of ${counted(own.length, 'trial')}, as its share allows.`,
    ];
  });
}

export const requirementFindings = (trials: readonly ScoredTrial[], rules: readonly Requirement[]): Observation[] =>
  rules.flatMap((rule, index) => checkRule(rule, index + 1, trials));

/** The verdict of a suite's `require` on a run's trials. A run in which an editor failed never passes. */
export function checkRequirements(trials: readonly ScoredTrial[], rules: readonly Requirement[]): Verdict {
  const cases = [...new Set(trials.map((trial) => trial.case))];
  const findings = [...failuresIn(trials), ...requirementFindings(trials, rules)];
  return verdictOf(findings, { checks: ['failure', 'requirement'], cases });
}
