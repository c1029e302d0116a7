// What the editors that spread a sketch into 3D have in common: reading it, remembering it, and undo.
import { VIEW_AXES, type EditorCase, type EditorSession, type EditResult } from 'segsim/editor';
import type { Block, Correction } from './block.js';
import { Memory } from './memory.js';
import { patchOf } from './patch.js';
import { sketchedRegion } from './sketched-region.js';

/**
 * `keptIn` gives the cells of a block that earlier sketches have settled against this one's intent, and `sketchedIn`
 * the block's slices in which sketches were drawn.
 */
export type Spread = (
  correction: Correction,
  keptIn: (block: Block) => number[],
  sketchedIn: (block: Block) => number[],
) => EditResult | Promise<EditResult>;

export function spreadingSession(
  { size, spacing, options }: EditorCase<{ reach: number; memory: boolean }>,
  spread: Spread,
): EditorSession {
  const memory = new Memory();
  return {
    borrowsMask: true,
    edit(mask, interaction, context) {
      const { view, intent } = interaction;
      memory.begin(context.undo);
      const region = sketchedRegion(interaction, context, spacing);
      const isFlat = size[VIEW_AXES[view][2]] === 1;
      if (region.length === 0 || isFlat || options.reach === 0) return patchOf(region, intent, mask, size);
      const correction = { mask, size, spacing, view, intent, region };
      if (options.memory) memory.add(correction);
      return spread(
        correction,
        (block) => memory.keptIn(block, intent),
        (block) => memory.sketchedIn(block, view),
      );
    },
  };
}
