import { expect, test } from 'vitest';
import { describeNeeding } from '../support/needs.ts';
import { project, SHOP } from './support.ts';

// Each line that starts with `+` is an example that must pass, and each with `-` one that must fail.
const SPECS = {
  'classes/shop': `describe 'shop' do
    + is_expected.to compile.with_all_deps
    - is_expected.to compile.and_raise_error(/./)
    + is_expected.to contain_class('shop').with_port(80)
    - is_expected.to contain_class('mall')
    - is_expected.not_to contain_package('shop')
    + is_expected.to contain_file('/etc/shop').with(owner: 'keeper', path: '/etc/shop').with_content(/port 80/).without_mode
    - is_expected.to contain_file('/etc/shop').with_owner('thief')
    - is_expected.to contain_file('/etc/shop').with_content(/port 81/)
    - is_expected.to contain_file('/etc/shop').without_owner
    - is_expected.to contain_file('/etc/shop').without_content(/port/)
    - is_expected.to contain_file('/etc/shop').with_mode('0644')
    + is_expected.to contain_file('/etc/shop').with_owner(->(owner) { owner.size == 6 })
    + is_expected.to contain_service('shop').only_with_ensure('running')
    - is_expected.to contain_file('/etc/shop').only_with(owner: 'keeper')
    + is_expected.to contain_file('/etc/shop').that_requires('Package[shop]').that_notifies('Service[shop]')
    + is_expected.to contain_service('shop').that_subscribes_to('File[/etc/shop]')
    + is_expected.to contain_file('/etc/shop/key').that_requires('File[/etc/shop]')
    - is_expected.to contain_package('shop').that_notifies('File[/etc/shop]')
    - is_expected.to contain_service('shop').that_comes_before('Package[shop]')
    - is_expected.to contain_service('shop').that_requires('Package[absent]')
    + is_expected.to have_resource_count(4).and have_file_resource_count(2).and have_class_count(1)
    - is_expected.to have_file_resource_count(1)
    - is_expected.to have_unique_values_for_all('file', 'mode')
    + expect(exported_resources).to contain_host('shop').with_ip('192.0.2.1')
    - is_expected.to contain_host('shop')
    + expect(param_value(catalogue, 'file', '/etc/shop', 'owner')).to eq('keeper')
    - verify_contents(catalogue, '/etc/shop', ['closed'])
    + expect(on_supported_os.keys).to eq(%w[debian-12-x86_64 rocky-9-x86_64])
    on_supported_os.each do |system, system_facts|
      context system do
        let(:facts) { system_facts }
        let(:pre_condition) { 'notify { "till $till": }' }
        + is_expected.to contain_file('/etc/shop').with_content("port 80 on #{facts[:os]['family']}").and contain_notify('till 3')
      end
    end
    context 'with a bare Optional' do
      let(:pre_condition) { 'define jar (Optional $value) {} jar { "one": value => 1 }' }
      + is_expected.to compile
    end
    context 'with a secret' do
      let(:params) { { secret: sensitive('$ame') } }
      + is_expected.to contain_file('/etc/shop/key').with_content(sensitive('$ame'))
      - is_expected.to contain_file('/etc/shop/key').with_content(sensitive('other'))
    end
    context 'with a wrong port' do
      let(:params) { { port: 0 } }
      + is_expected.to compile.and_raise_error(/evaluating a Resource Statement, Class\\[Shop\\]: parameter 'port' .* got Integer\\[0, 0\\]/)
      + expect { catalogue }.to raise_error(Puppet::PreformattedError, /expects a Shop::Port/)
      - is_expected.to compile.and_raise_error(/something else/)
      - is_expected.to compile
    end
    { 'Service[shop] -> Package[shop]' => /cycle/, 'file { "here": }' => /fully qualified/, 'exec { "ls": }' => /not qualified/ }.each do |code, fault|
      context code do
        let(:post_condition) { code }
        + expect { is_expected.to compile }.to raise_error(RSpec::Expectations::ExpectationNotMetError, fault)
      end
    end
    context 'with a node and its data' do
      let(:node) { 'till.example.com' }
      let(:environment) { 'market' }
      let(:hiera_config) { 'spec/fixtures/hiera.yaml' }
      let(:facts) { { nothing: nil } }
      let(:node_params) { { tier: 'gold' } }
      let(:trusted_facts) { { pp_role: 'seller' } }
      let(:trusted_external_data) { { rank: 1 } }
      let(:post_condition) { 'notify { [$facts[networking][hostname], $environment, $tier, $trusted[extensions][pp_role], $trusted[external][rank], $nothing =~ Undef].join(" "): }' }
      + is_expected.to contain_notify('till market gold seller 1 true').and contain_file('/etc/shop').with_owner('global')
    end
    context "without the module's data" do
      before { RSpec.configuration.disable_module_hiera = true }
      after { RSpec.configuration.disable_module_hiera = false }
      + is_expected.to compile.and_raise_error(/expects a value for parameter 'owner'/)
    end
    context 'with stubs and mocks' do
      let(:pre_condition) { 'function shop::twice($n) { 7 } notify { "\${shop::twice(1)} \${price()} \${shop::read(nowhere)}": message => Deferred(upcase, [late]) }' }
      before do
        Puppet::Parser::Functions.newfunction(:price, type: :rvalue) { |_| 'low' }
        allow(File).to receive(:read).and_call_original
        allow(File).to receive(:read).with('nowhere').and_return('mocked')
      end
      + is_expected.to contain_notify('7 low mocked').with_message('LATE')
    end
    context 'with what bunraku refuses' do
      let(:pre_condition) { 'inline_template("<%= Puppet::Indirector %>")' }
      - is_expected.to compile.and_raise_error(/./)
      - is_expected.to raise_error(/./)
    end
    context 'with a changed setting and a deferred secret' do
      before { Puppet[:cacrl] = '/crl' }
      let(:pre_condition) { 'notify { $settings::cacrl: message => Deferred(dig, [[Sensitive(late)], 0]) }' }
      + is_expected.to contain_notify('/crl').with_message(sensitive('late'))
    end
    context 'with a collector of exports' do
      let(:post_condition) { 'Host <<| |>>' }
      - is_expected.to contain_host('shop')
    end
    context "with stubs of Puppet 3's functions" do
      let(:pre_condition) { '$till = 5 notify { "\${shop_till()} \${md5(a)}": }' }
      + %i[shop_till md5].each { |name| Puppet::Parser::Functions.newfunction(name, type: :rvalue) { |_| 'stub' } }; is_expected.to contain_notify('stub stub')
      + is_expected.to contain_notify('5 0cc175b9c0f1b6a831c399e269772661')
      + require 'rspec-puppet-utils'; allow(MockFunction.new('shop_till')).to receive(:execute).and_return(9); is_expected.to contain_notify('9 0cc175b9c0f1b6a831c399e269772661')
    end
  end`,
  'defines/shelf': `describe 'shop::shelf' do
    let(:title) { 'top' }
    let(:params) { { items: ['jam', { 'tea' => 2 }], require: ref('Package', 'shop') } }
    let(:pre_condition) { 'package { "shop": }' }
    + is_expected.to compile.and contain_shop__shelf('top').with_require('Package[shop]')
    + is_expected.to contain_shelf('top').with_items([/ja/, { 'tea' => 2 }])
    - is_expected.to contain_shelf('top').with_items(['jam', { 'tea' => 3 }])
    - is_expected.to contain_shelf('top').with_items(['jam'])
    context 'alone' do
      let(:params) { {} }
      + is_expected.to contain_shelf('top').that_requires('Package[shop]')
    end
    context 'that its type refuses' do
      let(:title) { 'much too long' }
      + is_expected.to compile.and_raise_error(/Parameter name failed on Shelf.*too long/)
    end
  end`,
  'hosts/gate': `describe 'gate.example.com' do
    + is_expected.to contain_notify('from the site')
    - is_expected.to contain_class('shop')
  end`,
  'type_aliases/port': `describe 'Shop::Port' do
    + is_expected.to allow_values(1, 65_535)
    + is_expected.not_to allow_value('80')
    - is_expected.to allow_values(1, 0)
  end`,
  'functions/functions': `describe 'shop::twice' do
    + is_expected.to run.with_params(2).and_return(4)
    - is_expected.to run.with_params(2).and_return(5)
    - is_expected.to run.with_params(2).and_raise_error(/./)
    + is_expected.to run.with_params('2').and_raise_error(ArgumentError, /parameter 'n' expects an Integer value, got String/)
  end
  describe 'shop::read' do
    + is_expected.to run.with_params('').and_raise_error(IOError, 'no name')
    - is_expected.to run.with_params('').and_raise_error(ArgumentError)
    + is_expected.to run.with_params([1]).and_raise_error(ArgumentError, /parameter 'file' expects a String value, got Tuple/)
    + is_expected.to run.with_params.and_raise_error(ArgumentError, /expects 1 argument, got none/)
    + allow(subject.func).to receive(:content).and_return('a'); is_expected.to run.with_params('x').with_lambda { |text| text.upcase }.and_return('A')
    + expect(call_function('shop::twice', 4)).to eq(8)
  end
  describe 'shop::stack' do
    + is_expected.to run.with_params('a').and_raise_error(ArgumentError, /expects one of:\\n  \\(Array list\\)\\n    rejected: parameter 'list' expects an Array value/)
    + is_expected.to run.with_params(1, 2, 3).and_raise_error(ArgumentError, "'shop::stack' expects between 1 and 2 arguments, got 3")
    + is_expected.to run.with_params(sensitive('a'), String).and_return(true)
    + is_expected.to run.with_params([1]).and_raise_error(FrozenError)
  end
  describe 'shop_till' do
    let(:pre_condition) { '$till = 5' }
    + is_expected.to run.and_return(5)
    + call_function('create_resources', 'notify', { 'made' => {} }); expect(catalogue).to contain_notify('made')
    + allow(scope).to receive(:lookupvar).and_return(6); is_expected.to run.and_return(6)
  end
  describe('shop::absent') do
    - is_expected.to run.and_raise_error(/./)
  end`,
  'types/shelf': `describe 'shelf' do
    let(:title) { 'top' }
    + is_expected.to be_valid_type.with_provider(:wood).with_properties('items').with_parameters('name')
    - is_expected.to be_valid_type.with_properties('height')
    - is_expected.to be_valid_type.with_provider(:steel)
  end`,
  'unit/ruby': `describe Puppet::Type.type(:shelf).provider(:wood) do
    + allow(described_class).to receive(:stock).with('top').and_return('a b'); expect(Puppet::Type.type(:shelf).new(name: 'top').provider.items).to eq(%w[a b])
  end
  describe 'a catalog of Ruby types' do
    let(:shelf) { Puppet::Type.type(:shelf).new(name: 'top', items: ['jam']) }
    let(:run) { Puppet::Resource::Catalog.new { |catalog| catalog.add_resource(shelf) }.apply }
    + expect(shelf.provider).to receive(:items=).with(['jam']); expect([run.changed?, run.any_failed?]).to eq([[shelf], nil])
    + allow(shelf.provider).to receive(:items).and_return(['jam']); expect(run.changed?).to be_empty
    + allow(shelf.provider).to receive(:items=).and_raise('full'); expect(run).to be_any_failed
    - shelf[:require] = 'Shelf[low]'; run
  end
  describe "Puppet's API outside a catalog" do
    + expect(Puppet::Pops::Types::TypeParser.singleton.parse('Shop::Port').instance?(0)).to be(false)
    + scope = Puppet::Parser::Scope.new(Puppet::Parser::Compiler.new(Puppet::Node.new('a'))); scope['till'] = 2; expect(scope.function_shop_till([])).to eq(2)
    + expect(Puppet::Type.type(:package).provide(:crate, parent: :apt)).to be_purgeable
    - Puppet::Type.type(:package).new(name: 'a', provider: :apt).provider.install
    + seen = []; Puppet::Pops::Types::Iterable.on([1, 2]).each { |item| seen << item; raise StopIteration }; expect(seen).to eq([1])
    + Puppet::Util::Log.with_destination(Puppet::Test::LogCollector.new(logs = [])) { Puppet.info('a'); Puppet.warning('b') }; expect(logs.map(&:message)).to eq(['b'])
    + require 'rspec-puppet-utils'; expect(TemplateHarness.new('<%= @a %>').tap { |it| it.set('a', 1) }.run).to eq('1')
  end
  describe 'shop_open' do
    before { Facter.clear; allow(Facter::Core::Execution).to receive(:execute).with('door').and_return('open') }
    + expect(Facter.value(:shop_open)).to be(true)
    + allow(Facter.fact('os.family')).to receive(:value).and_return('Plan9'); expect(Facter.value('os.family')).to eq('Plan9')
    + allow(Facter.fact(:kernel)).to receive(:value).and_return('windows'); expect(Facter.value(:shop_open)).to be_nil
  end`,
};

