# frozen_string_literal: true

# Hands the top scope to the example that asked for it, and returns when that example has ended.
Puppet::Functions.create_function(:'bunraku_spec::lend_scope') do
  def lend_scope
    Fiber.yield(closure_scope)
    nil
  end
end
