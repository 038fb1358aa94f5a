import type { KeyKind } from '@bunraku/pki';
import type { AuthoritySettings } from '@bunraku/pki/ca';
import type { Settings } from '../settings/settings.ts';

export const keyKind = (settings: Settings): KeyKind =>
  settings.get('key_type') === 'ec' ? { type: 'ec' } : { type: 'rsa', bits: settings.get('keylength') };

export const alternativeNames = (settings: Settings): string[] =>
  settings.get('dns_alt_names').map((name) => name.replace(/^(DNS|IP):/, ''));

export const authoritySettings = (settings: Settings): AuthoritySettings => ({
  certificateSeconds: settings.get('ca_ttl'),
  allowAlternativeNames: settings.get('allow_subject_alt_names'),
  allowAuthorizationExtensions: settings.get('allow_authorization_extensions'),
});
