// One step of one trial: what the editor was given, what it answered, and how that is shown.
import type { StepMeasures } from '../../src/measures/keys.js';
import { labelMasksOf, stepBefore, type Action, type StepRecord } from '../../src/runs/trial-record.js';
import { maskOfLabel, unionOfAll, type LabelMasks } from '../../src/volume/label-masks.js';
import { difference, intersect, subtract } from '../../src/volume/mask-algebra.js';
import { emptyMask, type Mask } from '../../src/volume/mask.js';
import { INK, type ChannelPart, type Layer, type Scene } from '../page/scene.js';
import { finalStep, type ReportTrial } from './data.js';
import { masksByLabel, type CaseDetail, type TrialDetail } from './detail.js';

export interface Moment {
  readonly title: string;
  readonly trial: ReportTrial;
  readonly step: number;
  readonly action: Action | null;
  /** The label in the foreground: the one that the step corrects or, without an action, that of the nearest one. */
  readonly label: number;
  /** The step whose mask the editor was given; null at step 0. */
  readonly given: StepRecord | null;
  /** Null where the editor failed. */
  readonly result: (Partial<StepRecord> & { readonly measures: StepMeasures }) | null;
  /** Undefined where it was not kept. */
  readonly log?: string;
  readonly replay: string;
  readonly before: LabelMasks;
  readonly after: LabelMasks;
  /** The voxels that the editor put right, and those that it put wrong, of whichever label. */
  readonly mended: Mask;
  readonly broken: Mask;
  /** The voxels that an undo changed back first. */
  readonly undone: Mask;
}

/** The voxels whose label differs, among those in `within` where that is given. */
export function differing(a: LabelMasks, b: LabelMasks, { grid }: CaseDetail, within?: Mask): Mask {
  const part = (mask: Mask): Mask => (within ? intersect(mask, within) : mask);
  const parts = [...a].flatMap(([label, mask]) =>
    mask === b.get(label) ? [] : difference(part(mask), part(maskOfLabel(b, label))),
  );
  return unionOfAll(parts, grid.size);
}

function effectOf(
  before: LabelMasks,
  after: LabelMasks,
  theCase: CaseDetail,
): Pick<Moment, 'before' | 'after' | 'mended' | 'broken'> {
  const changed = subtract(differing(before, after, theCase), theCase.ignored ?? emptyMask(theCase.grid.size));
  const reference = masksByLabel(theCase, 'reference');
  const [wasWrong, isWrong] = [before, after].map((masks) => differing(masks, reference, theCase, changed));
  return { before, after, mended: subtract(wasWrong, isWrong), broken: subtract(isWrong, wasWrong) };
}

/** A trial that ended before `step` shows its last mask alone. */
export function momentAt(trial: ReportTrial, detail: TrialDetail, theCase: CaseDetail, step: number): Moment {
  const masks = labelMasksOf(detail, masksByLabel(theCase, 'initial'));
  const logOf = (log?: string): string | undefined => (detail.hasLogs ? log : undefined);
  const nearest = detail.steps.at(Math.min(Math.max(step, 1), finalStep(trial))) ?? detail.failure;
  const label = nearest?.action?.label ?? theCase.labels[0].label;
  const undone = emptyMask(theCase.grid.size);
  const common = { title: trial.editor, trial, step, label, replay: detail.replays[step], undone };
  if (step === 0 || step > finalStep(trial)) {
    const result = detail.steps[Math.min(step, trial.lastStep)];
    const effect = effectOf(masks[result.step], masks[result.step], theCase);
    return { ...common, ...effect, action: null, given: null, result, log: logOf(step === 0 ? result.log : '') };
  }
  const result = detail.steps.at(step) ?? null;
  const { action = null, log } = result ?? detail.failure ?? {};
  const from = action?.undo ? stepBefore(detail, step) : step - 1;
  return {
    ...common,
    ...effectOf(masks[from], masks[result ? step : from], theCase),
    action,
    given: detail.steps[from],
    result,
    log: logOf(log),
    undone: differing(masks[step - 1], masks[from], theCase),
  };
}

/** The same mask and stroke as in `moment`, with another editor's answer. */
export function answeredAnew(moment: Moment, answer: TrialDetail['answers'][number], theCase: CaseDetail): Moment {
  const { masks, measures, replay } = answer;
  return {
    ...moment,
    ...effectOf(moment.before, new Map([...moment.before, ...masks]), theCase),
    title: 'the new editor, given the same mask and stroke',
    replay,
    result: { measures },
    log: undefined,
  };
}

export function sceneAt(moment: Moment, theCase: CaseDetail, images: readonly ChannelPart[]): Scene {
  const { action, given, result, label } = moment;
  const { grid, fileGrid, box, labels, ignored } = theCase;
  const edited = given !== null && result !== null;
  const own = (masks: LabelMasks): Mask => maskOfLabel(masks, label);
  const layers: (Layer | false | undefined)[] = [
    ignored && { name: 'ignored', mask: ignored, colour: INK.ignored, style: 'shade' },
    action?.undo && { name: 'undone', mask: moment.undone, colour: INK.undone, style: 'fill' },
    edited && { name: 'mended', mask: moment.mended, colour: INK.mended, style: 'fill' },
    { name: 'reference', mask: own(masksByLabel(theCase, 'reference')), colour: INK.reference, style: 'wide' },
    edited && { name: 'mask before', mask: own(moment.before), colour: INK.before, style: 'dashed' },
    { name: edited ? 'mask after' : 'mask', mask: own(moment.after), colour: INK.mask, style: 'outline' },
    edited && { name: 'broken', mask: moment.broken, colour: INK.broken, style: 'bold' },
  ];
  const neighbours = labels
    .filter((other) => other.label !== label)
    .map(({ label, name, reference }) => ({ label, name, reference, mask: maskOfLabel(moment.after, label) }));
  return {
    ...{ grid, fileGrid, box, neighbours },
    image: images.at(0)?.image ?? null,
    channels: images.length > 1 ? images : undefined,
    layers: layers.filter((layer) => !!layer),
    interaction: action?.interaction,
  };
}
