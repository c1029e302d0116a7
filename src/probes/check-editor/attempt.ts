// Has an editor do exercises.
import { initialLabels } from '../../cases/case.js';
import type { EditorOptions, Interaction } from '../../editing/contract.js';
import { isFailure, type CaseEdited, type EditorFailure, type EditorHost } from '../../editing/host.js';
import { openCase, type ShownCase } from '../../editing/open-case.js';
import { ANY_STRUCTURE } from '../../editing/servers/launch.js';
import { anyLabel, maskOfLabel, ONLY_LABEL, withLabel, type LabelMasks } from '../../volume/label-masks.js';
import type { Mask } from '../../volume/mask.js';
import type { Exercise } from './exercises.js';

export interface ExerciseAnswer {
  /** Of the label that was edited. */
  readonly mask: Mask;
  readonly masks: LabelMasks;
  readonly refused: boolean;
}

export interface Attempt extends Exercise {
  /** The editor's own prediction, where the exercise `starts` with one. */
  readonly started?: ExerciseAnswer;
  readonly edited: ExerciseAnswer;
  /** The answer to `next`. */
  readonly second?: ExerciseAnswer;
}

/** What the editor is told beside the exercise. A model may know only its own names of labels and channels. */
export interface Setting {
  readonly options: EditorOptions;
  readonly labelNames: readonly string[];
  readonly channelNames: readonly string[];
}

export const describe = ({ kind, view, intent }: Interaction): string =>
  `a ${kind} to ${intent}${kind === 'box3d' ? '' : ` in the ${view} view`}`;

function caseOf({ name, grid, image, mask, moreImages, labels }: Exercise, setting: Setting): ShownCase {
  const images = [image, ...(moreImages ?? [])];
  const names = setting.channelNames.length > 0 ? setting.channelNames : moreImages && images.map((_, at) => `${at}`);
  const channels = names?.map((channel, at) => ({ name: channel, image: images[at % images.length] }));
  const shown = { name, grid, image, channels, initial: mask };
  if (!labels) return { ...shown, labelName: setting.labelNames.at(0) ?? ANY_STRUCTURE };
  const initial = new Map([...labels.others, [labels.edited, mask] as const].sort(([a], [b]) => a - b));
  const named = new Map([...initial.keys()].map((label, at) => [label, setting.labelNames.at(at) ?? `${label}`]));
  // No reference reaches an editor, so the initial masks stand in for it.
  return { ...shown, initial: anyLabel(initial), labels: { names: named, initial, reference: initial } };
}

/** Does an exercise as a case of its own. */
export async function attempt(
  host: EditorHost,
  exercise: Exercise,
  setting: Setting,
): Promise<Attempt | EditorFailure> {
  const { interaction, next, replacement, starts, labels } = exercise;
  const [theCase, label] = [caseOf(exercise, setting), labels?.edited ?? ONLY_LABEL];
  const answerOf = ({ masks, refused }: CaseEdited): ExerciseAnswer => ({
    mask: maskOfLabel(masks, label),
    masks,
    refused,
  });
  const during = (what: string, failure: EditorFailure): EditorFailure => ({
    ...failure,
    message: `${what}, ${failure.message}`,
  });
  host.takeLog();
  const session = await openCase(host, theCase, { seed: 0, options: setting.options });
  if (isFailure(session)) return session;
  const started = starts ? await session.start() : undefined;
  if (started && isFailure(started)) return during('asked to start', started);
  const edited = await session.edit({
    step: 1,
    masks: started?.masks ?? initialLabels(theCase),
    label,
    interaction,
    undo: false,
  });
  if (isFailure(edited)) return during(`given ${describe(interaction)}`, edited);
  const masks = replacement ? withLabel(edited.masks, label, replacement) : edited.masks;
  const second = next && (await session.edit({ step: 2, masks, label, interaction: next, undo: false }));
  if (second && isFailure(second)) return during('given a second step', second);
  const answers = {
    started: started && answerOf(started),
    edited: answerOf(edited),
    second: second && answerOf(second),
  };
  return (await session.close()) ?? { ...exercise, ...answers };
}
