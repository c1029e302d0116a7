// How the viewer looks at its scenes, and that as parts of an address.
import { lastVoxel } from '../../src/volume/box.js';
import { perAxis, type Voxel } from '../../src/volume/grid.js';
import { viewsOf, type View } from '../../src/volume/view.js';
import type { Contrast, Scene } from '../page/scene.js';
import { MOST_ZOOM, type Zoom } from '../page/slice-frame.js';

export type Pane = View | '3D';

export interface ViewerView {
  readonly large: Pane;
  /** The voxel that all three slices pass through. */
  readonly cursor: Voxel;
  readonly zoom: Zoom;
  /** The reader's own, where it is not the image's. */
  readonly contrast: Contrast | undefined;
  /** The names of the layers that are switched off. */
  readonly hidden: readonly string[];
  /** Its place among the scene's channels. */
  readonly channel: number;
  /** Of the 3D view's camera, in radians. */
  readonly angles: readonly [turn: number, tilt: number];
}

export const FIRST_VIEW: ViewerView = {
  large: 'axial',
  cursor: [0, 0, 0],
  zoom: { factor: 1, about: [0, 0, 0] },
  contrast: undefined,
  hidden: [],
  channel: 0,
  angles: [0.5, 0.4],
};

const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(value, most));

export function panesOf({ grid }: Scene): readonly Pane[] {
  const views = viewsOf(grid.size);
  return views.length > 1 ? [...views, '3D'] : views;
}

export const withinBox = (voxel: Voxel, { box }: Scene): Voxel =>
  perAxis((axis) => clamp(Math.round(voxel[axis]), box.start[axis], lastVoxel(box)[axis]));

/** The nearest view that a scene can show. */
export function fitted(view: ViewerView, scene: Scene): ViewerView {
  const { large, cursor, zoom, channel, angles } = view;
  return {
    ...view,
    large: panesOf(scene).includes(large) ? large : panesOf(scene)[0],
    cursor: withinBox(cursor, scene),
    zoom: { ...zoom, factor: clamp(zoom.factor, 1, MOST_ZOOM) },
    channel: scene.channels?.[channel] ? channel : 0,
    angles: [angles[0], clamp(angles[1], -Math.PI / 2, Math.PI / 2)],
  };
}

const numbersText = (numbers: readonly number[]): string =>
  numbers.map((each) => Number(each.toPrecision(6))).join('_');

function partsOf({ large, cursor, zoom, contrast, hidden, channel, angles }: ViewerView): Record<string, string> {
  return {
    view: large,
    at: numbersText(cursor),
    zoom: numbersText(zoom.factor === 1 ? [1] : [zoom.factor, ...zoom.about]),
    window: contrast ? numbersText([contrast.window, contrast.level]) : '',
    hide: hidden.join('_'),
    channel: String(channel),
    turn: numbersText(angles),
  };
}

/** An address has only the parts in which a view differs from the one that its step opens with. The others are null. */
export function viewParts(view: ViewerView, opening: ViewerView): Record<string, string | null> {
  const usual = partsOf(opening);
  return Object.fromEntries(
    Object.entries(partsOf(view)).map(([key, text]) => [key, text === usual[key] ? null : text]),
  );
}

/** What an address says of the view. A part that cannot be read is left out. */
export function viewIn(address: URLSearchParams): Partial<ViewerView> {
  const [at, zoom, window, channel, turn] = ['at', 'zoom', 'window', 'channel', 'turn'].map((key) => {
    const numbers = address.get(key)?.split('_').map(parseFloat) ?? [];
    return numbers.every(Number.isFinite) ? numbers : [];
  });
  const [large, hide] = [address.get('view') as Pane | null, address.get('hide')];
  return {
    ...(large && { large }),
    ...(at.length === 3 && { cursor: perAxis((axis) => at[axis]) }),
    ...(zoom.length > 0 && { zoom: { factor: zoom[0], about: perAxis((axis) => zoom[axis + 1] ?? 0) } }),
    ...(window.length === 2 && window[0] > 0 && { contrast: { window: window[0], level: window[1] } }),
    ...(hide && { hidden: hide.split('_') }),
    ...(channel.length === 1 && { channel: channel[0] }),
    ...(turn.length === 2 && { angles: [turn[0], turn[1]] }),
  };
}
