// The benchmark's own editors work on run-length masks, so that a large grid costs them nothing.
import { seededRandom, type Random } from '../../src/base/random.js';
import type { Case } from '../../src/cases/case.js';
import { ellipsoid, maskOfSolids, moved, randomDirection } from '../../src/cases/phantom/solids.js';
import { SLICE_GESTURES, type Interaction } from '../../src/editing/contract.js';
import { infoOf } from '../../src/editing/driver.js';
import {
  isFailure,
  type EditorHost,
  type HostedSession,
  type SessionEdit,
  type SessionRequest,
} from '../../src/editing/host.js';
import { supervise } from '../../src/editing/supervise.js';
import { boxMask } from '../../src/volume/dense.js';
import { perAxis, plainGrid, voxelVolumeMm3, type Grid, type Voxel, type Xyz } from '../../src/volume/grid.js';
import { asOnlyLabel, maskOfLabel, ONLY_LABEL } from '../../src/volume/label-masks.js';
import { union } from '../../src/volume/mask-algebra.js';
import { voxelCount, type Mask } from '../../src/volume/mask.js';

export type Request = Omit<SessionEdit, 'masks'> & { readonly mask: Mask };

/** Opens a case, and gives the function that answers its edits. */
export type Tool = (theCase: Case, seed: number) => (request: Request) => Mask;

/** One version of an editor, ready for a case. */
export type Version = (theCase: Case) => EditorHost;

export const versionOf =
  (tool: Tool): Version =>
  (theCase) =>
    supervise(() => ({
      hello: async () => infoOf({ name: 'tool', accepts: SLICE_GESTURES, options: {} }),
      async open({ seed }) {
        const edit = tool(theCase, seed);
        return {
          edit: async ({ masks, ...request }) =>
            asOnlyLabel(edit({ ...request, mask: maskOfLabel(masks, ONLY_LABEL) })),
          close: async () => {},
        };
      },
      stop: async () => {},
    }));

/** Places are in mm along the grid's own axes. */
export const placeMm = (voxel: Voxel, { spacingMm }: Grid): Xyz => perAxis((axis) => voxel[axis] * spacingMm[axis]);

export const clickOf = ({ strokes }: Interaction, grid: Grid): Xyz => placeMm(strokes[0].voxels[0], grid);

export const ball = (centre: Xyz, radiusMm: number, { size, spacingMm }: Grid): Mask =>
  maskOfSolids([ellipsoid(centre, [radiusMm, radiusMm, radiusMm])], plainGrid(size, spacingMm));

/** The radius of a ball of a mask's volume. */
export const radiusMmOf = (mask: Mask, { spacingMm }: Grid): number =>
  Math.cbrt((3 * voxelCount(mask) * voxelVolumeMm3(spacingMm)) / (4 * Math.PI));

/** Chance that depends on the training and the input alone, as a model's errors do. */
export const chanceOf = (training: string, { name }: Case, { interaction, step }: Omit<Request, 'mask'>): Random =>
  seededRandom(training, name, step, JSON.stringify(interaction.strokes[0].voxels[0]));

export interface Slips {
  /** The shares of edits that leave a stray speck 10 to 30 mm from the input, and that do nothing. */
  readonly specks?: number;
  readonly ignored?: number;
}

/** A host whose sessions are opened with another request, and whose edits go through `around`. */
export function altered(
  host: EditorHost,
  opening: Partial<SessionRequest>,
  around = (edit: HostedSession['edit']): HostedSession['edit'] => edit,
): EditorHost {
  return {
    ...host,
    async openSession(request) {
      const session = await host.openSession({ ...request, ...opening });
      return isFailure(session) ? session : { ...session, edit: around(session.edit) };
    },
  };
}

export const withSlips =
  (version: Version, training: string, { specks = 0, ignored = 0 }: Slips): Version =>
  (theCase) =>
    altered(version(theCase), {}, (edit) => async (request) => {
      const { grid } = theCase;
      const random = chanceOf(`slips of ${training}`, theCase, request);
      const [isIgnored, hasSpeck] = [random.uniform() < ignored, random.uniform() < specks];
      const edited = isIgnored ? { masks: request.masks, refused: false } : await edit(request);
      if (isFailure(edited) || !hasSpeck) return edited;
      const at = moved(clickOf(request.interaction, grid), randomDirection(random), random.uniform(10, 30));
      const start = perAxis((axis) =>
        Math.max(0, Math.min(Math.round(at[axis] / grid.spacingMm[axis]), grid.size[axis] - 2)),
      );
      const speck = boxMask({ start, size: [2, 2, 1] }, grid.size);
      return { ...edited, masks: asOnlyLabel(union(maskOfLabel(edited.masks, ONLY_LABEL), speck)) };
    });

/** It is given an image of zeros. */
export const withoutImage =
  (version: Version): Version =>
  ({ image, ...theCase }) =>
    version({ ...theCase, image: image && { ...image, data: new Uint8Array(image.data.length) } });

/** It is not told on which side of a sketch the region to change lies. */
export const withoutMarks =
  (version: Version): Version =>
  (theCase) =>
    altered(
      version(theCase),
      {},
      (edit) => (request) => edit({ ...request, interaction: { ...request.interaction, marks: [] } }),
    );
