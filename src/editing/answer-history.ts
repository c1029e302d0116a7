// Tells a program's answer from what only looks like one: a late second answer, or an answer that is quoted in a log line.

export interface Candidate {
  readonly type: string;
  /** It is what the request calls for. */
  readonly fits: boolean;
  /** Other text stands before it on its line, such as a progress bar or the words of a log line. */
  readonly sharesLine: boolean;
}

const LEAST_PATIENCE_MS = 1000;

export class AnswerHistory {
  private readonly types = new Set<string>();
  private last: Candidate | undefined;
  private slowestMs = 0;

  /** How long to wait for another answer before a doubted one counts. */
  get patienceMs(): number {
    return LEAST_PATIENCE_MS + 3 * this.slowestMs;
  }

  weigh({ type, fits, sharesLine }: Candidate): 'taken' | 'doubted' | 'printed' {
    if (!fits && sharesLine) return type === 'error' ? 'doubted' : 'printed';
    if (!fits) return this.types.has(type) ? 'doubted' : 'taken';
    // A refusal leaves no file by which to check it, and the last one may have been this one's announcement in the log.
    return type === 'refused' && !sharesLine && this.last?.type === type && this.last.sharesLine ? 'doubted' : 'taken';
  }

  note(taken: Candidate, tookMs: number): void {
    this.types.add(taken.type);
    this.last = taken;
    this.slowestMs = Math.max(this.slowestMs, tookMs);
  }
}
