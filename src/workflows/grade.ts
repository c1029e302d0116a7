import { basename, join, resolve } from 'node:path';
import { gradesPage } from '../../reports/grades/page.js';
import { writeWhole } from '../base/files.js';
import { InputError } from '../base/input-error.js';
import { counted } from '../base/text-table.js';
import { onceEach } from '../cases/problems.js';
import { pairFolders } from '../oracles/graphic/folders.js';
import { gradeCases, sampleCase, type SampledCase } from '../oracles/graphic/grades.js';
import type { Grades, ThresholdRule } from '../oracles/graphic/grades-schema.js';
import { loadGraphicOracle, type GraphicOracle } from '../oracles/graphic/oracle.js';
import { loadPictures } from '../oracles/graphic/pictures.js';
import { precisionRule } from '../oracles/graphic/thresholds.js';
import { passes } from '../oracles/graphic/verdict.js';
import { maskOptionsOf } from '../schemas/common.js';
import { gradeOptions, type GradeOptions, type GradeResult } from '../schemas/grade.js';

const MOST_WARNINGS = 10;

/** Judges each system's outputs against the references, by the features that a description names. */
export async function grade(given: GradeOptions): Promise<GradeResult> {
  const options = gradeOptions.read(given);
  const { out, sweep, warn = console.warn } = options;
  const oracle = await loadGraphicOracle(options.oracle);
  const rule = ruleOf(options, oracle);
  const cases: SampledCase[] = [];
  const warnings: string[] = [];
  const warnOnce = onceEach((message) => warnings.push(message) <= MOST_WARNINGS && warn(message));
  for (const files of pairFolders(options)) {
    const loaded = await loadPictures(files, oracle, { ...maskOptionsOf(options), warn: warnOnce });
    cases.push(...loaded.map((pictures) => sampleCase(oracle, pictures, warnOnce)));
  }
  if (warnings.length > MOST_WARNINGS) warn(`… and ${counted(warnings.length - MOST_WARNINGS, 'more warning')}.`);
  if (cases.length === 0) {
    throw new InputError({
      file: options.references,
      problem: 'no reference has a label',
      remedy: 'Leave out --label.',
    });
  }
  const grades = gradeCases(oracle, cases, { systems: systemNames(options.outputs), rule, sweep });
  const doubts = doubtsAboutThreshold(grades);
  for (const doubt of doubts) warn(doubt);
  const result = { ...grades, warnings: [...doubts, ...warnings] };
  if (out === undefined) return result;
  const page = /\.html?$/i.test(out) ? out : join(out, 'grades.html');
  writeWhole(page, gradesPage(grades, cases, result.warnings));
  return { ...result, page };
}

const doubtsAboutThreshold = ({ threshold_rule, threshold, max }: Grades): string[] =>
  [
    threshold_rule.by === 'alpha' && threshold === 0 && 'the raters never differ, so the threshold is 0.',
    passes(max, threshold) && 'the threshold reaches MAX, so no output can fail.',
  ].filter((doubt) => doubt !== false);

function ruleOf({ raters = [], alpha, beta }: GradeOptions, oracle: GraphicOracle): ThresholdRule {
  if (beta !== undefined && (raters.length > 0 || alpha !== undefined)) {
    throw new InputError({ problem: 'there are two ways to a threshold', remedy: 'Give --raters or --beta.' });
  }
  if (raters.length > 0) return { by: 'alpha', value: alpha ?? 1 };
  if (alpha !== undefined) {
    throw new InputError({ problem: '--alpha scales the distance between raters', remedy: 'Give --raters too.' });
  }
  return beta === undefined ? precisionRule(oracle, 'Or give --raters or --beta.') : { by: 'beta', value: beta };
}

/** The folders' own names or, where two share one, their paths. */
function systemNames(folders: readonly string[]): readonly string[] {
  const names = folders.map((folder) => basename(resolve(folder)));
  return new Set(names).size === names.length ? names : folders;
}
