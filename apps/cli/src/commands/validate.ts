import { validatePaths, type Validation } from '@bunraku/compiler/validate';
import { diskHost } from '@bunraku/host/disk';
import { logEntryOf, problem } from '@bunraku/values';
import { defineCommand } from '../shell/command.ts';
import { workingCompilerSettings } from '../site/compiler-settings.ts';
import { counted, print } from '../terminal/output.ts';

function toJson({ checked, diagnostics }: Validation): string {
  const problems = diagnostics.map(({ severity, code, message, place, hint }) => {
    return { severity, code, message, file: place?.file, line: place?.line, column: place?.column, hint };
  });
  return JSON.stringify({ checked, problems }, undefined, 2);
}

function summary({ checked, diagnostics }: Validation, errors: number): string {
  const files = `${counted(checked.manifests, 'manifest')}, ${counted(checked.templates, 'template')}`;
  const outcome = `${counted(errors, 'error')}, ${counted(diagnostics.length - errors, 'warning')}`;
  return `Checked ${files} and ${counted(checked.data, 'data file')}: ${outcome}`;
}

export default defineCommand({
  description: 'Folders are searched for manifests, EPP and ERB templates and Hiera data. Exits 1 if any has an error.',
  arguments: 'PATH...',
  options: { 'render-as': { choices: ['text', 'json'], doc: 'The format; text by default.' } },
  settings: ['strict', 'environment', 'environmentpath', 'modulepath'],
  section: 'server',
  examples: ['bunraku validate .', 'bunraku validate manifests/site.pp data --render-as json'],
  run({ args, options, settings, log }) {
    const validation = validatePaths(args, settings.get('environment'), workingCompilerSettings(settings), diskHost);
    const { checked, diagnostics } = validation;
    if (checked.manifests + checked.templates + checked.data + diagnostics.length === 0) {
      throw problem('nothing-to-check', `Found no manifests, templates or Hiera data in ${args.join(', ')}`);
    }
    const errors = diagnostics.filter(({ severity }) => severity === 'error').length;
    if (options['render-as'] === 'json') print(toJson(validation));
    else {
      for (const diagnostic of diagnostics) log(logEntryOf(diagnostic));
      print(summary(validation, errors));
    }
    return errors > 0 ? 1 : 0;
  },
});
