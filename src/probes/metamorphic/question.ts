// One edit that an editor is asked to make, in a session of its own.
import type { Case } from '../../cases/case.js';
import type { Interaction } from '../../editing/contract.js';
import { isFailure, type EditedLabels, type EditorFailure } from '../../editing/host.js';
import { openCase } from '../../editing/open-case.js';
import type { TrialKey } from '../../runs/trial-record.js';
import type { HostedEditor } from '../../simulation/repeat.js';
import { anyLabel, maskOfLabel, type LabelMasks } from '../../volume/label-masks.js';
import type { Mask } from '../../volume/mask.js';

export interface Question extends Pick<Case, 'grid' | 'fileGrid' | 'image' | 'channels' | 'ignored' | 'labelName'> {
  readonly masks: LabelMasks;
  /** Absent for a binary mask. */
  readonly names?: ReadonlyMap<number, string>;
  /** The label that the interaction corrects. */
  readonly label: number;
  readonly interaction: Interaction;
}

export type EditAnswer = EditedLabels | EditorFailure;

export const editedMask = ({ masks, label }: Question): Mask => maskOfLabel(masks, label);

export function questionOn(theCase: Case, edit: Pick<Question, 'masks' | 'label' | 'interaction'>): Question {
  const { grid, fileGrid, image, channels, ignored, labelName, labels } = theCase;
  return { grid, fileGrid, image, channels, ignored, labelName, names: labels?.names, ...edit };
}

export const withoutImages = <Asked extends Question>(question: Asked): Asked => ({
  ...question,
  image: null,
  channels: undefined,
});

/** A case that starts from the question's masks. */
export function caseOf(question: Question, name: string, reference = question.masks): Case {
  const { grid, fileGrid, image, channels, labelName, masks, names } = question;
  const labels = names && { names, reference, initial: masks };
  return {
    name,
    grid,
    fileGrid,
    image,
    channels,
    labelName,
    labels,
    reference: anyLabel(reference),
    initial: anyLabel(masks),
  };
}

export interface Asking extends Pick<HostedEditor, 'host'>, Partial<Pick<HostedEditor, 'options'>> {
  readonly key: Pick<TrialKey, 'case' | 'seed'>;
}

export async function ask({ host, key, options }: Asking, question: Question): Promise<EditAnswer> {
  const { masks, label, interaction } = question;
  host.takeLog();
  const session = await openCase(host, caseOf(question, key.case), { seed: key.seed, options });
  const edited = isFailure(session) ? session : await session.edit({ step: 1, masks, label, interaction, undo: false });
  return (await host.close()) ?? (isFailure(edited) ? edited : { masks: edited.masks, refused: edited.refused });
}
