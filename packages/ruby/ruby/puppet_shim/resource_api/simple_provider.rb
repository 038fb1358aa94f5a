# frozen_string_literal: true

module Puppet
  module ResourceApi
    # A `set` for providers that have `create`, `update` and `delete`.
    class SimpleProvider
      def set(context, changes)
        raise 'SimpleProvider cannot be used with a Type that is not ensurable' unless context.type.ensurable?

        changes.each do |name, change|
          should = change[:should]
          is = change.fetch(:is) { look_up(context, name) }
          key = context.type.namevars.size > 1 ? should.slice(*context.type.namevars) : name
          if is.to_h[:ensure].to_s != 'present'
            context.creating(name) { create(context, key, should) } if should.to_h[:ensure].to_s == 'present'
          elsif should.nil? || should[:ensure].to_s == 'absent'
            context.deleting(name) { delete(context, key) }
          else
            context.updating(name) { update(context, key, should) }
          end
        end
      end

      %i[create update delete].each { |action| define_method(action) { |*| raise "#{self.class} has not implemented `#{action}`" } }

      private

      def look_up(context, name)
        all = context.type.feature?('simple_get_filter') ? get(context, [name]) : get(context)
        all&.find { |found| context.type.key_of(found) == name }
      end
    end
  end
end
