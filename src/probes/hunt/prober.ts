import type { Case } from '../../cases/case.js';
import { isFailure, type CaseSession, type EditedLabels, type EditorFailure } from '../../editing/host.js';
import { openTrial } from '../../simulation/open-trial.js';
import type { HostedEditor } from '../../simulation/repeat.js';
import type { Move } from '../../user/user.js';
import { ONLY_LABEL, type LabelMasks } from '../../volume/label-masks.js';

export interface ProbedCase extends HostedEditor {
  readonly theCase: Case;
  readonly seed: number;
}

/** Tries one input after another on the same masks, taking each back, and counts every edit. */
export class Prober {
  edits = 0;
  /** The moves that were kept, each with the masks that it was made on. */
  readonly path: { readonly move: Move; readonly masks: LabelMasks }[] = [];
  private hasToUndo = false;

  private constructor(
    private readonly probed: ProbedCase,
    public session: CaseSession,
    public masks: LabelMasks,
  ) {}

  /** Opens the case, on its initial masks or on the editor's own prediction. */
  static async open(probed: ProbedCase): Promise<Prober | EditorFailure> {
    const opened = await openTrial(probed.host, probed.theCase, probed);
    return isFailure(opened) ? opened : new Prober(probed, opened.session, opened.masks);
  }

  /** After the editor has failed: opens the case again, and repeats the kept moves. */
  async reopen(): Promise<EditorFailure | null> {
    const opened = await openTrial(this.probed.host, this.probed.theCase, this.probed);
    if (isFailure(opened)) return opened;
    [this.session, this.hasToUndo] = [opened.session, false];
    for (const [index, { move, masks }] of this.path.entries()) {
      const edited = await this.edit(index + 1, masks, move);
      if (isFailure(edited)) return edited;
    }
    return null;
  }

  async attempt(move: Move): Promise<EditedLabels | EditorFailure> {
    const edited = await this.edit(this.path.length + 1, this.masks, move);
    this.hasToUndo = true;
    return edited;
  }

  /** Keeps the last attempt, which led to `masks`. */
  keep(move: Move, masks: LabelMasks): void {
    this.path.push({ move, masks: this.masks });
    this.masks = masks;
    this.hasToUndo = false;
  }

  private async edit(step: number, masks: LabelMasks, move: Move): Promise<EditedLabels | EditorFailure> {
    const { interaction, label = ONLY_LABEL } = move;
    this.edits++;
    const edited = await this.session.edit({ step, masks, label, interaction, undo: this.hasToUndo });
    this.probed.host.takeLog();
    return edited;
  }
}
