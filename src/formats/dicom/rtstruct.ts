// RT Structure Sets: closed contours in patient space, filled on the lattice of an image.
import { groupBy, lazy } from '../../base/collections.js';
import { InputError, type Warn } from '../../base/input-error.js';
import type { Polygon } from '../../kernels/fill-polygons.js';
import { voxelOf, type Grid, type GridSize, type PointLpsMm } from '../../volume/grid.js';
import { grownToCover, placementOn, SILENT_DRIFT_VOXELS } from '../../volume/lattice.js';
import { MaskBuilder, sameMask, type Mask } from '../../volume/mask.js';
import { moveMask } from '../../volume/move.js';
import { vectorOf } from '../geometry.js';
import { Notes } from '../notes.js';
import { spelling } from '../spelling.js';
import { damaged, type LabelMapOptions, type SegmentFile, type Segments } from '../volume-file.js';
import { acrossContours, holding, latticeOf, leastGap, nearestSlices, planesOf } from './contour-planes.js';
import { thicknessOf, type Contour } from './contour-planes.js';
import { enclosedByAny, enclosedOddly, isOnCentre, tally, withBorderPixels } from './contours.js';
import type { Attributes, DicomFile } from './data-set.js';

interface Structure {
  readonly label: number;
  readonly name?: string;
  readonly frameOfReference: string;
  readonly contours: readonly { readonly type: string; readonly points: Contour }[];
}

/** Planning systems mark the contours that they interpolated with a type of their own. */
const INTERPOLATED = 'INTERPOLATED_PLANAR';

const isClosed = (type: string): boolean => type.startsWith('CLOSED') || type === INTERPOLATED;

function contoursIn(item: Attributes): Structure['contours'] {
  return item.items('ContourSequence').flatMap((contour) => {
    const type = contour.text('ContourGeometricType').toUpperCase() || 'without a type';
    if (!isClosed(type)) return { type, points: [] };
    const numbers = contour.numbers('ContourData');
    if (numbers.length % 3 !== 0) throw damaged(item.file, 'one of its contours ends within a point');
    const points = Array.from({ length: numbers.length / 3 }, (_, i): PointLpsMm => vectorOf(numbers, 3 * i));
    return points.length > 0 ? { type, points } : [];
  });
}

function structuresOf(root: Attributes): Structure[] {
  if (!root.has('ROIContourSequence')) throw damaged(root.file, 'it ends before its contours');
  const drawn = groupBy(root.items('ROIContourSequence'), (item) => item.numbers('ReferencedROINumber')[0]);
  const listed = new Map(root.items('StructureSetROISequence').map((item) => [item.numbers('ROINumber')[0], item]));
  const usualFrame = (root.items('ReferencedFrameOfReferenceSequence').at(0) ?? root).text('FrameOfReferenceUID');
  return [...new Set([...listed.keys(), ...drawn.keys()])].map((label) => {
    if (!Number.isInteger(label)) throw damaged(root.file, 'one of its structures has no number');
    return {
      label,
      name: listed.get(label)?.text('ROIName') || undefined,
      frameOfReference: listed.get(label)?.text('ReferencedFrameOfReferenceUID') || usualFrame,
      contours: (drawn.get(label) ?? []).flatMap(contoursIn),
    };
  });
}

/** A structure that was drawn on another scan must not spoil the one that is asked for. */
function onlyWanted(structures: readonly Structure[], wanted: number | string): readonly Structure[] {
  const keys = [`${wanted}`, ...`${wanted}`.split('+')].map(spelling);
  const isWanted = ({ label, name = '' }: Structure): boolean =>
    keys.includes(`${label}`) || keys.includes(spelling(name));
  if (!structures.some((one) => isWanted(one) && one.contours.some(({ points }) => points.length > 0)))
    return structures;
  return structures.map((one) => (isWanted(one) ? one : { ...one, contours: [] }));
}

/** Fills the structures of one file on one grid, whose last axis runs across their contours. */
class Filler {
  readonly notes: Notes;
  private readonly throughCentres: boolean;

  constructor(
    private readonly root: Attributes,
    private readonly options: LabelMapOptions,
  ) {
    this.notes = new Notes(options.assume);
    const writer = (['Manufacturer', 'ManufacturerModelName', 'SoftwareVersions'] as const).map((key) =>
      root.text(key),
    );
    const answer = /rt.?utils|qurit/i.test(writer.join(' '))
      ? this.notes.choose('contours', 'through-centres', 'rt-utils wrote the file')
      : this.notes.choose('contours', 'outline', 'the file names no writer that draws otherwise');
    this.throughCentres = answer === 'through-centres';
    if (this.throughCentres) this.notes.corrected('contours-through-centres');
  }

  /** Whether a contour gives any pixel. */
  counts(points: Contour): boolean {
    return points.length >= (this.throughCentres ? 1 : 3);
  }

  contoursOf({ contours }: Structure): Contour[] {
    return contours.map(({ points }) => points).filter((points) => this.counts(points));
  }

