// A finding's replay command, as the options of `segsim.replay` and, for an editor object, as that call in Python.
import { Command } from 'commander';
import { split } from 'shlex';
import { define, replayOptionsOf, type ReplayFlags } from '../cli/commands/replay.js';
import { PYTHON } from '../editing/kinds/python.js';
import type { Finding, Verdict } from '../gate/verdict.js';

function literal(value: unknown): string {
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  return `{${Object.entries(value)
    .map(([key, each]) => `${literal(key)}: ${literal(each)}`)
    .join(', ')}}`;
}

function forPython(finding: Finding): Finding & { replay_options: object | null } {
  if (finding.replay === null) return { ...finding, replay_options: null };
  const command = new Command().exitOverride();
  define(command);
  command.action(() => {}).parse(split(finding.replay).slice(2), { from: 'user' });
  const { run, editor, ...options } = {
    ...replayOptionsOf(command.args[0], command.opts<ReplayFlags>()),
    out: undefined,
  };
  if (!editor?.startsWith(PYTHON)) return { ...finding, replay_options: { run, editor, ...options } };
  const given = Object.entries(options).flatMap(([key, value]) =>
    value === undefined ? [] : `${key}=${literal(value)}`,
  );
  const replay = `segsim.replay(${[literal(run), 'editor=editor', ...given].join(', ')})`;
  return { ...finding, replay, replay_options: { run, editor, ...options } };
}

export const withPythonReplays = <Judged extends Verdict>(verdict: Judged): Judged => ({
  ...verdict,
  findings: verdict.findings.map(forPython),
  improvements: verdict.improvements.map(forPython),
});
