// From an address within the report to what it shows. links.ts makes these addresses.
import { finalStep, type ReportData, type ReportFinding, type ReportTrial } from './data.js';

export interface StepRoute {
  readonly view: 'step';
  /** One, or two side by side. */
  readonly trials: readonly ReportTrial[];
  readonly step: number;
  /** What the viewer opens on. */
  readonly show: 'harm' | 'stroke';
}

export type Route =
  | StepRoute
  | { readonly view: 'case'; readonly name: string; readonly trials: readonly ReportTrial[] }
  | { readonly view: 'overview'; readonly problem?: string };

type Part = 'case' | 'editor' | 'user' | 'seed';

/** A name in the report or, failing that, in a run; of several runs, the last one's. */
function having(trials: readonly ReportTrial[], part: Part, name: string): ReportTrial[] {
  const exact = trials.filter((trial) => String(trial[part]) === name);
  if (exact.length > 0) return exact;
  const own = trials.filter(({ key }) => key[part] === name);
  return own.filter(({ run }) => run === own[own.length - 1].run);
}

/** The trials that differ from this one in one part alone, itself included. */
export const siblingsOf = ({ trials }: ReportData, trial: ReportTrial, varying: Part): ReportTrial[] =>
  trials.filter((other) =>
    (['case', 'editor', 'user', 'seed'] as const).every((part) => part === varying || other[part] === trial[part]),
  );

export const lastStepOf = (trials: readonly ReportTrial[]): number => Math.max(...trials.map(finalStep));

export function findingsAt({ verdict }: ReportData, trials: readonly ReportTrial[], step: number): ReportFinding[] {
  return [...(verdict?.findings ?? []), ...(verdict?.accepted ?? [])].filter(
    ({ trial, judged, example }) => example?.step === step && trials.some(({ id }) => id === trial || id === judged),
  );
}

/** What an address leaves out is the first that there is. */
export function routeOf(data: ReportData, hash: string): Route {
  const parts = new URLSearchParams(hash.replace(/^#/, ''));
  let { trials } = data;
  for (const part of ['case', 'editor', 'user', 'seed'] as const) {
    const name = parts.get(part);
    if (name !== null) trials = having(trials, part, name);
    if (trials.length === 0) return { view: 'overview', problem: `This report has no trial with ${part} "${name}".` };
  }
  if (!parts.has('step'))
    return parts.has('case') ? { view: 'case', name: trials[0].case, trials } : { view: 'overview' };
  const others = siblingsOf(data, trials[0], 'editor').filter((other) => other !== trials[0]);
  const shown = [trials[0], ...having(others, 'editor', parts.get('beside') ?? '').slice(0, 1)];
  const step = Math.max(0, Math.min(Math.floor(Number(parts.get('step'))) || 0, lastStepOf(shown)));
  const showsHarm = parts.has('show') ? parts.get('show') === 'harm' : findingsAt(data, shown, step).length > 0;
  return { view: 'step', trials: shown, step, show: showsHarm ? 'harm' : 'stroke' };
}
