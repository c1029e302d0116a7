// One run of an entry, in a private folder that stands in for the /workspace of its container.
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { onFile } from '../../../base/files.js';
import type { Command } from '../../command.js';
import type { Log } from '../../log.js';
import { endOf } from '../../process-end.js';
import { startProcessGroup } from '../../process-group.js';
import { ProgramFailure } from '../../program.js';

const FOLDERS = ['inputs', 'outputs'];
/** The case's own name stays with us, and could be no file name. */
const FILE = 'case.npz';

/** Links to all that lies beside the suite let an entry find its scripts and weights by the paths that it knows. */
function furnish(folder: string, cwd: string, input: Uint8Array): void {
  for (const name of FOLDERS) mkdirSync(join(folder, name));
  writeFileSync(join(folder, 'inputs', FILE), input);
  // Windows lets few users make links.
  if (process.platform === 'win32') return;
  for (const name of readdirSync(cwd)) if (!FOLDERS.includes(name)) symlinkSync(join(cwd, name), join(folder, name));
}

/** A path that no link covers starts from the suite's folder all the same. */
function anchored(word: string, cwd: string): string {
  if (/^\.\.([/\\]|$)/.test(word)) return resolve(cwd, word);
  return process.platform === 'win32' && /\.\w+$/.test(word) && existsSync(resolve(cwd, word))
    ? resolve(cwd, word)
    : word;
}

interface Limits {
  readonly timeoutMs: number;
  readonly mostBytes: number;
  readonly ended: AbortSignal;
}

/** The bytes of the entry's output file. */
export async function runEntry(
  { command, cwd }: Command,
  input: Uint8Array,
  log: Log,
  limits: Limits,
): Promise<Buffer> {
  const { timeoutMs, mostBytes, ended } = limits;
  const group = startProcessGroup(
    command.map((word) => anchored(word, cwd)),
    (folder) => {
      onFile(folder, () => furnish(folder, cwd, input));
      const env = { PYTHONUNBUFFERED: '1', ...process.env, PWD: folder, SEGSIM_TOKEN: undefined };
      return { cwd: folder, env, stdio: ['ignore', 'pipe', 'pipe'] };
    },
  );
  for (const stream of [group.leader.stdout, group.leader.stderr])
    stream?.setEncoding('utf8').on('data', (text: string) => log.add(text));
  const end = endOf(group);
  ended.addEventListener('abort', group.destroy);
  try {
    const how = await Promise.race([end, sleep(timeoutMs, null, { ref: false })]);
    if (how === null) throw new ProgramFailure(`the entry did not finish within ${timeoutMs / 1000} s`, true);
    if (group.leader.exitCode !== 0)
      throw new ProgramFailure(`the entry ${how}`, false, group.leader.signalCode ?? undefined);
    const output = join(group.folder, 'outputs', FILE);
    const stats = statSync(output, { throwIfNoEntry: false });
    if (!stats?.isFile()) throw new ProgramFailure(`the entry wrote no outputs/${FILE} for inputs/${FILE}`);
    if (stats.size > mostBytes) throw new ProgramFailure(`the entry's outputs/${FILE} is far larger than the image`);
    return onFile(output, () => readFileSync(output));
  } finally {
    ended.removeEventListener('abort', group.destroy);
    group.destroy();
    await end;
  }
}
