import { Command, Option } from 'commander';
import * as settings from '../../oracles/learned/settings.js';
import { addMaskOptions } from '../mask-options.js';
import { add, agreement, judge, pairs, review, show, study, train } from '../oracle-actions.js';
import { numberFrom, positiveNumber, wholeNumberFrom } from '../values.js';

const { TRAINING_DEFAULTS, JUDGING_DEFAULTS } = settings;

const choice = (flags: string, help: string, names: readonly string[], preset: string | readonly string[]): Option =>
  new Option(flags, help).choices(names).default(preset);

/** A ledger's masks are all of one kind, so there is no label of the segmentation's own. */
function readingMasks(command: Command): Command {
  for (const option of addMaskOptions(new Command()).options)
    if (option.long !== '--seg-label') command.addOption(option);
  return command;
}

const measuring = (command: Command): Command =>
  readingMasks(command)
    .option('--odet-exponent <n>', 'the exponent of sodi and sudi (default: 2)', positiveNumber)
    .option('--odet-scale <mm>', 'their scale (default: the largest distance that enters odi or udi)', positiveNumber);

const learner = (command: Command): Command =>
  measuring(command)
    .argument('<input>', 'a ledger, or a CSV or ARFF table of numbers with the class last')
    .option('--min-leaf <n>', 'the fewest rows for a leaf or rule (default: 4; a forest chooses)', wholeNumberFrom(1))
    .option('--seed <n>', 'decides the folds', wholeNumberFrom(0), TRAINING_DEFAULTS.seed);

const attributesFlag = (): Option =>
  choice('--attributes <family>', 'the measures', settings.FAMILY_NAMES, TRAINING_DEFAULTS.attributes);

const precisionFlag = (): Option =>
  new Option('--precision <share>', 'abstain as needed for this share of the verdicts to be right').argParser(
    numberFrom(...settings.PRECISION_RANGE),
  );

const judging = (command: Command): Command =>
  readingMasks(command)
    .addOption(
      new Option('--policy <name>', 'which earlier versions decide (default: majority)').choices(settings.POLICIES),
    )
    .addOption(precisionFlag())
    .option(
      '--max-error <share>',
      `or else: distrust a rule that erred more often (default: ${JUDGING_DEFAULTS.maxError})`,
      numberFrom(0, 1),
    );

export function define(oracle: Command): void {
  const LEDGER = 'a CSV with the columns case, version, mask and verdict';
  const MODEL = "a model's file, or paper";

  measuring(oracle.command('pairs').description("measure each pair of a case's judged versions"))
    .argument('<ledger>', LEDGER)
    .requiredOption('--out <table>', 'a .csv or .arff file')
    .addOption(attributesFlag())
    .action(pairs);

  learner(oracle.command('train').description('learn a model, and cross-validate it'))
    .option('--out <model>', 'a .json file; its page is written beside it')
    .addOption(choice('--learner <name>', 'the learner', settings.LEARNER_NAMES, TRAINING_DEFAULTS.learner))
    .addOption(attributesFlag())
    .addOption(precisionFlag())
    .addOption(choice('--select <method>', 'how to select among them', settings.SELECTIONS, TRAINING_DEFAULTS.select))
    .action(train);

  oracle
    .command('show')
    .description("print a model's tree or rules")
    .argument('<model>', MODEL)
    .option('--out <page>', 'write its page to this .html file')
    .action(show);

  learner(oracle.command('study').description('compare sets of attributes, and learners'))
    .option('--out <folder>', 'for the page, the table and the plots', 'oracle-study')
    .addOption(choice('--learners <names...>', 'the learners', settings.LEARNER_NAMES, settings.RULE_LEARNER_NAMES))
    .addOption(choice('--attributes <families...>', 'the measures', settings.FAMILY_NAMES, settings.PAPER_FAMILY_NAMES))
    .action(study);

  judging(oracle.command('judge').description('judge a version by the verdicts on earlier ones'))
    .argument('<ledger>', LEDGER)
    .requiredOption('--model <model>', MODEL)
    .requiredOption('--candidate <version>', 'the version to judge')
    .option(
      '--pass-rate <share>',
      'the share of cases that must be correct',
      numberFrom(0, 1),
      JUDGING_DEFAULTS.passRate,
    )
    .option('--write', "record the oracle's verdicts in the ledger")
    .action(judge);

  judging(oracle.command('agreement').description('show how far reviewers agree, and the oracle with them'))
    .argument('<ledger>', LEDGER)
    .option('--model <model>', "a model to judge each reviewed mask (default: the oracle's verdicts in the ledger)")
    .action(agreement);

  readingMasks(oracle.command('review').description('give verdicts in a browser'))
    .argument('<input>', 'a ledger, or a run folder')
    .option('--ledger <file>', "for a run: the ledger to add it to (default: ledger.csv in the run's folder)")
    .option('--candidate <version>', 'only this version')
    .option('--all', 'masks that have a verdict too, as for a second opinion')
    .option('--by <name>', "the reviewer's name, for the ledger")
    .option('--port <n>', 'on 127.0.0.1 (default: any free one)', wholeNumberFrom(0, 65535))
    .addOption(new Option('--lost <choice>', 'for verdicts that the ledger has lost').choices(['restore', 'forget']))
    .action(review);

  oracle
    .command('add')
    .description("put a run's masks into a ledger")
    .argument('<run>', 'a run folder')
    .argument('<ledger>', 'the ledger, which is made if need be')
    .option('--as <version>', "the version's name (default: that of the run's folder)")
    .option('--steps <list>', 'such as 0,2,5 (default: the last)', (text) => text.split(',').map(wholeNumberFrom(0)))
    .option('--with-reference', 'add the references too, as a version that is correct')
    .action(add);

  for (const command of oracle.commands) command.option('--json', 'print JSON');
}
