/** What Puppet Server's own `conf.d` says. It wins over `puppet.conf`. */
import fs from 'node:fs';
import path from 'node:path';
import { errorDiagnostic, Hash, readSource, rubyString, Source, type Diagnostic, type Value } from '@bunraku/values';
import { parseHocon } from '@bunraku/values/hocon';

export interface PuppetServer {
  /** Under the names of our settings. */
  readonly settings: Readonly<Record<string, string>>;
  /** False on a compiler, which leaves certificates to another server. */
  readonly hasAuthority: boolean;
  readonly unsupported: readonly Diagnostic[];
}

const SETTING_OF: Readonly<Record<string, string>> = {
  'jruby-puppet.master-conf-dir': 'confdir',
  'jruby-puppet.master-code-dir': 'codedir',
  'jruby-puppet.master-var-dir': 'vardir',
  'jruby-puppet.server-conf-dir': 'confdir',
  'jruby-puppet.server-code-dir': 'codedir',
  'jruby-puppet.server-var-dir': 'vardir',
  'webserver.ssl-host': 'bind',
  'webserver.ssl-port': 'serverport',
  'certificate-authority.allow-subject-alt-names': 'allow_subject_alt_names',
  'certificate-authority.allow-authorization-extensions': 'allow_authorization_extensions',
};

const UNSUPPORTED: Readonly<Record<string, string>> = {
  'webserver.port': 'TLS always ends at the server, so it has no port for plain HTTP',
  'jruby-puppet.use-legacy-auth-conf': 'The auth.conf of Puppet 6 and before is not read',
};

const EVERY_ADDRESS = ['0.0.0.0', '::', '[::]'];

function filesIn(folder: string, ending: string): string[] {
  const names = fs.existsSync(folder) ? fs.readdirSync(folder).sort() : [];
  return names.filter((name) => name.endsWith(ending)).map((name) => path.join(folder, name));
}

/** The stock files use substitutions for paths of gems. They are kept as text, and refused where they would count. */
function readHocon(file: string): Hash {
  const quoted = readSource(file).text.replaceAll(/"(?:[^"\\\n]|\\.)*"|(\$\{[^}"\n]*\})/g, (whole, bare?: string) =>
    bare === undefined ? whole : `"${bare}"`,
  );
  return parseHocon(new Source(file, quoted));
}

const valueAt = (document: Hash, key: string): Value | undefined =>
  key
    .split('.')
    .reduce<Value | undefined>((held, step) => (held instanceof Hash ? held.get(step) : undefined), document);

const isAuthorityDisabled = (folder: string): boolean =>
  filesIn(path.join(folder, 'services.d'), '.cfg').some((file) =>
    /^\s*[\w.]+\.certificate-authority-disabled-service\//m.test(readSource(file).text),
  );

/** `folder` holds `conf.d`. */
export function readPuppetServer(folder: string): PuppetServer {
  const settings: Record<string, string> = {};
  const unsupported: Diagnostic[] = [];
  for (const file of filesIn(path.join(folder, 'conf.d'), '.conf')) {
    const document = readHocon(file);
    const refuse = (message: string): number =>
      unsupported.push(errorDiagnostic('unsupported-setting', message, { at: { file } }));
    for (const [key, name] of Object.entries(SETTING_OF)) {
      const text = rubyString(valueAt(document, key) ?? '');
      if (text.includes('${')) refuse(`A substitution in ${key} is not supported`);
      else if (text !== '' && !EVERY_ADDRESS.includes(text)) settings[name] = text;
    }
    for (const [key, reason] of Object.entries(UNSUPPORTED)) if (valueAt(document, key)) refuse(`${reason} (${key})`);
    if (!document.has('authorization')) continue;
    if (settings.authconfig === undefined) settings.authconfig = file;
    else refuse(`Access rules must all be in one file, and ${settings.authconfig} has some too`);
  }
  return { settings, hasAuthority: !isAuthorityDisabled(folder), unsupported };
}
