import { z } from 'zod';
import { labelSchema } from '../cases/schema.js';
import { ALL_MEASURES, OBJECT_MEASURES } from '../measures/keys.js';
import { MASK_RESPELLINGS, maskShape, partialMeanSchema, warnOption } from './common.js';
import { Options, WorkflowSchema, type Given, type Returned } from './options.js';

const measureKey = z.enum([...ALL_MEASURES, ...OBJECT_MEASURES]);

export const measureOptions = new Options(
  {
    ...maskShape,
    measures: z.array(measureKey).optional().describe('By default dice, jaccard, hausdorff, hd95, assd, nsd and avd'),
    objects: z.boolean().optional().describe('Adds objects_found, objects_missed, objects_false and object_f1'),
    match: z
      .number()
      .gt(0)
      .max(1)
      .optional()
      .describe('The Jaccard index from which two objects match; by default 0.1'),
    image: z.string().optional().describe('The scan, whose grid the masks take. An RTSTRUCT may need it'),
    tolerance: z.number().min(0).optional().describe('The tolerance of nsd and surface_dice in mm; by default 2'),
    odet_exponent: z.number().gt(0).optional().describe('The exponent of sodi and sudi; by default 2'),
    odet_scale: z
      .number()
      .gt(0)
      .optional()
      .describe('Their scale in mm; by default the largest distance in odi or udi'),
    warn: warnOption,
  },
  { ...MASK_RESPELLINGS, toleranceMm: 'tolerance', odetExponent: 'odet_exponent', odetScaleMm: 'odet_scale' },
);

const value = z.number().nullable().optional();
const values = Object.fromEntries(measureKey.options.map((key) => [key, value])) as Record<
  z.output<typeof measureKey>,
  typeof value
>;

const measurement = z
  .object({ ...values, null_reason: z.string().optional().describe('Why some measures are null') })
  .describe('The measures that were asked for');

const label = labelSchema.nullable().describe('Null for all foreground together');

const measureTable = z.object({
  rows: z.array(
    measurement.extend({
      case: z.string(),
      label,
      missed: z.boolean().describe('The reference has the structure, and the segmentation has none of it'),
    }),
  ),
  labels: z.array(
    z.object({
      label,
      cases: z.int(),
      misses: z.int().describe('A miss enters the overlaps as 0, and has no distances'),
      means: z.partialRecord(measureKey, partialMeanSchema),
    }),
  ),
  without_label: z.array(z.string()).optional().describe('The cases that have no row: their reference lacks the label'),
});

export const MEASURE = new WorkflowSchema('measure', measureOptions, measurement);
export const MEASURE_TABLE = new WorkflowSchema('measureTable', measureOptions, measureTable);

export type MeasureOptions = Given<typeof measureOptions>;
export type Measurement = Returned<typeof measurement>;
export type MeasureTable = Returned<typeof measureTable>;
