// The viewer: scenes of one case side by side, each in three views and in 3D, all moving as one.
import { lazy } from '../../src/base/collections.js';
import type { Interaction } from '../../src/editing/contract.js';
import { lastVoxel } from '../../src/volume/box.js';
import type { Voxel } from '../../src/volume/grid.js';
import { VIEW_AXES, type View } from '../../src/volume/view.js';
import { focusOf, NEIGHBOUR_KEYS, type ImagePart, type Scene } from '../page/scene.js';
import { slicePicture } from '../page/slice-picture.js';
import { find, render } from './dom.js';
import { showSolid } from './solid-pane.js';
import { cameraAt, solidOf, type Solid } from './solid.js';
import { CT_CONTRASTS, viewerMarkup } from './viewer-controls.js';
import { listenToViewer, type Pen } from './viewer-input.js';
import { FIRST_VIEW, fitted, panesOf, type ViewerView } from './viewer-view.js';

const SOLID_DELAY_MS = 30;

export interface ShowOptions {
  /** A scene of another case keeps the window, the zoom and the large pane too. */
  readonly keepView?: boolean;
  /** It overrides whatever would be kept or chosen. */
  readonly view?: Partial<ViewerView>;
}

export class Viewer {
  /** With a pen, the left button draws. What it does otherwise moves to the right button. */
  pen?: Pen;
  /** Called after each change that the reader makes. */
  onView?: (view: ViewerView) => void;
  scenes: readonly Scene[] = [];
  private current = FIRST_VIEW;
  private solids: () => readonly Solid[] = () => [];
  private unfinished?: Interaction;

  constructor(private readonly root: HTMLElement) {
    listenToViewer(root, this);
  }

  get view(): ViewerView {
    return this.current;
  }

  /** That of the channel on show. */
  get image(): ImagePart | null {
    const [{ channels, image }] = this.scenes;
    return channels?.[this.current.channel].image ?? image;
  }

  /** Shows scenes of one case, with the slices through `focus`. Contrast and zoom last while the case is the same. */
  show(scenes: readonly Scene[], focus: Voxel = focusOf(scenes[0]), { keepView, view }: ShowOptions = {}): void {
    const [first] = scenes;
    const { large, zoom, contrast, channel } = this.current;
    const keeps = keepView || first.grid === this.scenes[0]?.grid;
    const opening = {
      large: keepView || large === '3D' ? large : (first.interaction?.view ?? panesOf(first)[0]),
      cursor: focus,
      zoom: { factor: keeps ? zoom.factor : 1, about: focus },
      ...(keeps ? { contrast, channel } : { contrast: undefined, channel: 0 }),
    };
    this.current = { ...this.current, ...opening, ...view };
    this.update(scenes);
  }

  /** Shows other outlines of the same case, and keeps the whole view. */
  update(scenes: readonly Scene[]): void {
    this.scenes = scenes;
    this.current = fitted(this.current, scenes[0]);
    render(this.root, viewerMarkup(scenes, this.current, this.pen !== undefined));
    this.solids = lazy(() => this.shownScenes().map((scene) => solidOf(scene, scenes)));
    this.drawSlices();
    // A person who draws is waiting for the outline, so the 3D view comes after the frame that shows it.
    if (this.pen) requestAnimationFrame(() => setTimeout(() => this.drawSolids(), SOLID_DELAY_MS));
    else this.drawSolids();
  }

  /** A `rough` 3D view is quicker, to keep up with a drag. */
  setView(change: Partial<ViewerView>, rough = false): void {
    this.current = fitted({ ...this.current, ...change }, this.scenes[0]);
    if (change.large || change.hidden) this.update(this.scenes);
    else if (change.angles) this.drawSolids(rough);
    else this.drawSlices();
    this.onView?.(this.current);
  }

  /** Shows the slices through a voxel, with `large` enlarged. */
  goTo(cursor: Voxel, large = this.current.large): void {
    const { factor, only } = this.current.zoom;
    this.setView({ cursor, large, zoom: { factor: only ? 1 : factor, about: cursor } });
  }

  /** Shows a stroke that is still being drawn in place of the scenes' own. Undefined ends that. */
  showUnfinished(interaction: Interaction | undefined): void {
    this.unfinished = interaction;
    this.drawSlices();
  }

  private shownScenes(): Scene[] {
    const shows = (name: string): boolean => !this.current.hidden.includes(name);
    return this.scenes.map((scene) => ({
      ...scene,
      image: scene.channels?.[this.current.channel].image ?? scene.image,
      layers: scene.layers.filter(({ name }) => shows(name)),
      neighbours: scene.neighbours?.map(({ mask, reference, ...neighbour }) => ({
        ...neighbour,
        ...(shows(NEIGHBOUR_KEYS.mask) && { mask }),
        ...(shows(NEIGHBOUR_KEYS.reference) && { reference }),
      })),
      interaction: this.unfinished ?? (shows('stroke') ? scene.interaction : undefined),
    }));
  }

  private forEachPane(selector: string, draw: (pane: HTMLElement, scene: Scene, index: number) => void): void {
    const elements = this.root.querySelectorAll('.scene');
    this.shownScenes().forEach((scene, index) => {
      for (const pane of elements[index].querySelectorAll<HTMLElement>(selector)) draw(pane, scene, index);
    });
  }

  private drawSolids(rough = false): void {
    const camera = cameraAt(...this.current.angles);
    this.forEachPane('[data-pane="3D"]', (pane, scene, at) => showSolid(pane, scene, this.solids()[at], camera, rough));
  }

  private drawSlices(): void {
    const { cursor, zoom, contrast } = this.current;
    this.forEachPane('[data-pane]:not([data-pane="3D"])', (pane, scene) =>
      render(pane, slicePicture(scene, { view: pane.dataset.pane as View, cursor, zoom, contrast })),
    );
    this.fillFields();
  }

  private fillFields(): void {
    const field = (name: string): HTMLInputElement => find(`[name=${name}]`, this.root);
    const { cursor, zoom, contrast, large } = this.current;
    const [{ box }] = this.scenes;
    const across = large === '3D' ? 0 : VIEW_AXES[large][2];
    const slices = { min: box.start[across], max: lastVoxel(box)[across], value: cursor[across] };
    Object.assign(field('slice'), slices, { disabled: large === '3D' });
    field('zoom').valueAsNumber = zoom.factor;
    if (!this.image) return;
    const { window, level } = contrast ?? this.image.contrast;
    field('window').valueAsNumber = Number(window.toPrecision(3));
    field('level').valueAsNumber = Number(level.toPrecision(3));
    const [preset] =
      Object.entries(CT_CONTRASTS).find(([, each]) => each?.window === window && each.level === level) ?? [];
    field('preset').value = contrast ? (preset ?? 'custom') : 'automatic';
  }
}
