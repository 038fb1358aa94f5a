# frozen_string_literal: true

# The files are read anew for each repository, since a package earlier in the run may have brought or changed them.
Puppet::Type.type(:yumrepo).provide(:inifile) do
  class << self
    def main_files
      %w[/etc/yum.conf /etc/dnf/dnf.conf].select { |path| File.file?(path) }.uniq { |path| File.realpath(path) }
    end

    def read(path)
      Puppet::Util::IniConfig::PhysicalFile.new(path, destroy_empty: path.end_with?('.repo')).tap(&:read)
    end

    def folders
      named = main_files.map { |path| read(path).get_section('main')&.[]('reposdir') }.compact.first
      (named&.split(/[\s,]+/) || %w[/etc/yum.repos.d /etc/yum/repos.d]).select { |folder| File.directory?(folder) }
    end

    def paths
      main_files + folders.flat_map { |folder| Dir.glob('*.repo', base: folder).sort.map { |file| "#{folder}/#{file}" } }
    end

    def instances
      (paths.flat_map { |path| read(path).sections.map(&:name) } - ['main']).map { |name| new(name: name) }
    end
  end

  (resource_type.validproperties - [:ensure]).each do |property|
    key = property == :descr ? 'name' : property.to_s
    define_method(property) { section[key] || :absent }
    define_method("#{property}=") { |value| section[key] = (value.to_s unless value == :absent) }
  end

  def edited_files
    [home, wanted_path].compact.uniq
  end

  # One that is in another file than its `target` is moved by creating it.
  def exists?
    !home.nil? && (resource.deleting? || home == wanted_path)
  end

  def create
    old = section if home
    @section = file_at(wanted_path).add_section(name)
    @section.mark_dirty
    old&.entries&.each { |entry| @section.add_line(entry) }
    old&.destroy = true
    resource.properties.each { |property| send("#{property.name}=", property.should) if property.name != :ensure && property.should }
  end

  def destroy
    section.destroy = true
  end

  def flush
    files.to_a.reverse_each do |path, file|
      is_new = !File.exist?(path)
      file.store
      File.chmod(0o644, path) if is_new
    end
  end

  private

  def files
    @files ||= {}
  end

  def file_at(path)
    files[path] ||= self.class.read(path)
  end

  # The file that has the repository now.
  def home
    @home ||= self.class.paths.find { |path| File.binread(path).include?("[#{name}]".b) && self.class.read(path).get_section(name) }
  end

  def section
    @section ||= file_at(home).get_section(name)
  end

  def wanted_path
    target = resource[:target] unless resource[:target].to_s == 'absent'
    return home if home && !target

    folders = self.class.folders
    return self.class.main_files.first || '/etc/yum.conf' if folders.empty?

    folder = target && folders.include?(File.dirname(target)) ? File.dirname(target) : folders.last
    "#{folder}/#{File.basename(target || name, '.repo')}.repo"
  end
end
