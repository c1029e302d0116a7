import { lazy } from '../base/collections.js';
import { boundaryCounts, labelRuns, runsByLabel, type Component, type RunLabels } from '../kernels/components.js';
import type { GridSize } from '../volume/grid.js';
import type { Mask } from '../volume/mask.js';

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
  private knownRuns: Int32Array | null = null;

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
    return (this.knownRuns ??= this.table.runsOf(this.index));
  }
}

/** The errors that some wrong voxels make up, by first voxel. */
export const errorsIn = (wrong: Mask, intent: MaskError['intent'], label?: number): MaskError[] =>
  errorsOfLabels(wrong, labelRuns(wrong, 'volume'), intent, label);

export function errorsOfLabels(
  wrong: Mask,
  labels: RunLabels,
  intent: MaskError['intent'],
  label?: number,
): MaskError[] {
  const boundaryVoxels = lazy(() => boundaryCounts(wrong, labels, 'volume'));
  const table = { ...labels, intent, label, size: wrong.size, boundaryVoxels, runsOf: runsByLabel(wrong, labels) };
  const errors = new Array<MaskError>(labels.count);
  for (let index = 0; index < errors.length; index++) errors[index] = new TabledError(table, index);
  return errors;
}
