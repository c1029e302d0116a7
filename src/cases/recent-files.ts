import type { Warn } from '../base/input-error.js';

interface Kept {
  readonly key: string;
  readonly result: Promise<unknown>;
  readonly warnings: readonly string[];
}

/**
 * Keeps what was read last in each role, such as the reference or the image. The cases of one scan follow each other,
 * so they share one reading of each file, while memory holds one scan at a time.
 */
export class RecentFiles {
  private readonly kept = new Map<string, Kept>();

  /** `causes` are all that the result depends on, as plain data. A kept result repeats its warnings. */
  async read<Result>(
    role: string,
    causes: unknown,
    warn: Warn,
    read: (warn: Warn) => Promise<Result>,
  ): Promise<Result> {
    const key = JSON.stringify(causes);
    if (this.kept.get(role)?.key !== key) {
      const warnings: string[] = [];
      this.kept.set(role, { key, warnings, result: read((message) => warnings.push(message)) });
    }
    const { result, warnings } = this.kept.get(role) as Kept;
    return (result as Promise<Result>).finally(() => warnings.forEach((message) => warn(message)));
  }
}
