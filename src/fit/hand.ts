// Where clicks land, how scribbles run, and how exactly the hand draws. Pixels, thin errors and the ends of strokes all
// bias a figure that is measured on drawings. So each setting is found at which a simulated hand, on the very same
// pieces, shows the recorded figure.
import { memoized, range } from '../base/collections.js';
import { seededRandom, type Random } from '../base/random.js';
import { largest, mean, median, sum } from '../base/summary-statistics.js';
import type { Canvas } from '../user/canvas.js';
import { CLICK_SPREAD, looseClick } from '../user/gestures/loose-click.js';
import { looseScribble } from '../user/gestures/loose-scribble.js';
import { drawnBy } from '../user/hand.js';
import type { Drawing } from '../user/sketch.js';
import { clickDepthOf, ratiosOf, scribbleLengthOf } from './drawing-figures.js';
import { calibrated, inPercent, rounded, shareOf, type Estimate } from './estimate.js';
import type { Aimed } from './recordings.js';
import { distanceMm } from './target.js';

const INACCURACIES_MM = [0, ...range(17).map((i) => 0.125 * Math.SQRT2 ** i)];
const CLICK_DEPTHS = range(16).map((i) => 0.4 + 0.2 * i);
const SCRIBBLE_LENGTHS = range(13).map((i) => 0.2 * Math.SQRT2 ** i);
/** Each action is simulated so many times at each value. */
const REPEATS = 4;
/** The share of clicks that neither way of clicking explains. */
const STRAY = 0.05;
/** Scribbles wander where more of them have several strokes, or they are so many times as long as the ridge. */
const WANDERING = { several: 0.15, longer: 1.6 };

type OnPiece = Aimed & { readonly target: { readonly on: { readonly canvas: Canvas } } };

/** Gives the value at which the mean of `figureOf` is the same for simulated drawings as for the recorded ones. */
function calibration<Seen extends Aimed>(
  candidates: readonly number[],
  draw: (seen: Seen, value: number, random: Random) => Drawing,
  figureOf: (drawing: Drawing, seen: Seen) => number,
): (observations: readonly Seen[]) => number {
  const known = memoized<Seen, Map<number, number>>(() => new Map());
  function simulated(seen: Seen, value: number): number {
    const once = (repeat: number): number =>
      figureOf(draw(seen, value, seededRandom('fit', repeat, seen.earlier.length, seen.target.error.voxels)), seen);
    const figure = known(seen).get(value) ?? mean(range(REPEATS).map(once));
    known(seen).set(value, figure);
    return figure;
  }
  return (observations) =>
    calibrated(
      candidates,
      (value) => mean(observations.map((seen) => simulated(seen, value))),
      mean(observations.map((seen) => figureOf(seen.target.drawn, seen))),
    );
}

const offMm = (drawing: Drawing, { target, situation }: Aimed): number =>
  distanceMm(drawing, target.ideal, target.aim, situation.grid);

// The roots keep a few wild actions from deciding.
const inaccuracyOf = calibration<Aimed>(
  INACCURACIES_MM,
  ({ target: { ideal, aim }, situation }, inaccuracyMm, random) =>
    drawnBy({ inaccuracyMm }, ideal, aim, situation.grid, random),
  (drawing, seen) => Math.sqrt(offMm(drawing, seen)),
);
const depthOf = calibration<OnPiece>(
  CLICK_DEPTHS,
  ({ target }, depth, random) => looseClick(target.on.canvas, { depth, miss: 0 }, random),
  (drawing, { target }) => clickDepthOf(drawing, target.on.canvas),
);
const lengthOf = calibration<OnPiece>(
  SCRIBBLE_LENGTHS,
  ({ target }, length, random) => looseScribble(target.on.canvas, length, random),
  (drawing, { target, situation }) => Math.sqrt(scribbleLengthOf(drawing, target.on.canvas, situation.grid)),
);

