// What passes between the page of `segsim try` and its server.
import type { Gesture, Intent, Interaction } from '../../src/editing/contract.js';
import type { Voxel } from '../../src/volume/grid.js';
import type { Mask } from '../../src/volume/mask.js';
import type { View } from '../../src/volume/view.js';
import type { Scene } from '../page/scene.js';

export interface LabelledMask {
  readonly label: number;
  readonly mask: Mask;
}

/** What stays the same throughout a trial. It is sent once. */
export interface Backdrop {
  readonly scene: Omit<Scene, 'layers'>;
  readonly accepts: readonly Gesture[];
  /** Empty for a binary mask. */
  readonly labels: readonly { readonly label: number; readonly name: string }[];
  /** Absent where the reference is hidden. */
  readonly reference?: readonly LabelledMask[];
}

/** How a trial stands. It is sent after every change. */
export interface Standing {
  readonly trial: number;
  readonly trials: readonly { readonly title: string; readonly state: 'new' | 'begun' | 'finished' }[];
  /** Every change names the revision that it was made on, so that another tab cannot draw on a mask it has not seen. */
  readonly revision: string;
  readonly steps: number;
  readonly mostSteps: number;
  readonly masks: readonly LabelledMask[];
  /** The last step, unless it is taken back. */
  readonly last?: {
    readonly interaction: Interaction;
    readonly label?: number;
    readonly refused: boolean;
    readonly editorMs: number;
  };
  readonly isTakenBack: boolean;
  /** Why the editor did not survive the last stroke. */
  readonly failure?: string;
  /** Absent where the reference is hidden. */
  readonly dice?: number | null;
}

/** What the pointer did. */
export interface Drawn {
  readonly kind: Gesture;
  readonly intent: Intent;
  readonly view: View;
  /** The voxels that were under it, with gaps where it was quick. For a box3d, two opposite corners. */
  readonly path: readonly Voxel[];
}
