// The object-level figures of the detection paper.
import { components, type Component } from '../../kernels/components.js';
import { sum } from '../../base/summary-statistics.js';
import { voxelsIn } from '../../volume/grid.js';
import { intersect, union } from '../../volume/mask-algebra.js';
import { firstRunFrom, voxelCount, type Mask } from '../../volume/mask.js';
import type { DetectionCounts, DetectionFigures } from './grades-schema.js';

const HIT_PERCENT = 70;

interface Objects {
  readonly all: readonly Component[];
  /** The object that holds a voxel of the mask. */
  at(offset: number): Component;
}

function objectsOf(mask: Mask): Objects {
  const all = components(mask);
  const byRun = new Array<Component>(mask.runs.length / 2);
  for (const object of all) {
    for (let i = 0; i < object.runs.length; i += 2) byRun[firstRunFrom(mask, object.runs[i]) / 2] = object;
  }
  return { all, at: (offset) => byRun[firstRunFrom(mask, offset) / 2] };
}

/**
 * A reference object is found where one region of the output covers 70% of it, and else missed. A region that finds
 * none is a false positive. The background that both leave free is one true negative. O(runs × log runs).
 */
export function detect(output: Mask, reference: Mask): DetectionCounts {
  const [regions, objects] = [objectsOf(output), objectsOf(reference)];
  const covered = new Map<Component, Map<Component, number>>();
  const { runs } = intersect(output, reference);
  for (let i = 0; i < runs.length; i += 2) {
    const [object, region] = [objects.at(runs[i]), regions.at(runs[i])];
    const byRegion = covered.get(object) ?? new Map<Component, number>();
    covered.set(object, byRegion.set(region, (byRegion.get(region) ?? 0) + runs[i + 1] - runs[i]));
  }
  const hits = [...covered].flatMap(([object, byRegion]) =>
    [...byRegion].filter(([, voxels]) => 100 * voxels >= HIT_PERCENT * object.voxels).map(([region]) => region),
  );
  return {
    tp: hits.length,
    fp: regions.all.length - new Set(hits).size,
    fn: objects.all.length - hits.length,
    tn: voxelCount(union(output, reference)) < voxelsIn(output.size) ? 1 : 0,
  };
}

/** Table I of the paper, with Table II's share of false positives. */
export function detectionFigures(cases: readonly DetectionCounts[]): DetectionFigures {
  const [tp, fp, fn, tn] = (['tp', 'fp', 'fn', 'tn'] as const).map((key) => sum(cases.map((counts) => counts[key])));
  const share = (part: number, rest: number): number | null => (part + rest > 0 ? part / (part + rest) : null);
  return {
    tp,
    fp,
    fn,
    tn,
    accuracy: share(tp + tn, fp + fn),
    precision: share(tp, fp),
    sensitivity: share(tp, fn),
    specificity: share(tn, fp),
    negative_predictive_value: share(tn, fn),
    fp_fraction: share(fp, tn),
  };
}
