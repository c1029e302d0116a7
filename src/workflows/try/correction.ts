// One person's work on one trial. It does what the loop of a simulated trial does, a step for each call.
import { InputError } from '../../base/input-error.js';
import { initialLabels, type Case } from '../../cases/case.js';
import { isFailure, type CaseSession, type EditorFailure } from '../../editing/host.js';
import { withLogTail } from '../../editing/log.js';
import {
  labelMasksOf,
  stepBefore,
  type Action,
  type StepRecord,
  type TrialKey,
  type TrialRecord,
} from '../../runs/trial-record.js';
import { repeatAndStayOpen, stepsUpTo, type HostedEditor } from '../../simulation/repeat.js';
import { TrialRecorder, type JudgedSituation } from '../../simulation/trial-recorder.js';
import { withMarks } from '../../user/marks.js';
import { anyLabel, maskOfLabel, ONLY_LABEL, type LabelMasks } from '../../volume/label-masks.js';

/** A person's move. It has no reasons, and whether it follows an undo is known here. */
export type Stroke = Pick<Action, 'interaction' | 'label' | 'timing'>;

export interface Workplace {
  readonly key: TrialKey;
  readonly theCase: Case;
  readonly editor: HostedEditor;
  readonly assess: (masks: LabelMasks) => JudgedSituation;
}

export class Correction {
  /** The last step is taken back. That is recorded with the next one, as editors know only one level of undo. */
  isTakenBack: boolean;
  isFinished: boolean;
  private steps: readonly StepRecord[];
  private failure: Pick<TrialRecord, 'stop' | 'failure'> | null;
  /** The masks after the last step, and those that it was given. */
  private latest: LabelMasks;
  private given: LabelMasks;
  private session: CaseSession | null = null;

  constructor(
    readonly place: Workplace,
    stored: TrialRecord | null,
  ) {
    const initial = initialLabels(place.theCase);
    const history = stored ? labelMasksOf(stored, initial) : [initial];
    this.steps = stored?.steps ?? [];
    this.failure = stored?.failure ? { stop: stored.stop, failure: stored.failure } : null;
    this.isTakenBack = stored?.failure?.action?.undo ?? false;
    this.isFinished = stored?.stop === 'finished';
    this.latest = history[history.length - 1];
    this.given = history[this.stepGiven()];
  }

  /** What the person sees. */
  get masks(): LabelMasks {
    return this.isTakenBack ? this.given : this.latest;
  }

  /** The step whose masks the person sees. */
  get shownStep(): StepRecord {
    return this.steps[this.isTakenBack ? this.stepGiven() : this.steps.length - 1];
  }

  /** Every step, also a last one that is taken back. */
  get whole(): TrialRecord {
    const stop = this.isFinished ? 'finished' : 'unfinished';
    return { ...this.place.key, steps: this.steps, stop, failure: null, ...this.failure };
  }

  /** A stored trial ends with the masks that the person sees, so steps that were taken back at its end are left out. */
  get record(): TrialRecord {
    const { whole } = this;
    return whole.failure ? whole : { ...whole, steps: whole.steps.slice(0, this.shownStep.step + 1) };
  }

  /** Opens the case in the editor, and gives it the steps so far again, since it may remember them. */
  async open(): Promise<CaseSession> {
    if (this.session) return this.session;
    const { editor, theCase, assess } = this.place;
    const earlier = stepsUpTo(Math.max(this.steps.length - 1, 0));
    const { session, start, failure } = await repeatAndStayOpen(editor, theCase, this.whole, earlier);
    if (!session || !start) {
      const problem = withLogTail(failure?.message ?? '', editor.host.takeLog());
      throw new InputError({ problem, remedy: 'Mend that, and reload the page.' });
    }
    if (this.steps.length === 0) {
      const recorder = this.recorder(start.editorMs);
      recorder.step(assess(start.masks));
      [this.steps, this.latest, this.given] = [recorder.steps, start.masks, start.masks];
    }
    editor.host.takeLog();
    return (this.session = session);
  }

  async draw(stroke: Stroke): Promise<void> {
    const session = await this.open();
    const { masks: given, isTakenBack: undo } = this;
    const { label = ONLY_LABEL } = stroke;
    const interaction = withMarks(stroke.interaction, maskOfLabel(given, label), this.place.theCase.grid);
    const move = { ...stroke, interaction, undo, errorVoxels: 0, reasons: { errors: [], slices: [] } };
    const recorder = this.recorder();
    const edited = await session.edit({ step: this.steps.length, masks: given, label, interaction, undo });
    this.isFinished = false;
    if (isFailure(edited)) return this.fail(edited, recorder, move);
    recorder.step(this.place.assess(edited.masks), { move, given, edited });
    [this.steps, this.latest, this.given] = [recorder.steps, edited.masks, given];
    [this.isTakenBack, this.failure] = [false, null];
  }

  /** Takes the last step back, or puts it back in. */
  takeBack(isTakenBack: boolean): void {
    if (this.steps.length < 2 || this.isTakenBack === isTakenBack) {
      const problem = `there is nothing to ${isTakenBack ? 'undo' : 'redo'}`;
      throw new InputError({ problem, remedy: 'Only the last step can be taken back.' });
    }
    [this.isTakenBack, this.isFinished, this.failure] = [isTakenBack, false, null];
  }

  private fail(failure: EditorFailure, recorder: TrialRecorder, move: Parameters<TrialRecorder['failure']>[1]): void {
    recorder.failure(failure, move);
    this.failure = { stop: failure.failure, failure: recorder.failed };
    this.session = null;
  }

  private stepGiven(): number {
    return this.steps.length < 2 ? 0 : stepBefore({ steps: this.steps }, this.steps.length - 1);
  }

  /** One that goes on after the steps so far. A failure that the person goes on from stays in the next step's log. */
  private recorder(predictionMs = 0): TrialRecorder {
    const { theCase, editor } = this.place;
    const labels = theCase.labels && { ...theCase.labels, initial: this.latest };
    const failed = this.failure?.failure;
    const note = failed ? `[before this step, ${failed.message}]\n${failed.log}` : '';
    const recorder = new TrialRecorder(
      { ...theCase, initial: anyLabel(this.latest), labels },
      () => note + editor.host.takeLog(),
      { predictionMs },
    );
    recorder.steps.push(...this.steps);
    return recorder;
  }
}
