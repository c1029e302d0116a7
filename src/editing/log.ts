import { withoutToken } from './servers/address.js';

const KEPT_CHARACTERS = 16_000;

const TAIL_LINES = 5;
const TAIL_CHARACTERS = 1000;

/** A message, and indented below it the last lines that a program printed, which tend to hold the cause. */
export function withLogTail(message: string, log: string): string {
  const lines = log.trimEnd().slice(-TAIL_CHARACTERS).split('\n').slice(-TAIL_LINES);
  return [message, ...lines.filter(Boolean).map((line) => `| ${line.replace(/\p{Cc}/gu, ' ')}`)].join('\n    ');
}

/** The end of what a program has printed, so that an endless loop of prints cannot fill the memory. */
export class Log {
  private text = '';
  private printed = 0;

  add(text: string): void {
    this.printed += text.length;
    this.text = (this.text + text).slice(-KEPT_CHARACTERS);
  }

  /** What has been added since the last call. Any program may print its environment, and with it the key to a server. */
  take(): string {
    const { text, printed } = this;
    this.text = '';
    this.printed = 0;
    const shown = withoutToken(text);
    return printed > text.length ? `[${printed - text.length} earlier characters left out]\n${shown}` : shown;
  }
}
