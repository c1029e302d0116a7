// An editor at work on one case. Callers give and get label maps, whether or not the editor knows labels.
import { initialLabels, type Case } from '../cases/case.js';
import { ONLY_LABEL, type LabelMasks } from '../volume/label-masks.js';
import type { EditorOptions } from './contract.js';
import {
  isFailure,
  type CaseEdited,
  type CaseSession,
  type EditedLabels,
  type EditorFailure,
  type EditorHost,
  type SessionRequest,
} from './host.js';
import { sessionPerLabel } from './session-per-label.js';

/** All of a case that reaches an editor. */
export type ShownCase = Pick<Case, 'name' | 'grid' | 'image' | 'channels' | 'initial' | 'labels'> & {
  /** In a case without `labels`: the name of its one structure, where it has one. */
  readonly labelName?: string;
};

async function timed(answer: () => Promise<EditedLabels | EditorFailure>): Promise<CaseEdited | EditorFailure> {
  const startMs = performance.now();
  const edited = await answer();
  return isFailure(edited) ? edited : { ...edited, editorMs: performance.now() - startMs };
}

/** Closes any case that the host still has open, and opens this one. */
export async function openCase(
  host: EditorHost,
  theCase: ShownCase,
  { seed, options = {} }: { readonly seed: number; readonly options?: EditorOptions },
): Promise<CaseSession | EditorFailure> {
  const greeting = (await host.close()) ?? (await host.hello());
  if (isFailure(greeting)) return greeting;
  const info = greeting;
  const { name, grid, image, channels, labels } = theCase;

  async function open(
    masks: LabelMasks,
    names: SessionRequest['names'],
    isOneLabelOfMany: boolean,
  ): Promise<CaseSession | EditorFailure> {
    const session = await host.openSession({
      case: name,
      seed,
      grid,
      image,
      channels,
      masks,
      names,
      isOneLabelOfMany,
      options,
    });
    if (isFailure(session)) return session;
    return {
      info,
      start: () => timed(session.start),
      edit: ({ label, interaction, ...edit }) =>
        timed(() => session.edit({ ...edit, interaction: info.labels ? { ...interaction, label } : interaction })),
      close: session.close,
    };
  }

  const masks = initialLabels(theCase);
  if (info.labels)
    return open(masks, labels?.names ?? new Map([[ONLY_LABEL, theCase.labelName ?? String(ONLY_LABEL)]]), false);
  if (!labels) return open(masks, undefined, false);
  const isOneLabelOfMany = masks.size > 1;
  return sessionPerLabel(host, info, masks, (label, only) =>
    open(only, new Map([[ONLY_LABEL, labels.names.get(label) ?? String(label)]]), isOneLabelOfMany),
  );
}
