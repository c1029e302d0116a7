// A scribble as people make it: a few bending strokes that wander through the error, and once near its deepest point.
import { range } from '../../base/collections.js';
import type { Random } from '../../base/random.js';
import type { Canvas } from '../canvas.js';
import type { Drawing } from '../sketch.js';
import { depthsOf } from './cells.js';

/** The number of strokes is one of these. */
const STROKES = [1, 1, 1, 2, 2, 3, 4, 5];
/** The standard deviation of the length's logarithm. */
const LENGTH_SPREAD = 0.5;
/** People's length is counted in pixels, of which a line has fewer than steps where it runs aslant or crosses itself. */
const STEPS_PER_PIXEL = 1.2;
/** As shares of the greatest depth: where the first stroke starts, and the depths that a stroke may keep to. */
const START = 0.88;
const LEVELS = [0.33, 0.78] as const;
/** A stroke of fewer steps than this is a dot, so a small error gets fewer strokes. */
const LEAST_STEPS = 6;
/** The turns in radians among which each step chooses. */
const TURNS = [0, 0.1, -0.1, 0.3, -0.3, 0.7, -0.7, 1.4, -1.4, 2.3, -2.3];
/** What speaks against a step: each radian of its turn, and a pixel that has been drawn on. Leaving its depth costs 1. */
const COSTS = { turn: 0.25, drawn: 0.6, chance: 0.015 };

/** The longer side of the box round the piece. */
export const longerSideMm = ({ width, height, spacingMm }: Canvas): number =>
  Math.max((width - 2) * spacingMm[0], (height - 2) * spacingMm[1]);

interface Sheet {
  readonly canvas: Canvas;
  /** Each cell's depth as a share of the greatest. */
  readonly depths: Float64Array;
  readonly deepestMm: number;
  /** 1 where a stroke has passed. */
  readonly drawn: Uint8Array;
}

/** The cells of one stroke. It steers by the depth a little way ahead, and ends early where it is cornered. */
function strokeFrom(start: number, steps: number, sheet: Sheet, random: Random): number[] {
  const { canvas, depths, deepestMm, drawn } = sheet;
  const { width, height, spacingMm } = canvas;
  const stepMm = Math.min(spacingMm[0], spacingMm[1]);
  const [level, aheadMm] = [random.uniform(...LEVELS), Math.max(2 * stepMm, deepestMm / 3)];
  let [u, v, heading] = [start % width, Math.floor(start / width), random.uniform(0, 2 * Math.PI)];
  const moved = (angle: number, mm: number): [number, number] => [
    u + (mm * Math.cos(angle)) / spacingMm[0],
    v + (mm * Math.sin(angle)) / spacingMm[1],
  ];
  const within = (at: number, length: number): number => Math.min(Math.max(Math.round(at), 0), length - 1);
  const cellAt = ([atU, atV]: [number, number]): number => within(atU, width) + width * within(atV, height);

  const cells = [start];
  for (let step = 0; step < steps; step++) {
    const choices = TURNS.filter((turn) => depths[cellAt(moved(heading + turn, stepMm))] > 0).map((turn) => {
      const ahead = cellAt(moved(heading + turn, aheadMm));
      const astray = depths[ahead] > 0 ? Math.abs(depths[ahead] - level) : 1;
      const cost = astray + COSTS.turn * Math.abs(turn) + COSTS.drawn * drawn[ahead] + COSTS.chance * random.normal();
      return { turn, cost };
    });
    if (choices.length === 0) break;
    heading += choices.reduce((best, other) => (other.cost < best.cost ? other : best)).turn;
    [u, v] = moved(heading, stepMm);
    const cell = cellAt([u, v]);
    if (cell !== cells[cells.length - 1]) cells.push(cell);
    drawn[cell] = 1;
  }
  return cells;
}

/** Strokes within the piece that together are about `length` times as long as its longer side. */
export function looseScribble(canvas: Canvas, length: number, random: Random): Drawing {
  const depthsMm = depthsOf(canvas);
  const deepestMm = depthsMm.reduce((most, mm) => Math.max(most, mm));
  const depths = depthsMm.map((mm) => mm / deepestMm);
  const sheet = { canvas, depths, deepestMm, drawn: new Uint8Array(depths.length) };
  const lengthMm = length * Math.exp(LENGTH_SPREAD * random.normal()) * longerSideMm(canvas);
  const steps = (STEPS_PER_PIXEL * lengthMm) / Math.min(canvas.spacingMm[0], canvas.spacingMm[1]);
  const count = Math.max(Math.min(random.pick(STROKES), Math.floor(steps / LEAST_STEPS)), 1);
  const strokes = range(count).map((i) => {
    const starts = [...depths.keys()].filter((cell) => depths[cell] >= (i === 0 ? START : LEVELS[0]));
    const cells = strokeFrom(random.pick(starts), Math.round(steps / count), sheet, random);
    return { closed: false, voxels: cells.map(canvas.voxelOf) };
  });
  return { strokes, marks: [] };
}
