// Masks as they lie in a slice.
import { memoized, range } from '../../src/base/collections.js';
import { boxBetween, lastVoxel, type Box } from '../../src/volume/box.js';
import { toDense } from '../../src/volume/dense.js';
import { perAxis } from '../../src/volume/grid.js';
import { boundingBox, type Mask } from '../../src/volume/mask.js';
import { inViewOrder, pixelOf, type Pixel, type View } from '../../src/volume/view.js';
import { html, type Content } from './html.js';
import { outlinePath } from './outline.js';
import { labelColour, NEIGHBOUR_KEYS, type Layer, type Neighbour } from './scene.js';
import type { Frame } from './slice-frame.js';
import { svg } from './svg.js';

/** In hundredths of the picture's side: a narrower part of a label gets no name. */
const LEAST_NAMED_WIDTH = 5;

const boxOf = memoized(boundingBox);

/** The transform under which a box's slice spans 0..width and 0..height. */
export function pixelSpace(box: Box, view: View, frame: Frame): string {
  const [u, v] = pixelOf(box.start, view);
  const [[x0, y0], [x1, y1]] = [frame.place([u - 0.5, v - 0.5]), frame.place([u + 0.5, v + 0.5])];
  return `matrix(${x1 - x0} 0 0 ${y1 - y0} ${x0} ${y0})`;
}

/** One slice of a scene's box, as it is shown. */
export interface Sheet {
  readonly slice: Box;
  readonly view: View;
  readonly frame: Frame;
}

interface Cut {
  readonly box: Box;
  readonly width: number;
  readonly height: number;
  readonly pixels: Uint8Array;
}

/** Only the part of the slice within the mask's own box is looked at, so a hundred small labels cost little. */
function cutOf(mask: Mask, { slice, view }: Sheet): Cut | null {
  const own = boxOf(mask);
  if (!own) return null;
  const box = boxBetween(
    perAxis((axis) => Math.max(own.start[axis], slice.start[axis])),
    perAxis((axis) => Math.min(lastVoxel(own)[axis], lastVoxel(slice)[axis])),
  );
  if (box.size.some((length) => length < 1)) return null;
  const [width, height] = inViewOrder(box.size, view);
  return { box, width, height, pixels: toDense(mask, box) };
}

function outline(cut: Cut | null, { view, frame }: Sheet, attributes: Record<string, string>): Content {
  const d = cut && outlinePath(cut.pixels, cut.width, cut.height);
  return d && svg('path', { ...attributes, transform: pixelSpace(cut.box, view, frame), d });
}

export const layerShape = ({ name, mask, colour, style }: Layer, sheet: Sheet): Content =>
  outline(cutOf(mask, sheet), sheet, { class: style, 'data-layer': name, color: colour });

/** The longest row of set pixels among those halfway down, where a name lies within the label. */
function widestRow({ box, width, height, pixels }: Cut, view: View): { from: Pixel; to: Pixel } | null {
  const rows = range(height).filter((v) => pixels.subarray(v * width, (v + 1) * width).includes(1));
  if (rows.length === 0) return null;
  const v = rows[rows.length >> 1];
  let [end, longest] = [0, 0];
  for (let u = 0, length = 0; u < width; u++) {
    length = pixels[v * width + u] ? length + 1 : 0;
    if (length > longest) [end, longest] = [u, length];
  }
  const [u0, v0] = pixelOf(box.start, view);
  return { from: [u0 + end - longest + 0.5, v0 + v], to: [u0 + end + 0.5, v0 + v] };
}

/** A neighbour's outlines for the picture's SVG, and its name to lie over that. */
export function neighbourShapes(neighbour: Neighbour, sheet: Sheet): { outlines: Content; name: Content } {
  const color = labelColour(neighbour.label);
  const [own, reference] = [neighbour.mask, neighbour.reference].map((mask) => (mask ? cutOf(mask, sheet) : null));
  const common = { color, 'data-label': neighbour.name };
  const outlines = [
    outline(reference, sheet, { class: 'dotted', 'data-layer': NEIGHBOUR_KEYS.reference, ...common }),
    outline(own, sheet, { class: 'thin', 'data-layer': NEIGHBOUR_KEYS.mask, ...common }),
  ];
  const row = (own && widestRow(own, sheet.view)) ?? (reference && widestRow(reference, sheet.view));
  if (!row) return { outlines, name: null };
  const [[left, top], [right]] = [row.from, row.to].map(sheet.frame.place);
  const style = `left: ${(left + right) / 2}%; top: ${top}%; color: ${color}`;
  const name = right - left >= LEAST_NAMED_WIDTH && html`<i class="name" style="${style}">${neighbour.name}</i>`;
  return { outlines, name };
}
