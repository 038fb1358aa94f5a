import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { RubyError, RubyProcess } from '@bunraku/ruby';
import { problem, type DiagnosticError } from '@bunraku/values';

/** The bundle has the Ruby files beside it. */
export const specRubyFolder = (): string =>
  fileURLToPath(new URL(import.meta.url.endsWith('.ts') ? '../../ruby' : 'spec-ruby', import.meta.url));

export const startSpecRuby = (): RubyProcess =>
  new RubyProcess({ script: path.join(specRubyFolder(), 'main.rb'), gems: true, prints: true, neededBy: 'Testing' });

export const missingGem = (gem: string): DiagnosticError =>
  problem(
    'gem-missing',
    `${gem === 'rspec' ? 'Specs need RSpec' : "Each system's facts come from facterdb"}, which is not installed`,
    {
      hint: `Run 'gem install ${gem}', or 'apt install ${gem === 'rspec' ? 'ruby-rspec' : gem}'. Puppet, Facter and rspec-puppet are not needed.`,
    },
  );

export const withGemNamed = (error: unknown): unknown =>
  error instanceof RubyError && error.className === 'Bunraku::Spec::MissingGem' ? missingGem(error.message) : error;
