import { isFailure, type CaseEdited, type CaseSession, type EditorFailure } from '../editing/host.js';
import type { AssessedMasks } from '../measures/assess-case.js';
import type { StopReason } from '../runs/trial-record.js';
import type { Move, Player } from '../user/user.js';
import { ONLY_LABEL, type LabelMasks } from '../volume/label-masks.js';

/** What led to a step: the user's move, the masks that the editor was given, and its answer. */
export interface Cause {
  readonly move: Move;
  readonly given: LabelMasks;
  readonly edited: CaseEdited;
}

export interface Recorder<Seen> {
  step(situation: Seen, cause?: Cause): void;
  failure(failure: EditorFailure, move?: Move): void;
}

export interface Loop<Seen extends AssessedMasks> {
  readonly initial: LabelMasks;
  readonly assess: (masks: LabelMasks) => Seen;
  readonly player: Player;
  readonly edit: CaseSession['edit'];
  readonly recorder: Recorder<Seen>;
  readonly maxSteps: number;
  readonly isGoodEnough: (situation: Seen) => boolean;
  readonly hasTimeFor?: (move: Move) => boolean;
}

/** Figure 2 of the sketch-editing paper: measure the mask, let the user act, let the editor answer, and again. */
export async function correctStepByStep<Seen extends AssessedMasks>(loop: Loop<Seen>): Promise<StopReason> {
  let [masks, given] = [loop.initial, loop.initial];
  let cause: Cause | undefined;
  for (let step = 1; ; step++) {
    const move = nextMove(loop, step, masks, cause);
    if (typeof move === 'string') return move;

    const { interaction, label = ONLY_LABEL, undo } = move;
    if (!undo) given = masks;
    const edited = await loop.edit({ step, masks: given, label, interaction, undo });
    if (isFailure(edited)) {
      loop.recorder.failure(edited, move);
      return edited.failure;
    }
    [masks, cause] = [edited.masks, { move, given, edited }];
  }
}

/** Measures and records the masks, and lets the user answer. Their errors, which may be millions, are then let go. */
function nextMove<Seen extends AssessedMasks>(
  loop: Loop<Seen>,
  step: number,
  masks: LabelMasks,
  cause: Cause | undefined,
): Move | StopReason {
  const { assess, player, recorder } = loop;
  const situation = assess(masks);
  recorder.step(situation, cause);
  const mayStop = !player.hasMovesPlanned?.();
  if (mayStop && situation.errors.length === 0) return 'perfect';
  if (mayStop && loop.isGoodEnough(situation)) return 'target-reached';
  if (step > loop.maxSteps) return 'step-limit';

  const move = player(situation);
  if (!move) return 'stuck';
  return loop.hasTimeFor?.(move) === false ? 'time-limit' : move;
}
