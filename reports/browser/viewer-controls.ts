// The viewer's markup. The viewer fills the panes, and keeps the fields in step with what it shows.
import { html, type Content, type Html } from '../page/html.js';
import { select } from '../page/parts.js';
import type { Contrast, Scene } from '../page/scene.js';
import { MOST_ZOOM } from '../page/slice-frame.js';
import { sceneKeys } from '../page/slice-picture.js';
import { panesOf, type Pane, type ViewerView } from './viewer-view.js';

/** In Hounsfield units. */
export const CT_CONTRASTS: Readonly<Record<string, Contrast | undefined>> = {
  'CT soft tissue': { window: 400, level: 40 },
  'CT liver': { window: 160, level: 70 },
  'CT lung': { window: 1500, level: -600 },
  'CT bone': { window: 1800, level: 400 },
  'CT brain': { window: 80, level: 40 },
};

function contrastFields(): Html {
  const presets = ['automatic', ...Object.keys(CT_CONTRASTS)].map((name) => html`<option>${name}</option>`);
  return html`<label>window <input type="number" name="window" step="any" /></label>
    <label>level <input type="number" name="level" step="any" /></label>
    <select name="preset" aria-label="window and level">
      <option hidden>custom</option>
      ${presets}
    </select>`;
}

function sceneMarkup(scene: Scene, large: Pane): Html {
  const panes = [large, ...panesOf(scene).filter((pane) => pane !== large)];
  return html`<div class="scene">
    ${scene.title && html`<h3>${scene.title}</h3>`}
    <div class="panes">${panes.map((pane) => html`<div data-pane="${pane}"></div>`)}</div>
  </div>`;
}

function channelField({ channels }: Scene, chosen: number): Content {
  const options = channels?.map(({ name }, at) => [String(at), name] as const);
  return options && select('channel', 'image', options, String(chosen));
}

function help(isVolume: boolean, hasPen: boolean): Content {
  const [click, drag] = hasPen ? ['Right click', 'Right drag'] : ['Click', 'Drag'];
  return [
    isVolume && html`Wheel or <kbd>↑</kbd> <kbd>↓</kbd>: slices · ${click}: go there · `,
    isVolume && !hasPen && 'Double click: enlarge · ',
    html`${drag}: window${isVolume && !hasPen && ', or turn 3D'} · <kbd>Ctrl</kbd> + wheel: zoom`,
  ];
}

export function viewerMarkup(scenes: readonly Scene[], { large, hidden, channel }: ViewerView, hasPen: boolean): Html {
  const keys = [...sceneKeys(scenes)].map(
    ([name, key]) =>
      html`<label><input type="checkbox" value="${name}" ${!hidden.includes(name) && 'checked'} />${key}</label>`,
  );
  const choices = panesOf(scenes[0]).map(
    (pane) => html`<button name="large" value="${pane}" aria-pressed="${String(pane === large)}">${pane}</button>`,
  );
  const isVolume = choices.length > 1;
  return html`<div class="viewer">
    <div class="keys">${channelField(scenes[0], channel)}${keys}</div>
    <div class="scenes">${scenes.map((scene) => sceneMarkup(scene, large))}</div>
    <div class="controls">
      ${isVolume && html`<span class="choices">${choices}</span>`}
      <label ${!isVolume && 'hidden'}>slice <input type="range" name="slice" /></label>
      <label>zoom <input type="range" name="zoom" min="1" max="${MOST_ZOOM}" step="0.1" /></label>
      ${scenes[0].image && contrastFields()}
    </div>
    <p class="muted">${help(isVolume, hasPen)}</p>
  </div>`;
}
