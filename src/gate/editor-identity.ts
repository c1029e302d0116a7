// Whether a run tests the editor that its baseline is meant for.
import { InputError } from '../base/input-error.js';
import { BUILT_IN_EDITORS } from '../editing/spec.js';
import { fieldDifferences } from '../runs/differences.js';
import type { Manifest } from '../runs/manifest.js';
import type { EditorRecord } from '../runs/trial-record.js';
import { pairEditors } from './pairing.js';
import { portableEditor } from './portable.js';

const isBuiltIn = ({ spec }: EditorRecord): boolean => BUILT_IN_EDITORS.includes(spec);

/** The base's record and the new one of each editor that both have, as a baseline would store them. */
function editorPairs(base: Manifest, next: Manifest): [was: EditorRecord, now: EditorRecord][] {
  const named = ({ editors }: Manifest, name: string): EditorRecord =>
    portableEditor(editors.filter((each) => each.name === name)[0]);
  return [...pairEditors(base, next)].map(([now, was]) => [named(base, was), named(next, now)]);
}

/** A clause for an update that replaces a baseline by one of other editors; else empty. */
export function changeOfEditor(old: Manifest | undefined, next: Manifest): string {
  const [was, now] = [old ?? next, next].map(({ editors }) =>
    [...new Set(editors.map((each) => portableEditor(each).spec))].join(', '),
  );
  return was === now ? '' : `, of the editor ${now} and no longer of ${was}`;
}

/** What a reader of the verdict should know of the two versions. */
export function editorNotes(base: Manifest, next: Manifest): string[] {
  return editorPairs(base, next).flatMap(([was, now]) => {
    if (was.spec !== now.spec) return [`The base was made with the editor ${was.spec}, and this run with ${now.spec}.`];
    const options = fieldDifferences((key) => `the option ${key} of ${now.name}`, was.options, now.options);
    const older = `The base was made by version ${was.version} of the built-in editor ${now.spec}, and this run by version ${now.version}, which gives other masks. Renew a baseline with --update.`;
    return [
      ...(isBuiltIn(now) && was.version !== now.version ? [older] : []),
      ...options.map((text) => `Since the base, ${text}.`),
    ];
  });
}

/**
 * Refuses a run in which a built-in editor stands in for the baseline's because `--editor` was forgotten. `namedIn` says
 * where the run's editors come from.
 */
export function requireMeantEditor(base: Manifest, next: Manifest, namedIn: 'flags' | 'suite' | 'nowhere'): void {
  if (namedIn === 'flags') return;
  const [was, now] =
    editorPairs(base, next).find(
      ([old, fresh]) => old.spec !== fresh.spec && isBuiltIn(fresh) && (namedIn === 'nowhere' || !isBuiltIn(old)),
    ) ?? [];
  if (!was || !now) return;
  const source = namedIn === 'suite' ? "the suite's" : 'the default';
  throw new InputError({
    problem: `the baseline was made with the editor ${was.spec}, and this run would test ${source} editor ${now.spec}`,
    remedy: `Give the editor to test as --editor, or under "editors" in the suite. To test ${now.spec} on purpose, give --editor ${now.spec}.`,
  });
}
