// Files that only grow, with a line of JSON for each record. A crash may cut a line short, even within a character.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { onFile } from '../../base/files.js';

/** Each line starts with its line end, so that one which was cut short spoils no other. */
export function appendJsonLines(file: string, records: readonly unknown[]): void {
  const text = records.map((record) => `\n${JSON.stringify(record)}`).join('');
  if (text !== '') onFile(file, () => appendFileSync(file, text));
}

/** The lines that are whole. A missing file has none. */
export function readJsonLines(file: string): unknown[] {
  const lines = existsSync(file) ? onFile(file, () => readFileSync(file, 'utf8')).split('\n') : [];
  return lines.flatMap((line): unknown[] => {
    try {
      return [JSON.parse(line)];
    } catch {
      return [];
    }
  });
}
