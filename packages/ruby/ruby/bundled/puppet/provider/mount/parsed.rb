# frozen_string_literal: true

# Changes the mount's own line of the table, and leaves every other byte alone.
Puppet::Type.type(:mount).provide(:parsed) do
  commands mountcmd: 'mount', umount: 'umount'

  fields = %i[device name fstype options dump pass]
  usual_table = '/etc/fstab'

  class << self
    def lines_of(table)
      File.exist?(table) ? File.read(table).lines : []
    end

    def mount_points
      mountcmd.scrub.scan(/ on (.*) type /).flatten
    end
  end

  # Nil for a line that is no entry. A space in a path is written `\040`.
  define_singleton_method(:entry_in) do |line|
    words = line.scrub.split
    next if words.size < 2 || words.first.start_with?('#')

    entry = fields.zip(words.map { |word| word.gsub(/\\(0[0-7]{2}|134)/) { Regexp.last_match(1).oct.chr } }).to_h.compact
    entry.merge(name: entry[:name].sub(%r{(?<=.)/+\z}, ''))
  end

  define_singleton_method(:instances) do
    (lines_of(usual_table).map { |line| entry_in(line) }.compact.map { |entry| entry[:name] } | mount_points).map { |name| new(name: name) }
  end

  (fields - [:name]).each do |field|
    define_method(field) { entry&.[](field) || :absent }
    define_method("#{field}=") { |_value| @stale = true }
  end

  define_method(:target) { resource.should(:target) || usual_table }

  def edited_files
    [target]
  end

  def mounted?
    self.class.mount_points.include?(name)
  end

  def ensure
    return mounted? ? :mounted : :unmounted if entry

    mounted? ? :ghost : :absent
  end

  # The table says what to mount, so it is written before mounting and after unmounting.
  def ensure=(wanted)
    umount(name) if %i[absent unmounted].include?(wanted) && mounted?
    rewrite(wanted == :absent ? nil : wanted_line)
    mountcmd(*(['--fstab', target] if resource.should(:target)), name) if wanted == :mounted && !mounted?
  end

  def flush
    rewrite(wanted_line) if @stale
  end

  def remount
    table = resource.should(:target) ? ['--fstab', target] : []
    return mountcmd(*table, '-o', 'remount', name) if resource[:remounts] == :true

    umount(name)
    mountcmd(*table, name)
  end

  private

  def position(lines)
    lines.rindex { |line| self.class.entry_in(line)&.fetch(:name) == name }
  end

  def entry
    lines = self.class.lines_of(target)
    position(lines)&.then { |index| self.class.entry_in(lines[index]) }
  end

  # Nothing, if the line already says it all.
  define_method(:wanted_line) do
    given = fields.map { |field| [field, resource[field]&.to_s] }.to_h.compact.reject { |_, text| text == 'absent' }
    wanted = { options: 'defaults', dump: '0', pass: '0' }.merge(entry.to_h).merge(given)
    missing = fields.find { |field| !wanted[field] }
    raise Puppet::Error, "Field '#{missing}' is required" if missing
    next :unchanged if wanted == entry

    "#{wanted.values_at(*fields).map { |text| text.gsub(/[\s\\]/) { |mark| format('\\%03o', mark.ord) } }.join("\t")}\n"
  end

  def rewrite(line)
    lines = self.class.lines_of(target)
    index = position(lines)
    return if line == :unchanged || !(index || line)

    lines[-1] += "\n" if !index && lines.last && !lines.last.end_with?("\n")
    lines[index || lines.size] = line
    PuppetShim::FileWriter.write(target, lines.join, 0o644)
  end
end
