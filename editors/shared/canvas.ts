// The slice that a sketch was drawn in, and the parts into which lines divide it.
import { boxAround, growBox, inViewOrder, pixelOf, squaredDistanceTransform, voxelInSlice } from 'segsim/editor';
import type { Box, EditContext, Interaction, SpacingMm, Voxel } from 'segsim/editor';

const cornersOf = ({ start, size }: Box): Voxel[] => [
  start,
  [start[0] + size[0] - 1, start[1] + size[1] - 1, start[2] + size[2] - 1],
];

/** What a canvas needs to know of the mask. */
export type MaskInSlice = Pick<EditContext, 'maskBox' | 'maskSlice'>;

/** Holds the mask and the sketch, with a border of background that may lie off the grid. Pixels count u fastest. */
export class Canvas {
  readonly width: number;
  readonly spacingMm: SpacingMm;
  /** 1 where the mask does not have the intended value yet. */
  readonly changeable: Uint8Array;
  readonly strokes: readonly (readonly number[])[];
  readonly marks: readonly number[];
  private readonly start: readonly number[];
  private readonly shape: readonly number[];

  constructor(
    private readonly interaction: Interaction,
    { maskBox, maskSlice }: MaskInSlice,
    spacing: SpacingMm,
  ) {
    const { view, intent, strokes, marks } = interaction;
    const held = [...strokes.flatMap(({ voxels }) => voxels), ...marks, ...(maskBox ? cornersOf(maskBox) : [])];
    const box = growBox(boxAround(held), [1, 1, 1]);
    const [[u0, v0], [width, height]] = [inViewOrder(box.start, view), inViewOrder(box.size, view)];
    this.start = [u0, v0];
    this.shape = maskSlice.shape;
    this.width = width;
    this.spacingMm = inViewOrder(spacing, view);
    this.changeable = new Uint8Array(width * height);
    for (let v = v0, at = 0; v < v0 + height; v++) {
      for (let u = u0; u < u0 + width; u++, at++) {
        const isSet = this.isOnGrid(u, v) && maskSlice.get(u, v) !== 0;
        this.changeable[at] = isSet === (intent === 'remove') ? 1 : 0;
      }
    }
    const placeOf = (voxel: Voxel): number => pixelOf(voxel, view)[0] - u0 + width * (pixelOf(voxel, view)[1] - v0);
    this.strokes = strokes.map(({ voxels }) => voxels.map(placeOf)).filter((pixels) => pixels.length > 0);
    this.marks = marks.map(placeOf);
  }

  /** Of some pixels, those that can change, each once. */
  changeableVoxels(pixels: readonly number[]): Voxel[] {
    return [...new Set(pixels)]
      .filter((at) => this.changeable[at])
      .map((at) => [this.start[0] + (at % this.width), this.start[1] + Math.floor(at / this.width)] as const)
      .filter(([u, v]) => this.isOnGrid(u, v))
      .map((pixel) => voxelInSlice(pixel, this.interaction.view, this.interaction.slice));
  }

  /** The four neighbours of a pixel that is not on the border. */
  around(at: number): number[] {
    return [at - 1, at + 1, at - this.width, at + this.width];
  }

  isBorder(at: number): boolean {
    return at < this.width || at >= this.changeable.length - this.width || (at + 1) % this.width < 2;
  }

  /** The 4-connected parts of the changeable pixels between the walls: those that hold one of the seeds. */
  partsAt(seeds: readonly number[], walls: readonly number[]): number[][] {
    const { width } = this;
    const left = this.changeable.slice();
    for (const at of walls) left[at] = 0;
    const partAt = (seed: number): number[] => {
      const part: number[] = [];
      const visit = (at: number): void => {
        if (!left[at]) return;
        left[at] = 0;
        part.push(at);
      };
      visit(seed);
      for (const at of part) {
        if (at % width > 0) visit(at - 1);
        if (at % width < width - 1) visit(at + 1);
        visit(at - width);
        visit(at + width);
      }
      return part;
    };
    return seeds.map(partAt).filter((part) => part.length > 0);
  }

  /** How far each pixel of a part lies from the part's outside. */
  depthsMm(part: readonly number[]): number[] {
    const outside = new Uint8Array(this.changeable.length).fill(1);
    for (const at of part) outside[at] = 0;
    const squaredMm = squaredDistanceTransform(outside, [this.width, outside.length / this.width, 1], this.spacingMm);
    return part.map((at) => Math.sqrt(squaredMm[at]));
  }

  private isOnGrid(u: number, v: number): boolean {
    return u >= 0 && v >= 0 && u < this.shape[0] && v < this.shape[1];
  }
}
