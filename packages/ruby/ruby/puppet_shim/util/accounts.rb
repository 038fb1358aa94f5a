# frozen_string_literal: true

module Puppet
  module Util
    module POSIX
      extend PuppetShim::NamesMissingParts

      module_function

      # Nil for an account that does not exist.
      def uid(user)
        POSIX.entry(:passwd, user)&.uid
      end

      def gid(group)
        POSIX.entry(:group, group)&.gid
      end

      def get_posix_field(database, field, key)
        POSIX.entry(database, key)&.public_send(field)
      end

      def groups_of(user)
        ::Etc.to_enum(:group).select { |group| group.mem.include?(user) }.map(&:name).uniq
      end

      # By name or number.
      def self.entry(database, key)
        by_number, by_name = %i[gr group].include?(database.to_sym) ? %i[getgrgid getgrnam] : %i[getpwuid getpwnam]
        key.to_s.match?(/\A\d+\z/) ? ::Etc.send(by_number, key.to_i) : ::Etc.send(by_name, key.to_s)
      rescue ArgumentError
        nil
      end
    end

    # Acting as another user.
    module SUIDManager
      extend PuppetShim::NamesMissingParts

      module_function

      %i[uid gid euid egid groups].each { |id| define_singleton_method(id) { Process.public_send(id) } }

      def root?
        Process.uid.zero?
      end

      def asuser(user = nil, group = nil)
        return yield unless Process.uid.zero? && (user || group)

        before = [Process.euid, Process.egid, Process.groups]
        begin
          SUIDManager.change_privileges(user, group)
          yield
        ensure
          Process.euid, Process.egid, Process.groups = before
        end
      end

      # Without a group, the user's own is taken.
      def change_privileges(user = nil, group = nil, permanently = false)
        account = user && (POSIX.entry(:passwd, user) or raise Puppet::Error, "Invalid user: #{user}")
        gid = group ? POSIX.gid(group) || raise(Puppet::Error, "Invalid group: #{group}") : account&.gid
        return if gid.nil? || [account ? account.uid : Process.euid, gid] == [Process.euid, Process.egid]

        Process.initgroups(account.name, gid) if account
        permanently ? Process::GID.change_privilege(gid) : Process.egid = gid
        permanently ? Process::UID.change_privilege(account.uid) : Process.euid = account.uid if account
      end
    end
  end
end
