import { isFailure, type Edit, type Edited, type EditorFailure } from '../editing/host.js';
import type { Situation } from '../measures/assess.js';
import type { StopReason } from '../runs/trial-record.js';
import type { Move, Player } from '../user/user.js';
import type { Mask } from '../volume/mask.js';

export interface Recorder<Seen> {
  step(situation: Seen, cause?: { readonly move: Move; readonly edited: Edited }): void;
  failure(failure: EditorFailure, move?: Move): void;
}

export interface Loop<Seen extends Situation> {
  readonly initial: Mask;
  readonly assess: (mask: Mask) => Seen;
  readonly player: Player;
  readonly edit: Edit;
  readonly recorder: Recorder<Seen>;
  readonly maxSteps: number;
  readonly isGoodEnough: (situation: Seen) => boolean;
}

/** Figure 2 of the sketch-editing paper: measure the mask, let the user act, let the editor answer, and again. */
export async function correctStepByStep<Seen extends Situation>(loop: Loop<Seen>): Promise<StopReason> {
  const { assess, player, edit, recorder } = loop;
  let situation = assess(loop.initial);
  recorder.step(situation);
  for (let step = 1, mask = situation.mask; ; step++) {
    if (situation.errors.length === 0) return 'perfect';
    if (loop.isGoodEnough(situation)) return 'target-reached';
    if (step > loop.maxSteps) return 'step-limit';

    const move = player(situation);
    if (!move) return 'stuck';

    if (!move.undo) mask = situation.mask;
    const edited = await edit({ step, mask, interaction: move.interaction, undo: move.undo });
    if (isFailure(edited)) {
      recorder.failure(edited, move);
      return edited.failure;
    }

    situation = assess(edited.mask);
    recorder.step(situation, { move, edited });
  }
}
