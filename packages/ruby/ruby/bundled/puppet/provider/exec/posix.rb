# frozen_string_literal: true

# Only a parent: a resource that names `posix` or `shell` is served by Node.
Puppet::Type.type(:exec).provide(:posix, parent: Puppet::Provider::Exec)
