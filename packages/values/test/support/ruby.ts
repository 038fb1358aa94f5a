import { execFileSync } from 'node:child_process';
import { DiagnosticError, toJson } from '../../src/index.ts';

export const FAILED = '<failed>';

/** What a Ruby block gives for each list of arguments; FAILED where it raises. */
export function askRuby(block, cases) {
  const program = `
    block = proc { ${block} }
    answers = JSON.parse(STDIN.read).map { |arguments| block.call(*arguments) rescue '${FAILED}' }
    puts JSON.generate(answers)`;
  const options = { input: toJson(cases), encoding: 'utf8', maxBuffer: 2 ** 28 };
  return JSON.parse(execFileSync('ruby', ['-W0', '-EUTF-8', '-rjson', '-e', program], options));
}

/** The cases for which `ours` and the Ruby block disagree, with both answers. */
export function disagreements(block, ours, cases) {
  const expected = askRuby(block, cases);
  return cases.flatMap((args, index) => {
    let actual;
    try {
      actual = ours(...args);
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      actual = FAILED;
    }
    const [theirs, mine] = [expected[index], actual].map((answer) => JSON.stringify(answer));
    return theirs === mine ? [] : [`${toJson(args)}: Ruby ${theirs}, ours ${mine}`];
  });
}