  private fillPlane(polygons: readonly Polygon[], size: GridSize, isXor: boolean): Mask {
    const enclosed: typeof enclosedOddly = (exact) => {
      const odd = enclosedOddly(exact, size);
      const any = isXor || exact.length === 1 ? odd : enclosedByAny(exact, size);
      if (sameMask(any, odd)) return odd;
      // Through the centres, the inner and the outer contour of a thin wall may be the same.
      const answer = this.throughCentres
        ? this.notes.choose('overlaps', 'xor', 'contours through the centres coincide along thin walls')
        : this.notes.choose('overlaps', 'union', 'some contours overlap, and their type is not CLOSEDPLANAR_XOR');
      if (answer === 'xor') return odd;
      this.notes.corrected('contours-joined');
      return any;
    };
    return this.throughCentres ? withBorderPixels(polygons, size, enclosed) : enclosed(polygons, size);
  }

  /** `all` are the file's structures, also those that are not asked for. */
  fill(structure: Structure, all: readonly Structure[], grid: Grid): Mask {
    const { resample, warn } = this.options;
    const [nx, ny, nz] = grid.size;
    const planes = planesOf(this.contoursOf(structure), grid);
    if (!resample && planes.length > 2 && Math.round(leastGap(planes)) > 1) {
      const problem = `${structure.name ?? structure.label} is drawn on no two neighbouring slices of the image`;
      warn(`${this.root.file}: ${problem}. Those between stay empty; --resample gives each its nearest contours.`);
    }
    const others = (): ReturnType<typeof planesOf>[] => all.map((one) => planesOf(this.contoursOf(one), grid));
    const thickness = lazy(() => thicknessOf(planes, others, grid));
    const types = structure.contours.map(({ type }) => type);
    if (types.includes(INTERPOLATED)) this.notes.corrected('contour-types');
    const builder = new MaskBuilder(grid.size);
    planes.forEach(({ slice, contours }, i) => {
      const polygons = contours.map((contour) => polygonOf(contour, grid));
      const { runs } = this.fillPlane(polygons, [nx, ny, 1], types.includes('CLOSEDPLANAR_XOR'));
      const [first, end] = resample
        ? nearestSlices(planes, i, thickness())
        : [Math.round(slice), Math.round(slice) + 1];
      if (end - first > 1) this.notes.corrected('contour-planes');
      for (let z = Math.max(first, 0); z < Math.min(end, nz); z++) {
        for (let at = 0; at < runs.length; at += 2) builder.add(runs[at] + nx * ny * z, runs[at + 1] + nx * ny * z);
      }
    });
    return builder.finish();
  }

  warnOfLosses(structures: readonly Structure[], grid: Grid, warn: Warn): void {
    const lost = structures.flatMap(({ name, label, contours }) => {
      const types = contours.flatMap(({ type, points }) =>
        this.counts(points) ? [] : isClosed(type) ? `${type} of fewer than 3 points` : type,
      );
      return types.length > 0 ? `${name ?? label} (${tally(types)})` : [];
    });
    if (lost.length > 0) warn(`${this.root.file}: contours that enclose nothing are left out of ${lost.join(', ')}.`);
    const contours = structures.flatMap((one) => this.contoursOf(one));
    const isTraced = contours.length > 0 && contours.every((contour) => polygonOf(contour, grid).every(isOnCentre));
    if (isTraced && !this.throughCentres && !this.notes.isAssumed('contours')) {
      const remedy = 'If the pixels on them are meant to be inside, give --assume contours=through-centres.';
      warn(`${this.root.file}: all of its contours pass through the centres of pixels. ${remedy}`);
    }
  }
}

/** A corner that is meant to lie on a voxel's centre does so despite the rounding of our arithmetic. */
function polygonOf(contour: Contour, grid: Grid): Polygon {
  const snapped = (index: number): number => Math.round(index * 1e6) / 1e6;
  return contour.map((point) => voxelOf(point, grid)).map(([x, y]) => [snapped(x), snapped(y)]);
}

function segmentsOn(root: Attributes, all: readonly Structure[], options: LabelMapOptions): Segments {
  const [{ file }, { imageGrid, warn, wanted, resample }] = [root, options];
  const structures = wanted === undefined ? all : onlyWanted(all, wanted);
  if (!imageGrid) {
    const problem = `an RTSTRUCT holds contours (of ${structures.map(({ name, label }) => name ?? label).join(', ')}), and no grid`;
    throw new InputError({ file, problem, remedy: 'Give the scan that they were drawn on, with --image.' });
  }
  const filler = new Filler(root, options);
  const contours = structures.map((one) => filler.contoursOf(one));
  const across = acrossContours(file, contours.flat(), imageGrid);
  const planes = contours.map((own) => planesOf(own, across));
  const own = holding(file, contours.flat(), resample ? across : latticeOf(file, planes, across, warn));
  filler.warnOfLosses(structures, own, warn);
  const grid = placementOn(own, imageGrid).driftVoxels < SILENT_DRIFT_VOXELS ? grownToCover(imageGrid, own) : own;
  const segments = structures.map((one) => ({
    label: one.label,
    name: one.name,
    mask: moveMask(filler.fill(one, all, own), own, grid),
  }));
  const drawn = structures.filter((one) => one.contours.length > 0);
  filler.notes.liesIn(...drawn.map(({ frameOfReference }) => frameOfReference));
  if (root.hasNewCharacterSet) filler.notes.corrected('character-set');
  return { grid, segments, notes: filler.notes };
}

export function openRtStruct({ root }: DicomFile): SegmentFile {
  const all = structuresOf(root);
  return { file: root.file, segmentsOn: (options) => segmentsOn(root, all, options) };
}
