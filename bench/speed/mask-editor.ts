// Answers step N with the runs that the file N.runs holds, as a model that redraws everything would.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Editor } from '../../src/editing/editor.js';
import { toDense } from '../../src/volume/dense.js';

export default {
  name: 'redraw',
  accepts: ['sketch', 'click'],
  options: { folder: '' },
  open: ({ size, options }) => ({
    borrowsMask: true,
    edit(_mask, _interaction, { step }) {
      const bytes = new Uint8Array(readFileSync(join(options.folder, `${step}.runs`)));
      return toDense({ size, runs: new Int32Array(bytes.buffer) });
    },
  }),
} satisfies Editor<{ folder: string }>;
