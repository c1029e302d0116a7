// Absolute requirements, which need no baseline.
import { groupBy } from '../base/collections.js';
import { counted } from '../base/text-table.js';
import type { StepMeasureKey } from '../measures/keys.js';
import { covers, type Requirement } from '../suites/gate-keys.js';
import { failuresIn, untestedIn } from './checks/failure.js';
import { ofLabel, shown, stepShifts, type ScoredTrial } from './scores.js';
import { findingAt, placeOf, verdictOf, type Finding, type Observation, type Verdict } from './verdict.js';

type Breach = Pick<Finding, 'measure' | 'base' | 'new' | 'message'> & { readonly step: number };

type Steps = ScoredTrial['steps'];

/** The largest setback past the limit. To empty the mask is one without limit, and so is never to have a value. */
function setbackBreach(trial: ScoredTrial, steps: Steps, measure: StepMeasureKey, allowed: number): Breach | null {
  const values = steps.map(({ measures }) => measures[measure]);
  const limit = `at most ${shown(measure, allowed)} is allowed`;
  const lost = values.findIndex((value, step) => value === null && step > 0 && values[step - 1] !== null);
  if (lost > 0 || (steps.length > 1 && values.every((value) => value === null))) {
    const message = `the mask is empty, so ${measure} has no value; a setback of ${limit}`;
    return { step: lost > 0 ? lost : steps.length - 1, measure, base: allowed, new: null, message };
  }
  const worst = stepShifts(trial, measure, steps.length - 1).at(0);
  if (!worst || worst.worseBy <= allowed) return null;
  const [by, from, to] = [worst.worseBy, worst.from, worst.to].map((each) => shown(measure, each));
  const message = `${measure} got worse by ${by} in one step, from ${from} to ${to}; ${limit}`;
  return { step: worst.step, measure, base: allowed, new: worst.worseBy, message };
}

/** Some step has to reach the goal. Where the initial mask already does, the last step has to, or the editor ruined it. */
function goalBreach(rule: Requirement, steps: Steps): Breach | null {
  const { measure, at_least: least = -Infinity, at_most: most = Infinity } = rule;
  const meets = ({ measures, accepted }: Steps[number]): boolean => {
    const value = measure && measures[measure];
    return value === undefined ? accepted === true : value !== null && value >= least && value <= most;
  };
  const counting = meets(steps[0]) ? steps.slice(-1) : steps;
  if (counting.some(meets)) return null;
  const step = steps.length - 1;
  const by = deadlineText(rule, step);
  if (measure === undefined) {
    const message = meets(steps[0])
      ? `the oracle accepted the initial mask, and no longer that of step ${step}`
      : `the oracle accepted no mask ${by}`;
    return { step, measure: 'accepted', base: null, new: null, message };
  }
  const [bound, limit, nearest] =
    rule.at_least === undefined ? ['at most', most, Math.min] : ['at least', least, Math.max];
  const values = counting.flatMap(({ measures }) => measures[measure] ?? []);
  const best = values.length > 0 ? nearest(...values) : null;
  const reached = meets(steps[0]) ? 'it was so at the start, and is now' : 'the nearest was';
  const message = `${measure} has to be ${bound} ${shown(measure, limit)} ${by}; ${reached} ${shown(measure, best)}`;
  return { step, measure, base: limit, new: best, message };
}

/** How many steps, from step 0, lie within a rule's deadlines. */
function stepsInTime({ by_step = Infinity, by_seconds = Infinity }: Requirement, steps: Steps): number {
  let seconds = 0;
  const late = steps.findIndex(({ step, effort }) => (seconds += effort?.seconds ?? 0) > by_seconds || step > by_step);
  return late < 0 ? steps.length : late;
}

function deadlineText({ by_step, by_seconds }: Requirement, lastStep: number): string {
  if (by_seconds !== undefined)
    return `within ${by_seconds} s${by_step === undefined ? '' : ` and ${counted(by_step, 'step')}`} (up to step ${lastStep})`;
  return `by step ${by_step ?? lastStep}${lastStep < (by_step ?? lastStep) ? ` (the trial ended at step ${lastStep})` : ''}`;
}

/** On a label map, a setback of any one label counts, since the mean would hide it. */
function breachOf(rule: Requirement, trial: ScoredTrial): Breach | null {
  const count = stepsInTime(rule, trial.steps);
  const stepsOf = ({ steps }: ScoredTrial): Steps => steps.slice(0, count);
  const { measure, max_setback: allowed } = rule;
  if (measure === undefined || allowed === undefined) return goalBreach(rule, stepsOf(trial));
  const ofLabels = (trial.steps[0].labels ?? []).flatMap(({ label }) => {
    const own = ofLabel(trial, label);
    const isEverThere = own.steps.some(({ measures }) => measures[measure] !== null);
    const breach = isEverThere && setbackBreach(own, stepsOf(own), measure, allowed);
    return breach ? { ...breach, message: `for label ${label}, ${breach.message}` } : [];
  });
  return ofLabels.at(0) ?? setbackBreach(trial, stepsOf(trial), measure, allowed);
}

function checkRule(rule: Requirement, number: number, trials: readonly ScoredTrial[]): Observation[] {
  const covered = trials.filter(({ editor, user }) => covers(rule.editor, editor) && covers(rule.user, user));
  const whom = [rule.editor, rule.user].filter(Boolean).join(' with ');
  if (covered.length === 0) return [`Requirement ${number} is not checked: it is for ${whom}, which this run lacks.`];
  return [...groupBy(covered, ({ editor }) => editor)].flatMap(([editor, own]): Observation[] => {
    const findings = own.flatMap((trial) => {
      const breach = breachOf(rule, trial);
      return breach
        ? [findingAt(placeOf(trial, breach.step), { check: 'requirement', aspect: String(number), ...breach })]
        : [];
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
  const findings = [...failuresIn(trials), ...untestedIn(trials), ...requirementFindings(trials, rules)];
  return verdictOf(findings, { checks: ['failure', 'requirement'], cases });
}
