// Which pixels of its slice a sketch asks to change.
import type { EditContext, Interaction, SpacingMm, Voxel } from 'segsim/editor';
import { bridgesOf } from './bridges.js';
import { Canvas, type MaskInSlice } from './canvas.js';

/** A part this many pixels deep is thin. A mark this near to its part's edge may have slipped across the stroke. */
const THIN_PIXELS = 2.5;

type Part = readonly number[];

const largest = (values: readonly number[]): number => values.reduce((most, value) => Math.max(most, value), 0);

const thinMm = ({ spacingMm }: Canvas): number => THIN_PIXELS * Math.sqrt(spacingMm[0] * spacingMm[1]);

const meetsOutline = (part: Part, canvas: Canvas): boolean =>
  part.some((at) => canvas.around(at).some((next) => !canvas.changeable[next]));

/** A flood leaks if it reaches the canvas's border, or gets round to the far side of most of the strokes. */
function leaks(flood: Part, walls: Part, canvas: Canvas): boolean {
  if (flood.some((at) => canvas.isBorder(at))) return true;
  const wet = new Set([...flood, ...walls]);
  const drawn = [...new Set(walls)].filter((at) => canvas.changeable[at]);
  const isSwamped = (at: number): boolean => canvas.around(at).every((next) => wet.has(next));
  return 2 * drawn.filter(isSwamped).length > drawn.length;
}

/** Whether a part has a mark that is not at the very edge of a far deeper part. */
function isMarked(part: Part, canvas: Canvas): boolean {
  const places = canvas.marks.map((mark) => part.indexOf(mark)).filter((place) => place >= 0);
  if (places.length === 0) return false;
  const depthsMm = canvas.depthsMm(part);
  const markMm = largest(places.map((place) => depthsMm[place]));
  return largest(depthsMm) <= 2 * markMm + 1e-9;
}

/** The parts that lie beside some walls, and the one of them that is the rest of the object or of the background. */
function sidesOf(walls: Part, canvas: Canvas): { sides: Part[]; body: Part | undefined } {
  const beside = walls.filter((at) => canvas.changeable[at]).flatMap((at) => canvas.around(at));
  const sides = canvas.partsAt(beside, walls);
  const most = largest(sides.map((part) => part.length));
  const body =
    sides.find((part) => part.some((at) => canvas.isBorder(at))) ?? sides.find((part) => part.length === most);
  return { sides, body };
}

/** What an imprecise sketch encloses once its gaps are closed: the marked parts, and thin strips along the outline. */
function enclosedByRough(drawn: Part, canvas: Canvas): number[] {
  const bridges = bridgesOf(canvas);
  const walls = [...drawn, ...bridges];
  const { sides, body } = sidesOf(walls, canvas);
  const isMeant = (part: Part): boolean => {
    if (part === body) return !leaks(part, walls, canvas) && isMarked(part, canvas);
    if (canvas.marks.some((mark) => part.includes(mark))) return true;
    return meetsOutline(part, canvas) && largest(canvas.depthsMm(part)) <= thinMm(canvas);
  };
  const enclosed = new Set(sides.filter(isMeant).flat());
  return [...enclosed, ...bridges.filter((at) => canvas.around(at).some((next) => enclosed.has(next)))];
}

/** Whether a mark lies just beside a stroke, on the side of the object's body, where an unsteady hand can put it. */
function hasSlipped(part: Part, drawn: Part, canvas: Canvas): boolean {
  if (isMarked(part, canvas)) return false;
  const depthsMm = canvas.depthsMm(part);
  const isShallow = canvas.marks.every((mark) => !(depthsMm[part.indexOf(mark)] > thinMm(canvas)));
  return isShallow && sidesOf(drawn, canvas).body?.length === part.length;
}

/**
 * The voxels that a sketch changes: its strokes, and what a 4-connected flood from its marks reaches up to the strokes
 * and the outline. A sketch that crosses the outline or lets the flood through is mended first; where that fails, the
 * strokes are all. O(the mask's box in the slice).
 */
export function sketchedRegion(interaction: Interaction, context: EditContext, spacing: SpacingMm): Voxel[] {
  if (interaction.strokes.every(({ voxels }) => voxels.length === 0)) return [];
  const canvas = new Canvas(interaction, context, spacing);
  const drawn = canvas.strokes.flat();
  const parts = canvas.partsAt(canvas.marks, drawn);
  const isRough =
    [...drawn, ...canvas.marks].some((at) => !canvas.changeable[at]) ||
    leaks(parts.flat(), drawn, canvas) ||
    parts.some((part) => hasSlipped(part, drawn, canvas));
  return canvas.changeableVoxels([...drawn, ...(isRough ? enclosedByRough(drawn, canvas) : parts.flat())]);
}

/**
 * Marks for a sketch that was drawn without any: the deepest voxel of each part that its strokes cut off from the rest
 * of the object or of the background, once their gaps are closed.
 */
export function impliedMarks(interaction: Interaction, mask: MaskInSlice, spacing: SpacingMm): Voxel[] {
  const canvas = new Canvas(interaction, mask, spacing);
  const { sides, body } = sidesOf([...canvas.strokes.flat(), ...bridgesOf(canvas)], canvas);
  const deepestOf = (part: Part): number => {
    const depthsMm = canvas.depthsMm(part);
    return part[depthsMm.indexOf(largest(depthsMm))];
  };
  const isCutOff = (part: Part): boolean => part !== body && !part.some((at) => canvas.isBorder(at));
  return canvas.changeableVoxels(sides.filter(isCutOff).map(deepestOf));
}
