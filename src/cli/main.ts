#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { VERSION } from '../base/package.js';
import { COMMANDS } from './command-list.js';

const program = new Command('segsim')
  .description('A simulated user that regression-tests tools for correcting 3D medical segmentations.')
  .version(VERSION)
  .exitOverride();

// Only the command that is named is loaded, and its workflow only when it runs, which keeps the start quick.
const named = process.argv.slice(2).find((word) => Object.hasOwn(COMMANDS, word));
for (const [name, description] of Object.entries(COMMANDS)) {
  const command = program.command(name).description(description);
  if (name === named) ((await import(`./commands/${name}.js`)) as { define(command: Command): void }).define(command);
}

// A reader such as `head` may close the pipe early.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}

try {
  await program.parseAsync();
} catch (thrown) {
  // Commander also throws once it has printed the help or the version.
  if (!(thrown instanceof CommanderError && thrown.exitCode === 0)) {
    (await import('./refusal.js')).printRefusal(thrown, process.argv.includes('--json'));
  }
}
