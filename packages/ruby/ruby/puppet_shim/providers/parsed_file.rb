# frozen_string_literal: true

module Puppet
  class Provider
    # Resources that are lines of a file. The class holds the records of all its targets; a resource's
    # `@property_hash` is one of them, so a change to it is written with the next flush.
    class ParsedFile < Provider
      extend Util::FileParsing

      class << self
        attr_accessor :default_target, :raise_prefetch_errors, :target

        def initvars
          super
          @records = []
          @target_objects = {}
          @modified = []
          @failed_prefetch_targets = {}
        end

        def inherited(subclass)
          super
          subclass.initvars
        end

        def clear
          [@records, @target_objects].each(&:clear)
        end

        def resource_type=(type)
          super
          mk_resource_methods
        end

        # A property that is no field of the line has nothing to differ from.
        def mk_resource_methods
          (resource_type.validproperties + resource_type.parameters).each do |attribute|
            define_method(attribute) do
              @property_hash[attribute] || (self.class.valid_attr?(self.class.name, attribute) ? :absent : resource&.should(attribute))
            end
            define_method("#{attribute}=") do |value|
              mark_target_modified
              @property_hash[attribute] = value
            end
          end
        end

        def filetype
          @filetype || Util::FileType.filetype(:flat)
        end

        def filetype=(kind)
          @filetype = kind.is_a?(Class) ? kind : Util::FileType.filetype(kind) || raise(ArgumentError, "Invalid filetype #{kind}")
        end

        def default_mode; end

        def target_object(target)
          @target_objects[target] ||= filetype.new(target, *default_mode)
        end

        def targets(resources = nil)
          raise DevError, 'Parsed Providers must define a default target' unless default_target

          [default_target, *@target_objects.keys, *resources&.values&.map { |resource| resource.should(:target) }].compact.uniq
        end

        def instances
          prefetch_all_targets(nil).reject { |record| skip_record?(record) }.map { |record| new(record) }
        end

        def prefetch(resources = nil)
          @records = prefetch_all_targets(resources)
          match_providers_with_resources(resources)
        end

        def prefetch_all_targets(resources)
          targets(resources).flat_map { |target| prefetch_target(target) }
        end

        # A target that cannot be read fails only the resources that would write to it.
        def prefetch_target(target)
          found = begin
            retrieve(target)
          rescue Util::FileType::FileReadError => e
            @failed_prefetch_targets[target] = e.message
            []
          end
          found.each { |record| record.merge!(on_disk: true, target: target, ensure: :present) }
          respond_to?(:prefetch_hook) ? prefetch_hook(found) : found
        end

        def retrieve(path)
          outer = @target
          @target = path
          text = target_object(path).read
          text.to_s.empty? ? [] : parse(text)
        rescue ResourceError => e
          raise ResourceError, "#{e.message} in #{path}"
        ensure
          @target = outer
        end

        # A provider may define `match`, to recognise a record that does not carry its resource's name.
        def match_providers_with_resources(resources)
          return unless resources

          unclaimed = resources.dup
          @records.reject { |record| skip_record?(record) }.each do |record|
            owner = resource_for_record(record, resources)
            if !owner && respond_to?(:match) && (owner = match(record, unclaimed))
              unclaimed.delete(owner.title)
              record[:name] = owner[:name]
            end
            owner.provider = new(record) if owner
          end
        end

        def resource_for_record(record, resources)
          resources[record[:name]] if record[:name]
        end

        def record?(name)
          @records.find { |record| record[:name] == name }
        end

        def skip_record?(record)
          record_type(record[:record_type]).text?
        end

        def target_records(target)
          @records.select { |record| record[:target] == target }
        end

        def clean(record)
          record.reject { |key, _| %i[record_type on_disk].include?(key) }
        end

        def modified(target)
          @modified |= [target]
        end

        def flush(record)
          unless record[:on_disk]
            @records << record.merge!(on_disk: true)
            modified(record[:target] || default_target)
          end
          @modified.sort_by(&:to_s).each { |target| flush_target(@modified.delete(target)) }
        end

        def flush_target(target)
          reason = @failed_prefetch_targets[target]
          raise Puppet::Error, "#{target} is left alone, since its records could not be read: #{reason}" if reason

          target_object(target).write(to_file(target_records(target).reject { |record| record[:ensure] == :absent }))
        end

        # The journal keeps the file.
        def backup_target(_target); end

        def header
          ["This file was autogenerated at #{Time.now}", 'by bunraku.  Lines that it manages are put back',
           'when they are edited by hand.'].map { |line| "# HEADER: #{line}\n" }.join
        end

        def native_header_regex; end

        def drop_native_header
          false
        end

        # A header that another program writes, and looks for at the top, stays above ours.
        def to_file(records)
          before, native, after = native_header_regex ? super.partition(native_header_regex) : super
          "#{native unless drop_native_header}#{header}#{before}#{after}"
        end
      end

      attr_accessor :property_hash

      def initialize(subject)
        super
        return unless @property_hash.empty?

        @property_hash = self.class.record?(resource[:name]) || { record_type: self.class.name, ensure: :absent }
      end

      def record_type
        @property_hash[:record_type]
      end

      def prefetch
        self.class.prefetch(resource[:name] => resource)
      end

      def exists?
        get(:ensure) != :absent
      end

      def create
        @property_hash.merge!(resource.class.validproperties.map { |name| [name, resource.should(name)] }.select(&:last).to_h)
        mark_target_modified
        :"#{resource.type}_created"
      end

      def destroy
        self.ensure = :absent
        :"#{resource.type}_deleted"
      end

      def flush
        self.class.modified(@property_hash[:target] = resource.should(:target) || self.class.default_target) unless @property_hash[:target]
        resource.class.key_attributes.each { |key| @property_hash[key] ||= resource[key] }
        self.class.flush(@property_hash)
      end

      private

      def mark_target_modified
        ([resource&.should(:target), @property_hash[:target]] - [nil, :absent]).each { |target| self.class.modified(target) }
      end
    end
  end
end
