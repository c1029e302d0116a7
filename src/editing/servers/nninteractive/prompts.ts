// Interactions as nnInteractive's prompts. The image is uploaded as (z, y, x), so every coordinate is reversed.
import { boxAround, type Box } from '../../../volume/box.js';
import type { GridSize } from '../../../volume/grid.js';
import type { Gesture, Interaction } from '../../contract.js';
import { gestureMask } from '../../prompts.js';
import { jsonBody, type Call } from '../http.js';
import { packArray } from './array.js';
import type { Capabilities } from './capabilities.js';

/** A request with JSON alone, or with an array and its JSON in a header. */
export interface Prompt {
  readonly route: string;
  readonly fields: object;
  readonly array?: readonly Uint8Array[];
}

/** For each gesture, the capabilities of which it needs one. A box in one slice is also a box in 3D. */
const NEEDS: Partial<Record<Gesture, readonly string[]>> = {
  click: ['points'],
  scribble: ['scribble'],
  box: ['bbox2d', 'bbox3d'],
  lasso: ['lasso'],
  box3d: ['bbox3d'],
};

export const gesturesOf = ({ supported_interactions }: Capabilities): string[] =>
  Object.entries(NEEDS).flatMap(([gesture, needs]) =>
    needs.some((need) => supported_interactions[need]) ? [gesture] : [],
  );

export function callOf({ route, fields, array }: Prompt): Call {
  if (!array) return { method: 'POST', route, ...jsonBody(fields) };
  const headers = { 'Content-Type': 'application/octet-stream', 'X-Meta': JSON.stringify(fields) };
  return { method: 'POST', route, headers, body: array };
}

/** Half-open ranges along z, y and x. */
const rangesOf = ({ start, size }: Box): number[][] =>
  start.map((first, axis) => [first, first + size[axis]]).reverse();

export function promptsOf(interaction: Interaction, size: GridSize): Prompt[] {
  const { kind, intent, strokes } = interaction;
  const include_interaction = intent === 'add';
  if (kind === 'click') {
    return strokes.map(({ voxels: [voxel] }) => ({
      route: '/add_point_interaction',
      fields: { coordinates: voxel.toReversed(), include_interaction },
    }));
  }
  if (kind === 'box' || kind === 'box3d') {
    return strokes.map(({ voxels }) => ({
      route: '/add_bbox_interaction',
      fields: { bbox_coords: rangesOf(boxAround(voxels)), include_interaction },
    }));
  }
  const { data, ...box } = gestureMask(interaction, { size, spacing: [1, 1, 1] });
  const fields = { include_interaction, interaction_bbox: rangesOf(box) };
  return [{ route: `/add_${kind}_interaction`, fields, array: packArray(data, box.size.toReversed()) }];
}