const asSpec = (text: string) =>
  `require 'spec_helper'\n${text.replaceAll(/^ *([+-]) (.*)$/gm, (_, sign, body) => `it(${JSON.stringify(sign)}) { ${body} }`)}`;

describeNeeding(['rspec'], 'the API of rspec-puppet', () => {
  test('right expectations pass and wrong ones fail, also when they ran in a helper', async () => {
    const { report } = project({
      ...SHOP,
      ...Object.fromEntries(Object.entries(SPECS).map(([name, text]) => [`spec/${name}_spec.rb`, asSpec(text)])),
      'lib/puppet/functions/shop/stack.rb': `Puppet::Functions.create_function(:'shop::stack') do
        dispatch(:push) { param 'Array', :list }
        dispatch(:holds) { param 'Sensitive', :secret; param 'Type', :type }
        def push(list); list << 1; end
        def holds(secret, type); type.instance?(secret.unwrap); end
      end`,
      'spec/fixtures/hiera.yaml': 'version: 5\nhierarchy: [{name: all, path: all.yaml}]',
      'spec/fixtures/data/all.yaml': 'shop::owner: global',
      'spec/fixtures/manifests/site.pp': 'if $clientcert == "gate.example.com" { notify { "from the site": } }',
    });
    const { examples, status, stderr } = await report('--jobs', '2');
    expect(examples.length, stderr).toBeGreaterThanOrEqual(
      Object.values(SPECS)
        .join('\n')
        .match(/^ *[+-] /gm)!.length,
    );
    const surprises = examples.filter(
      ({ description, status }) => status !== (description === '+' ? 'passed' : 'failed'),
    );
    expect(surprises.map(({ id, line_number, exception }) => [id, line_number, exception?.message])).toEqual([]);
    // A wrong expectation fails for being wrong, not through a fault of the runner.
    const faults = examples.filter(({ exception }) => exception && !exception.class.includes('ExpectationNotMet'));
    expect(faults.map(({ exception }) => exception.class)).toEqual([
      'PuppetShim::Unsupported',
      'PuppetShim::Unsupported',
      'ArgumentError',
      'PuppetShim::Unsupported',
      'PuppetShim::Unsupported',
    ]);
    expect(status).toBe(1);
  }, 120_000);
});
