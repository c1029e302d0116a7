import type { Case } from '../cases/case.js';
import type { Edit, Edited, EditorFailure } from '../editing/host.js';
import type { Situation } from '../measures/assess.js';
import type { Action, StepRecord, TrialRecord } from '../runs/trial-record.js';
import { effortOf, NO_EFFORT } from '../user/effort.js';
import type { Move } from '../user/user.js';
import { fileSliceOf } from '../volume/lattice.js';
import { difference } from '../volume/mask-algebra.js';
import type { Mask } from '../volume/mask.js';
import type { Recorder } from './loop.js';

/** What the run's oracles say of a mask. */
export type Opinion = Pick<StepRecord, 'accepted' | 'oracleDistance'>;

export interface JudgedSituation extends Situation {
  readonly opinion: Opinion;
}

/** Keeps a trial's steps, and splits the time between them into the editor's and all the rest. */
export class TrialRecorder implements Recorder<JudgedSituation> {
  readonly steps: StepRecord[] = [];
  failed: TrialRecord['failure'] = null;
  private mask: Mask;
  private since = performance.now();
  private editorMs = 0;

  constructor(
    private readonly theCase: Case,
    private readonly takeLog: () => string,
  ) {
    this.mask = theCase.initial;
  }

  timed(edit: Edit): Edit {
    return async (request) => {
      const start = performance.now();
      const outcome = await edit(request);
      this.editorMs = performance.now() - start;
      return outcome;
    };
  }

  step({ mask, measures, opinion }: JudgedSituation, cause?: { move: Move; edited: Edited }): void {
    const { steps, editorMs, since } = this;
    steps.push({
      step: steps.length,
      action: cause ? this.actionOf(cause.move) : null,
      effort: cause ? effortOf(cause.move.interaction, steps.at(-1)?.action?.interaction) : NO_EFFORT,
      refused: cause?.edited.refused ?? false,
      change: difference(this.mask, mask),
      measures,
      ...opinion,
      log: this.takeLog(),
      editorMs,
      simulatorMs: (this.since = performance.now()) - since - editorMs,
    });
    this.mask = mask;
  }

  failure({ message }: EditorFailure, move?: Move): void {
    this.failed = { message, action: move ? this.actionOf(move) : null, log: this.takeLog() };
  }

  private actionOf(move: Move): Action {
    return { ...move, fileSlice: fileSliceOf(this.theCase, move.interaction.axis, move.interaction.slice) };
  }
}
