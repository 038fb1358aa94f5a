import { RubyProcess } from '@bunraku/ruby';
import { DiagnosticError, errorDiagnostic, warningDiagnostic, type Diagnostic, type Source } from '@bunraku/values';

/** Checks ERB templates in one Ruby, which starts with the first that has a tag. */
export class ErbChecker {
  /** How many were passed over for want of Ruby. */
  unchecked = 0;

  private ruby: RubyProcess | undefined;

  check(source: Source): Diagnostic[] {
    if (!source.text.includes('<%')) return [];
    if (this.unchecked > 0) return (this.unchecked++, []);
    try {
      if (!this.ruby?.isRunning) this.ruby = new RubyProcess({ script: 'check_erb.rb', neededBy: 'Checking ERB' });
    } catch (error) {
      if (!(error instanceof DiagnosticError) || error.diagnostic.code !== 'ruby-missing') throw error;
      this.unchecked++;
      const { message, hint } = error.diagnostic;
      return [warningDiagnostic('ruby-missing', `No ERB template is checked. ${message}`, { hint })];
    }
    const found = this.ruby.call('check', [source.text]) as [number, string] | null;
    if (found === null) return [];
    // A block that is never ended is noticed past the last line.
    const line = Math.max(1, Math.min(found[0], source.lineAt(source.text.length - 1)));
    return [errorDiagnostic('erb-syntax-error', `Invalid ERB: ${found[1]}`, { at: { file: source.path, line } })];
  }

  close(): void {
    this.ruby?.close();
  }
}
