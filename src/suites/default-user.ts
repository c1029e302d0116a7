import type { Gesture } from '../editing/contract.js';
import type { EditorInfo } from '../editing/host.js';
import { resolveUser } from '../user/named.js';

/** Users of one gesture each, the commonest first, and last one who takes whichever gesture each editor accepts. */
const STAND_INS = ['volume', 'click', 'scribble', 'lasso', 'box', 'box3d', 'mixed'];

/** The user of a run that names none: the `usual` one, unless an editor accepts none of that user's gestures. */
export function defaultUserFor(editors: readonly { readonly info: EditorInfo | null }[], usual: string): string {
  const servesAll = (gestures: readonly Gesture[]): boolean =>
    editors.every(({ info }) => !info || gestures.some((gesture) => info.accepts.includes(gesture)));
  return [usual, ...STAND_INS].find((name) => servesAll(resolveUser(name).gestures)) ?? usual;
}
