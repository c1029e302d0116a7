import { sum } from '../base/summary-statistics.js';
import type { Interaction, Stroke } from '../editing/contract.js';
import { DEFAULT_TIME, secondsFor, type TimeModel, type TimeParts } from './time.js';

/** What one action cost the user. */
export interface Effort {
  readonly strokeMm: number;
  /** 1 where the user went to another slice or view than the previous action's, else 0. */
  readonly sliceChanges: number;
  readonly viewChanges: number;
  /** As measured on a person, or else by the time model. The wait for the editor is not in it. */
  readonly seconds: number;
}

export const NO_EFFORT: Effort = { strokeMm: 0, sliceChanges: 0, viewChanges: 0, seconds: 0 };

/** A move or a stored action. Only a person's has `timing`. */
interface Deed {
  readonly interaction: Interaction;
  readonly undo: boolean;
  readonly timing?: { readonly lookMs: number; readonly drawMs: number };
}

function lengthMm({ closed, points_mm: points }: Stroke): number {
  const ends = closed ? [...points.slice(1), points[0]] : points.slice(1);
  return sum(ends.map(([x, y, z], i) => Math.hypot(x - points[i][0], y - points[i][1], z - points[i][2])));
}

function movementOf(interaction: Interaction, previous: Interaction = interaction): Omit<Effort, 'seconds'> {
  const turned = previous.view !== interaction.view;
  return {
    strokeMm: sum(interaction.strokes.map(lengthMm)),
    sliceChanges: Number(turned || previous.slice !== interaction.slice),
    viewChanges: Number(turned),
  };
}

/** The parts of the time model that an action has. */
export function timePartsOf({ interaction, undo }: Deed, previous?: Interaction): TimeParts {
  const { kind, strokes } = interaction;
  const { strokeMm, sliceChanges, viewChanges } = movementOf(interaction, previous);
  const isLine = kind === 'sketch' || kind === 'scribble' || kind === 'lasso';
  const drawing = isLine ? { stroke: strokes.length, per_mm: strokeMm } : { [kind]: strokes.length };
  return { look: 1, slice: sliceChanges, view: viewChanges, undo: Number(undo), ...drawing };
}

export function effortOf(deed: Deed, previous?: Interaction, time: TimeModel = DEFAULT_TIME): Effort {
  const { interaction, timing } = deed;
  const seconds = timing ? (timing.lookMs + timing.drawMs) / 1000 : secondsFor(timePartsOf(deed, previous), time);
  return { ...movementOf(interaction, previous), seconds: Math.round(1000 * seconds) / 1000 };
}
