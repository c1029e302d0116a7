// Reading JSON lines from a program that also prints other things.
import type { Readable } from 'node:stream';

const LONGEST_LINE = 2 ** 20;
/** Of a longer line this much is kept, since an answer may have begun in it. */
const LONGEST_ANSWER_AFTER_TEXT = 2 ** 16;
const MOST_STARTS_TRIED = 64;

/** Like `readline`, but a line that never ends is passed on in pieces. */
export function readLines(stream: Readable, onLine: (line: string) => void): { flush(): string } {
  let open = '';
  stream.on('data', (text: string) => {
    const lines = (open + text).split('\n');
    open = lines.pop() ?? '';
    if (open.length > LONGEST_LINE) {
      lines.push(open.slice(0, -LONGEST_ANSWER_AFTER_TEXT));
      open = open.slice(-LONGEST_ANSWER_AFTER_TEXT);
    }
    lines.forEach(onLine);
  });
  return {
    flush() {
      const rest = open;
      open = '';
      return rest;
    },
  };
}

/** The JSON object with which a line ends, and the text before it, such as a progress bar that has no line end. */
export function splitLine(line: string): { text: string; object: unknown } {
  const starts = line.trimEnd().endsWith('}') ? [...line.matchAll(/\{\s*"/g)].map(({ index }) => index) : [];
  for (const start of new Set([...starts.slice(0, 1), ...starts.slice(-MOST_STARTS_TRIED)])) {
    try {
      return { text: line.slice(0, start), object: JSON.parse(line.slice(start)) };
    } catch {
      // This brace is part of the text.
    }
  }
  return { text: line, object: null };
}
