import { seededRandom } from '../base/random.js';
import type { Case } from '../cases/case.js';
import type { EditorOptions } from '../editing/contract.js';
import { isFailure, type EditorHost } from '../editing/host.js';
import { assessor } from '../measures/assess.js';
import type { TrialKey, TrialRecord } from '../runs/trial-record.js';
import type { User } from '../user/user.js';
import { voxelCount, type Mask } from '../volume/mask.js';
import { correctStepByStep } from './loop.js';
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
  readonly judge?: (mask: Mask) => Opinion;
}

/** One user corrects one case with one editor. Whatever the editor does, the result is a record. */
export async function simulateTrial(trial: Trial): Promise<TrialRecord> {
  const { key, theCase, user, host, options = {}, stopAt, judge } = trial;
  const { grid, image, reference, initial } = theCase;
  const info = await host.hello();
  const notOpened = isFailure(info)
    ? info
    : await host.open({ case: key.case, seed: key.seed, grid, image, mask: initial, options });

  const recorder = new TrialRecorder(theCase, () => host.takeLog());
  const measure = assessor(reference, grid, trial);
  const assess = (mask: Mask): JudgedSituation => ({ ...measure(mask), opinion: judge?.(mask) ?? {} });
  if (notOpened) {
    recorder.failure(notOpened);
    recorder.step(assess(initial));
    return { ...key, steps: recorder.steps, stop: notOpened.failure, failure: recorder.failed };
  }

  // Each case has a stream of its own, but no name enters it: every editor meets the same hand.
  const random = seededRandom('user', key.seed, voxelCount(reference));
  const stop = await correctStepByStep({
    initial,
    assess,
    player: user.start({ caseName: key.case, random, accepts: isFailure(info) ? [] : info.accepts }),
    edit: recorder.timed(host.edit),
    recorder,
    maxSteps: trial.steps,
    isGoodEnough: ({ measures, opinion }) =>
      (measures.jaccard ?? 0) >= (stopAt ?? Infinity) ||
      Boolean(user.isContent?.(measures) || (user.stopsWhenAccepted && opinion.accepted)),
  });
  const notClosed = await host.close();
  if (notClosed) recorder.failure(notClosed);
  return { ...key, steps: recorder.steps, stop: notClosed?.failure ?? stop, failure: recorder.failed };
}
