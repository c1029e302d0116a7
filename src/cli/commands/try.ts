import type { Command } from 'commander';
import type { TryOptions } from '../../schemas/try.js';
import { warn } from '../output.js';
import { addCaseAndEditorFlags, addScoreFlags, caseAndEditorOptionsOf, type SuiteFlags } from '../suite-flags.js';
import { wholeNumberFrom } from '../values.js';

interface Flags
  extends Omit<SuiteFlags, 'seed'>, Pick<TryOptions, 'name' | 'out' | 'regressions' | 'port' | 'images' | 'seed'> {
  readonly showReference?: boolean;
  readonly json?: boolean;
}

async function sit(suite: string | undefined, flags: Flags): Promise<void> {
  const { tryEditor } = await import('../../workflows/try.js');
  const { printRun } = await import('../run-output.js');
  const { name, out, regressions, port, images, seed, json } = flags;
  const ending = new AbortController();
  const onReady: TryOptions['onReady'] = ({ url, folder }) => {
    // A second Ctrl-C finds no listener, and ends the process at once.
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => ending.abort());
    const say = json ? console.error : console.log;
    say(
      `${url}\nEach step is saved to ${folder} at once. Ctrl-C ends the sitting, and the same command goes on with it.`,
    );
  };
  const result = await tryEditor({
    ...caseAndEditorOptionsOf(suite, flags),
    ...{ name, out, regressions, port, images, seed, warn, onReady },
    show_reference: flags.showReference,
    signal: ending.signal,
  });
  if (result.trials.length > 0 || json) printRun(result, json);
  else console.log('Nothing was drawn.');
}

export function define(command: Command): void {
  command.argument('[suite]', 'a suite file; flags override it, and its users are left out');
  addCaseAndEditorFlags(command)
    .optionsGroup('The sitting:')
    .option('--name <name>', "the person's name in the results (default: person)")
    .option('--show-reference', 'show the reference and Dice (default: neither reaches the browser)')
    .option('--steps <n>', "the most strokes on one case (default: the suite's, or 50)", wholeNumberFrom(1))
    .option('--seed <n>', "the editor's seed (default: the suite's first, or 0)", wholeNumberFrom(0));
  addScoreFlags(command)
    .optionsGroup('Options:')
    .option('--out <dir>', 'the run folder, new or to go on in (default: under segsim-runs)')
    .option('--regressions <suite>', 'where strokes that went wrong are saved (default: regressions.yaml)')
    .option('--port <n>', 'on 127.0.0.1 (default: any free one)', wholeNumberFrom(0, 65535))
    .option('--no-images', 'keep all image data out of the report')
    .option('--json', 'print the result as JSON when the sitting ends')
    .action(sit);
}
