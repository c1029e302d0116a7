// A trial as the report holds it for the step viewer.
import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { range } from '../../src/base/collections.js';
import { replayCommand } from '../../src/gate/replay-command.js';
import { isOnBaseInputs, placeOf, type Finding } from '../../src/gate/verdict.js';
import { masksFile } from '../../src/runs/layout.js';
import type { Run } from '../../src/runs/open.js';
import type { Action, StepRecord } from '../../src/runs/trial-record.js';
import { boxAround, wholeBox, type Box } from '../../src/volume/box.js';
import { asOnlyLabel } from '../../src/volume/label-masks.js';
import { boundingBox, emptyMask, isEmpty, type Mask } from '../../src/volume/mask.js';
import { bitsOf } from '../../src/volume/packed.js';
import { finalStep, type ReportData, type ReportTrial } from './data.js';
import type { Answer, TrialDetail } from './detail.js';
import type { CollectOptions } from './entries.js';
import { plainLog } from './logs.js';

export interface TrialDetailOptions extends Pick<CollectOptions, 'answers'> {
  /** For the commands that repeat a step of a baseline, which need to find its inputs. */
  readonly suite?: string;
}

/** The page has no use for a stroke's points in mm. */
function slimAction(action: Action | null): Action | null {
  if (!action) return null;
  const strokes = action.interaction.strokes.map((stroke) => ({ ...stroke, points_mm: [] }));
  return { ...action, interaction: { ...action.interaction, strokes } };
}

/** Of a label map, it needs only the labels that changed. */
function slimStep({ labels, change, action, log, ...step }: StepRecord): StepRecord {
  const masks = labels
    ? { change: emptyMask(change.size), labels: labels.filter((each) => !isEmpty(each.change)) }
    : { change };
  return { ...step, ...masks, action: slimAction(action), log: plainLog(log) };
}

/** One box, or none for an empty mask. A packed mask is strewn over so much of its grid that it gets the whole. */
export function boxesAround(mask: Mask): Box[] {
  const box = bitsOf(mask) ? wholeBox(mask.size) : boundingBox(mask);
  return box ? [box] : [];
}

/** The boxes around all that a trial changes or draws. */
export function boxesOf({ steps, failure, answers }: TrialDetail): Box[] {
  const masks = [
    ...steps.flatMap((step) => (step.labels ?? [step]).map(({ change }) => change)),
    ...answers.flatMap((answer) => answer.masks.map(([, mask]) => mask)),
  ];
  const strokes = [...steps, failure].flatMap((step) => step?.action?.interaction.strokes ?? []);
  return [...masks.flatMap(boxesAround), ...strokes.map(({ voxels }) => boxAround(voxels))];
}

export function detailOf(run: Run, trial: ReportTrial, data: ReportData, options: TrialDetailOptions): TrialDetail {
  const { steps, failure, ...rest } = run.trialAt(trial.index);
  const { findings = [], accepted = [], improvements = [] } = data.verdict ?? {};
  const own = [...findings, ...accepted, ...improvements].filter((finding) => finding.trial === trial.id);
  const isAnswerTo = (answer: Answer, finding: Finding): boolean =>
    isOnBaseInputs(finding) && isDeepStrictEqual(placeOf(answer, answer.step), finding.example);
  const { suite, answers = [] } = options;
  const isBaseline = !existsSync(masksFile(run.folder, 0));
  const flags = isBaseline && suite !== undefined ? ['--suite', suite] : [];
  // A finding's own command knows more, such as the suite and the editor under test.
  const replayOf = (step: number): string =>
    own.find((finding) => !(options.answers && isOnBaseInputs(finding)) && finding.example?.step === step)?.replay ??
    replayCommand(placeOf(trial.key, step), { run: run.folder, flags });
  return {
    ...rest,
    steps: steps.map(slimStep),
    failure: failure && { ...failure, action: slimAction(failure.action), log: plainLog(failure.log) },
    answers: answers.flatMap((answer) => {
      const replay = own.find((finding) => isAnswerTo(answer, finding))?.replay;
      const { step, measures, mask, labels = asOnlyLabel(mask) } = answer;
      return replay ? { step, measures, masks: [...labels], replay } : [];
    }),
    hasLogs: !isBaseline,
    replays: range(finalStep(trial) + 1).map(replayOf),
  };
}
