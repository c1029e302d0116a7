// The forms of in-simulation.ts for binary masks.
import type { Grid } from '../../volume/grid.js';
import { asOnlyLabel } from '../../volume/label-masks.js';
import type { Mask } from '../../volume/mask.js';
import * as labelled from './in-simulation.js';
import type { Model } from './model.js';

export function acceptor(model: Model, reference: Mask, grid: Grid): (mask: Mask) => boolean {
  const accepts = labelled.acceptor(model, asOnlyLabel(reference), grid);
  return (mask) => accepts(asOnlyLabel(mask));
}

export const judgeBeside = (
  model: Model,
  mask: Mask,
  trusted: Mask,
  grid: Grid,
): ReturnType<typeof labelled.judgeBeside> =>
  labelled.judgeBeside(model, asOnlyLabel(mask), asOnlyLabel(trusted), grid);
