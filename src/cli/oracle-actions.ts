// What each subcommand of `oracle` does with its flags, and what it prints.
import { once } from 'node:events';
import { join } from 'node:path';
import { lazy } from '../base/collections.js';
import { counted } from '../base/text-table.js';
import type { JudgeOptions } from '../schemas/oracle.js';
import { EXIT, printJson, warn } from './output.js';
import { optionsOfFlags } from './values.js';

interface Flags {
  readonly json?: boolean;
  readonly out?: string;
}

const onMeasure: JudgeOptions['onMeasure'] = (earlier, later) =>
  console.error(`measuring ${later.case}: ${later.version} beside ${earlier.version}`);

const optionsOf = (flags: object): object => ({ ...optionsOfFlags({ ...flags, json: undefined }), warn, onMeasure });

const learning = lazy(() => import('../workflows/oracle/learn.js'));
const texts = lazy(() => import('../../reports/oracle/texts.js'));

export async function pairs(ledger: string, { out, ...flags }: Flags & { out: string }): Promise<void> {
  const table = await (await learning()).writePairs(ledger, out, optionsOf(flags));
  if (flags.json) return printJson(table);
  const { length } = table.rows;
  const consistent = table.rows.filter((row) => row.class === 'consistent').length;
  console.log(`${out}: ${counted(length, 'pair')}, ${consistent} consistent and ${length - consistent} not.`);
}

export async function train(input: string, flags: Flags): Promise<void> {
  const { trainOracle, pageBeside } = await learning();
  const { model, ...result } = await trainOracle(input, optionsOf(flags));
  if (flags.json) return printJson(result);
  console.log((await texts()).modelReport(model));
  if (flags.out !== undefined) console.log(`Model: ${flags.out}\nPage: ${pageBeside(flags.out)}`);
}

export async function show(file: string, { out, json }: Flags): Promise<void> {
  const model = (await learning()).showOracle(file, { out });
  model.doubts.forEach((doubt) => warn(doubt));
  if (json) return printJson(model);
  console.log((await texts()).modelReport(model));
}

export async function study(input: string, flags: Flags & { out: string }): Promise<void> {
  const onSet = (label: string): void => console.error(`validating set ${label}`);
  const result = await (await learning()).studyOracles(input, { ...optionsOf(flags), onSet });
  if (flags.json) return printJson(result);
  console.log(`${(await texts()).studyText(result)}\n\nPage: ${join(flags.out, 'study.html')}`);
}

export async function judge(ledger: string, flags: Flags & JudgeOptions & { passRate: number }): Promise<void> {
  const { judgeVersion } = await import('../workflows/oracle/judge.js');
  const { model, candidate } = flags;
  const judgement = await judgeVersion(ledger, { ...optionsOf(flags), model, candidate });
  process.exitCode = { correct: EXIT.done, incorrect: EXIT.failed, unknown: EXIT.noVerdict }[judgement.verdict];
  if (flags.json) return printJson(judgement);
  console.log((await texts()).judgementText(judgement, candidate, flags.passRate));
  if (judgement.verdict !== 'unknown') return;
  console.log(`${flags.write ? 'Now' : 'Run this again with --write, and'} "segsim oracle review" shows just those.`);
}

export async function agreement(ledger: string, flags: Flags & { model?: string }): Promise<void> {
  const { reviewerAgreement } = await import('../workflows/oracle/judge.js');
  const comparison = await reviewerAgreement(ledger, optionsOf(flags));
  if (flags.json) return printJson(comparison);
  const { agreementText } = await import('../../reports/oracle/agreement-text.js');
  console.log(agreementText(comparison, flags.model !== undefined));
}

export async function review(input: string, flags: Flags): Promise<void> {
  const { reviewMasks } = await import('../workflows/oracle/review.js');
  const { close, ...server } = await reviewMasks(input, optionsOf(flags));
  const { url, ledger, masks } = server;
  if (flags.json) printJson(server);
  else if (masks === 0) console.log(`${ledger} has no open mask. With --all, you can look at the judged ones again.`);
  else
    console.log(`${url}\n${counted(masks, 'mask')} to judge. Each verdict is saved to ${ledger} at once; Ctrl+C ends.`);
  if (masks > 0) await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  await close();
}

export async function add(run: string, ledger: string, { json, ...flags }: Flags): Promise<void> {
  const { addRunToLedger } = await import('../workflows/oracle/add-run.js');
  const added = addRunToLedger(run, ledger, optionsOfFlags(flags));
  if (json) return printJson(Object.fromEntries(added));
  for (const [version, masks] of added)
    console.log(`${ledger}: added ${counted(masks, 'mask')} as version "${version}".`);
  if (added.size === 0) console.log(`${ledger}: there was nothing new to add.`);
}
