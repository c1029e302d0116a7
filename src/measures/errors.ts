import { lazy } from '../base/collections.js';
import { boundaryCounts, labelRuns, runsByLabel, type Component, type RunLabels } from '../kernels/components.js';
import type { GridSize } from '../volume/grid.js';
import { subtract } from '../volume/mask-algebra.js';
import { emptyMask, sameMask, type Mask } from '../volume/mask.js';

/** A 6-connected part that the mask lacks (to `add`) or has too much (to `remove`). Spreading one does not copy it. */
export interface MaskError extends Component {
  readonly intent: 'add' | 'remove';
  /** The offset of its first voxel. */
  readonly first: number;
  /** In a label map, the label that it is an error of. */
  readonly label?: number;
}

/** What the errors of one intent have in common. */
interface ErrorTable extends RunLabels, Pick<MaskError, 'intent' | 'label' | 'size'> {
  readonly boundaryVoxels: () => Int32Array;
  readonly runsOf: (index: number) => Int32Array;
}

/** A row of the table. A speckled mask has millions of errors, so each works out only what it is asked for. */
class TabledError implements MaskError {
  private ownRuns: Int32Array | null = null;

  constructor(
    private readonly table: ErrorTable,
    private readonly index: number,
  ) {}

  get intent(): MaskError['intent'] {
    return this.table.intent;
  }
  get label(): number | undefined {
    return this.table.label;
  }
  get size(): GridSize {
    return this.table.size;
  }
  get first(): number {
    return this.table.firsts[this.index];
  }
  get voxels(): number {
    return this.table.voxels[this.index];
  }
  get boundaryVoxels(): number {
    return this.table.boundaryVoxels()[this.index];
  }
  get runs(): Int32Array {
    return (this.ownRuns ??= this.table.runsOf(this.index));
  }
}

/** The errors that some wrong voxels make up, by first voxel. */
export function errorsIn(wrong: Mask, intent: MaskError['intent'], label?: number): MaskError[] {
  const labels = labelRuns(wrong, 'volume');
  const boundaryVoxels = lazy(() => boundaryCounts(wrong, labels, 'volume'));
  const table = { ...labels, intent, label, size: wrong.size, boundaryVoxels, runsOf: runsByLabel(wrong, labels) };
  const errors = new Array<MaskError>(labels.count);
  for (let index = 0; index < errors.length; index++) errors[index] = new TabledError(table, index);
  return errors;
}

/** Finds the errors of one intent, step after step. While the wrong voxels stay the same, so do the errors. */
export class ErrorTracker {
  private latest: { readonly wrong: Mask; readonly errors: readonly MaskError[] } = {
    wrong: emptyMask([0, 0, 0]),
    errors: [],
  };

  constructor(
    private readonly intent: MaskError['intent'],
    private readonly label?: number,
  ) {}

  follow(wrong: Mask): readonly MaskError[] {
    if (!sameMask(wrong, this.latest.wrong)) this.latest = { wrong, errors: errorsIn(wrong, this.intent, this.label) };
    return this.latest.errors;
  }
}

/** Finds the errors of one mask after another. */
export function errorFinder(reference: Mask, label?: number): (mask: Mask) => MaskError[] {
  const [missing, excess] = [new ErrorTracker('add', label), new ErrorTracker('remove', label)];
  return (mask) => missing.follow(subtract(reference, mask)).concat(excess.follow(subtract(mask, reference)));
}
