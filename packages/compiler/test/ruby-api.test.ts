import { expect, test } from 'vitest';
import { describeNeeding } from '../../../test/support/needs.ts';
import { scratch, writeFiles } from '../../../test/support/scratch.ts';
import { modern, rubySite } from './support/ruby-site.ts';

const TYPE = 'def type(text) Puppet::Pops::Types::TypeParser.singleton.parse(text) end';
const siteRunning = (code: string, settings = {}) =>
  rubySite(modern('run', `${TYPE}\ndef run\n${code}\nend`), settings);

describeNeeding(['ruby'], "Puppet's Ruby API", () => {
  // The results are Puppet 7.23's.
  const RESULTS = {
    "type('Optional[Integer[1, 5]]').type.then { |i| [i.from, i.to] }": [1, 5],
    "type('Integer[3]').then { |i| [i.from, i.to] }": [3, null],
    'type("Enum[b, a]").values': ['a', 'b'],
    "type('Tuple[String, Integer, 1, 4]').types.map(&:to_s)": ['String', 'Integer'],
    'closure_scope.catalog.resources.map { |resource| resource[:noop] }': [null, null, null],
    "type('Array').element_type.to_s": 'Any',
    "type('Sensitive').type.to_s": 'Any',
    "type('Struct[{a => String, Optional[b] => Integer}]').elements.map(&:name)": ['a', 'b'],
    "type('Array[Integer[1, 2]]').generalize.to_s": 'Array[Integer]',
    "Puppet::Util.uri_query_encode('a b/c,é~')": 'a%20b%2Fc%2C%C3%A9~',
    "Puppet::Util.uri_unescape('a%20b+%C3%A9')": 'a b+é',
    "SemanticPuppet::Version.parse('1.2.3-rc.1+b-5').then { |v| [v.patch, v.prerelease, v.build] }": [3, 'rc.1', 'b-5'],
    '%w[1.2 1.2.3].map { |text| SemanticPuppet::Version.valid?(text) }': [false, true],
    'Puppet::Pops::Lookup::HieraConfig.symkeys_to_string({ a: [{ b: 1 }] })': { a: [{ b: 1 }] },
    "[Puppet::FileSystem.dir_string('/a/b'), Puppet::FileSystem.dir_exist?('/no/b')]": ['/a', false],
    "[[0o606, false], [0o707, false], [0o2000, true]].map { |now| extend(Puppet::Util::SymbolicFileMode).symbolic_mode_to_int('u+rwX,g+rX,o-rwx', *now) }":
      [0o640, 0o750, 0o2750],
    "closure_scope.compiler.node.trusted_data['certname']": 'node.example.com',
  };

  test('helpers answer as they do in Puppet', () => {
    const calls = Object.keys(RESULTS).map((code) => `${JSON.stringify(code)} => ${code}`);
    expect(siteRunning(`{ ${calls.join(',\n')} }`).value('run()')).toEqual(RESULTS);
  });

  test('a function may turn strict off while it reads a variable', () => {
    const read = "(closure_scope['unset'] rescue 'raised')";
    const code = `Puppet[:strict] = :off\nquiet = ${read}\nPuppet[:strict] = :error\n[quiet, ${read}]`;
    expect(siteRunning(code, { strict: 'error' }).value('run()')).toEqual([null, 'raised']);
  });

  test("a module's file is read with its line endings", () => {
    const site = siteRunning(`path = Puppet::Parser::Files.find_file('kit/key', closure_scope.compiler.environment)
      Puppet::FileSystem.read_preserve_line_endings(path)`);
    site.write({ 'modules/kit/files/key': 'one\r\ntwo\n' });
    expect(site.value('run()')).toBe('one\r\ntwo\n');
  });

  test.each([
    ['Puppet.settings.dig(:vardir)', /Puppet::Settings#dig/],
    ['Puppet[:strict] = :off', /Leaving Puppet\[:strict\] changed/],
    ['Puppet[:vardir] = "/"', /Changing Puppet\[:vardir\]/],
    ['throw :no_such_key', /only a Hiera backend may/],
    ['type("Optional[a]").type', /The type inside Optional\['a'\]/],
    ['Puppet::FileSystem.exclusive_open("/x")', /Puppet::FileSystem\.exclusive_open/],
    ['Puppet.runtime[:http].get(URI("http://127.0.0.1"), options: { odd: 1 })', /The option :odd/],
  ])('%s is refused by name', (code, message) => {
    expect(siteRunning(code).failure('run()').message).toMatch(message);
  });
});

/** A compile blocks Node, so the server is a thread of the same Ruby. It echoes a request's head, or redirects. */
const SERVE = String.raw`
  serve = lambda do |tls: nil, redirect: nil|
    socket = TCPServer.new('127.0.0.1', 0)
    listener = tls ? OpenSSL::SSL::SSLServer.new(socket, tls) : socket
    Thread.new do
      client = listener.accept
      head = client.gets("\r\n\r\n")
      client.write("HTTP/1.1 #{redirect ? "302 Found\r\nLocation: #{redirect}" : '200 OK'}\r\n")
      client.write("Content-Length: #{head.size}\r\n\r\n#{head}")
      client.close
    rescue OpenSSL::SSL::SSLError
      nil
    end
    URI("http#{'s' if tls}://127.0.0.1:#{socket.addr[1]}/secret")
  end`;

const SELF_SIGNED = `
  key = OpenSSL::PKey::EC.generate('prime256v1')
  certificate = OpenSSL::X509::Certificate.new
  certificate.subject = certificate.issuer = OpenSSL::X509::Name.parse('/CN=127.0.0.1')
  certificate.not_before, certificate.not_after, certificate.public_key = Time.now - 60, Time.now + 600, key
  certificate.sign(key, 'SHA256')
  tls = OpenSSL::SSL::SSLContext.new.tap { |context| context.add_certificate(certificate, key) }`;

describeNeeding(['ruby'], "Puppet's HTTP client", () => {
  const get = (url: string) =>
    `Puppet.runtime[:http].get(${url}, headers: { 'X-Vault-Token' => 'hush' }, params: { q: 'a b' }).body`;

  test('sends headers and parameters, but no credentials to where it is redirected', () => {
    const site = siteRunning(`${SERVE}\n[${get('serve.()')}, ${get('serve.(redirect: serve.())')}]`);
    const [direct, redirected] = site.value('run()');
    expect(direct).toMatch(/^GET \/secret\?q=a%20b [^]*hush/);
    expect(redirected).toMatch(/^GET \/secret /);
    expect(redirected).not.toContain('hush');
  });

  test("trusts only the site's authority", () => {
    const folder = scratch();
    const names = ['localcacert', 'hostcrl', 'hostcert', 'hostprivkey'];
    const visible = Object.fromEntries(names.map((name) => [name, `${folder}/${name}`]));
    const code = `${SERVE}${SELF_SIGNED}
      File.write(Puppet[:localcacert], certificate.to_pem) if File.exist?('${folder}/trust')
      ${get('serve.(tls: tls)')}`;
    const site = siteRunning(code, { visible });
    expect(site.failure('run()').message).toMatch(/certificate verify failed/);
    writeFiles(folder, { trust: '' });
    expect(site.value('run()')).toMatch(/^GET \/secret/);
  });
});
