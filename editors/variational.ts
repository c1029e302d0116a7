// The image-independent editor: it rebuilds the surface near a sketch from the stroke and the old surface.
import type { Editor } from 'segsim/editor';
import { extentOf } from './shared/extent.js';
import { grownRegion, withLeftovers } from './shared/growth.js';
import { influenceOf } from './shared/influence.js';
import { spreadingSession } from './shared/spreading-session.js';
import { balloonOver } from './variational/balloon.js';
import { blendedShape, clearDepthMm } from './variational/blend.js';
import { newSurface } from './variational/new-surface.js';
import { outlineOf } from './variational/outline.js';
import { withRidges, withSliceLeftovers } from './variational/remnants.js';
import { severedBy } from './variational/severed.js';

const OPTIONS = { reach: 1, smoothness: 1, samples: 200, seed: 0, memory: true };

export default {
  name: 'variational',
  version: '2',
  accepts: ['sketch'],
  options: OPTIONS,
  ranges: { reach: [0, 100], smoothness: [0, 1000], samples: [10, 2000] },
  open(editorCase) {
    const { options } = editorCase;
    const { reach } = options;
    return spreadingSession(editorCase, (correction, keptIn) => {
      // Across thick slices a pixel is long and narrow, and a misfit of one pixel is as small as its narrow side.
      const extent = { ...extentOf(correction), pixelMm: Math.min(...correction.spacing) };
      const influence = influenceOf(correction, extent, reach);
      const { block } = influence;
      const [kept, outline] = [keptIn(block), outlineOf(block)];
      const free = block.freeCells(kept);

      function spread(): number[] {
        if (extent.standsAlone) return grownRegion(block, free, balloonOver(block, reach));
        const depthMm = clearDepthMm(extent);
        if (depthMm <= 0) return [...block.region];
        const smoothestMm = newSurface(influence, kept, extent.pixelMm, options);
        const shape = blendedShape({ influence, extent, outline, smoothestMm, intent: correction.intent, reach });
        return withRidges(block, free, grownRegion(block, free, shape), Math.min(reach, 1) * depthMm);
      }

      const changed = withLeftovers(block, free, withSliceLeftovers(block, free, spread()));
      const severed = outline.strokeShare === 0 ? severedBy(correction, reach * extent.widthMm, keptIn) : [];
      return block.patchOf(changed, severed);
    });
  },
} satisfies Editor<typeof OPTIONS>;
