# frozen_string_literal: true

Puppet::Type.type(:selmodule).provide(:semodule) do
  commands semodule: 'semodule'

  # Listing takes seconds, so it is done once. Only an older semodule gives versions.
  def self.instances
    semodule('--list').lines.map(&:split).reject(&:empty?).map { |name, version| new(name: name, ensure: :present, version: version) }
  end

  def self.prefetch(resources)
    instances.each { |found| resources[found.name]&.provider = found }
  end

  def exists?
    get(:ensure) == :present
  end

  def create
    semodule('--install', resource[:selmodulepath])
  end

  def destroy
    semodule('--remove', name)
  end

  def syncversion
    resource.should(:syncversion) == :true && get(:version) == version_in_file ? :true : :false
  end

  def syncversion=(_wanted)
    create
  end

  # The policy that was loaded is not kept anywhere.
  def irreversible?
    exists?
  end

  private

  # A package's first section is the policy: a magic number, a label, five numbers, the name and the version.
  def version_in_file
    File.open(resource[:selmodulepath], 'rb') do |file|
      number = -> { file.read(4).to_s.unpack1('V') or raise Puppet::Error, "#{file.path} is cut short" }
      raise Puppet::Error, "#{file.path} is not a policy package" unless number.call == 0xF97CFF8F

      file.seek(Array.new(3) { number.call }.last + 4)
      file.seek(number.call + 20, IO::SEEK_CUR)
      Array.new(2) { file.read(number.call) }.last
    end
  end
end
