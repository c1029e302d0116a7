import { mean, sum } from '../base/summary-statistics.js';
import { initialLabels, type Case } from '../cases/case.js';
import type { EditorFailure } from '../editing/host.js';
import type { AssessedMasks } from '../measures/assess-case.js';
import { collateralOf } from '../measures/collateral.js';
import { measureMasks } from '../measures/measure.js';
import type { Action, StepRecord, TrialRecord } from '../runs/trial-record.js';
import { CHALLENGE_CLICK_ROUNDS } from '../user/cvpr2025.js';
import { effortOf, NO_EFFORT, type Effort } from '../user/effort.js';
import type { Move, User } from '../user/user.js';
import { anyLabel, maskOfLabel, ONLY_LABEL, type LabelMasks } from '../volume/label-masks.js';
import { fileSliceOf } from '../volume/lattice.js';
import { emptyMask, isEmpty, type Mask } from '../volume/mask.js';
import { packedDifference } from '../volume/packed.js';
import type { Cause, Recorder } from './loop.js';

/** The tolerance that the CVPR 2025 challenge gives its surface Dice. */
const CHALLENGE_TOLERANCE_MM = 2;

/** What the run's oracles say of a mask. */
export type Opinion = Pick<StepRecord, 'accepted' | 'oracleDistance'>;

export interface JudgedSituation extends AssessedMasks {
  readonly opinion: Opinion;
}

const changeBetween = (before: Mask, after: Mask): Mask =>
  before === after ? emptyMask(after.size) : packedDifference(before, after);

function challengeSurfaceDice(situation: AssessedMasks): number {
  const settings = { toleranceMm: CHALLENGE_TOLERANCE_MM };
  const values = [...(situation.labels?.values() ?? [situation])]
    .filter(({ reference }) => !isEmpty(reference))
    .map(({ mask, reference, grid }) => measureMasks(mask, reference, grid.spacingMm, ['surface_dice'], settings));
  return mean(values.map(({ surface_dice }) => surface_dice ?? 0));
}

interface RecorderSettings extends Pick<User, 'isChallenge' | 'time' | 'maxSeconds'> {
  /** How long the editor took to make the masks of step 0, where it did. */
  readonly predictionMs?: number;
}

/** Keeps a trial's steps, and splits the time between them into the editor's and all the rest. */
export class TrialRecorder implements Recorder<JudgedSituation> {
  readonly steps: StepRecord[] = [];
  failed: TrialRecord['failure'] = null;
  private masks: LabelMasks;
  private foreground: Mask;
  private since = performance.now();

  constructor(
    private readonly theCase: Case,
    private readonly takeLog: () => string,
    private readonly settings: RecorderSettings = {},
  ) {
    this.masks = initialLabels(theCase);
    this.foreground = theCase.initial;
  }

  step(situation: JudgedSituation, cause?: Cause): void {
    const { steps, since } = this;
    const foreground = this.theCase.ignored ? anyLabel(situation.masks) : situation.mask;
    const editMs = cause?.edited.editorMs ?? 0;
    steps.push({
      step: steps.length,
      action: cause ? this.actionOf(cause.move) : null,
      effort: cause ? this.effortOf(cause.move) : NO_EFFORT,
      refused: cause?.edited.refused ?? false,
      change: changeBetween(this.foreground, foreground),
      measures: situation.measures,
      ...this.byLabel(situation, cause),
      ...(this.endsScoredRound(cause) && { surfaceDice: challengeSurfaceDice(situation) }),
      ...situation.opinion,
      log: this.takeLog(),
      editorMs: cause ? editMs : (this.settings.predictionMs ?? 0),
      simulatorMs: (this.since = performance.now()) - since - editMs,
    });
    [this.masks, this.foreground] = [situation.masks, foreground];
  }

  failure({ message, signal }: EditorFailure, move?: Move): void {
    this.failed = {
      message,
      action: move ? this.actionOf(move) : null,
      log: this.takeLog(),
      ...(signal && { signal }),
    };
  }

  /** Whether a move would end within the user's budget of seconds. */
  hasTimeFor(move: Move): boolean {
    const { maxSeconds } = this.settings;
    if (maxSeconds === undefined) return true;
    return sum(this.steps.map(({ effort }) => effort.seconds)) + this.effortOf(move).seconds <= maxSeconds + 1e-9;
  }

  private effortOf(move: Move): Effort {
    return effortOf(move, this.steps.at(-1)?.action?.interaction, this.settings.time);
  }

  /** Where the challenge's user has one label and no box, each click is a round. */
  private endsScoredRound(cause?: Cause): boolean {
    if (!cause || !this.settings.isChallenge) return false;
    return cause.move.interaction.round?.last ?? this.steps.length <= CHALLENGE_CLICK_ROUNDS;
  }

  private byLabel({ labels, masks }: AssessedMasks, cause?: Cause): Pick<StepRecord, 'labels' | 'collateral'> {
    const { labels: ofCase, grid } = this.theCase;
    if (!labels || !ofCase) return {};
    const edit = cause && { edited: cause.move.label ?? ONLY_LABEL, before: cause.given, after: masks };
    return {
      labels: [...labels].map(([label, { measures }]) => ({
        label,
        change: changeBetween(maskOfLabel(this.masks, label), maskOfLabel(masks, label)),
        measures,
      })),
      collateral: edit ? collateralOf(edit, ofCase.reference, grid) : [],
    };
  }

  private actionOf(move: Move): Action {
    return { ...move, fileSlice: fileSliceOf(this.theCase, move.interaction.axis, move.interaction.slice) };
  }
}
