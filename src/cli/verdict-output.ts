import { appendFileSync } from 'node:fs';
import { verdictJunit, verdictMarkdown } from '../../reports/verdict-ci.js';
import { testText, type Tested } from '../../reports/verdict-text.js';
import { writeWhole } from '../base/files.js';
import { messageOf } from '../base/input-error.js';
import { EXIT, printJson, warn } from './output.js';
import type { VerdictFlags } from './verdict-flags.js';

/** Nobody asked for the summary, so a failure to write it changes no verdict. */
function addGithubSummary(verdict: Tested): void {
  const file = process.env.GITHUB_STEP_SUMMARY;
  try {
    if (file) appendFileSync(file, verdictMarkdown(verdict));
  } catch (error) {
    warn(`the GitHub summary was not written: ${messageOf(error)}`);
  }
}

/** Gives a verdict in each form that is wanted, and sets the exit code by it. */
export function printVerdict(verdict: Tested, { json, junit }: VerdictFlags): void {
  if (json) printJson(verdict);
  else console.log(testText(verdict));
  addGithubSummary(verdict);
  if (junit !== undefined) writeWhole(junit, verdictJunit(verdict, process.uptime()));
  process.exitCode = { pass: EXIT.done, fail: EXIT.failed, unsure: EXIT.noVerdict }[verdict.verdict];
}
