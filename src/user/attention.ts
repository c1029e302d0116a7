// Which errors and views a user still considers, given what it has tried.
import { sum } from '../base/summary-statistics.js';
import type { MaskError } from '../measures/errors.js';
import { intersect } from '../volume/mask-algebra.js';
import { voxelCount } from '../volume/mask.js';
import type { View } from '../volume/view.js';
import { TriedErrors } from './choose-error.js';
import type { Attempt } from './user.js';

/** An error counts as solved once no more than this share of its voxels is still wrong. */
const SOLVED_SHARE = 0.1;

export class Attention {
  private readonly tried = new TriedErrors();
  private readonly triedIn = { axial: new TriedErrors(), coronal: new TriedErrors(), sagittal: new TriedErrors() };
  /** The error that a persistent user stays with, as it was at the first stroke. */
  private pursued: MaskError | undefined;

  constructor(private readonly isPersistent: boolean) {}

  /** What is left of the pursued error, or else the errors not tried yet. */
  candidates(errors: readonly MaskError[], views: readonly View[]): MaskError[] {
    const remains = this.retriable(this.remainsOf(errors), views);
    if (remains.length > 0) return remains;
    this.pursued = undefined;
    return errors.filter((error) => !this.tried.has(error));
  }

  /** The errors that some view has not been tried on. */
  retriable(errors: readonly MaskError[], views: readonly View[]): MaskError[] {
    return errors.filter((error) => this.untriedViews(error, views).length > 0);
  }

  untriedViews(error: MaskError, views: readonly View[]): View[] {
    return views.filter((view) => !this.triedIn[view].has(error));
  }

  note(error: MaskError, view: View): void {
    this.tried.add(error);
    this.triedIn[view].add(error);
    if (this.isPersistent) this.pursued ??= error;
  }

  /** Takes in attempts as if it had made them. */
  recall(attempts: readonly Attempt[]): void {
    for (const { error, errors, view } of attempts) {
      if (!this.remainsOf(errors).includes(error)) this.pursued = undefined;
      this.note(error, view);
    }
  }

  private remainsOf(errors: readonly MaskError[]): MaskError[] {
    const { pursued } = this;
    if (!pursued) return [];
    const shared = errors.map((error) => (error.intent === pursued.intent ? voxelCount(intersect(error, pursued)) : 0));
    return sum(shared) > SOLVED_SHARE * pursued.voxels ? errors.filter((_, i) => shared[i] > 0) : [];
  }
}
