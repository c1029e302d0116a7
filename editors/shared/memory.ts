// What earlier sketches have settled, which later edits leave alone.
import { VIEW_AXES, type Intent, type SpacingMm, type View, type Voxel } from 'segsim/editor';
import { perAxis, type Block, type Correction } from './block.js';

/** The voxels that one sketch put in the object (`add`), and those that it put outside it (`remove`). */
interface Settled extends Readonly<Record<Intent, readonly Voxel[]>> {
  readonly view: View;
}

const OPPOSITE = { add: 'remove', remove: 'add' } as const;

/** Voxels beside the grid have keys too. */
const keyOf = ([x, y, z]: Voxel): number => x + 1 + 2 ** 17 * (y + 1 + 2 ** 17 * (z + 1));

/** A sketch settles its region and, the other way, the voxels across its strokes. */
function settledBy({ mask, size, view, intent, region }: Correction): Settled {
  const isSet = ([x, y, z]: Voxel): boolean =>
    x >= 0 && y >= 0 && z >= 0 && x < size[0] && y < size[1] && mask[x + size[0] * (y + size[1] * z)] === 1;
  const inRegion = new Set(region.map(keyOf));
  const across: Voxel[] = [];
  for (const voxel of region) {
    for (const axis of VIEW_AXES[view].slice(0, 2)) {
      for (const step of [-1, 1]) {
        const next = perAxis((each) => voxel[each] + (each === axis ? step : 0));
        if (!inRegion.has(keyOf(next)) && isSet(next) === (intent === 'remove')) across.push(next);
      }
    }
  }
  return intent === 'add' ? { view, add: region, remove: across } : { view, add: across, remove: region };
}

/** An older sketch gives way around the voxels that a newer one overturns, as far as the newer one is wide. */
function givingWay(older: Settled, intent: Intent, overturning: Set<number>, mm: number, spacing: SpacingMm): Settled {
  const disputed = older[OPPOSITE[intent]];
  const overturned = disputed.filter((voxel) => overturning.has(keyOf(voxel)));
  if (overturned.length === 0) return older;
  const isNear = (a: Voxel, b: Voxel): boolean =>
    ((a[0] - b[0]) * spacing[0]) ** 2 + ((a[1] - b[1]) * spacing[1]) ** 2 + ((a[2] - b[2]) * spacing[2]) ** 2 <=
    mm ** 2 + 1e-9;
  const standing = disputed.filter(
    (voxel) => !overturning.has(keyOf(voxel)) && !overturned.some((other) => isNear(voxel, other)),
  );
  return { ...older, [OPPOSITE[intent]]: standing };
}

export class Memory {
  private sketches: readonly Settled[] = [];
  private beforeLastEdit: readonly Settled[] = [];

  /** To be called as each edit starts. */
  begin(undo: boolean): void {
    if (undo) this.sketches = this.beforeLastEdit;
    this.beforeLastEdit = this.sketches;
  }

  add(correction: Correction): void {
    const { intent, region, spacing, view } = correction;
    const widthMm = Math.sqrt(region.length * spacing[VIEW_AXES[view][0]] * spacing[VIEW_AXES[view][1]]);
    const keys = new Set(region.map(keyOf));
    const older = this.sketches.map((sketch) => givingWay(sketch, intent, keys, widthMm, spacing));
    this.sketches = [...older, settledBy(correction)];
  }

  /** The cells of a block that an edit with this intent must not change. */
  keptIn(block: Block, intent: Intent): number[] {
    return this.sketches.flatMap((sketch) =>
      sketch[OPPOSITE[intent]].map((voxel) => block.cellOf(voxel)).filter((cell) => cell >= 0),
    );
  }

  /** The slices of a block that have been sketched in, in the block's own view. */
  sketchedIn(block: Block, view: View): number[] {
    return this.sketches
      .filter((sketch) => sketch.view === view)
      .flatMap(
        ({ add, remove }) =>
          [...add, ...remove].find((voxel) => block.cellOf(voxel) >= 0)?.at(VIEW_AXES[view][2]) ?? [],
      )
      .map((slice) => slice - block.start[2]);
  }
}
