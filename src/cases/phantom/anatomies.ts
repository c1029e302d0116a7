// What each generated case shows. Places are in mm from the middle of the grid, along +L, +P and +S.
import { range } from '../../base/collections.js';
import type { Random } from '../../base/random.js';
import { perAxis, type GridSize, type SpacingMm, type Xyz } from '../../volume/grid.js';
import { bumpy, ellipsoid, moved, randomDirection, tube, unit, type Solid } from './solids.js';

export interface Anatomy {
  readonly size: GridSize;
  readonly spacingMm: SpacingMm;
  /** Tissues with their Hounsfield units; each covers those before it. */
  readonly tissues: readonly (readonly [solids: readonly Solid[], hu: number])[];
  /** What is segmented, with labels from 1. Each covers those before it. */
  readonly structures: readonly {
    readonly name: string;
    readonly reference: readonly Solid[];
    readonly initial: readonly Solid[];
  }[];
}

const HU = {
  fat: -90,
  muscle: 50,
  bone: 420,
  liver: 112,
  vessel: 185,
  lesion: 48,
  necrosis: 26,
  kidney: 165,
  bile: 10,
};

/** A horizontal direction, tilted a little up or down. */
const heading = (radians: number, random: Random): Xyz =>
  unit([Math.cos(radians), Math.sin(radians), random.uniform(-0.25, 0.25)]);

function lump(centre: Xyz, radiusMm: number, random: Random): Solid {
  const radiiMm = perAxis(() => radiusMm * random.uniform(0.88, 1.12));
  return bumpy(ellipsoid(centre, radiiMm), 0.16 * radiusMm, 1.5 * radiusMm, random);
}

/** A tube that forks `forks` times and thins as it does. The trunk comes first, and the twigs of a branch after it. */
function tree(from: Xyz, direction: Xyz, lengthMm: number, radiusMm: number, forks: number, random: Random): Solid[] {
  const to = moved(from, direction, lengthMm);
  const aside = randomDirection(random);
  const branch = (side: number): Solid[] =>
    tree(to, unit(moved(direction, aside, 0.75 * side)), 0.8 * lengthMm, 0.76 * radiusMm, forks - 1, random);
  return [tube(from, to, radiusMm), ...(forks > 0 ? [...branch(1), ...branch(-1)] : [])];
}

/** The right flank: skin, fat, the muscles and ribs of the wall, and the liver with its veins. */
function flank(random: Random): Anatomy['tissues'] {
  const layer = (insetMm: number): Solid => ellipsoid([44, 22, 0], [112 - insetMm, 92 - insetMm, 400]);
  const onWall = (radians: number, z: number): Xyz => [44 + 97 * Math.cos(radians), 22 + 77 * Math.sin(radians), z];
  const ribs = [2.75, 3.2, 3.65, 4.1].map((at) => tube(onWall(at - 0.1, 45), onWall(at + 0.1, -45), 3.8));
  return [
    [[layer(0)], HU.fat],
    [[layer(9)], HU.muscle],
    [ribs, HU.bone],
    [[layer(20)], HU.fat],
    [[layer(22)], HU.liver],
    [[-1, 1].flatMap((side) => tree([70, 14 + 26 * side, 0], heading(Math.PI, random), 20, 3.4, 3, random)), HU.vessel],
  ];
}

/** A liver metastasis. The initial mask leaks into the one beside it, misses a lobe, and is a little off all round. */
function lesion(random: Random): Anatomy {
  const centre = perAxis((axis) => [8, 6, 0][axis] + random.uniform(-2, 2));
  const radiusMm = random.uniform(15, 18);
  const towardsLeak = random.uniform(-0.9, 1.3);
  const beside = (radians: number, share: number): Xyz => moved(centre, heading(radians, random), share * radiusMm);
  const body = lump(centre, radiusMm, random);
  const lobe = lump(beside(towardsLeak + random.uniform(2.2, 4), 0.95), 0.6 * radiusMm, random);
  const neighbour = lump(beside(towardsLeak, 1.38), random.uniform(0.6, 0.72) * radiusMm, random);
  return {
    size: [160, 128, 36],
    spacingMm: [0.85, 0.9, 2],
    tissues: [
      ...flank(random),
      [[neighbour], HU.lesion + 8],
      [[lobe], HU.lesion + 16],
      [[body], HU.lesion],
      [[lump(centre, 0.45 * radiusMm, random)], HU.necrosis],
    ],
    structures: [{ name: 'lesion', reference: [body, lobe], initial: [bumpy(body, 1.6, 24, random), neighbour] }],
  };
}

