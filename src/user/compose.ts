import type { Random } from '../base/random.js';
import { sum } from '../base/summary-statistics.js';
import type { Gesture, SliceGesture } from '../editing/contract.js';
import type { CaseSituation } from '../measures/assess-case.js';
import type { Situation } from '../measures/assess.js';
import type { MaskError } from '../measures/errors.js';
import { wholeBox } from '../volume/box.js';
import { boundingBox } from '../volume/mask.js';
import type { View } from '../volume/view.js';
import { Attention } from './attention.js';
import { rewardView, usableViews } from './choose-slice.js';
import { box3d } from './gestures/box3d.js';
import { interactionOf, type Aim } from './gestures/interaction.js';
import { drawnBy, type Hand } from './hand.js';
import { ofWorstLabel, situationOf } from './labels.js';
import { openingPlayer } from './opening.js';
import { errorInView, type ErrorInView, type Piece } from './pieces.js';
import { shortlist, type Rated, type Weights } from './rating.js';
import type { Drawing } from './sketch.js';
import type { Attempt, Move, Player, Reasons, User } from './user.js';

/** What every part may look at. */
export interface Turn {
  readonly situation: CaseSituation;
  /** From 1. */
  readonly step: number;
  readonly weights: Weights;
  readonly random: Random;
}

export interface UserParts {
  /** The best few of the candidates, best first. */
  chooseError(candidates: readonly MaskError[], turn: Turn): Rated<MaskError>[];
  /** A rating of at least 0 for each piece that it would draw on, in the order of ties. */
  rateSlices(views: readonly ErrorInView[], error: MaskError, turn: Turn): Rated<Piece>[];
  draw(aim: Aim<SliceGesture>, piece: Piece, turn: Turn): Drawing;
  readonly gestures: readonly Gesture[];
  /** How often it makes each; by default equally often. */
  readonly gestureShares?: Partial<Record<Gesture, number>>;
  /** The gesture with which it opens a trial, on the whole object. */
  readonly first?: Gesture | null;
  /** Chooses only among the errors of the label with the lowest Dice. */
  readonly worstLabelFirst?: boolean;
  readonly hand: Hand;
  /** The chance of drawing in a slice beside the best. */
  readonly slip: number;
  /** Stays with an error until it is solved. */
  readonly persistent: boolean;
  /** Takes back a step that lowered the Jaccard index. */
  readonly cautious: boolean;
  /** The chance that it does so; by default 1. */
  readonly undoChance?: number;
  readonly weights: Weights;
  /** The views that the user looks at. */
  readonly views: readonly View[];
}

export function composeUser(parts: UserParts): User {
  return {
    gestures: parts.gestures,
    first: parts.first,
    start({ random, accepts, earlier = [] }) {
      const gestures = parts.gestures.filter((kind) => accepts.includes(kind));
      const own = { ...parts, gestures: gestures.length > 0 ? gestures : parts.gestures };
      const after = (steps: number): Player => playerOf(own, random, steps, earlier);
      return parts.first ? openingPlayer(parts.first, parts, random, after) : after(0);
    },
  };
}

function playerOf(parts: UserParts, random: Random, stepsBefore: number, earlier: readonly Attempt[]): Player {
  const { weights } = parts;
  const attention = new Attention(parts.persistent);
  attention.recall(earlier);
  // Only a cautious user keeps the situation, which may hold millions of errors.
  let last: { readonly step: number; readonly view: View; readonly situation: CaseSituation | null } | undefined;
  return (current) => {
    const fallback =
      last?.situation && isWorse(current, last.situation) && undoes(parts, random) ? last.situation : null;
    const situation = fallback ?? current;
    const turn = { situation, step: (last?.step ?? stepsBefore) + 1, weights, random };
    const views = usableViews(situation.grid, parts.views);

    let candidates = attention.candidates(situation.errors, views);
    if (fallback && candidates.length === 0) candidates = attention.retriable(situation.errors, views);
    if (candidates.length === 0) return null;
    const errors = parts.chooseError(parts.worstLabelFirst ? ofWorstLabel(candidates, situation) : candidates, turn);
    const error = errors[0].item;
    const onLabel = { ...turn, situation: situationOf(error, situation) };

    const inViews = attention.untriedViews(error, views).map((view) => errorInView(error, view));
    const lastView = (last ?? earlier.at(-1))?.view;
    const slices = shortlist(rewardView(parts.rateSlices(inViews, error, onLabel), lastView, weights.viewReward));
    const best = slices[0].item;
    const piece = parts.slip > 0 && random.uniform() < parts.slip ? pieceBeside(best, inViews, random) : best;

    attention.note(error, piece.view);
    last = { step: turn.step, view: piece.view, situation: parts.cautious ? situation : null };
    return { ...strokeOn(piece, error, parts, onLabel), undo: fallback !== null, reasons: reasonsOf(errors, slices) };
  };
}

const isWorse = (now: Situation, before: Situation): boolean =>
  (now.measures.jaccard ?? 0) < (before.measures.jaccard ?? 0);

const undoes = ({ cautious, undoChance }: UserParts, random: Random): boolean =>
  cautious && (undoChance === undefined || random.uniform() < undoChance);

function someGesture({ gestures, gestureShares }: UserParts, random: Random): Gesture {
  if (!gestureShares) return random.pick(gestures);
  const shares = gestures.map((kind) => gestureShares[kind] ?? 0);
  let left = random.uniform(0, sum(shares));
  return gestures.find((_, i) => (left -= shares[i]) < 0) ?? gestures[0];
}

/** The error's piece in the slice above or below, where it has one. */
function pieceBeside(best: Piece, inViews: readonly ErrorInView[], random: Random): Piece {
  const beside = inViews
    .flatMap(({ pieces }) => pieces)
    .filter(({ view, slice }) => view === best.view && Math.abs(slice - best.slice) === 1);
  return beside.length > 0 ? random.pick(beside) : best;
}

function strokeOn(piece: Piece, error: MaskError, parts: UserParts, turn: Turn): Omit<Move, 'undo' | 'reasons'> {
  const { random, situation } = turn;
  const { intent, label, voxels: errorVoxels } = error;
  const aimedAt = { errorVoxels, ...(label !== undefined && { label }) };
  const kind = someGesture(parts, random);
  if (kind === 'box3d') {
    const box = boundingBox(error) ?? wholeBox(error.size);
    return { interaction: box3d({ box, intent }, parts.hand, situation.grid, random), ...aimedAt };
  }
  const aim = { kind, intent, view: piece.view, slice: piece.slice };
  const drawing = drawnBy(parts.hand, parts.draw(aim, piece, turn), aim, situation.grid, random);
  return { interaction: interactionOf(aim, drawing, situation.grid), ...aimedAt };
}

function reasonsOf(errors: readonly Rated<MaskError>[], slices: readonly Rated<Piece>[]): Reasons {
  return {
    errors: errors.map(({ item: { intent, voxels }, rating }) => ({ intent, voxels, rating })),
    slices: slices.map(({ item: { view, slice, pixels }, rating }) => ({ view, slice, pixels: pixels.voxels, rating })),
  };
}
