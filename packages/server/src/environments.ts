import type { EnvironmentLayout } from '@bunraku/compiler/layout';
import { Environments as SiteEnvironments } from '@bunraku/site/serving';
import { HttpError } from './http/http-error.ts';

export class Environments extends SiteEnvironments {
  /** One that a client named. Agents tell this refusal from a missing file by its words. */
  requested(name: string): EnvironmentLayout {
    const layout = this.find(name);
    if (!layout) throw new HttpError(404, `Could not find environment '${name}'`);
    return layout;
  }
}
