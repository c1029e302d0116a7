// The addresses within a report: `#case=C` for a case, and `#case=C&editor=E&user=U&step=N` for a step.
import { finalStep, type ReportData, type ReportFinding, type ReportTrial } from './data.js';

const link = (parts: Record<string, string>): string => `#${new URLSearchParams(parts)}`;

export const caseLink = (name: string): string => link({ case: name });

export interface StepLinkOptions {
  /** The editor to show next to the trial's. */
  readonly beside?: string;
  /** What the viewer opens on. By default it is the harm at a finding's step, and otherwise the stroke. */
  readonly show?: 'harm' | 'stroke';
}

export function stepLink(trial: ReportTrial, step: number, { beside, show }: StepLinkOptions = {}): string {
  const { case: name, editor, user, seed } = trial;
  const place = { step: String(beside ? step : Math.min(step, finalStep(trial))) };
  return link({
    case: name,
    editor,
    user,
    ...(seed !== 0 && { seed: String(seed) }),
    ...place,
    ...(beside && { beside }),
    ...(show && { show }),
  });
}

export const harmLink = (trial: ReportTrial, step: number): string => stepLink(trial, step, { show: 'harm' });

export function findingLink({ trials }: ReportData, { trial, beside, example }: ReportFinding): string | null {
  if (trial === null || example === null) return null;
  return stepLink(trials[trial], example.step, { beside: beside === null ? undefined : trials[beside].editor });
}
