import { seededRandom } from '../base/random.js';
import { initialLabels, type Case } from '../cases/case.js';
import type { EditorOptions } from '../editing/contract.js';
import { isFailure, type EditorHost } from '../editing/host.js';
import { caseAssessor, type CaseSituation } from '../measures/assess-case.js';
import type { TrialKey, TrialRecord } from '../runs/trial-record.js';
import type { User } from '../user/user.js';
import type { LabelMasks } from '../volume/label-masks.js';
import { voxelCount } from '../volume/mask.js';
import { correctStepByStep } from './loop.js';
import { openTrial } from './open-trial.js';
import { TrialRecorder, type JudgedSituation, type Opinion } from './trial-recorder.js';

export interface Trial {
  readonly key: TrialKey;
  readonly theCase: Case;
  readonly user: User;
  readonly host: EditorHost;
  readonly options?: EditorOptions;
  readonly steps: number;
  /** The Jaccard index at which the user is content. */
  readonly stopAt?: number | null;
  readonly toleranceMm?: number;
  readonly judge?: (situation: CaseSituation) => Opinion;
}

/** One user corrects one case with one editor. Whatever the editor does, the result is a record. */
export async function simulateTrial(trial: Trial): Promise<TrialRecord> {
  const { key, theCase, user, host, options = {}, stopAt, judge } = trial;
  const opened = await openTrial(host, theCase, { seed: key.seed, options });

  const predictionMs = isFailure(opened) ? 0 : opened.editorMs;
  const recorder = new TrialRecorder(theCase, () => host.takeLog(), { ...user, predictionMs });
  const measure = caseAssessor(theCase, trial);
  function assess(masks: LabelMasks): JudgedSituation {
    const situation = measure(masks);
    return { ...situation, opinion: judge?.(situation) ?? {} };
  }
  if (isFailure(opened)) {
    recorder.failure(opened);
    recorder.step(assess(initialLabels(theCase)));
    return { ...key, steps: recorder.steps, stop: opened.failure, failure: recorder.failed };
  }

  // Each case has a stream of its own, but no name enters it: every editor meets the same hand.
  const random = seededRandom('user', key.seed, voxelCount(theCase.reference));
  const { session } = opened;
  const player = user.start({ caseName: key.case, random, accepts: session.info.accepts });
  const stop = await correctStepByStep({
    initial: opened.masks,
    assess,
    player,
    edit: session.edit,
    recorder,
    maxSteps: trial.steps,
    isGoodEnough: ({ measures, opinion }) =>
      (measures.jaccard ?? 0) >= (stopAt ?? Infinity) ||
      Boolean(
        user.isContent?.(measures) || player.isContent?.(measures) || (user.stopsWhenAccepted && opinion.accepted),
      ),
    hasTimeFor: (move) => recorder.hasTimeFor(move),
  });
  const notClosed = await session.close();
  if (notClosed) recorder.failure(notClosed);
  return { ...key, steps: recorder.steps, stop: notClosed?.failure ?? stop, failure: recorder.failed };
}
