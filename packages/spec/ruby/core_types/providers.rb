# frozen_string_literal: true

module Bunraku
  module Spec
    # Puppet's own providers, in outline: their names, their features, and where each is the default. That is enough to
    # judge a resource, or to be a mock's or a module's provider's parent. Asking one to do anything is refused by name.
    module CoreProviders
      managed = %w[installable uninstallable upgradeable]
      versioned = [*managed, 'versionable']
      apt = [*versioned, 'purgeable', 'holdable']
      options = %w[install_options uninstall_options]
      yum = versioned + %w[purgeable install_only install_options version_ranges virtual_packages]
      account = %w[manages_homedir manages_passwords]
      unix = account + %w[manages_expiry manages_shell]
      FEATURES = {
        package: {
          %i[appdmg apple pkgdmg] => %w[installable],
          %i[hpux] => %w[installable uninstallable],
          %i[blastwave opkg pkgutil portupgrade sunfreeware up2date] => managed,
          %i[aix macports nim pkgin rug] => versioned,
          %i[apt] => apt + %w[install_options version_ranges virtual_packages],
          %i[aptitude fink] => apt,
          %i[aptrpm urpmi] => versioned + %w[purgeable],
          %i[dnf yum] => yum,
          %i[tdnf] => yum - %w[install_only version_ranges],
          %i[dnfmodule] => versioned + %w[purgeable disableable supports_flavors],
          %i[dpkg] => managed + %w[purgeable holdable virtual_packages],
          %i[freebsd ports] => managed + %w[purgeable],
          %i[gem] => versioned + options + %w[targetable version_ranges],
          %i[puppet_gem puppetserver_gem] => versioned + options,
          %i[openbsd] => versioned + options + %w[purgeable supports_flavors],
          %i[pacman] => managed + options + %w[purgeable virtual_packages],
          %i[pip] => versioned + %w[install_options targetable version_ranges],
          %i[pip2 pip3] => versioned + %w[install_options targetable],
          %i[pkg] => versioned + %w[install_options holdable],
          %i[pkgng] => versioned + %w[install_options],
          %i[portage] => versioned + options + %w[purgeable reinstallable virtual_packages],
          %i[rpm] => versioned + options + %w[install_only virtual_packages],
          %i[sun] => managed + %w[install_options],
          %i[windows] => options + %w[installable uninstallable versionable],
          %i[xbps] => managed + options + %w[holdable virtual_packages],
          %i[zypper] => versioned + %w[install_options virtual_packages]
        },
        service: {
          %i[base init service] => %w[refreshable],
          %i[bsd daemontools debian freebsd gentoo launchd openrc openwrt rcng redhat runit smf src upstart] => %w[refreshable enableable],
          %i[openbsd] => %w[refreshable enableable flaggable],
          %i[systemd] => %w[refreshable enableable maskable],
          %i[windows] => %w[refreshable enableable configurable_timeout delayed_startable manual_startable manages_logon_credentials]
        },
        user: {
          %i[aix] => unix + %w[manages_aix_lam manages_local_users_and_groups manages_password_age],
          %i[directoryservice] => %w[manages_passwords manages_password_salt manages_shell],
          %i[hpuxuseradd] => account + %w[allows_duplicates],
          %i[ldap] => %w[manages_passwords manages_shell],
          %i[openbsd] => unix + %w[manages_loginclass system_users],
          %i[pw] => unix + %w[allows_duplicates],
          %i[user_role_add] => account + %w[allows_duplicates manages_password_age manages_roles manages_shell manages_solaris_rbac],
          %i[useradd] => unix + %w[allows_duplicates manages_password_age system_users],
          %i[windows_adsi] => account + %w[manages_roles]
        },
        group: {
          %i[aix] => %w[manages_aix_lam manages_local_users_and_groups manages_members],
          %i[directoryservice pw windows_adsi] => %w[manages_members],
          %i[groupadd] => %w[system_groups],
          %i[ldap] => []
        },
        exec: { %i[posix shell windows] => [] },
        file: { %i[posix windows] => [] }
      }.freeze

      # By a pattern of `FAMILY NAME MAJOR`; the first that matches.
      DEFAULTS = {
        package: {
          /^debian / => :apt, /^redhat (?:amazon (?!2023)|\S+ [4-7]$)/ => :yum, /^redhat / => :dnf, /^suse / => :zypper,
          /^archlinux / => :pacman, /^gentoo / => :portage, /^(?:freebsd|dragonfly) / => :pkgng, /^openbsd / => :openbsd,
          /^solaris \S+ 10$/ => :sun, /^solaris / => :pkg, /^aix / => :aix, /^darwin / => :pkgdmg, /^windows / => :windows
        },
        service: {
          /^redhat (?:amazon 201[78]|\S+ [4-6])$|^suse \S+ 1[01]$/ => :redhat, /^debian (?:devuan |debian [5-7]$)/ => :debian,
          /^debian ubuntu 1[024]\./ => :upstart, /^(?:debian|redhat|suse|archlinux|gentoo|coreos) / => :systemd,
          /^(?:freebsd|dragonfly) / => :freebsd, /^openbsd / => :openbsd, /^solaris / => :smf, /^aix / => :src,
          /^darwin / => :launchd, /^windows / => :windows
        },
        user: {
          /^(?:freebsd|dragonfly) / => :pw, /^openbsd / => :openbsd, /^solaris / => :user_role_add, /^aix / => :aix,
          /^darwin / => :directoryservice, /^windows / => :windows_adsi, // => :useradd
        },
        group: {
          /^(?:freebsd|dragonfly) / => :pw, /^aix / => :aix, /^darwin / => :directoryservice, /^windows / => :windows_adsi, // => :groupadd
        },
        exec: { /^windows / => :windows, // => :posix },
        file: { /^windows / => :windows, // => :posix }
      }.freeze
      # Where Puppet would draw one by chance, this has every feature.
      ANY = :any

      # For an outline and its children, and for their instances.
      module Outline
        def method_missing(name, *)
          # A type may read a property as it checks a resource. Nothing is there yet on a node that is only described.
          return :absent if Pretence.facts && !is_a?(Class) && resource.class.validproperty?(name)

          raise PuppetShim::Unsupported, "'#{name}' of Puppet's provider '#{(is_a?(Class) ? self : self.class).outlined}'"
        end

        def respond_to_missing?(*)
          false
        end
      end

      # The rest is for the type.

      # A module's providers are loaded when they are named.
      def load_providers
        providify
      end

      def provider(name)
        super || outline(name.to_sym)
      end

      # One of a module that needs more of Puppet than there is does not stop its resources from being judged.
      def serving_provider(name)
        provider(name)
      rescue StandardError, ScriptError
        provider(ANY)
      end

      def defaultprovider
        @defaultprovider ||= begin
          system = [%w[os.family osfamily], %w[os.name operatingsystem], %w[os.release.major operatingsystemmajrelease]]
                   .map { |names| Facter.described(*names) }.join(' ').downcase
          provider(DEFAULTS[name].find { |pattern, _| pattern.match?(system) }&.last || ANY)
        end
      end

      def const_missing(constant)
        constant.to_s[/\AProvider(\w+)\z/, 1]&.then { |named| provider(named.downcase) } || super
      end

      private

      def outline(provider_name)
        offered = provider_name == ANY ? features : FEATURES[name].find { |names, _| names.include?(provider_name) }&.last or return
        parent = { package: Puppet::Provider::Package, exec: Puppet::Provider::Exec }[name]
        # A child has the features that come with methods, as in Puppet, and not those that are declared.
        steps = offered.flat_map { |feature| provider_feature(feature.to_sym).methods || [] }
        provide(provider_name, parent: parent) do
          [self, singleton_class].each { |owner| owner.include(Outline) }
          define_singleton_method(:outlined) { provider_name }
          has_features offered
          steps.each { |step| define_method(step) { |*| method_missing(step) } }
          define_method(:validatecmd) { |_command| true } if provider_name == ANY
        end
      end
    end
  end
end
