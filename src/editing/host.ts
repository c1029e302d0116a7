// How the rest of segsim sees an editor, whichever way it runs. A failure of the editor is a value, never an exception.
import type { Channel } from '../cases/case.js';
import type { Grid } from '../volume/grid.js';
import type { Image } from '../volume/image.js';
import type { LabelMasks } from '../volume/label-masks.js';
import type { EditorOptions, Gesture, Interaction, OptionRange } from './contract.js';

export type { EditorLaunch } from './kinds.js';

/** What an editor says of itself. */
export interface EditorInfo {
  readonly name: string;
  readonly version: string | null;
  readonly accepts: readonly Gesture[];
  readonly needsImage: boolean;
  /** It gets and returns label maps. */
  readonly labels: boolean;
  /** It can make a prediction without a prompt. */
  readonly start: boolean;
  /** False where it works from its prompts alone, so that each answer is a whole new segmentation. */
  readonly takesMask: boolean;
  /** It changes only the prompt's slice. */
  readonly slicewise: boolean;
  /** Several of its sessions may be open at once. */
  readonly sessions: boolean;
  /** Its options with their defaults; null where it does not list them. */
  readonly options: EditorOptions | null;
  readonly ranges: Readonly<Record<string, OptionRange | undefined>>;
}

export interface Timeouts {
  readonly editMs: number;
  /** For starting and for opening a case, since models load slowly. */
  readonly openMs: number;
}

export interface EditorFailure {
  readonly failure: 'editor-failed' | 'editor-timeout';
  readonly message: string;
  /** The signal that ended the editor's process, unless segsim sent it. */
  readonly signal?: NodeJS.Signals;
}

export const isFailure = (outcome: object): outcome is EditorFailure => 'failure' in outcome;

/** All that an editor may know of a case. It has no place for the reference. */
export interface SessionRequest {
  readonly case: string;
  readonly seed: number;
  readonly grid: Grid;
  readonly image: Image | null;
  readonly channels?: readonly Channel[];
  /** For an editor that does not know labels, this is always the one label ONLY_LABEL. */
  readonly masks: LabelMasks;
  /** The names of these labels, where the case has labels or the editor knows them. */
  readonly names?: ReadonlyMap<number, string>;
  /** Other labels of this case may get sessions too, with the same images. */
  readonly isOneLabelOfMany: boolean;
  readonly options: EditorOptions;
}

export interface SessionEdit {
  readonly step: number;
  /** They have the keys that the session was opened with. */
  readonly masks: LabelMasks;
  readonly interaction: Interaction;
  readonly undo: boolean;
}

export interface EditedLabels {
  /** Every label that the editor was given. A mask that did not change is the same object. */
  readonly masks: LabelMasks;
  /** The editor declined, and `masks` are those that it was given. */
  readonly refused: boolean;
}

/** One session of an editor. Trials do not use it directly, but through `openCase`. */
export interface HostedSession {
  start(): Promise<EditedLabels | EditorFailure>;
  edit(request: SessionEdit): Promise<EditedLabels | EditorFailure>;
  /** Does nothing after a failure. */
  close(): Promise<EditorFailure | null>;
}

export interface CaseEdit extends SessionEdit {
  /** The label that the interaction corrects. */
  readonly label: number;
}

export interface CaseEdited extends EditedLabels {
  /** How long the editor took. The opening of a label's session does not count. */
  readonly editorMs: number;
}

/** An editor at work on one case, as `openCase` gives it. */
export interface CaseSession {
  readonly info: EditorInfo;
  /** The editor's own prediction. Call it before the first edit. */
  start(): Promise<CaseEdited | EditorFailure>;
  /** With `undo`, the edit before this one was taken back, whichever label that was for. */
  edit(request: CaseEdit): Promise<CaseEdited | EditorFailure>;
  /** Does nothing after a failure. */
  close(): Promise<EditorFailure | null>;
}

/** Runs one editor in a process of its own, one case at a time. After a failure the next session starts a new process. */
export interface EditorHost {
  /** Starts the process where none runs. */
  hello(): Promise<EditorInfo | EditorFailure>;
  /** Unless the editor says `sessions`, close the last one first. A failure in any session ends them all. */
  openSession(request: SessionRequest): Promise<HostedSession | EditorFailure>;
  /** Ends every open session. Does nothing after a failure. */
  close(): Promise<EditorFailure | null>;
  /** What the editor has printed since the last call. */
  takeLog(): string;
  /** Ends the process and its children. */
  stop(): Promise<void>;
}
