require 'bunraku/channel'

Bunraku::Channel.serve do |operation, *arguments|
  operation == 'echo' ? arguments.first : eval(arguments.first, binding, '/site/code.rb', 1)
end
