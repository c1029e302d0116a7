// A run's records without what belongs to one machine, as a baseline keeps them.
import { basename, join, parse, resolve, sep } from 'node:path';
import { withPaths, type CaseRecord } from '../runs/manifest.js';
import type { Action, EditorRecord, TrialRecord } from '../runs/trial-record.js';

/** A text with each absolute path cut to its last part. */
export const withoutPaths = (text: string): string =>
  text.replace(/(?<=^|[\s'"=:(])(?:[a-z]:)?[/\\](?:[^\s'"]*[/\\])?(?=[^\s'"])/gi, '');

/** An option that holds an absolute path is left out, since a replay would give the editor what is left of it. */
export function portableEditor(editor: EditorRecord): EditorRecord {
  const options = Object.entries(editor.options).filter(([, value]) => withoutPaths(`${value}`) === `${value}`);
  const [version, server] = [
    editor.version && withoutPaths(editor.version),
    editor.server && withoutPaths(editor.server),
  ];
  return { ...editor, spec: withoutPaths(editor.spec), version, server, options: Object.fromEntries(options) };
}

/** A path that shares only the root with the baseline would be an absolute one in disguise, and keeps just its name. */
export function portableCase(record: CaseRecord, folder: string): CaseRecord {
  const topOf = (path: string): string => path.slice(0, `${path}${sep}`.indexOf(sep, parse(path).root.length));
  const home = resolve(folder);
  const portable = (path: string): string => (topOf(path) === topOf(home) ? path : join(home, basename(path)));
  return { ...record, source: withPaths(record.source, portable) };
}

/** Without the editor's output, the user's reasons and the simulator's times, none of which the gate reads. */
export function leanTrial({ steps, failure, ...trial }: TrialRecord): TrialRecord {
  const lean = (action: Action | null): Action | null => action && { ...action, reasons: { errors: [], slices: [] } };
  return {
    ...trial,
    steps: steps.map((step) => {
      const editorMs = Number(step.editorMs.toPrecision(3));
      return { ...step, action: lean(step.action), log: '', editorMs, simulatorMs: 0 };
    }),
    failure: failure && { message: withoutPaths(failure.message), action: lean(failure.action), log: '' },
  };
}