/** A thin, branching vessel. The initial mask misses one branch and runs on into a vessel that passes by. */
function vessel(random: Random): Anatomy {
  const branches = tree([-34, 0, 0], heading(0, random), 22, 3.2, 3, random);
  const passing = tree(branches[0].centre, unit([0.2, 1, random.uniform(-0.5, 0.5)]), 14, 2, 1, random);
  return {
    size: [96, 80, 44],
    spacingMm: [0.8, 0.85, 1.25],
    tissues: [
      [[ellipsoid([0, 0, 0], [200, 200, 200])], HU.liver],
      [passing, HU.vessel - 25],
      [branches, HU.vessel],
    ],
    structures: [
      {
        name: 'vessel',
        reference: branches,
        initial: [...branches.slice(0, -3).map((branch) => bumpy(branch, 0.7, 12, random)), ...passing],
      },
    ],
  };
}

/** A kidney-like organ. The initial mask misses one pole and takes in a piece of the muscle behind it. */
function organ(random: Random): Anatomy {
  const parts = range(3).map((part) => {
    const centre: Xyz = [part === 1 ? -7 : 3, 5 * (1 - part), 25 * (part - 1)];
    return lump(centre, random.uniform(23, 27), random);
  });
  const behind = moved(parts[1].centre, heading(random.uniform(1, 2), random), 33);
  return {
    size: [96, 104, 44],
    spacingMm: [1.1, 1.15, 3],
    tissues: [
      [[ellipsoid([0, 0, 0], [200, 200, 200])], HU.fat],
      [[ellipsoid(behind, [20, 14, 90])], HU.muscle],
      [parts, HU.kidney],
    ],
    structures: [
      {
        name: 'organ',
        reference: parts,
        initial: [...parts.slice(0, 2).map((part) => bumpy(part, 2.5, 35, random)), ellipsoid(behind, [15, 13, 24])],
      },
    ],
  };
}

/**
 * Three organs that touch. In the initial mask the liver lacks a lobe and takes the kidney's upper pole, the kidney
 * leaks into the muscle behind it, and the small gallbladder is half its size.
 */
function abdomen(random: Random): Anatomy {
  const near = (centre: Xyz): Xyz => perAxis((axis) => centre[axis] + random.uniform(-3, 3));
  const [body, lobe] = [lump(near([-14, -10, 18]), 38, random), lump(near([28, -22, 26]), 21, random)];
  const [upperPole, lowerPole] = [lump(near([-16, 24, -10]), 18, random), lump(near([-12, 28, -34]), 19, random)];
  const gallbladderAt = near([2, -30, -14]);
  const gallbladder = ellipsoid(gallbladderAt, [9, 13, 11]);
  const muscleAt = near([10, 44, -30]);
  return {
    size: [88, 80, 44],
    spacingMm: [1.5, 1.6, 3],
    tissues: [
      [[ellipsoid([0, 0, 0], [200, 200, 200])], HU.fat],
      [[ellipsoid(muscleAt, [18, 14, 90])], HU.muscle],
      [[body, lobe], HU.liver],
      [[upperPole, lowerPole], HU.kidney],
      [[gallbladder], HU.bile],
    ],
    structures: [
      { name: 'liver', reference: [body, lobe], initial: [bumpy(body, 2.5, 35, random), upperPole] },
      { name: 'kidney', reference: [upperPole, lowerPole], initial: [lowerPole, ellipsoid(muscleAt, [13, 11, 15])] },
      { name: 'gallbladder', reference: [gallbladder], initial: [ellipsoid(gallbladderAt, [7, 10, 9])] },
    ],
  };
}

export const ANATOMIES = { lesion, vessel, organ, abdomen };
