import { AXES, perAxis, type Xyz } from '../../src/volume/grid.js';
import { html, type Html } from '../page/html.js';
import { INK, type Scene } from '../page/scene.js';
import { AXIS_LETTERS } from '../page/slice-frame.js';
import { linesInSpace } from '../page/stroke-shapes.js';
import { svg } from '../page/svg.js';
import { find, render } from './dom.js';
import { paintSolid, type Camera, type Solid } from './solid.js';

const MOST_PIXELS = 480;

const dot = (a: Xyz, b: Xyz): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** The letters of the patient's directions, where they lie from the camera. Those along its line of sight are left out. */
function directionLetters({ right, down, ahead }: Camera): Html[] {
  return AXES.filter((axis) => Math.abs(ahead[axis]) < 0.8).flatMap((axis) =>
    [-1, 1].map((sign, end) => {
      const along = perAxis((other) => (other === axis ? sign : 0));
      const [x, y] = [dot(along, right), dot(along, down)];
      const [left, top] = [x, y].map((at) => 50 + (45 * at) / Math.max(Math.abs(x), Math.abs(y)));
      return html`<b class="direction" style="left: ${left}%; top: ${top}%">${AXIS_LETTERS[axis][end]}</b>`;
    }),
  );
}

function strokesOver({ interaction }: Scene, solid: Solid, { right, down }: Camera): Html {
  const d =
    interaction &&
    linesInSpace(interaction).map((line) => {
      const placesMm = line.map(solid.placeMm);
      const points = placesMm.map((mm) => [right, down].map((way) => 50 + (100 * dot(mm, way)) / solid.diameterMm));
      return `M${points.join('L')}h0`;
    });
  return svg('svg', { viewBox: '0 0 100 100' }, d && svg('path', { class: 'stroke', color: INK.stroke, d }));
}

/** Fills a pane with the 3D view. A `rough` one has a quarter of the pixels, to keep up with a drag. */
export function showSolid(pane: HTMLElement, scene: Scene, solid: Solid, camera: Camera, rough: boolean): void {
  const side = Math.ceil(Math.min(pane.clientWidth || MOST_PIXELS, MOST_PIXELS) / (rough ? 2 : 1));
  render(
    pane,
    html`<figure class="slice" data-view="3D">
      <canvas width="${side}" height="${side}"></canvas>
      ${strokesOver(scene, solid, camera)}${directionLetters(camera)}
      <figcaption><b>3D</b></figcaption>
    </figure>`,
  );
  find<HTMLCanvasElement>('canvas', pane)
    .getContext('2d')
    ?.putImageData(paintSolid(solid, camera, side), 0, 0);
}
