// Lets an editor of binary masks correct a label map. Each label has a session of its own, with only its own prompts.
import { asOnlyLabel, maskOfLabel, ONLY_LABEL, withLabel, type LabelMasks } from '../volume/label-masks.js';
import {
  isFailure,
  type CaseEdited,
  type CaseSession,
  type EditorFailure,
  type EditorHost,
  type EditorInfo,
} from './host.js';

type Outcome = Promise<CaseEdited | EditorFailure>;
type Request = (session: CaseSession) => Outcome;

interface LabelState {
  /** The label's mask when it was first needed. */
  readonly opening: LabelMasks;
  readonly requests: Request[];
  session: CaseSession | null;
}

/**
 * An editor that can hold only one session has it closed when another label's turn comes. When the label comes back,
 * a new session is given its earlier requests again, so that an editor with a memory is where it was.
 */
export function sessionPerLabel(
  host: EditorHost,
  info: EditorInfo,
  initial: LabelMasks,
  open: (label: number, masks: LabelMasks) => Promise<CaseSession | EditorFailure>,
): CaseSession {
  const states = new Map<number, LabelState>();
  /** The labels whose last edit was taken back. A session hears of that with its own next edit. */
  const undone = new Set<number>();
  let lastEdited: number | undefined;

  async function sessionOf(label: number, state: LabelState): Promise<CaseSession | EditorFailure> {
    if (state.session) return state.session;
    if (!info.sessions) for (const other of states.values()) other.session = null;
    const session = (info.sessions ? null : await host.close()) ?? (await open(label, state.opening));
    if (isFailure(session)) return session;
    for (const request of state.requests) {
      const repeated = await request(session);
      if (isFailure(repeated)) return repeated;
    }
    return (state.session = session);
  }

  async function ask(masks: LabelMasks, label: number, request: Request): Outcome {
    const before = maskOfLabel(masks, label);
    const state = states.get(label) ?? { opening: asOnlyLabel(before), requests: [], session: null };
    states.set(label, state);
    const session = await sessionOf(label, state);
    const edited = isFailure(session) ? session : await request(session);
    if (isFailure(edited)) return edited;
    if (!info.sessions) state.requests.push(request);
    const after = maskOfLabel(edited.masks, ONLY_LABEL);
    return { ...edited, masks: after === before ? masks : withLabel(masks, label, after) };
  }

  return {
    info,
    async start() {
      let all: CaseEdited = { masks: initial, refused: true, editorMs: 0 };
      for (const label of initial.keys()) {
        const one = await ask(all.masks, label, (session) => session.start());
        if (isFailure(one)) return one;
        all = { masks: one.masks, refused: all.refused && one.refused, editorMs: all.editorMs + one.editorMs };
      }
      return all;
    },
    edit({ step, masks, label, interaction, undo }) {
      if (undo) undone.add(lastEdited ?? label);
      lastEdited = label;
      const own = { masks: asOnlyLabel(maskOfLabel(masks, label)), label: ONLY_LABEL, undo: undone.delete(label) };
      return ask(masks, label, (session) => session.edit({ step, interaction, ...own }));
    },
    close: host.close,
  };
}
