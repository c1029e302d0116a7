import { Option, type Command } from 'commander';
import type { Language } from '../../schemas/init.js';
import { printJson } from '../output.js';

export function define(command: Command): void {
  const languages: Language[] = ['typescript', 'python'];
  command
    .argument('[folder]', 'where to write them', '.')
    .addOption(new Option('--language <name>', "the editor's language").choices(languages).default('typescript'))
    .addOption(new Option('--python', 'short for --language python').implies({ language: 'python' }))
    .option('--json', 'print the result as JSON')
    .action(async (folder: string, { language, json }: { language: Language; json?: boolean }) => {
      const [{ init }, { quote }] = await Promise.all([import('../../workflows/init.js'), import('shlex')]);
      const { files, editor } = init(folder, language);
      if (json) return printJson({ files, editor });
      const next = [`segsim check-editor ${quote(editor)}`, 'segsim run suite.yaml'];
      if (language === 'python') next.push('pytest --segsim-update   # needs the Python package');
      if (folder !== '.') next.unshift(`cd ${quote(folder)}`);
      console.log(`Wrote ${files.join(', ')}. Next:\n\n  ${next.join('\n  ')}`);
    });
}
