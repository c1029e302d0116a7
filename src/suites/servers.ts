// What a suite does about servers beyond what it does for any editor.
import { copyFileSync, existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { onFile } from '../base/files.js';
import type { EditorLaunch } from '../editing/host.js';
import { monaiLabelKind, nnInteractiveKind } from '../editing/servers/kinds.js';
import { spelledOut, type PlannedEditor } from './plan-editors.js';
import type { EditorEntry } from './suite.js';

/** The editors whose servers have to run already. None where the suite starts one, which others may share. */
export function runningServers(entries: readonly EditorEntry[], cwd: string): EditorLaunch[] {
  const spelled = entries.map(spelledOut);
  if (spelled.some(({ server }) => server !== undefined)) return [];
  return spelled.flatMap(
    ({ spec }) => nnInteractiveKind.resolve(spec, cwd, {}) ?? monaiLabelKind.resolve(spec, cwd, {}) ?? [],
  );
}

/** A suite's server starts before the folder of results exists. Its log moves there once it has stopped. */
export function moveServerLogs(editors: readonly PlannedEditor[], folder: string): void {
  for (const { launch } of editors) {
    const log = 'server' in launch ? launch.server?.log : undefined;
    if (!log || !existsSync(log) || !existsSync(folder) || resolve(folder) === dirname(log)) continue;
    onFile(folder, () => copyFileSync(log, join(folder, basename(log))));
    rmSync(log);
    if (readdirSync(dirname(log)).length === 0) rmdirSync(dirname(log));
  }
}
