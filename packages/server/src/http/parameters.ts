import { unescape } from 'node:querystring';
import { badRequest } from './http-error.ts';

export const decodeFormText = (text: string): string => unescape(text.replaceAll('+', ' '));

/** A query string or form. URLSearchParams decodes in JavaScript, which is slow for a node's facts. */
export class Parameters {
  private readonly pairs: readonly (readonly [string, string])[];

  constructor(readonly encoded: string) {
    this.pairs = encoded.split('&').map((pair) => {
      const at = pair.indexOf('=');
      return at === -1 ? [pair, ''] : [pair.slice(0, at), pair.slice(at + 1)];
    });
  }

  all(name: string): string[] {
    return this.pairs.filter(([key]) => key === name).map(([, value]) => decodeFormText(value));
  }

  /** An empty value counts as none. */
  get(name: string): string | undefined {
    return this.all(name).at(-1) || undefined;
  }

  /** The first choice is the default. */
  oneOf<const Choice extends string>(name: string, choices: readonly Choice[]): Choice {
    const value = this.get(name) ?? choices[0];
    const choice = choices.find((known) => known === value);
    if (choice === undefined) throw badRequest(`${name} must be one of ${choices.join(', ')}, not '${value}'`);
    return choice;
  }

  environment(): string {
    const name = this.get('environment');
    if (name === undefined) throw badRequest('An environment parameter must be specified');
    if (!/^\w+$/.test(name)) throw badRequest(`The environment must be purely alphanumeric, not '${name}'`);
    return name;
  }
}
