# frozen_string_literal: true

# Tells Node which Ruby this is, before any file that an old one could not parse.
greeting = IO.for_fd(4, 'wb')
greeting.autoclose = false
greeting.syswrite([RUBY_VERSION.size].pack('V') + RUBY_VERSION)
exit!(1) if RUBY_VERSION < '2.5'
