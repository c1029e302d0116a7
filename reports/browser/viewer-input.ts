// What the pointer, the keys and the fields do to the viewer.
import type { Interaction } from '../../src/editing/contract.js';
import { perAxis, type Voxel } from '../../src/volume/grid.js';
import { VIEW_AXES, voxelInSlice, type View } from '../../src/volume/view.js';
import type { ImagePart, Scene } from '../page/scene.js';
import { frameOf } from '../page/slice-frame.js';
import { find, on, onDrag, onKeys } from './dom.js';
import { CT_CONTRASTS } from './viewer-controls.js';
import { withinBox, type Pane, type ViewerView } from './viewer-view.js';

/** Draws in the slices. `path` has the voxels under the pointer since it went down: one for a click, with gaps in a quick stroke. */
export interface Pen {
  /** The stroke to show meanwhile. */
  preview(path: readonly Voxel[], view: View, event: PointerEvent): Interaction | undefined;
  finish(path: readonly Voxel[], view: View, event: PointerEvent): void;
}

/** The part of the viewer that input acts on. */
interface Steered {
  readonly pen?: Pen;
  readonly scenes: readonly Scene[];
  readonly view: ViewerView;
  readonly image: ImagePart | null;
  setView(change: Partial<ViewerView>, rough?: boolean): void;
  showUnfinished(interaction: Interaction | undefined): void;
}

const SLICE_PANES = '[data-pane]:not([data-pane="3D"])';

const paneOf = (element: HTMLElement): Pane => element.dataset.pane as Pane;

function voxelUnder({ scenes: [scene], view: { zoom, cursor } }: Steered, pane: HTMLElement, event: MouseEvent): Voxel {
  const { left, top, width } = pane.getBoundingClientRect();
  const view = paneOf(pane) as View;
  const [x, y] = [event.clientX - left, event.clientY - top].map((pixels) => (100 * pixels) / width);
  return withinBox(voxelInSlice(frameOf(scene, view, zoom).pixelAt(x, y), view, cursor[VIEW_AXES[view][2]]), scene);
}

function scroll(viewer: Steered, pane: Pane, slices: number): void {
  if (pane === '3D') return;
  const { cursor } = viewer.view;
  viewer.setView({ cursor: perAxis((axis) => cursor[axis] + (axis === VIEW_AXES[pane][2] ? slices : 0)) });
}

function drag(viewer: Steered, pane: Pane, right: number, down: number): void {
  const { angles, contrast = viewer.image?.contrast } = viewer.view;
  if (pane === '3D') return viewer.setView({ angles: [angles[0] - right / 100, angles[1] + down / 100] }, true);
  if (!contrast) return;
  const { window, level } = contrast;
  viewer.setView({ contrast: { window: window * 1.005 ** right, level: level + (down * window) / 300 } });
}

function listenToPanes(root: HTMLElement, viewer: Steered): void {
  // Each click of a double click has moved the cursor.
  let beforeClicks: Voxel[] = [];
  on(root, 'dblclick', '[data-pane]', (pane) => {
    if (paneOf(pane) === '3D') viewer.setView({ large: '3D' });
    else if (!viewer.pen) viewer.setView({ large: paneOf(pane), cursor: beforeClicks.at(0) ?? viewer.view.cursor });
  });
  on(root, 'wheel', SLICE_PANES, (pane, event) => {
    event.preventDefault();
    const factor = viewer.view.zoom.factor * 1.15 ** -Math.sign(event.deltaY);
    if (event.ctrlKey) viewer.setView({ zoom: { factor, about: voxelUnder(viewer, pane, event) } });
    else scroll(viewer, paneOf(pane), -Math.sign(event.deltaY));
  });
  onDrag(root, '[data-pane]', {
    button: (pane) => (viewer.pen && paneOf(pane) !== '3D' ? 2 : 0),
    move: (pane, right, down) => drag(viewer, paneOf(pane), right, down),
    end: (pane, event, moved) => {
      if (paneOf(pane) === '3D') viewer.setView({ angles: viewer.view.angles });
      else if (!moved) {
        beforeClicks = [...beforeClicks, viewer.view.cursor].slice(-2);
        viewer.setView({ cursor: voxelUnder(viewer, pane, event) });
      }
    },
  });
}

function listenToPen(root: HTMLElement, viewer: Steered): void {
  on(root, 'contextmenu', SLICE_PANES, (_, event) => viewer.pen && event.preventDefault());
  on(root, 'pointerdown', SLICE_PANES, (pane, press) => {
    const { pen } = viewer;
    if (!pen || press.button !== 0) return;
    const [path, view]: [Voxel[], View] = [[], paneOf(pane) as View];
    const extend = (event: PointerEvent): void => {
      const voxel = voxelUnder(viewer, pane, event);
      if (String(voxel) === String(path.at(-1))) return;
      path.push(voxel);
      viewer.showUnfinished(pen.preview(path, view, event));
    };
    pane.setPointerCapture(press.pointerId);
    pane.onpointermove = extend;
    pane.onpointerup = (event) => pen.finish(path, view, event);
    pane.onlostpointercapture = () => {
      pane.onpointermove = pane.onpointerup = null;
      viewer.showUnfinished(undefined);
    };
    extend(press);
  });
}

function listenToControls(root: HTMLElement, viewer: Steered): void {
  on(root, 'click', '[name=large]', ({ value }) => viewer.setView({ large: value as Pane }));
  on(root, 'input', '[name=zoom]', ({ value }) => {
    viewer.setView({ zoom: { factor: Number(value), about: viewer.view.cursor } });
  });
  on(root, 'input', '[name=slice]', ({ value }) => {
    const { large, cursor } = viewer.view;
    scroll(viewer, large, Number(value) - cursor[VIEW_AXES[large as View][2]]);
  });
  on(root, 'change', '[name=preset]', ({ value }) => viewer.setView({ contrast: CT_CONTRASTS[value] }));
  on(root, 'change', '[name=channel]', ({ value }) => viewer.setView({ channel: Number(value), contrast: undefined }));
  on(root, 'change', '[name=window], [name=level]', () => {
    const [window, level] = ['window', 'level'].map((name) =>
      Number(find<HTMLInputElement>(`[name=${name}]`, root).value),
    );
    viewer.setView({ contrast: window > 0 ? { window, level } : viewer.view.contrast });
  });
  on(root, 'change', '[type=checkbox]', ({ value, checked }) => {
    const others = viewer.view.hidden.filter((name) => name !== value);
    viewer.setView({ hidden: checked ? others : [...others, value] });
  });
  // Once a value is chosen, the keys belong to the page again.
  on(root, 'change', 'select', (field) => field.blur());
  on(root, 'keyup', '[type=number]', (field, { key }) => key === 'Enter' && field.blur());
}

export function listenToViewer(root: HTMLElement, viewer: Steered): void {
  listenToPanes(root, viewer);
  listenToPen(root, viewer);
  listenToControls(root, viewer);
  const bySlices = (slices: number) => () => scroll(viewer, viewer.view.large, slices);
  onKeys(
    { ArrowUp: bySlices(1), ArrowDown: bySlices(-1) },
    () => viewer.scenes.length > 0 && root.offsetParent !== null,
  );
}
