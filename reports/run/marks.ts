// The events that are marked on a curve.
import { range } from '../../src/base/collections.js';
import type { Mark } from '../page/chart-spec.js';
import { CURVES, finalStep, valueOf, type Curve, type ReportData, type ReportTrial } from './data.js';
import { badness } from './labels.js';
import { findingLink, harmLink, stepLink } from './links.js';

const MARKS = {
  finding: { name: 'finding', shape: 'diamond' },
  failure: { name: 'editor failed', shape: 'cross' },
  setback: { name: 'setback', shape: 'triangle' },
  accepted: { name: 'first accepted by the oracle', shape: 'ring' },
  halfAccepted: { name: 'half are accepted by the oracle', shape: 'ring' },
  undo: { name: 'undo', shape: 'square' },
} as const satisfies Record<string, Mark>;

export interface CurveEvent {
  readonly mark: Mark;
  readonly trial: ReportTrial;
  readonly step: number;
  /** Where it is not the step's own link. */
  readonly href?: string | null;
}

const stepsWith = (trial: ReportTrial, key: 'accepted' | 'undo'): number[] =>
  range(trial.lastStep + 1).filter((step) => valueOf(trial, key, step) === 1);

/** A finding stands on the curve of its measure or, where it has none, on all. */
function findingEvents(data: ReportData, trials: readonly ReportTrial[], curve: Curve): CurveEvent[] {
  const shown = new Set(trials);
  return (data.verdict?.findings ?? []).flatMap((finding) => {
    const { judged: id, step, measure } = finding;
    const isElsewhere = measure !== curve && CURVES.includes(measure as Curve);
    if (id === null || step === null || isElsewhere || !shown.has(data.trials[id])) return [];
    const trial = data.trials[id];
    return [{ mark: MARKS.finding, trial, step: Math.min(step, trial.lastStep), href: findingLink(data, finding) }];
  });
}

function setbackEvents(trials: readonly ReportTrial[], curve: Curve): CurveEvent[] {
  // A trial's setbacks are those of its mean over labels.
  return trials
    .filter(({ course }) => !course)
    .flatMap((trial) =>
      trial.setbacks
        .filter(({ measure }) => measure === curve)
        .map(({ step, before, after }) => ({ trial, step, loss: badness(curve, after) - badness(curve, before) })),
    )
    .sort((a, b) => b.loss - a.loss)
    .map(({ trial, step }) => ({ mark: MARKS.setback, trial, step, href: harmLink(trial, step) }));
}

/** The step by which the oracle has accepted half of the trials. */
function acceptanceEvents(trials: readonly ReportTrial[]): CurveEvent[] {
  const mark = trials.length > 1 ? MARKS.halfAccepted : MARKS.accepted;
  const firsts = trials.flatMap((trial) =>
    stepsWith(trial, 'accepted')
      .slice(0, 1)
      .map((step) => ({ trial, step })),
  );
  const middle = firsts.sort((a, b) => a.step - b.step).at(Math.ceil(trials.length / 2) - 1);
  return middle ? [{ mark, ...middle }] : [];
}

/** The events on one line of a chart, the gravest first. */
export function eventsOn(data: ReportData, trials: readonly ReportTrial[], curve: Curve): CurveEvent[] {
  const failures = trials
    .filter(({ failure }) => failure !== null)
    .map((trial) => ({ mark: MARKS.failure, trial, step: trial.lastStep, href: stepLink(trial, finalStep(trial)) }));
  const undos = trials.length > 1 ? [] : stepsWith(trials[0], 'undo');
  return [
    ...findingEvents(data, trials, curve),
    ...failures,
    ...setbackEvents(trials, curve),
    ...acceptanceEvents(trials),
    ...undos.map((step) => ({ mark: MARKS.undo, trial: trials[0], step })),
  ];
}
