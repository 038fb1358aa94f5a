# frozen_string_literal: true

PuppetShim::NativeType.define(:selboolean) do
  redefine(:value) do
    newvalues(:on, :off)
    aliasvalue(:true, :on)
    aliasvalue(:false, :off)
  end
  redefine(:persistent, boolean: true) { newvalues(:true, :false) }
end
