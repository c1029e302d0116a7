// How precisely the user draws.
import { range } from '../base/collections.js';
import type { Random } from '../base/random.js';
import { sum } from '../base/summary-statistics.js';
import type { Grid, Voxel } from '../volume/grid.js';
import { inViewOrder, pixelOf, voxelInSlice } from '../volume/view.js';
import type { Aim } from './gestures/interaction.js';
import type { Drawing } from './sketch.js';

export interface Hand {
  /** The standard deviation of a stroke's distance from where it was meant to be. */
  readonly inaccuracyMm: number;
  /** No point moves farther, and no end is off by more. By default three standard deviations. */
  readonly limitMm?: number;
  /** Where it clicks off centre: the usual depth ratio, and the chance of a miss. They stand in for the inaccuracy. */
  readonly click?: { readonly depth: number; readonly miss: number };
  /** Where its scribbles wander: their usual length, in longer sides of the piece. */
  readonly scribbleLength?: number;
}

/** The hand strays alike at points this close together. */
const CORRELATION_MM = 8;
const WAVES = 8;
/** The standard deviation of overshooting and stopping short, in inaccuracies. */
const END_SPREAD = 1.5;
/** An end goes on in the direction of this many points before it. */
const TANGENT_POINTS = 4;

/** A place within a slice, in mm or in pixels. */
type Point = readonly [u: number, v: number];

const distance = (a: Point, b: Point): number => Math.hypot(a[0] - b[0], a[1] - b[1]);
const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);
const touch = (a: Voxel, b: Voxel): boolean => a.every((at, axis) => Math.abs(at - b[axis]) <= 1);

/** A smooth random field with a standard deviation of 1, as a sum of waves (Rahimi and Recht, 2007). */
function smoothNoise(random: Random): (point: Point) => number {
  const waves = range(WAVES).map(() => ({
    u: random.normal() / CORRELATION_MM,
    v: random.normal() / CORRELATION_MM,
    phase: random.uniform(0, 2 * Math.PI),
  }));
  return ([u, v]) => Math.sqrt(2 / WAVES) * sum(waves.map((wave) => Math.cos(wave.u * u + wave.v * v + wave.phase)));
}

/** One field moves all strokes and marks, so that each mark stays on its side of them. */
function warp(
  { inaccuracyMm, limitMm }: { inaccuracyMm: number; limitMm: number },
  random: Random,
): (point: Point) => Point {
  const [alongU, alongV] = [smoothNoise(random), smoothNoise(random)];
  return (point) => {
    const [du, dv] = [alongU(point), alongV(point)];
    const scale = Math.min(inaccuracyMm, limitMm / Math.hypot(du, dv));
    return [point[0] + scale * du, point[1] + scale * dv];
  };
}

/** A path whose end goes straight on by `extraMm` or, where that is negative, stops short by at most a third. */
function withEnd(path: readonly Point[], extraMm: number): Point[] {
  const [end, before] = [path[path.length - 1], path[Math.max(path.length - 1 - TANGENT_POINTS, 0)]];
  if (extraMm < 0) {
    const lastKept = path.findLastIndex((point) => distance(point, end) >= -extraMm);
    return path.slice(0, Math.max(lastKept + 2, Math.ceil((2 * path.length) / 3)));
  }
  const share = extraMm / distance(before, end);
  if (!Number.isFinite(share)) return [...path];
  return [...path, [end[0] + share * (end[0] - before[0]), end[1] + share * (end[1] - before[1])]];
}

/** The pixels of straight lines through some pixels, each an 8-neighbour of the one before. */
function connected(pixels: readonly Point[]): Point[] {
  return pixels.flatMap((to, i) => {
    if (i === 0) return [to];
    const [u, v] = pixels[i - 1];
    const count = Math.max(Math.abs(to[0] - u), Math.abs(to[1] - v));
    const at = (share: number): Point => [Math.round(u + share * (to[0] - u)), Math.round(v + share * (to[1] - v))];
    return range(count).map((step) => at((step + 1) / count));
  });
}

/** What a hand makes of a drawing. It stays in its slice and on the grid. */
export function drawnBy(hand: Hand, drawing: Drawing, { kind, view, slice }: Aim, grid: Grid, random: Random): Drawing {
  const { inaccuracyMm, limitMm = 3 * inaccuracyMm } = hand;
  if (inaccuracyMm === 0 || (kind === 'click' && hand.click)) return drawing;
  const [[stepU, stepV], [width, height]] = [inViewOrder(grid.spacingMm, view), inViewOrder(grid.size, view)];
  const inMm = (voxel: Voxel): Point => [pixelOf(voxel, view)[0] * stepU, pixelOf(voxel, view)[1] * stepV];
  const moved = warp({ inaccuracyMm, limitMm }, random);
  const hit = (meant: Point): Point => {
    const [u, v] = moved(meant);
    return [clamp(Math.round(u / stepU), 0, width - 1), clamp(Math.round(v / stepV), 0, height - 1)];
  };
  const voxelOf = (pixel: Point): Voxel => voxelInSlice(pixel, view, slice);
  const extraMm = (): number => clamp(END_SPREAD * inaccuracyMm * random.normal(), -limitMm, limitMm);

  const strokes = drawing.strokes.map(({ closed, voxels }) => {
    const meant = voxels.map(inMm);
    if (kind === 'click' || kind === 'box') return { closed, voxels: meant.map(hit).map(voxelOf) };
    const path = withEnd(withEnd(meant.toReversed(), extraMm()).reverse(), extraMm());
    // A lasso tool joins the ends itself.
    const drawn = connected((kind === 'lasso' ? [...path, path[0]] : path).map(hit)).map(voxelOf);
    if (kind === 'lasso') return { closed, voxels: drawn.length > 1 ? drawn.slice(0, -1) : drawn };
    return { closed: closed && drawn.length > 2 && touch(drawn[0], drawn[drawn.length - 1]), voxels: drawn };
  });
  const onStroke = new Set(strokes.flatMap(({ voxels }) => voxels.map(String)));
  const marks = drawing.marks.map((mark) => voxelOf(hit(inMm(mark))));
  return { strokes, marks: marks.filter((mark) => !onStroke.has(String(mark))) };
}
