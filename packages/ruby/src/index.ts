export { RubyError, RubyProcess, rubyFolder, type Caller, type RubyOptions } from './ruby-process.ts';
export { plainCodec, Tagged, type RichCodec } from './tagged.ts';
export { plainDataKey } from './marshal-writer.ts';
