import { isArray, rubyString, type Value } from '@bunraku/values';
import { ParameterReader } from './parameter-reader.ts';
import type { Provider, ProviderContext, Resource } from './provider.ts';

interface NotifySpec {
  readonly resource: Resource;
  readonly message: Value;
  readonly withPath: boolean;
}

export const notifyProvider = (context: ProviderContext): Provider<NotifySpec> => ({
  validate: (resource) => {
    const { parameters } = resource;
    const given = parameters.get('message') ?? parameters.get('name') ?? resource.title;
    // Like any property with a list of values, it takes the first.
    const message = isArray(given) ? (given[0] ?? null) : given;
    return { resource, message, withPath: new ParameterReader(resource).boolean('withpath') ?? false };
  },
  plan: ({ resource, message, withPath }) => {
    const apply = (): void => {
      const text = resource.sensitive.has('message') ? 'Sensitive [value redacted]' : rubyString(message);
      if (withPath) resource.log(resource.loglevel, text, 'message');
      else context.log({ level: resource.loglevel, message: text });
    };
    const isSilent = message === null || message === false;
    return {
      changes: isSilent ? [] : [{ property: 'message', before: 'absent', after: message, apply }],
      undo: () => [],
    };
  },
});
