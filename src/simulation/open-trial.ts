import { initialLabels, type Case } from '../cases/case.js';
import type { EditorOptions } from '../editing/contract.js';
import { isFailure, type CaseSession, type EditorFailure, type EditorHost } from '../editing/host.js';
import { openCase } from '../editing/open-case.js';
import type { LabelMasks } from '../volume/label-masks.js';

export interface OpenedTrial {
  readonly session: CaseSession;
  /** The masks of step 0: the case's initial ones, or the editor's own prediction. */
  readonly masks: LabelMasks;
  /** How long that prediction took. */
  readonly editorMs: number;
}

/** Opens a case in the editor and, where the case starts from the editor's prediction, asks for that. */
export async function openTrial(
  host: EditorHost,
  theCase: Case,
  settings: { readonly seed: number; readonly options?: EditorOptions },
): Promise<OpenedTrial | EditorFailure> {
  const session = await openCase(host, theCase, settings);
  if (isFailure(session)) return session;
  if (!theCase.start) return { session, masks: initialLabels(theCase), editorMs: 0 };
  const predicted = await session.start();
  return isFailure(predicted) ? predicted : { session, masks: predicted.masks, editorMs: predicted.editorMs };
}
