// How each type of model is asked. None takes a mask or keeps a prompt, so every request holds all prompts so far.
import { boxMask } from '../../../volume/dense.js';
import type { Voxel } from '../../../volume/grid.js';
import {
  asOnlyLabel,
  mapLabels,
  maskOfLabel,
  ONLY_LABEL,
  unionOfAll,
  type LabelMasks,
} from '../../../volume/label-masks.js';
import { intersect, subtract, union } from '../../../volume/mask-algebra.js';
import { emptyMask } from '../../../volume/mask.js';
import type { Interaction } from '../../contract.js';
import type { Answer } from '../../driver.js';
import type { SessionRequest } from '../../host.js';
import type { Infer } from './inference.js';
import { BACKGROUND, structuresFor, type Model } from './models.js';
import { scribbleMap } from './scribbles.js';

/** Answers the last of these interactions, given the current masks. */
export type Prompter = (interactions: readonly Interaction[], masks: LabelMasks, infer: Infer) => Promise<Answer>;

type PrompterFor = (model: Model, request: SessionRequest, label: string | undefined) => Prompter;

const clicksOf = (interactions: readonly Interaction[], isWanted: (each: Interaction) => boolean): Voxel[] =>
  interactions.filter(isWanted).flatMap(({ strokes }) => strokes.flatMap(({ voxels }) => voxels));

const deepedit: PrompterFor = (model, { masks, names, grid }, chosen) => {
  const structures = structuresFor(names ?? mapLabels(masks, (_, label) => String(label)), model, chosen);
  return async (interactions, _, infer) => {
    const params = Object.fromEntries([...model.labels.keys()].map((name): [string, Voxel[]] => [name, []]));
    for (const [own, name] of structures)
      params[name] = clicksOf(interactions, ({ intent, label = own }) => intent === 'add' && label === own);
    params[BACKGROUND] = clicksOf(interactions, ({ intent }) => intent === 'remove');
    // Without `restore_label_idx`, the radiology app writes each label's place in the list, and not its value.
    const answer = await infer({ ...params, restore_label_idx: true });
    return mapLabels(structures, (name) => answer.get(model.labels.get(name) ?? 0) ?? emptyMask(grid.size));
  };
};

/** A 2D model sees the axial slice of the last click with that slice's clicks, and the other slices stay. */
const deepgrow: PrompterFor =
  ({ is2d }, { grid: { size }, names }, chosen) =>
  async (interactions, masks, infer) => {
    const sliceOf = ({ strokes }: Interaction): number => strokes[0].voxels[0][2];
    const slice = sliceOf(interactions[interactions.length - 1]);
    const seen = interactions.filter((each) => !is2d || sliceOf(each) === slice);
    const answer = await infer({
      foreground: clicksOf(seen, ({ intent }) => intent === 'add'),
      background: clicksOf(seen, ({ intent }) => intent === 'remove'),
      label: chosen ?? names?.get(ONLY_LABEL),
      ...(is2d && { slice }),
    });
    const predicted = unionOfAll([...answer.values()], size);
    if (!is2d) return asOnlyLabel(predicted);
    const plane = boxMask({ start: [0, 0, slice], size: [size[0], size[1], 1] }, size);
    return asOnlyLabel(union(subtract(maskOfLabel(masks, ONLY_LABEL), plane), intersect(predicted, plane)));
  };

const scribbles: PrompterFor =
  ({ labels }, { grid, options }) =>
  async (interactions, masks, infer) => {
    const map = scribbleMap(interactions, maskOfLabel(masks, ONLY_LABEL), grid, {
      background: Math.max(labels.size, 1) + 1,
      brushMm: Number(options.brush),
    });
    return map ? asOnlyLabel(unionOfAll([...(await infer({}, map)).values()], grid.size)) : 'refused';
  };

export const PROMPTERS: Record<Model['type'], PrompterFor> = { deepedit, deepgrow, scribbles };
