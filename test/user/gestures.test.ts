import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hintOf } from '../../editors/random-walker/hint.js';
import { seededRandom } from '../../src/base/random.js';
import { SLICE_GESTURES } from '../../src/editing/contract.js';
import { errorFinder } from '../../src/measures/error-tracker.js';
import { canvasAround } from '../../src/user/canvas.js';
import { DRAW } from '../../src/user/gestures/index.js';
import { interactionOf } from '../../src/user/gestures/interaction.js';
import { drawnBy } from '../../src/user/hand.js';
import { errorInView } from '../../src/user/pieces.js';
import { isOnGrid, offsetOf, plainGrid } from '../../src/volume/grid.js';
import { emptyMask, hasOffset, voxelsOf } from '../../src/volume/mask.js';
import { VIEW_AXES, viewsOf, voxelInSlice } from '../../src/volume/view.js';
import { drawn, keysOf, scenes } from '../support/shapes.js';

function gestureOn(kind, error, piece, mask, grid) {
  const aim = { kind, intent: error.intent, view: piece.view, slice: piece.slice };
  return interactionOf(aim, DRAW[kind](canvasAround(piece, mask, grid.spacingMm)), grid);
}

/** The rows of a flat mask that is wholly missing, with `o` for what is drawn. */
function pictureOf(kind, rows) {
  const reference = drawn(rows);
  const mask = emptyMask(reference.size);
  const [error] = errorFinder(reference)(mask);
  const { strokes } = gestureOn(kind, error, errorInView(error, 'axial').pieces[0], mask, plainGrid(mask.size));
  const keys = keysOf(strokes[0].voxels);
  return rows.map((row, y) => [...row].map((cell, x) => (keys.has(`${x},${y},0`) ? 'o' : cell)).join(''));
}

// prettier-ignore
test.each([
  { kind: 'click', picture: [
    '.#########.',
    '.####o####.',
    '.#########.'] },
  { kind: 'box', picture: [
    'o.##...',
    '######.',
    '.###.o.'] },
  { kind: 'lasso', picture: [
    '..ooo..',
    'oo###o.',
    'o#####o',
    'oooooo.'] },
])('a $kind is drawn as pictured', ({ kind, picture }) => {
  const rows = picture.map((row) => row.replaceAll('o', kind === 'box' ? '.' : '#'));
  expect(pictureOf(kind, rows)).toEqual(picture);
});

test('a scribble follows the middle of a bent piece from end to end', () => {
  const rows = [...Array(5).fill('#'.repeat(16)), ...Array(10).fill('#####'.padEnd(16, '.'))];
  const picture = pictureOf('scribble', rows);
  expect(picture[2].slice(5, 13)).toBe('oooooooo');
  expect(picture.slice(5, 12).map((row) => row.slice(0, 5))).toEqual(Array(7).fill('##o##'));
});

/** Checks the gesture on the middle piece of a few errors in every view of random masks. */
function forPieces(kinds, check) {
  const property = fc.property(scenes(2), fc.constantFrom(...kinds), ({ grid, masks: [mask, reference] }, kind) => {
    for (const error of errorFinder(reference)(mask).slice(0, 3)) {
      for (const { view, pieces } of viewsOf(grid.size).map((each) => errorInView(error, each))) {
        const piece = pieces[pieces.length >> 1];
        const pixels = voxelsOf(piece.pixels).map(([u, v]) => voxelInSlice([u, v], view, piece.slice));
        check(gestureOn(kind, error, piece, mask, grid), { pixels, mask, grid });
      }
    }
  });
  fc.assert(property, { seed: 4021, numRuns: 120 });
}

const stepsOf = ({ closed, voxels }) =>
  (closed ? [...voxels.slice(1), voxels[0]] : voxels.slice(1)).map((voxel, i) =>
    Math.max(...voxel.map((at, axis) => Math.abs(at - voxels[i][axis]))),
  );

test('clicks, scribbles and lassos lie in the piece, and go from neighbour to neighbour', () => {
  forPieces(['click', 'scribble', 'lasso'], ({ strokes, marks }, { pixels }) => {
    const inPiece = keysOf(pixels);
    expect([...strokes[0].voxels, ...marks].filter((voxel) => !inPiece.has(String(voxel)))).toEqual([]);
    expect(Math.max(...strokes.flatMap(stepsOf))).toBeLessThanOrEqual(1);
  });
});

test('a box holds its piece tightly', () => {
  forPieces(['box'], ({ strokes }, { pixels }) => {
    const corner = (pick) => [0, 1, 2].map((axis) => pick(...pixels.map((voxel) => voxel[axis])));
    expect(strokes[0].voxels).toEqual([corner(Math.min), corner(Math.max)]);
  });
});

test('a lasso encloses nothing that it would spoil, even round a ring', () => {
  forPieces(['lasso'], (lasso, { pixels, mask, grid }) => {
    const changes = (voxel) => hasOffset(mask, offsetOf(voxel, grid.size)) === (lasso.intent === 'remove');
    const inPiece = keysOf(pixels);
    const changed = [...keysOf(hintOf(lasso).enclosed.filter(changes))];
    expect(changed.filter((key) => !inPiece.has(key))).toEqual([]);
    expect(changed.length).toBeGreaterThan(pixels.length / 2);
  });
});

test('any gesture of an unsteady hand stays on the grid, in its slice and in one line', () => {
  const random = seededRandom('hand');
  forPieces(SLICE_GESTURES, (exact, { grid }) => {
    const { strokes, marks } = drawnBy({ inaccuracyMm: random.pick([0.3, 2, 50]) }, exact, exact, grid, random);
    const isPlaced = (voxel) => isOnGrid(voxel, grid.size) && voxel[VIEW_AXES[exact.view][2]] === exact.slice;
    expect([...strokes.flatMap(({ voxels }) => voxels), ...marks].every(isPlaced)).toBe(true);
    if (exact.kind === 'click') expect(strokes[0].voxels).toHaveLength(1);
    if (exact.kind === 'box') expect(strokes[0].voxels).toHaveLength(2);
    else expect(Math.max(...strokes.flatMap(stepsOf))).toBeLessThanOrEqual(1);
    if (exact.kind === 'lasso') expect(strokes[0].closed).toBe(true);
  });
});
