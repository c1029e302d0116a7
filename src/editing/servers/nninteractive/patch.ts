import { z } from 'zod';
import { messageOf } from '../../../base/input-error.js';
import { withBox } from '../../../volume/dense.js';
import { perAxis, voxelsIn } from '../../../volume/grid.js';
import type { Mask } from '../../../volume/mask.js';
import { nonsense, wordsOf, type Reply } from '../http.js';
import { jsonOf } from '../replies.js';
import { unpackArray } from './array.js';

const span = z.tuple([z.int(), z.int()]);
const metaSchema = z.object({ bbox: z.tuple([span, span, span]).nullable() });

/** No route returns the whole mask. A reply overwrites one box of our own copy, or nothing. */
export function patched(mask: Mask, reply: Reply): Mask {
  const meta = reply.headers['x-meta'];
  if (meta === undefined) throw nonsense(reply, `it has no header X-Meta, and says: ${wordsOf(reply)}`);
  const { bbox } = jsonOf(reply, metaSchema, String(meta));
  if (!bbox) return mask;
  const spans = bbox.toReversed();
  if (spans.some(([first, end], axis) => first < 0 || first > end || end > mask.size[axis]))
    throw nonsense(
      reply,
      `its box ${JSON.stringify(bbox)} is not within the image (${mask.size.toReversed().join('×')})`,
    );
  const box = { start: perAxis((axis) => spans[axis][0]), size: perAxis((axis) => spans[axis][1] - spans[axis][0]) };
  try {
    return voxelsIn(box.size) === 0 ? mask : withBox(mask, box, unpackArray(reply.body, box.size.toReversed()));
  } catch (error) {
    throw nonsense(reply, messageOf(error));
  }
}
