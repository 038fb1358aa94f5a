# frozen_string_literal: true

module Puppet
  module Util
    # INI files in yum's dialect, edited so that comments and order survive.
    module IniConfig
      class IniParseError < Puppet::Error; end

      # `entries` holds a `[key, value]` for each setting, and a string for each other line.
      class Section
        attr_reader :name, :file, :entries
        attr_writer :destroy

        def initialize(name, file)
          @name = name
          @file = file
          @entries = []
        end

        def [](key)
          entries.grep(Array).assoc(key)&.last
        end

        # Nil removes the setting.
        def []=(key, value)
          mark_dirty
          (entries.grep(Array).assoc(key) || entries.push([key]).last)[1] = value
        end

        def add_line(line)
          entries << line
        end

        def destroy?
          !!@destroy
        end

        def dirty?
          !!@dirty || destroy?
        end

        def mark_dirty
          @dirty = true
        end

        def mark_clean
          @dirty = false
        end

        def format
          return '' if destroy?

          "[#{name}]\n#{entries.map { |entry| entry.is_a?(Array) ? ("#{entry.join('=')}\n" unless entry.last.nil?) : entry }.join}"
        end
      end

      class PhysicalFile
        attr_reader :contents, :filetype
        attr_accessor :destroy_empty, :file_collection

        def initialize(file, options = {})
          @file = file
          @filetype = FileType.filetype(:flat).new(file)
          @destroy_empty = options[:destroy_empty]
          @contents = []
        end

        def read
          parse(filetype.read)
        end

        def parse(text)
          section = key = nil
          text.delete_prefix("\uFEFF").each_line.with_index(1) do |line, number|
            if line.match?(/\A(?:\s*\z|[#;]|\s*rem\s)/i)
              (section ? section.entries : contents) << "#{line.delete_suffix("\n")}\n"
            elsif key && line.match?(/\A\s/)
              section[key] += "\n#{line.chomp}"
            elsif (name = line[/\A\[([^\]]+)\]/, 1])
              section = add_section(name)
              key = nil
            else
              key, value = line.match(/\A\s*([^\s=]+)\s*=(.*)/)&.captures
              raise IniParseError, "Line #{number} of #{@file} is not a setting within a section" unless section && key

              section[key] = value.strip
            end
          end
          sections.each(&:mark_clean)
        end

        def sections
          contents.grep(Section)
        end

        def get_section(name)
          sections.find { |section| section.name == name }
        end

        def add_section(name)
          raise IniParseError, "Section #{name.inspect} is already defined, cannot redefine it in #{@file}" if section_exists?(name)

          contents.push(Section.new(name, @file)).last
        end

        def format
          contents.map { |part| part.is_a?(Section) ? part.format : part }.join
        end

        def store
          if destroy_empty && sections.all?(&:destroy?)
            filetype.remove
          elsif sections.any?(&:dirty?)
            filetype.write(format)
          end
          sections.each(&:mark_clean)
        end

        private

        def section_exists?(name)
          !(get_section(name) || file_collection&.get_section(name)).nil?
        end
      end

      # Several files that share one set of section names.
      class FileCollection
        attr_reader :files

        def initialize
          @files = {}
        end

        def read(file)
          new_physical_file(file).read
        end

        def store
          files.each_value(&:store)
        end

        def each_file(&block)
          files.keys.each(&block)
        end

        def each_section(&block)
          files.values.flat_map(&:sections).each(&block)
        end

        def get_section(name)
          files.values.map { |file| file.get_section(name) }.compact.last
        end
        alias [] get_section

        def include?(name)
          !get_section(name).nil?
        end

        def add_section(name, file)
          (files[file] || new_physical_file(file)).add_section(name)
        end

        private

        def new_physical_file(file)
          files[file] = PhysicalFile.new(file).tap { |made| made.file_collection = self }
        end
      end

      File = FileCollection
    end
  end
end
