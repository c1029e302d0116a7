// The constants of the time model, from the actions whose time was measured.
import { quantile, sum } from '../base/summary-statistics.js';
import { timePartsOf } from '../user/effort.js';
import { DEFAULT_TIME, secondsFor, type TimeModel, type TimeParts } from '../user/time.js';
import { rounded, type Estimate } from './estimate.js';
import type { Observation } from './recordings.js';

type Part = keyof TimeModel;

/** The parts before the pointer goes down, and those while it is down. */
const LOOKING: readonly Part[] = ['look', 'slice', 'view', 'undo'];
const DRAWING: readonly Part[] = ['click', 'box', 'box3d', 'stroke', 'per_mm'];
/** A part that occurs in fewer actions keeps its default. */
const LEAST_ACTIONS = 3;
/** A look counts for at most this many times the upper quartile, since a longer one is a break. */
const LONGEST_LOOK = 3;
const SWEEPS = 500;

interface Sample {
  readonly parts: TimeParts;
  readonly seconds: number;
}

/** Least squares with no constant below 0, one constant at a time. */
function constantsOf(samples: readonly Sample[], all: readonly Part[]): TimeParts {
  const own = samples.map(({ parts, seconds }) => ({
    parts: Object.fromEntries(all.map((part) => [part, parts[part] ?? 0])),
    seconds,
  }));
  const fitted = all.filter((part) => own.filter(({ parts }) => parts[part] > 0).length >= LEAST_ACTIONS);
  const model = { ...DEFAULT_TIME };
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const part of fitted) {
      const pull = sum(own.map(({ parts, seconds }) => parts[part] * (seconds - secondsFor(parts, model))));
      model[part] = Math.min(Math.max(model[part] + pull / sum(own.map(({ parts }) => parts[part] ** 2)), 0), 3600);
    }
  }
  return Object.fromEntries(fitted.map((part) => [part, rounded(model[part], part === 'per_mm' ? 4 : 2)]));
}

export function timesOf(observations: readonly Observation[]): Estimate[] {
  const timed = observations.flatMap(({ action, action: { timing }, previous }) =>
    timing ? { parts: timePartsOf(action, previous), look: timing.lookMs / 1000, draw: timing.drawMs / 1000 } : [],
  );
  if (timed.length < LEAST_ACTIONS) return [];
  const longest =
    LONGEST_LOOK *
    quantile(
      timed.map(({ look }) => look),
      0.75,
    );
  const time = {
    ...constantsOf(
      timed.map(({ parts, look }) => ({ parts, seconds: Math.min(look, longest) })),
      LOOKING,
    ),
    ...constantsOf(
      timed.map(({ parts, draw }) => ({ parts, seconds: draw })),
      DRAWING,
    ),
  };
  return [{ settings: { time }, actions: timed.length, basis: 'least squares on the measured times' }];
}
