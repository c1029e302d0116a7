// Fixed inputs, a file for each case: how the finds of a hunt are repeated.
import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { onFile, readText } from '../base/files.js';
import { InputError, messageOf } from '../base/input-error.js';
import { largest } from '../base/summary-statistics.js';
import { GESTURES } from '../editing/contract.js';
import { checked } from '../formats/yaml.js';
import type { CaseSituation } from '../measures/assess-case.js';
import type { Grid } from '../volume/grid.js';
import { VIEWS } from '../volume/view.js';
import { drawingSchema, misplacedVoxel } from './drawing-schema.js';
import { interactionOf } from './gestures/interaction.js';
import type { Move, User } from './user.js';

const SCRIPT_FORMAT = 1;
const LIMIT_MB = 64;
const REMEDY = 'Restore the file as `segsim hunt` wrote it.';

const moveSchema = drawingSchema.extend({
  kind: z.enum(GESTURES),
  intent: z.enum(['add', 'remove']),
  view: z.enum(VIEWS),
  slice: z.int().min(0),
  error_voxels: z.int().min(0).default(0),
  label: z.int().min(1).optional(),
});

const scriptSchema = z.object({
  format: z.int().min(1).max(SCRIPT_FORMAT, 'this script is for a newer segsim'),
  case: z.string().min(1),
  size: z.array(z.int()).length(3),
  moves: z.array(moveSchema).min(1),
});

type Script = z.output<typeof scriptSchema> & { readonly file: string };

export function scriptText(caseName: string, { size }: Grid, moves: readonly Move[]): string {
  const stored = moves.map(({ interaction: { kind, intent, view, slice, strokes, marks }, label, errorVoxels }) => ({
    ...{ kind, intent, label, view, slice, error_voxels: errorVoxels },
    strokes: strokes.map(({ closed, voxels }) => ({ closed, voxels })),
    marks,
  }));
  return `${JSON.stringify({ format: SCRIPT_FORMAT, case: caseName, size, moves: stored })}\n`;
}

function readScript(file: string): Script {
  const text = readText(file, LIMIT_MB);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InputError({ file, problem: `this is not valid JSON (${messageOf(error)})`, remedy: REMEDY });
  }
  return { ...checked(scriptSchema, value, REMEDY, () => file), file };
}

/** The scripts of a folder, by the name of their case. */
function readScripts(folder: string): Map<string, Script> {
  const scripts = new Map<string, Script>();
  const names = onFile(folder, () => readdirSync(folder)).filter((name) => /^[^.].*\.json$/i.test(name));
  for (const script of names.sort().map((name) => readScript(join(folder, name)))) {
    const other = scripts.get(script.case);
    const problem = `${other?.file} is a script for the case "${script.case}" too`;
    if (other) throw new InputError({ file: script.file, problem, remedy: 'Keep one.' });
    scripts.set(script.case, script);
  }
  if (scripts.size > 0) return scripts;
  throw new InputError({ file: folder, problem: 'it holds no script', remedy: 'Add one with `segsim hunt save`.' });
}

/** Of what the scripts say, however their files are named and laid out. */
export function scriptsHash(folder: string): string {
  const texts = [...readScripts(folder)].map(([name, { size, moves }]) => JSON.stringify([name, size, moves]));
  return createHash('sha256').update(texts.sort().join('\n')).digest('hex');
}

function moveOf({ file, size, moves }: Script, index: number, { grid, labels }: CaseSituation): Move {
  if (String(size) !== String(grid.size)) {
    const problem = `the script is for a grid of ${size.join('×')}, and its case has ${grid.size.join('×')}`;
    throw new InputError({ file, problem, remedy: "Restore the case's files, or delete the script." });
  }
  const move = moves[index];
  const misplaced = misplacedVoxel(move, move, grid.size);
  if (misplaced) throw new InputError({ file, problem: `step ${index + 1} has ${misplaced}`, remedy: REMEDY });
  const { label } = move;
  if (label === undefined ? labels : !labels?.has(label)) {
    const problem = `step ${index + 1} is for ${label === undefined ? 'a binary mask' : `label ${label}`}, which its case does not have`;
    throw new InputError({ file, problem, remedy: "Restore the case's labels, or delete the script." });
  }
  const reasons = { errors: [], slices: [] };
  return { interaction: interactionOf(move, move, grid), label, errorVoxels: move.error_voxels, undo: false, reasons };
}

/** Makes a case's scripted moves whatever the editor answers, as far as the editor accepts their gestures. */
export function scriptedUser(folder: string): User {
  const scripts = readScripts(folder);
  const kinds = new Set([...scripts.values()].flatMap(({ moves }) => moves.map(({ kind }) => kind)));
  return {
    gestures: GESTURES.filter((kind) => kinds.has(kind)),
    scriptedSteps: largest([...scripts.values()].map(({ moves }) => moves.length)),
    start({ caseName, accepts }) {
      const script = scripts.get(caseName);
      let next = 0;
      return (situation) => {
        const kind = script?.moves.at(next)?.kind;
        return script && kind && accepts.includes(kind) ? moveOf(script, next++, situation) : null;
      };
    },
  };
}
