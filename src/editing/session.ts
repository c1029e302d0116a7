// Calls an Editor object as the contract describes. It runs in the module's child process, or in this one.
import ndarray, { type NdArray } from 'ndarray';
import { lazy } from '../base/collections.js';
import { joinBoxes } from '../volume/box.js';
import { AXES, type GridSize } from '../volume/grid.js';
import type { VoxelArray } from '../volume/image.js';
import type { LabelMasks } from '../volume/label-masks.js';
import { boundingBox } from '../volume/mask.js';
import type {
  Editor,
  EditorImage,
  EditorOptions,
  EditorSession,
  Gesture,
  Interaction,
  LabelArray,
} from './contract.js';
import type { Answer, DriverSession } from './driver.js';
import { masksOfResult } from './edit-result.js';
import type { SessionRequest } from './host.js';
import { changesBetween, paint, toLabelArray } from '../formats/label-array.js';
import { ProgramFailure } from './program.js';

export type AnyEditor = Editor<EditorOptions, Gesture, LabelArray>;

/** An image is read only when the editor reaches for it, so one that ignores it never has it in memory. */
export interface ModuleCase extends Omit<SessionRequest, 'image' | 'channels'> {
  readonly image: (() => VoxelArray) | null;
  readonly channels?: readonly { readonly name: string; readonly image: () => VoxelArray }[];
}

const viewOf = <Data extends VoxelArray>(data: Data, [nx, ny, nz]: GridSize): NdArray<Data> =>
  ndarray(data, [nx, ny, nz], [1, nx, nx * ny]);

const sliceOf = <Data extends VoxelArray>(view: NdArray<Data>, { axis, slice }: Interaction): NdArray<Data> =>
  view.pick(...AXES.map((other) => (other === axis ? slice : null)));

/** Gives one label map after another in the same array, of which it writes only the voxels that differ from the last. */
function follower(size: GridSize): (masks: LabelMasks) => LabelArray {
  let data: LabelArray | undefined;
  let held: LabelMasks | undefined;
  return (masks) => {
    data ??= toLabelArray(masks, size);
    for (const { mask, value } of changesBetween(held ?? masks, masks)) paint(data, mask, value);
    held = masks;
    return data;
  };
}

const editorImage = (name: string, image: () => VoxelArray, size: GridSize): EditorImage => ({
  name,
  get image() {
    return image();
  },
  get imageView() {
    return viewOf(image(), size);
  },
});

export async function openSession(editor: AnyEditor, request: ModuleCase): Promise<Required<DriverSession>> {
  const { grid, image, channels, names } = request;
  const { size } = grid;
  const labels = editor.labels === true;
  const imageView = (): NdArray<VoxelArray> | null => image && viewOf(image(), size);
  const initial = lazy(() => toLabelArray(request.masks, size));
  const session: EditorSession<Gesture, LabelArray> | undefined = await editor.open({
    case: request.case,
    seed: request.seed,
    size,
    spacing: grid.spacingMm,
    origin: grid.originMm,
    direction: grid.direction,
    get image() {
      return image && image();
    },
    get imageView() {
      return imageView();
    },
    ...(channels && { images: channels.map((channel) => editorImage(channel.name, channel.image, size)) }),
    ...(labels && names && { labels: Object.fromEntries(names) }),
    get mask() {
      return initial();
    },
    get maskView() {
      return viewOf(initial(), size);
    },
    options: request.options,
  });
  if (typeof session?.edit !== 'function') throw new ProgramFailure('open() must return an object with edit()');

  const arrayOf = session.borrowsMask ? follower(size) : (masks: LabelMasks) => toLabelArray(masks, size);
  const answerOf = (result: unknown, before: LabelMasks, name: 'start' | 'edit'): Answer =>
    result === 'refused' ? result : masksOfResult(result, before, { name, labels });
  return {
    async start() {
      if (!session.start) throw new ProgramFailure('the editor says "start: true", but its session has no start()');
      return answerOf(await session.start(), request.masks, 'start');
    },
    async edit({ step, undo, maskReplaced, masks, interaction }) {
      const maskView = viewOf(arrayOf(masks), size);
      const boxes = [...masks.values()].flatMap((mask) => boundingBox(mask) ?? []);
      const result = await session.edit(maskView.data, interaction, {
        step,
        undo,
        maskReplaced,
        maskBox: boxes.length > 0 ? joinBoxes(boxes) : null,
        maskView,
        maskSlice: sliceOf(maskView, interaction),
        get imageSlice() {
          const view = imageView();
          return view && sliceOf(view, interaction);
        },
      });
      return answerOf(result, masks, 'edit');
    },
    close: async () => session.close?.(),
  };
}
