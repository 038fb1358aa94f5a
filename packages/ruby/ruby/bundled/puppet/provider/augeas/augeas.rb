# frozen_string_literal: true

require_relative '../../../augeas_language'

# Tries the changes on a tree of its own to learn whether any file would change, and then makes them on a fresh one.
Puppet::Type.type(:augeas).provide(:augeas) do
  confine feature: :augeas

  # Those that the last trial would have changed.
  attr_reader :edited_files

  def need_to_run?
    with_tree do |tree, language|
      next false unless resource[:onlyif].to_s.empty? || language.holds?(resource[:onlyif])

      shows_diff = Puppet[:show_diff] && resource.show_diff?
      @edited_files = save(tree, language, shows_diff ? 'newfile' : 'noop')
      @edited_files.each { |file| show_diff(file) } if shows_diff
      resource.force? || @edited_files.any?
    end
  end

  def execute_changes
    with_tree { |tree, language| save(tree, language, 'overwrite') }
  end

  private

  def with_tree
    flags = resource[:incl] ? ::Augeas::NO_MODL_AUTOLOAD : ::Augeas::NO_LOAD
    tree = ::Augeas.open(resource[:root], lens_folders.join(':'), resource.type_check? ? flags | ::Augeas::TYPE_CHECK : flags)
    choose_files(tree)
    tree.load
    resource.warning("Could not load #{errors(tree)}") if resource[:incl] && tree.match('/augeas//error').any?
    yield tree, PuppetShim::AugeasLanguage.new(tree, resource[:context])
  ensure
    tree&.close
  end

  def lens_folders
    [resource[:load_path], PuppetShim::ModuleFiles.folders.map { |folder| "#{folder}/augeas/lenses" }.select { |it| File.directory?(it) }].flatten.compact
  end

  # Parsing every file that Augeas knows is slow, so a context within one file loads only the lenses of that file.
  def choose_files(tree)
    return %w[lens incl].each { |key| tree.set("/augeas/load/Resource/#{key}", resource[key]) } if resource[:incl]

    path = resource[:context].to_s[%r{\A/files(/[^'"\[\]]+?)/?\z}, 1] or return
    others = "/augeas/load/*['#{path}/' !~ glob(incl) + regexp('/.*')]"
    tree.rm(others) if tree.match(others).size < tree.match('/augeas/load/*').size
  end

  # Gives the files that differ.
  def save(tree, language, mode)
    changes = resource[:changes].is_a?(String) ? resource[:changes].lines : [resource[:changes]].flatten.compact
    changes.grep(/\S/).each { |line| language.change(line) }
    tree.set('/augeas/save', mode)
    raise Puppet::Error, "Could not save #{errors(tree, "[. != 'parse_failed']")}" unless tree.save

    tree.match('/augeas/events/saved').map { |event| File.join(resource[:root], tree.get(event).delete_prefix('/files')) }.uniq
  end

  def errors(tree, filter = '')
    found = tree.match("/augeas//error#{filter}").map do |error|
      "#{error[%r{\A/augeas(?:/files)?(.*)/error\z}, 1]}: #{tree.get("#{error}/message").to_s.lines.first&.strip || tree.get(error)}"
    end
    found.empty? ? 'the changes: no lens covers the file, or it could not be parsed' : found.join('; ')
  end

  def show_diff(file)
    trial = "#{file}.augnew"
    resource.log("\n#{Puppet::Util::Diff.diff(File.exist?(file) ? file : File::NULL, trial)}") if File.exist?(trial)
  ensure
    FileUtils.rm_f(trial)
  end
end
