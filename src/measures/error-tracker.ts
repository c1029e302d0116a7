import { collectGarbage } from '../base/collect-garbage.js';
import { chosenRuns, labelRuns } from '../kernels/components.js';
import { difference, intersect, subtract } from '../volume/mask-algebra.js';
import { emptyMask, firstRunFrom, isEmpty, type Mask } from '../volume/mask.js';
import { smallChange } from '../volume/step-change.js';
import { errorsOfLabels, type MaskError } from './errors.js';

/** After a change of more runs than this share of the wrong voxels' runs, all errors are found afresh. */
const LARGE_SHARE = 0.25;

/** The errors of this many runs take tens of megabytes. */
const MANY_RUNS = 2 ** 18;

/** Finds the errors of one intent, step after step. An error that a small change does not touch stays the same object. */
export class ErrorTracker {
  errors: readonly MaskError[] = [];
  private wrong: Mask | undefined;
  /** For each run of the wrong voxels, its error's index. */
  private owners: Int32Array = new Int32Array(0);

  constructor(
    private readonly intent: MaskError['intent'],
    private readonly label?: number,
    private readonly largeShare = LARGE_SHARE,
  ) {}

  /** The errors that these wrong voxels make up, by first voxel. */
  follow(wrong: Mask): readonly MaskError[] {
    const change = this.wrong && smallChange(this.wrong, wrong, this.largeShare);
    if (change) return this.flip(change, wrong);
    const labels = labelRuns(wrong, 'volume');
    [this.wrong, this.owners] = [wrong, labels.labels];
    return (this.errors = errorsOfLabels(wrong, labels, this.intent, this.label));
  }

  /** For a mask that has changed all over: frees the last errors before the next are found, if they are many. */
  forgetIfMany(): void {
    if (this.owners.length <= MANY_RUNS) return;
    [this.wrong, this.owners, this.errors] = [undefined, new Int32Array(0), []];
    collectGarbage();
  }

  /** The errors once the voxels of `change` have turned from right to wrong or back. */
  flip(change: Mask, after?: Mask): readonly MaskError[] {
    if (isEmpty(change)) return this.errors;
    const before = this.wrong ?? emptyMask(change.size);
    const wrong = after ?? difference(before, change);
    const isTouched = this.touchedBy(change, before);
    const region = difference(chosenRuns(before, this.owners, isTouched), change);
    const labels = labelRuns(region, 'volume');
    const fresh = errorsOfLabels(region, labels, this.intent, this.label);

    const errors: MaskError[] = [];
    const [ofOld, ofFresh] = [new Int32Array(this.errors.length), new Int32Array(fresh.length)];
    for (let i = 0, j = 0; i < ofOld.length || j < fresh.length;) {
      if (i < ofOld.length && isTouched[i]) i++;
      else if (i === ofOld.length || (j < fresh.length && fresh[j].first < this.errors[i].first)) {
        ofFresh[j] = errors.push(fresh[j++]) - 1;
      } else ofOld[i] = errors.push(this.errors[i++]) - 1;
    }

    const owners = new Int32Array(wrong.runs.length / 2);
    passOwners(before.runs, this.owners, ofOld, wrong.runs, owners);
    passOwners(region.runs, labels.labels, ofFresh, wrong.runs, owners);
    [this.wrong, this.owners] = [wrong, owners];
    return (this.errors = errors);
  }

  /** For each error, whether it has a voxel in the change or beside it. At the grid's edge, some more may be marked. */
  private touchedBy({ size: [nx, ny], runs: changed }: Mask, before: Mask): Uint8Array {
    const [isTouched, runs] = [new Uint8Array(this.errors.length), before.runs];
    for (const shift of [0, -nx, nx, -nx * ny, nx * ny]) {
      const reach = shift === 0 ? 1 : 0;
      for (let i = 0; i < changed.length; i += 2) {
        const end = changed[i + 1] + shift + reach;
        for (let k = firstRunFrom(before, changed[i] + shift - reach); k < runs.length && runs[k] < end; k += 2) {
          isTouched[this.owners[k >> 1]] = 1;
        }
      }
    }
    return isTouched;
  }
}

/** Gives each run of `to` that starts where one of `from` does that run's owner, under its new number. */
function passOwners(
  from: Int32Array,
  owners: Int32Array,
  renumbered: Int32Array,
  to: Int32Array,
  out: Int32Array,
): void {
  for (let i = 0, j = 0; i < from.length && j < to.length;) {
    if (from[i] === to[j]) out[j >> 1] = renumbered[owners[i >> 1]];
    if (from[i] <= to[j]) i += 2;
    else j += 2;
  }
}

/** Finds the errors of one mask after another. */
export function errorFinder(reference: Mask, label?: number, largeShare = LARGE_SHARE): (mask: Mask) => MaskError[] {
  const [missing, excess] = [new ErrorTracker('add', label, largeShare), new ErrorTracker('remove', label, largeShare)];
  let latest: Mask | undefined;
  return (mask) => {
    const change = latest && smallChange(latest, mask, largeShare);
    latest = mask;
    if (change) return missing.flip(intersect(change, reference)).concat(excess.flip(subtract(change, reference)));
    for (const tracker of [missing, excess]) tracker.forgetIfMany();
    return missing.follow(subtract(reference, mask)).concat(excess.follow(subtract(mask, reference)));
  };
}
