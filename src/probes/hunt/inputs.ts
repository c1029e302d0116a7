// The inputs that a person might plausibly give on one mask.
import { memoized } from '../../base/collections.js';
import type { Random } from '../../base/random.js';
import type { Gesture, Interaction } from '../../editing/contract.js';
import type { CaseSituation } from '../../measures/assess-case.js';
import type { MaskError } from '../../measures/errors.js';
import { canvasAround } from '../../user/canvas.js';
import { box3d } from '../../user/gestures/box3d.js';
import { DRAW } from '../../user/gestures/index.js';
import { interactionOf } from '../../user/gestures/interaction.js';
import { drawnBy } from '../../user/hand.js';
import { situationOf } from '../../user/labels.js';
import { errorInView, type Piece } from '../../user/pieces.js';
import type { Drawing } from '../../user/sketch.js';
import type { Move } from '../../user/user.js';
import type { Box } from '../../volume/box.js';
import { boundingBox } from '../../volume/mask.js';
import type { View } from '../../volume/view.js';

export interface Bounds {
  readonly gestures: readonly Gesture[];
  readonly views: readonly View[];
  /** No point is drawn farther than this from where it belongs, and no end is off by more. */
  readonly jitterMm: number;
}

interface Choice {
  readonly error: MaskError;
  readonly piece: Piece;
  readonly kind: Gesture;
  readonly inaccuracyMm: number;
}

export interface Input extends Choice {
  /** The error's pieces in the piece's view. */
  readonly pieces: readonly Piece[];
  readonly move: Move;
}

const EXACT_SHARE = 1 / 3;

export class Inputs {
  private readonly bySize: readonly MaskError[];
  private readonly piecesOf = memoized<MaskError, Partial<Record<View, readonly Piece[]>>>(() => ({}));
  private readonly drawingsOf = memoized<Piece, Partial<Record<Gesture, Drawing>>>(() => ({}));

  constructor(
    private readonly situation: CaseSituation,
    private readonly bounds: Bounds,
    private readonly random: Random,
  ) {
    this.bySize = situation.errors.toSorted((a, b) => b.voxels - a.voxels);
  }

  /** Any input. The chance of an error falls steeply with its rank in size, since most errors are specks. */
  any(): Input {
    const { bySize, random, bounds } = this;
    const error = bySize[Math.floor((bySize.length + 1) ** (random.uniform() ** 2)) - 1];
    const kind = random.pick(bounds.gestures);
    return this.made({ error, piece: this.anyPiece(error), kind, inaccuracyMm: this.anyInaccuracy() });
  }

  /** An input on the same error that differs in one respect. */
  near(input: Input): Input {
    const { random, bounds } = this;
    const { error, piece, pieces } = input;
    const beside = pieces.filter((other) => other !== piece && Math.abs(other.slice - piece.slice) <= 2);
    const changes: (() => Partial<Choice>)[] = [
      () => ({ piece: beside.length > 0 ? random.pick(beside) : this.anyPiece(error) }),
      () => ({ piece: this.anyPiece(error) }),
      ...(bounds.jitterMm > 0 ? [() => ({ inaccuracyMm: this.anyInaccuracy() })] : []),
      ...(bounds.gestures.length > 1 ? [() => ({ kind: random.pick(bounds.gestures) })] : []),
    ];
    return this.made({ ...input, ...random.pick(changes)() });
  }

  private pieces(error: MaskError, view: View): readonly Piece[] {
    return (this.piecesOf(error)[view] ??= errorInView(error, view).pieces);
  }

  /** The slices at an error's ends, and the one that shows most of it, come up more often than the rest. */
  private anyPiece(error: MaskError): Piece {
    const { random } = this;
    const pieces = this.pieces(error, random.pick(this.bounds.views));
    const largest = pieces.reduce((most, piece) => (piece.pixels.voxels > most.pixels.voxels ? piece : most));
    return random.uniform() < 0.5 ? random.pick(pieces) : random.pick([pieces[0], pieces[pieces.length - 1], largest]);
  }

  private anyInaccuracy(): number {
    return this.random.uniform() < EXACT_SHARE ? 0 : this.random.uniform(0.1, 0.7) * this.bounds.jitterMm;
  }

  private drawn({ error, piece, kind, inaccuracyMm }: Choice): Interaction {
    const { mask, grid } = situationOf(error, this.situation);
    const [hand, { intent }] = [{ inaccuracyMm, limitMm: this.bounds.jitterMm }, error];
    if (kind === 'box3d') return box3d({ box: boundingBox(error) as Box, intent }, hand, grid, this.random);
    const aim = { kind, intent, view: piece.view, slice: piece.slice };
    const exact = (this.drawingsOf(piece)[kind] ??= DRAW[kind](canvasAround(piece, mask, grid.spacingMm)));
    return interactionOf(aim, drawnBy(hand, exact, aim, grid, this.random), grid);
  }

  private made(choice: Choice): Input {
    const { error, piece, kind, inaccuracyMm } = choice;
    const move = {
      interaction: this.drawn(choice),
      ...(error.label !== undefined && { label: error.label }),
      ...{ errorVoxels: error.voxels, undo: false, reasons: { errors: [], slices: [] } },
    };
    return { error, piece, kind, inaccuracyMm, pieces: this.pieces(error, piece.view), move };
  }
}
