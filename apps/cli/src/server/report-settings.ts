import type { ReportSettings } from '@bunraku/site/reporting';
import { problem } from '@bunraku/values';
import type { Settings } from '../settings/settings.ts';

/** The message leaves the text out, since it may hold a password. */
function urlOf(name: string, text: string): URL {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text);
  throw problem('bad-setting', `The setting ${name} must be an http:// or https:// URL`);
}

export function reportSettings(settings: Settings, secureContext: ReportSettings['secureContext']): ReportSettings {
  const [processors, webhook] = [settings.get('reports'), settings.get('failure_webhook')];
  const odd = processors.find((name) => !/^[\w-]+$/.test(name));
  if (odd !== undefined) throw problem('bad-setting', `'${odd}' in the setting reports is not the name of a processor`);
  return {
    processors,
    reportUrl: processors.includes('http') ? urlOf('reporturl', settings.get('reporturl')) : undefined,
    failureWebhook: webhook === undefined ? undefined : urlOf('failure_webhook', webhook),
    timeoutSeconds: settings.get('report_timeout'),
    secureContext,
  };
}
