// The tools of the `try` page: what the left button draws, and how long the person took.
import type { Gesture, Intent, Interaction } from '../../src/editing/contract.js';
import { perAxis, type Grid, type Voxel } from '../../src/volume/grid.js';
import { VIEW_AXES, type View } from '../../src/volume/view.js';
import { interactionDrawn } from '../try/drawing.js';
import type { Drawn } from '../try/messages.js';
import type { Pen } from './viewer-input.js';

let hiddenMs = 0;
let hiddenSince = document.hidden ? performance.now() : null;
document.addEventListener('visibilitychange', () => {
  hiddenMs += performance.now() - (hiddenSince ?? performance.now());
  hiddenSince = document.hidden ? performance.now() : null;
});

/** A clock that stands while the tab is hidden. */
const watchedMs = (): number => (hiddenSince ?? performance.now()) - hiddenMs;

export interface TimedDrawing extends Drawn {
  readonly lookMs: number;
  readonly drawMs: number;
}

interface Desk {
  grid(): Grid;
  /** While the editor works, nothing can be drawn. */
  isBusy(): boolean;
  /** Called when the first half of a box3d is drawn. */
  onHalf(): void;
  onDrawn(drawing: TimedDrawing): void;
}

export class ToolPen implements Pen {
  kind: Gesture = 'click';
  intent: Intent = 'add';
  /** A box3d takes two drags: a rectangle, and then its depth in another view. */
  half?: Drawn;
  private shownMs = 0;
  /** Null where the pointer went down while the editor worked. */
  private pressedMs: number | null = null;

  constructor(private readonly desk: Desk) {}

  /** The person now sees a new outline, and the time to look starts. */
  startLooking(): void {
    this.shownMs = watchedMs();
  }

  /** The same for another case, in which a box that was begun has no place. */
  restart(): void {
    this.startLooking();
    this.half = undefined;
  }

  preview(path: readonly Voxel[], view: View, event: PointerEvent): Interaction | undefined {
    if (path.length === 1 && !this.half) this.pressedMs = this.desk.isBusy() ? null : watchedMs();
    return this.pressedMs === null ? undefined : interactionDrawn(this.drawn(path, view, event), this.desk.grid());
  }

  finish(path: readonly Voxel[], view: View, event: PointerEvent): void {
    if (this.pressedMs === null) return;
    const drawn = this.drawn(path, view, event);
    if (drawn.kind === 'box3d' && (this.half?.view ?? view) === view) {
      this.half = drawn;
      return this.desk.onHalf();
    }
    this.half = undefined;
    this.desk.onDrawn({ ...drawn, lookMs: this.pressedMs - this.shownMs, drawMs: watchedMs() - this.pressedMs });
  }

  private drawn(path: readonly Voxel[], view: View, { shiftKey }: PointerEvent): Drawn {
    const { kind, half } = this;
    const intent = shiftKey === (this.intent === 'add') ? 'remove' : 'add';
    if (kind !== 'box3d') return { kind, intent, view, path };
    const ends = [path[0], path[path.length - 1]];
    if (!half || half.view === view) return { kind, intent, view, path: ends };
    const depth = VIEW_AXES[half.view][2];
    return {
      ...half,
      path: half.path.map((corner, end) => perAxis((axis) => (axis === depth ? ends[end] : corner)[axis])),
    };
  }
}
