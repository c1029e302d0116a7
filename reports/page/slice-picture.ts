// A picture of one slice of a scene: the image, outlines, the user's strokes, edge letters and a scale bar.
import { encode } from 'fast-png';
import { memoized } from '../../src/base/collections.js';
import type { Voxel } from '../../src/volume/grid.js';
import { inViewOrder, pixelOf, VIEW_AXES, viewsOf, type View } from '../../src/volume/view.js';
import { html, type Content, type Html } from './html.js';
import { layerShape, neighbourShapes, pixelSpace } from './mask-shapes.js';
import {
  focusOf,
  INK,
  labelColour,
  NEIGHBOUR_KEYS,
  sliceOfBox,
  type Contrast,
  type ImagePart,
  type Scene,
} from './scene.js';
import { EDGE_LETTERS, frameOf, sliceName, type Frame, type Zoom } from './slice-frame.js';
import { interactionShape } from './stroke-shapes.js';
import { svg } from './svg.js';

/** By default a picture shows the interaction's slice or, without one, a slice through the first layer. */
export interface SliceChoice {
  readonly view?: View;
  /** On the scene's grid. */
  readonly slice?: number;
  readonly contrast?: Contrast;
  readonly zoom?: Zoom;
  /** Ticks at the picture's edges point to this voxel. */
  readonly cursor?: Voxel;
}

/** One of the planes that an image part holds, as the address of a PNG. */
function planePng(image: ImagePart, view: View, plane: number, { window, level }: Contrast): string {
  const [width, height] = inViewOrder(image.size, view);
  const [uGap, vGap, gap] = inViewOrder([1, image.size[0], image.size[0] * image.size[1]], view);
  const data = new Uint8ClampedArray(width * height).map((_, at) => {
    const code = image.codes[gap * plane + (at % width) * uGap + Math.floor(at / width) * vGap];
    return 255 * ((image.lowest + image.step * code - level) / window + 0.5);
  });
  const png = Array.from(encode({ width, height, data, channels: 1 }), (byte) => String.fromCharCode(byte)).join('');
  return `data:image/png;base64,${btoa(png)}`;
}

/** Each view's latest PNG. While a stroke is drawn or one view is scrolled, the others stay the same. */
const latestPngs = memoized<ImagePart, Map<View, { key: string; href: string }>>(() => new Map());

function backdrop(image: ImagePart, view: View, slice: number, contrast: Contrast, frame: Frame): Content {
  const [width, height, depth] = inViewOrder(image.size, view);
  const [uStride, vStride, stride] = inViewOrder(image.stride, view);
  const index = slice - image.box.start[VIEW_AXES[view][2]];
  if (index < 0 || index >= depth * stride) return null;
  const plane = Math.min(Math.round(index / stride), depth - 1);
  const [key, latest] = [String([plane, contrast.window, contrast.level]), latestPngs(image).get(view)];
  const href = latest?.key === key ? latest.href : planePng(image, view, plane, contrast);
  latestPngs(image).set(view, { key, href });
  const extent = { x: (1 - uStride) / 2, y: (1 - vStride) / 2, width: width * uStride, height: height * vStride };
  return svg('image', { ...extent, preserveAspectRatio: 'none', transform: pixelSpace(image.box, view, frame), href });
}

function cursorTicks(cursor: Voxel, view: View, frame: Frame): Html {
  const [x, y] = frame.place(pixelOf(cursor, view));
  return svg('path', { class: 'cursor', d: `M${x} 0v9m0 82v9M0 ${y}h9m82 0h9` });
}

function scaleBar({ sideMm }: Frame): Html {
  const power = 10 ** Math.floor(Math.log10(sideMm / 4));
  const lengthMm = power * ([5, 2].find((factor) => factor * power <= sideMm / 4) ?? 1);
  const text = `${Number(lengthMm.toPrecision(1))} mm`;
  return html`<span class="scale" style="width: ${(100 * lengthMm) / sideMm}%">${text}</span>`;
}

export function slicePicture(scene: Scene, choice: SliceChoice = {}): Html {
  const { grid, box, image, layers, interaction } = scene;
  const { view = interaction?.view ?? viewsOf(grid.size)[0], zoom, contrast, cursor } = choice;
  const slice = choice.slice ?? (cursor ?? focusOf(scene))[VIEW_AXES[view][2]];
  const frame = frameOf(scene, view, zoom);
  const sheet = { slice: sliceOfBox(box, view, slice), view, frame };
  const neighbours = (scene.neighbours ?? []).map((neighbour) => neighbourShapes(neighbour, sheet));
  const sheets = [
    image && backdrop(image, view, slice, contrast ?? image.contrast, frame),
    [
      cursor && cursorTicks(cursor, view, frame),
      neighbours.map(({ outlines }) => outlines),
      layers.map((layer) => layerShape(layer, sheet)),
      interaction && interactionShape(interaction, view, slice, frame),
    ],
  ].map((content) => svg('svg', { viewBox: '0 0 100 100' }, content));
  const letters = Object.entries(EDGE_LETTERS[view]).map(([edge, letter]) => html`<b class="${edge}">${letter}</b>`);
  return html`<figure class="slice" data-view="${view}" data-slice="${slice}">
    ${sheets}${neighbours.map(({ name }) => name)}${letters}${scaleBar(frame)}
    <figcaption><b>${view}</b>${sliceName(scene, view, slice).map((part) => html`<span>${part}</span>`)}</figcaption>
  </figure>`;
}

/** What each colour of some scenes means, once for each name. */
export function sceneKeys(scenes: readonly Scene[]): Map<string, Html> {
  const layers = scenes.flatMap((scene): readonly Record<'name' | 'colour' | 'style', string>[] => scene.layers);
  const neighbours = scenes.flatMap((scene) => scene.neighbours ?? []);
  for (const [part, style] of [
    ['mask', 'outline'],
    ['reference', 'dashed'],
  ] as const) {
    const first = neighbours.find((neighbour) => neighbour[part]);
    if (first) layers.push({ name: NEIGHBOUR_KEYS[part], colour: labelColour(first.label), style });
  }
  const gestures = [...new Set(scenes.flatMap(({ interaction }) => interaction?.kind ?? []))].join(', ');
  if (gestures) layers.push({ name: 'stroke', colour: INK.stroke, style: 'outline' });
  return new Map(
    layers.map(({ name, colour, style }) => [
      name,
      html`<i class="key ${style}" style="color: ${colour}"></i>${name === 'stroke' ? gestures : name}`,
    ]),
  );
}

/** The legend to go with pictures of some scenes. */
export const sceneLegend = (...scenes: readonly Scene[]): Html =>
  html`<p class="keys">${[...sceneKeys(scenes).values()].map((key) => html`<span>${key}</span>`)}</p>`;