/** The log-likelihood of clicks that are aimed at the centre, and scatter as a normal distribution. */
function likelihoodAtCentre(clicks: readonly OnPiece[]): number {
  const at = (sigmaMm: number): number[] =>
    clicks.map((seen) => {
      const [stepU, stepV] = seen.target.on.canvas.spacingMm;
      const inPixel = (stepMm: number): number => Math.min(1, stepMm / (Math.sqrt(2 * Math.PI) * sigmaMm));
      return inPixel(stepU) * inPixel(stepV) * Math.exp(-0.5 * (offMm(seen.target.drawn, seen) / sigmaMm) ** 2);
    });
  return largest(INACCURACIES_MM.slice(1).map((mm) => likelihoodOf(clicks, at(mm))));
}

/** The same for clicks that are aimed at a depth, anywhere along the piece. */
function likelihoodAtDepth(clicks: readonly OnPiece[], depth: number, miss: number): number {
  const chances = clicks.map(({ target: { drawn, on } }) => {
    const [ratios, own] = [ratiosOf(on.canvas).filter((ratio) => ratio > 0), clickDepthOf(drawn, on.canvas)];
    const weightOf = (ratio: number): number => Math.exp(-0.5 * ((ratio - depth) / CLICK_SPREAD) ** 2) + 1e-12;
    if (own === 0) return miss / (4 * (on.canvas.width + on.canvas.height));
    return ((1 - miss) * weightOf(own)) / ratios.reduce((total, ratio) => total + weightOf(ratio), 0);
  });
  return likelihoodOf(clicks, chances);
}

const likelihoodOf = (clicks: readonly OnPiece[], chances: readonly number[]): number =>
  sum(
    clicks.map(({ target }, i) => Math.log((1 - STRAY) * chances[i] + STRAY / (target.on.canvas.inPiece.length + 100))),
  );

function looseClicksOf(clicks: readonly OnPiece[]): Estimate | null {
  const hits = clicks.filter(({ target }) => clickDepthOf(target.drawn, target.on.canvas) > 0);
  if (hits.length === 0) return null;
  const [depth, miss] = [depthOf(hits), 1 - hits.length / clicks.length];
  if (likelihoodAtDepth(clicks, depth, miss) <= likelihoodAtCentre(clicks)) return null;
  const basis = `the clicks spread along the errors, and ${inPercent(miss)} miss`;
  return { settings: { click_depth: rounded(depth), click_miss: rounded(miss) }, actions: clicks.length, basis };
}

function looseScribblesOf(scribbles: readonly OnPiece[]): Estimate | null {
  const ratios = scribbles.flatMap(({ target: { drawn, ideal, on }, situation: { grid } }) => {
    const [own, ridge] = [drawn, ideal].map((drawing) => scribbleLengthOf(drawing, on.canvas, grid));
    return ideal.strokes[0].voxels.length >= 5 ? own / ridge : [];
  });
  const several = shareOf(scribbles, ({ target }) => target.drawn.strokes.length > 1);
  if (!(several > WANDERING.several || (ratios.length > 0 && median(ratios) > WANDERING.longer))) return null;
  const basis = "the scribbles wander, and do not keep to the error's ridge";
  return { settings: { scribble_length: rounded(lengthOf(scribbles)) }, actions: scribbles.length, basis };
}

export function handOf(aimed: readonly Aimed[]): Estimate[] {
  const ofKind = (kind: string): OnPiece[] =>
    aimed.filter((seen): seen is OnPiece => seen.target.on !== null && seen.target.aim.kind === kind);
  const loose = { click: looseClicksOf(ofKind('click')), scribble: looseScribblesOf(ofKind('scribble')) };
  const exact = aimed.filter(
    ({ target: { aim } }) => !((aim.kind === 'click' || aim.kind === 'scribble') && loose[aim.kind]),
  );
  const estimates = [loose.click, loose.scribble].filter((each) => each !== null);
  if (exact.length === 0) return estimates;
  const basis = `the drawings lie ${rounded(mean(exact.map((seen) => offMm(seen.target.drawn, seen))))} mm from an expert's, on average`;
  return [...estimates, { settings: { inaccuracy: rounded(inaccuracyOf(exact)) }, actions: exact.length, basis }];
}
