// All that reaches the browser. Whatever depends on the reference is added here, and only where it is shown.
import { imagePart, type ImagePart } from '../../../reports/page/scene.js';
import type { Backdrop, LabelledMask, Standing } from '../../../reports/try/messages.js';
import { referenceLabels } from '../../cases/case.js';
import { withLogTail } from '../../editing/log.js';
import { trialKeyAt } from '../../runs/manifest.js';
import { wholeBox } from '../../volume/box.js';
import type { Image } from '../../volume/image.js';
import type { LabelMasks } from '../../volume/label-masks.js';
import type { Correction } from './correction.js';
import type { Sitting } from './sitting.js';

/** Of all channels together. A larger scan is thinned for the screen; strokes still fall on its own voxels. */
const MOST_VOXELS = 2 ** 27;

// A mask may be packed, with its runs behind a getter.
const listed = (masks: LabelMasks): LabelledMask[] =>
  [...masks].map(([label, { size, runs }]) => ({ label, mask: { size, runs } }));

/** It has the whole grid, since a crop around the object would give the reference away. */
export async function backdropOf(correction: Correction, showsReference: boolean): Promise<Backdrop> {
  const { theCase } = correction.place;
  const { grid, fileGrid, image, channels, labels } = theCase;
  const box = wholeBox(grid.size);
  const partOf = (each: Image): ImagePart => imagePart(each, grid, box, MOST_VOXELS / (channels?.length ?? 1));
  const parts = channels?.map(({ name, image: each }) => ({ name, image: partOf(each) }));
  return {
    // The page takes the first channel as the image, so that it is not sent twice.
    scene: { grid, fileGrid, box, image: parts || !image ? null : partOf(image), channels: parts },
    accepts: (await correction.open()).info.accepts,
    labels: [...(labels?.names ?? [])].map(([label, name]) => ({ label, name })),
    ...(showsReference && { reference: listed(referenceLabels(theCase)) }),
  };
}

export function revisionOf({ whole: { steps, failure }, isTakenBack }: Correction): string {
  return [steps.length, isTakenBack, failure !== null].join();
}

export function standingOf(sitting: Sitting, trial: number, correction: Correction, showsReference: boolean): Standing {
  const { manifest } = sitting.prepared;
  const { whole, isTakenBack, shownStep } = correction;
  const { action, refused, editorMs } = shownStep;
  const { failure } = whole;
  return {
    trial,
    trials: sitting.states.map((state, index) => {
      const key = trialKeyAt(manifest, index);
      return { title: manifest.editors.length > 1 ? `${key.case}, ${key.editor}` : key.case, state };
    }),
    revision: revisionOf(correction),
    steps: whole.steps.length - 1,
    mostSteps: manifest.settings.steps,
    masks: listed(correction.masks),
    ...(action &&
      !isTakenBack && { last: { interaction: action.interaction, label: action.label, refused, editorMs } }),
    isTakenBack,
    ...(failure && {
      failure: withLogTail(
        `Your stroke had no effect: ${failure.message}. It is started again with your next one.`,
        failure.log,
      ),
    }),
    ...(showsReference && { dice: shownStep.measures.dice }),
  };
}
