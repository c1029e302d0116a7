// What the user drew, as it lies in a slice.
import type { Interaction, Stroke } from '../../src/editing/contract.js';
import { boxAround, lastVoxel } from '../../src/volume/box.js';
import { perAxis, type Voxel } from '../../src/volume/grid.js';
import { pixelOf, VIEW_AXES, voxelInSlice, type View } from '../../src/volume/view.js';
import type { Content } from './html.js';
import { INK, isBox, strokeFocus } from './scene.js';
import type { Frame } from './slice-frame.js';
import { svg } from './svg.js';

const RING = 'm-2.6 0a2.6 2.6 0 1 0 5.2 0a2.6 2.6 0 1 0-5.2 0';
const DOT = 'm-.4 0h.8';

/** The closed line in which a slice cuts the box between two corners; empty where it misses the box. */
function boxInSlice(corners: readonly Voxel[], view: View, slice: number): Voxel[] {
  const box = boxAround(corners);
  const [first, last, across] = [box.start, lastVoxel(box), VIEW_AXES[view][2]];
  if (slice < first[across] || slice > last[across]) return [];
  const [[u0, v0], [u1, v1]] = [pixelOf(first, view), pixelOf(last, view)];
  const pixels = [
    [u0, v0],
    [u1, v0],
    [u1, v1],
    [u0, v1],
    [u0, v0],
  ] as const;
  return pixels.map((pixel) => voxelInSlice(pixel, view, slice));
}

const lineOf = ({ voxels, closed }: Stroke): readonly Voxel[] => (closed ? [...voxels, voxels[0]] : voxels);

/** The lines that show an interaction in space. A box has its twelve edges, some of which a flat one repeats. */
export function linesInSpace(interaction: Interaction): (readonly Voxel[])[] {
  if (!isBox(interaction)) return interaction.strokes.map(lineOf);
  return interaction.strokes.flatMap(({ voxels }) =>
    (['axial', 'coronal'] as const).flatMap((view) =>
      voxels.map((corner) => boxInSlice(voxels, view, corner[VIEW_AXES[view][2]])),
    ),
  );
}

/** Strokes that lie in the slice are lines, with + or − for the intent. Those that cross it are dots. */
export function interactionShape(interaction: Interaction, view: View, slice: number, frame: Frame): Content {
  const { strokes, marks, intent, kind } = interaction;
  const place = (voxel: Voxel): string =>
    frame
      .place(pixelOf(voxel, view))
      .map((at) => at.toFixed(2))
      .join(' ');
  const inSlice = (voxel: Voxel): boolean => voxel[VIEW_AXES[view][2]] === slice;
  const sign = (voxel: Voxel, shift = ''): string =>
    `M${place(voxel)}${shift}m-1.2 0h2.4${intent === 'add' ? 'm-1.2-1.2v2.4' : ''}`;
  const isOwnView = view === interaction.view;
  const shapeOf = (stroke: Stroke): string[] => {
    const { voxels, closed } = stroke;
    const line = isBox(interaction) ? boxInSlice(voxels, view, slice) : lineOf(stroke);
    if (!line.some(inSlice)) return [];
    if (kind === 'click') return [`M${place(voxels[0])}${RING}`, sign(voxels[0])];
    if (!isBox(interaction) && !isOwnView) return line.filter(inSlice).map((voxel) => `M${place(voxel)}${DOT}`);
    const drawn = `M${line.map(place).join('L')}${line.length === 1 ? RING : ''}`;
    if (marks.length > 0 || !isOwnView) return [drawn];
    // An open line would hide a sign that lay on it.
    const isOpenLine = !isBox(interaction) && !closed && voxels.length > 1;
    const middle = strokeFocus({ ...interaction, strokes: [stroke] });
    return [drawn, isOpenLine ? sign(voxels[0], 'm-3-3') : sign(middle)];
  };
  const shapes = strokes.flatMap(shapeOf);
  const d = [shapes, isOwnView && kind !== 'click' && marks.filter(inSlice).map((mark) => sign(mark))];
  return (
    shapes.length > 0 && [
      svg('path', { class: 'halo', d }),
      svg('path', { class: 'stroke', 'data-gesture': kind, color: INK.stroke, d }),
    ]
  );
}

/** The voxel nearest to `wanted` through which all three views cut the interaction's first stroke. */
export function crossingNear(interaction: Interaction, wanted: Voxel): Voxel {
  const [{ voxels }] = interaction.strokes;
  const box = boxAround(voxels);
  return perAxis((axis) => {
    if (isBox(interaction)) return Math.max(box.start[axis], Math.min(wanted[axis], lastVoxel(box)[axis]));
    const gap = (voxel: Voxel): number => Math.abs(voxel[axis] - wanted[axis]);
    return voxels.reduce((best, voxel) => (gap(voxel) < gap(best) ? voxel : best))[axis];
  });
}
