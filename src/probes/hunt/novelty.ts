// Faults hide in inputs of a kind that the author never tried, so the hunt prefers those unlike what it has tried.
import { range } from '../../base/collections.js';
import { largest, sum } from '../../base/summary-statistics.js';
import type { CaseSituation } from '../../measures/assess-case.js';
import { situationOf } from '../../user/labels.js';
import { lastVoxel } from '../../volume/box.js';
import { offsetOf, type Voxel } from '../../volume/grid.js';
import { boundingBox, hasOffset } from '../../volume/mask.js';
import { pixelOf, inViewOrder, VIEW_AXES } from '../../volume/view.js';
import type { Input, Inputs } from './inputs.js';

/** Sizes within a factor of four are alike. */
const magnitude = (count: number): number => Math.ceil(Math.log2(count + 1) / 2);

/** What sets an input apart, as words such as `view=axial`. */
function traitsOf({ error, piece, pieces, move }: Input, whole: CaseSituation): string[] {
  const { grid, mask } = situationOf(error, whole);
  const { kind, intent, view, slice, strokes, marks } = move.interaction;
  const drawn = strokes.flatMap(({ voxels }) => voxels);
  const size = inViewOrder(grid.size, view);
  const across = VIEW_AXES[view][2];
  const maskBox = boundingBox(mask);
  const intoMask = maskBox && Math.min(slice - maskBox.start[across], lastVoxel(maskBox)[across] - slice);
  const astray = drawn.filter((voxel) => !hasOffset(error, offsetOf(voxel, grid.size))).length;
  const isOnNeighbour = (voxel: Voxel): boolean =>
    hasOffset(whole.mask, offsetOf(voxel, grid.size)) && !hasOffset(mask, offsetOf(voxel, grid.size));
  const traits = {
    kind,
    intent,
    view,
    error: magnitude(error.voxels),
    piece: magnitude(piece.pixels.voxels),
    atEnds: [piece === pieces[0], piece === pieces[pieces.length - 1]],
    inMask: intoMask === null ? 'empty' : Math.sign(intoMask),
    strokes: Math.ceil(Math.log2(strokes.length)),
    length: magnitude(drawn.length),
    closed: strokes.some(({ closed }) => closed),
    marks: Math.min(marks.length, 2),
    astray: Math.ceil((2 * astray) / drawn.length) + Number(astray === drawn.length),
    endOfGrid: slice === 0 || slice === size[2] - 1,
    sideOfGrid: drawn.some((voxel) => pixelOf(voxel, view).some((at, axis) => at === 0 || at === size[axis] - 1)),
    ...(whole.labels && { label: error.label, onNeighbour: drawn.some(isOnNeighbour) }),
  };
  return Object.entries(traits).map(([name, value]) => `${name}=${value}`);
}

/** Each trait, and each pair of them. */
const combinationsOf = (traits: readonly string[]): string[] =>
  traits.flatMap((trait, i) => traits.slice(i).map((other) => `${trait} ${other}`));

/** How often each combination of traits has been tried. */
export type Coverage = Map<string, number>;

interface Candidate {
  readonly input: Input;
  readonly key: string;
  readonly combinations: readonly string[];
}

/** Drawing up an input costs no edit, so each that is tried is the pick of many. */
const POOL = 120;
const FRESH_PER_PICK = 6;

/** Picks inputs on one mask, and none twice. Null means that it came across no new one. */
export class Picker {
  private pool: Candidate[] = [];
  private readonly picked = new Set<string>();

  constructor(
    private readonly inputs: Inputs,
    private readonly situation: CaseSituation,
    private readonly coverage: Coverage,
  ) {}

  novel(): Input | null {
    const fresh = this.drawnUp(this.pool.length > 0 ? FRESH_PER_PICK : POOL, () => this.inputs.any());
    this.pool = [...fresh, ...this.pool].slice(0, POOL);
    return this.pick(this.pool);
  }

  near(input: Input): Input | null {
    return this.pick(
      this.drawnUp(FRESH_PER_PICK, () => this.inputs.near(input))
        .filter(this.isNew)
        .slice(0, 1),
    );
  }

  private readonly isNew = ({ key }: Candidate): boolean => !this.picked.has(key);

  private drawnUp(count: number, make: () => Input): Candidate[] {
    return range(count)
      .map(make)
      .map((input) => {
        const { kind, strokes } = input.move.interaction;
        const key = `${kind} ${input.move.label} ${input.move.interaction.view} ${strokes.map(({ voxels }) => voxels).join(' ')}`;
        return { input, key, combinations: combinationsOf(traitsOf(input, this.situation)) };
      });
  }

  private pick(all: readonly Candidate[]): Input | null {
    const { coverage } = this;
    const candidates = all.filter(this.isNew);
    if (candidates.length === 0) return null;
    const rarityOf = (combination: string): number => 1 / (1 + (coverage.get(combination) ?? 0)) ** 2;
    const novelties = candidates.map(({ combinations }) => sum(combinations.map(rarityOf)));
    const { input, key, combinations } = candidates[novelties.indexOf(largest(novelties))];
    this.picked.add(key);
    for (const each of combinations) coverage.set(each, (coverage.get(each) ?? 0) + 1);
    return input;
  }
}
