// What an editor printed, as a terminal would have left it.
import { stripVTControlCharacters } from 'node:util';

/** Without colour codes, and with only the last state of a progress bar that redraws its line. */
export const plainLog = (log: string): string =>
  stripVTControlCharacters(log)
    .split('\n')
    .map((line) => line.split('\r').findLast((part) => part !== '') ?? '')
    .join('\n')
    .trimEnd();
