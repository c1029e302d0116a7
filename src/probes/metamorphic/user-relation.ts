// A relation from a user's module.
import { InputError, messageOf } from '../../base/input-error.js';
import { loadUserModule } from '../../base/user-module.js';
import type { Interaction } from '../../editing/contract.js';
import { grid as storedGrid } from '../../runs/stored/format-1.js';
import { drawingSchema, misplacedVoxel } from '../../user/drawing-schema.js';
import { interactionOf } from '../../user/gestures/interaction.js';
import type { Grid, Voxel } from '../../volume/grid.js';
import type { Image } from '../../volume/image.js';
import { FAMILIES, type Change, type Factor, type Relation, type SourceScene } from './relation.js';

const gridShape = storedGrid.refine(
  ({ size, spacingMm }) => size.every((voxels) => Number.isInteger(voxels) && voxels > 0) && Math.min(...spacingMm) > 0,
);

export async function loadRelation(file: string): Promise<Relation> {
  const relation = (await loadUserModule(file)) as Relation;
  if (typeof relation?.name !== 'string' || !FAMILIES.includes(relation.family) || !relation.factors) {
    const remedy = `Export an object with a name, a family (${FAMILIES.join(', ')}) and factors(scene).`;
    throw new InputError({ file, problem: 'the default export is not a relation', remedy });
  }

  /** A fault in the user's code is the user's to mend, and no finding about the program under test. */
  const blamed =
    <Args extends unknown[], Result>(call: (...args: Args) => Result) =>
    (...args: Args): Result => {
      try {
        return call(...args);
      } catch (error) {
        throw new InputError({ file, problem: `the relation failed (${messageOf(error)})`, remedy: 'Mend it.' });
      }
    };
  function guarded(change: Change): Change {
    const { label, warp, filter, redraw, scaled } = change;
    if (typeof label !== 'string') throw new Error('each change needs a label');
    if (warp?.grid && !gridShape.safeParse(warp.grid).success) {
      throw new Error("a warp's grid needs size, spacingMm, originMm and direction, as scene.grid has them");
    }
    return {
      ...change,
      warp: warp && { ...warp, toSource: blamed((voxel) => checkedPlace(warp.toSource(voxel))) },
      filter: filter && blamed((image, grid) => checkedImage(filter.call(change, copyOf(image), grid), image)),
      redraw:
        redraw &&
        blamed((interaction, grid) =>
          checkedInteraction(redraw.call(change, structuredClone(interaction), grid), interaction, grid),
        ),
      scaled: scaled && blamed((share) => guarded(scaled.call(change, share))),
    };
  }
  function factors(scene: SourceScene): Factor[] {
    const given = relation.factors(scene);
    if (Array.isArray(given) && given.every(Array.isArray)) return given.map((factor) => factor.map(guarded));
    throw new Error('factors() must return a list of lists of changes');
  }
  return { name: relation.name, family: relation.family, factors: blamed(factors) };
}

/** A user's filter may work in place, and the source has to stay as it is. */
const copyOf = ({ size, data }: Image): Image => ({ size, data: data.slice() });

function checkedPlace(place: Voxel): Voxel {
  if (Number.isFinite(place?.[0] + place?.[1] + place?.[2])) return place;
  throw new Error('toSource() must return three finite numbers');
}

function checkedImage(filtered: Image, { size, data }: Image): Image {
  const values = filtered?.data instanceof Uint8ClampedArray ? new Uint8Array(filtered.data) : filtered?.data;
  if (ArrayBuffer.isView(values) && values.length === data.length && typeof values[0] === 'number')
    return { size, data: values };
  throw new Error('filter() must return { size, data } with a typed array of as many numbers');
}

/** What the user's code leaves out is as in the source, and the points in mm follow the voxels. */
function checkedInteraction(redrawn: Interaction, source: Interaction, grid: Grid): Interaction {
  if (!(redrawn?.strokes?.[0]?.voxels?.length > 0))
    throw new Error('redraw() must return an interaction with a stroke');
  const interaction = { ...source, ...redrawn };
  const { data: drawing } = drawingSchema.safeParse(interaction);
  if (drawing && !misplacedVoxel(drawing, interaction, grid.size)) return interactionOf(interaction, drawing, grid);
  throw new Error("redraw() must keep to whole voxels of the grid, in the interaction's slice");
}
