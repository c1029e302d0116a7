import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { onFile } from '../base/files.js';
import { kindOf, type EditorLaunch } from './kinds.js';

/** The SHA-256 of a text file, whichever line ends its checkout has. */
export const textHash = (file: string): string =>
  createHash('sha256')
    .update(onFile(file, () => readFileSync(file, 'latin1')).replaceAll('\r\n', '\n'), 'latin1')
    .digest('hex');

/** For an editor that has failed to start: refuses a mistake in its SPEC, such as a script that is not there. */
export const requireScript = (launch: EditorLaunch): void => kindOf(launch).explainFailure?.(launch);

/** The hash of an editor's module or script. What that imports is not seen. */
export function scriptHash(launch: EditorLaunch): string | undefined {
  const script = kindOf(launch).script?.(launch);
  return script && textHash(script);
}
