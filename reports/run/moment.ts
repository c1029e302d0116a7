// One step of one trial: what the editor was given, what it answered, and how that is shown.
import { components } from '../../src/kernels/components.js';
import { NearestVoxel } from '../../src/kernels/nearest.js';
import type { StepMeasures } from '../../src/measures/keys.js';
import { setbacksOf } from '../../src/runs/figures.js';
import { masksOf, stepBefore, type Action, type StepRecord } from '../../src/runs/trial-record.js';
import { voxelAt, type Voxel } from '../../src/volume/grid.js';
import { difference, intersect, subtract } from '../../src/volume/mask-algebra.js';
import { emptyMask, isEmpty, type Mask } from '../../src/volume/mask.js';
import { pixelOf, voxelInSlice } from '../../src/volume/view.js';
import { INK, middleVoxel, type ImagePart, type Layer, type Scene } from '../page/scene.js';
import { finalStep, type ReportTrial } from './data.js';
import type { CaseDetail, TrialDetail } from './detail.js';

export interface Moment {
  readonly title: string;
  readonly trial: ReportTrial;
  readonly step: number;
  readonly action: Action | null;
  /** The step whose mask the editor was given; null at step 0. */
  readonly given: StepRecord | null;
  /** Null where the editor failed. */
  readonly result: (Partial<StepRecord> & { readonly measures: StepMeasures }) | null;
  /** Undefined where it was not kept. */
  readonly log?: string;
  readonly replay: string;
  readonly before: Mask;
  readonly after: Mask;
  /** The voxels that the editor put right, and those that it put wrong. */
  readonly mended: Mask;
  readonly broken: Mask;
  /** The voxels that an undo changed back first. */
  readonly undone: Mask;
}

function effectOf(before: Mask, after: Mask, reference: Mask): Pick<Moment, 'before' | 'after' | 'mended' | 'broken'> {
  const [changed, wrong] = [difference(before, after), difference(after, reference)];
  return { before, after, mended: subtract(changed, wrong), broken: intersect(changed, wrong) };
}

/** A trial that ended before `step` shows its last mask alone. */
export function momentAt(
  trial: ReportTrial,
  detail: TrialDetail,
  { initial, reference }: CaseDetail,
  step: number,
): Moment {
  const masks = masksOf(detail, initial);
  const logOf = (log?: string): string | undefined => (detail.hasLogs ? log : undefined);
  const common = { title: trial.editor, trial, step, replay: detail.replays[step], undone: emptyMask(initial.size) };
  if (step === 0 || step > finalStep(trial)) {
    const result = detail.steps[Math.min(step, trial.lastStep)];
    const effect = effectOf(masks[result.step], masks[result.step], reference);
    return { ...common, ...effect, action: null, given: null, result, log: logOf(step === 0 ? result.log : '') };
  }
  const result = detail.steps.at(step) ?? null;
  const { action = null, log } = result ?? detail.failure ?? {};
  const from = action?.undo ? stepBefore(detail, step) : step - 1;
  const effect = effectOf(masks[from], masks[result ? step : from], reference);
  return {
    ...common,
    ...effect,
    action,
    given: detail.steps[from],
    result,
    log: logOf(log),
    undone: difference(masks[step - 1], masks[from]),
  };
}

/** The same mask and stroke as in `moment`, with another editor's answer. */
export function answeredAnew(
  moment: Moment,
  { mask, measures, replay }: TrialDetail['answers'][number],
  { reference }: CaseDetail,
): Moment {
  const title = 'the new editor, given the same mask and stroke';
  return {
    ...moment,
    ...effectOf(moment.before, mask, reference),
    title,
    replay,
    result: { measures },
    log: undefined,
  };
}

export function sceneAt(
  moment: Moment,
  { grid, fileGrid, box, reference }: CaseDetail,
  image: ImagePart | null,
): Scene {
  const { action, given, result } = moment;
  const edited = given !== null && result !== null;
  const layers: (Layer | false | undefined)[] = [
    action?.undo && { name: 'undone', mask: moment.undone, colour: INK.undone, style: 'fill' },
    edited && { name: 'mended', mask: moment.mended, colour: INK.mended, style: 'fill' },
    edited && { name: 'broken', mask: moment.broken, colour: INK.broken, style: 'fill' },
    { name: 'reference', mask: reference, colour: INK.reference, style: 'wide' },
    edited && { name: 'mask before', mask: moment.before, colour: INK.before, style: 'dashed' },
    { name: edited ? 'mask after' : 'mask', mask: moment.after, colour: INK.mask, style: 'outline' },
  ];
  return { grid, fileGrid, box, image, layers: layers.filter((layer) => !!layer), interaction: action?.interaction };
}

/** A voxel amid a mask's largest part; null for an empty mask. */
export function heartOf(mask: Mask): Voxel | null {
  const largest = components(mask)
    .sort((a, b) => b.voxels - a.voxels)
    .at(0);
  return largest ? middleVoxel(largest) : null;
}

/** Among the ends and middles of the broken runs, the voxel farthest from the mask that it is missing from. */
export function worstHarmOf({ broken, after }: Moment, { grid, reference }: CaseDetail): Voxel | null {
  let [worst, worstSquared]: [Voxel | null, number] = [null, -1];
  for (const other of [reference, after]) {
    const [{ runs }, nearest] = [subtract(broken, other), new NearestVoxel(other, grid.spacingMm)];
    for (let i = 0; i < runs.length; i += 2) {
      for (const offset of [(runs[i] + runs[i + 1]) >> 1, runs[i], runs[i + 1] - 1]) {
        const voxel = voxelAt(offset, grid.size);
        const squared = isEmpty(other)
          ? Infinity
          : nearest.squaredFrom(voxel[0], voxel[1], voxel[2], Infinity, worstSquared);
        if (squared > worstSquared) [worst, worstSquared] = [voxel, squared];
      }
    }
  }
  return worst;
}

const isSetback = ({ given, result }: Moment): boolean =>
  given !== null && result !== null && setbacksOf({ steps: [given, { step: 1, ...result }] }).length > 0;

/** Where to look first: at the stroke's slice. The other views cut through a setback's harm, or where answers differ. */
export function focusAt(moments: readonly Moment[], theCase: CaseDetail): Voxel | undefined {
  const [interaction, harmful] = [moments[0].action?.interaction, moments.find(isSetback)];
  const isSameQuestion = moments.length > 1 && moments[0].before === moments[1].before;
  const harm = harmful
    ? worstHarmOf(harmful, theCase)
    : isSameQuestion && heartOf(difference(moments[0].after, moments[1].after));
  return interaction && harm
    ? voxelInSlice(pixelOf(harm, interaction.view), interaction.view, interaction.slice)
    : undefined;
}
