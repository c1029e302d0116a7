// The image-based editor for clicks, scribbles, boxes and lassos: Grady's random walker near each input.
import {
  offsetOf,
  type AnyGesture,
  type Box,
  type Editor,
  type EditResult,
  type Intent,
  type Voxel,
} from 'segsim/editor';
import { changeOf, type Change } from './random-walker/change.js';
import { extentsOf } from './random-walker/extent.js';
import { hintOf } from './random-walker/hint.js';
import { regionOf, type Extent, type Scene, type Task } from './random-walker/region.js';
import { changeInBox } from './random-walker/solid-box.js';
import { cutOut } from './shared/patch.js';

const OPTIONS = { beta: 1, prior: 8, reach: 1, memory: true };

/** Below this, the middle of a box looks too much like what is to stay. */
const LEAST_PLAUSIBILITY = 0.4;

/** Of several extents, the one whose outline follows the strongest edge is taken. Each channel has an equal say. */
function changeBy(task: Task, extents: readonly Extent[]): Change {
  const regions = extents.map((extent) => regionOf(task, extent));
  const contrasts = regions.map((region) => region.contrasts());
  const strongest = contrasts[0].map((_, channel) => Math.max(...contrasts.map((each) => each[channel])) || 1);
  const scores = contrasts.map((each) => each.reduce((sum, value, channel) => sum + value / strongest[channel], 0));
  return changeOf(regions[scores.indexOf(Math.max(...scores))], task);
}

function removesMost({ voxels }: Change, { mask, size, interaction }: Scene, maskBox: Box | null): boolean {
  if (interaction.intent === 'add' || !maskBox) return false;
  return 2 * voxels > cutOut(mask, size, maskBox).data.reduce((sum, value) => sum + value, 0);
}

/**
 * A box may be round a lump, or round a crescent or ring whose middle is right as it is. It is the latter where the
 * image says so, or where it would otherwise remove most of the mask.
 */
function changeByBox(task: Task, extent: Extent, maskBox: Box | null): Change {
  const { hint } = task;
  const lump = regionOf(task, extent);
  const change = changeOf(lump, task);
  if (!removesMost(change, task, maskBox) && lump.plausibility() >= LEAST_PLAUSIBILITY) return change;
  return changeBy({ ...task, hint: { ...hint, meant: [] }, spared: [...task.spared, ...hint.meant] }, [extent]);
}

const answerOf = ({ patch, voxels }: Change): EditResult => (voxels > 0 ? patch : 'refused');

export default {
  name: 'random-walker',
  version: '1',
  accepts: ['click', 'scribble', 'box', 'lasso', 'box3d'],
  options: OPTIONS,
  ranges: { beta: [0.001, 1000], prior: [0.001, 1000], reach: [0.01, 100] },
  open({ size, spacing, image, images: channels, options: { beta, prior, reach, memory } }) {
    const images = channels?.map((channel) => channel.image) ?? (image ? [image] : []);
    const history: { readonly intent: Intent; readonly voxels: readonly Voxel[] }[] = [];
    return {
      borrowsMask: true,
      edit(mask, interaction, { undo, maskBox }) {
        if (undo || !memory) history.pop();
        const { intent, kind } = interaction;
        const spared = history.flatMap((earlier) => (earlier.intent === intent ? [] : earlier.voxels));
        const scene = { size, spacing, images, mask, interaction, spared, beta, prior };
        if (kind === 'box3d') {
          history.push({ intent, voxels: [] });
          const change = changeInBox(scene);
          return answerOf(removesMost(change, scene, maskBox) ? changeInBox(scene, true) : change);
        }

        const hint = hintOf(interaction);
        history.push({ intent, voxels: kind === 'box' ? [] : hint.meant });
        const isDone = (voxel: Voxel): boolean => (mask[offsetOf(voxel, size)] !== 0) === (intent === 'add');
        if ((hint.enclosed ?? hint.meant).every(isDone)) return 'refused';

        const task = { ...scene, hint };
        const extents = extentsOf(task, reach);
        return answerOf(kind === 'box' ? changeByBox(task, extents[0], maskBox) : changeBy(task, extents));
      },
    };
  },
} satisfies Editor<typeof OPTIONS, AnyGesture>;
