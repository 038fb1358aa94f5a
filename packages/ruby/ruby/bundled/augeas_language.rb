# frozen_string_literal: true

require 'strscan'

module PuppetShim
  # Reads the lines of an augeas resource's `changes` and `onlyif`, and carries them out on a tree.
  class AugeasLanguage
    # What each change takes, and how Augeas is told. As in Puppet, `ins` and `mv` at a missing node do nothing.
    CHANGES = {
      %w[set] => [%i[path text], ->(tree, path, value) { tree.set(path, value) }],
      %w[setm] => [%i[path text text], ->(tree, base, below, value) { tree.setm(base, below, value) }],
      %w[rm remove] => [%i[path], ->(tree, path) { tree.rm(path) }],
      %w[clear] => [%i[path], ->(tree, path) { tree.clear(path) }],
      %w[clearm] => [%i[path text], ->(tree, base, below) { tree.clearm(base, below) }],
      %w[touch] => [%i[path], ->(tree, path) { tree.match(path).any? || tree.clear(path) }],
      %w[mv move] => [%i[path path], ->(tree, from, to) { tree.mv(from, to) || 0 }],
      %w[rename] => [%i[path text], ->(tree, path, label) { tree.rename(path, label) }],
      %w[ins insert] => [%i[text side path], ->(tree, label, before, path) { tree.insert(path, label, before) || 0 }],
      %w[defvar] => [%i[text path], ->(tree, name, path) { tree.defvar(name, path) }],
      %w[defnode] => [%i[text path text], ->(tree, name, path, value) { tree.defnode(name, path, value) }]
    }.flat_map { |words, meaning| words.map { |word| [word, meaning] } }.to_h.freeze

    QUOTED = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"/m.freeze
    # A space ends a path, unless it is escaped, quoted or inside a predicate.
    PATH = /(?:\\.|#{QUOTED}|(?<predicate>\[(?:\\.|#{QUOTED}|\g<predicate>|[^\[\]])*+\])|[^\s\[\]])++(?=\s|\z)/m.freeze
    COMPARISON = /==|!=|=~|<=|>=|<|>/.freeze
    NUMBER = /\A[-+]?\d+(?:\.\d+)?\z/.freeze
    ESCAPES = { 'n' => "\n", 'r' => "\r", 't' => "\t" }.freeze

    def initialize(tree, context)
      @tree = tree
      @context = context.to_s.empty? ? '' : "#{context.chomp('/')}/"
    end

    def change(line)
      kinds, action = CHANGES[start(line)] || refuse('a known command')
      outcome = action.call(@tree, *kinds.map { |kind| send(kind) })
      raise Puppet::Error, "Augeas refused '#{line}': #{@tree.error[:message]}" if [false, -1].include?(outcome)
    end

    def holds?(line)
      case start(line)
      when 'get' then compare(@tree.get(path) || '', take(COMPARISON, 'a comparison'), text)
      when 'match' then judge(@tree.match(path))
      when 'values' then judge(@tree.match(path).map { |node| @tree.get(node) })
      else refuse('get, match or values')
      end
    end

    private

    def start(line)
      @scanner = StringScanner.new(line.strip)
      @scanner.scan(/\w+/)
    end

    def take(pattern, expected)
      @scanner.skip(/\s*/)
      @scanner.scan(pattern) or refuse(expected)
    end

    def refuse(expected)
      raise Puppet::Error, "Expected #{expected} in '#{@scanner.string}'"
    end

    def path
      given = take(PATH, 'a path')
      given = given[1..-2] if given.start_with?("'", '"')
      given.start_with?('/', '$') ? given.chomp('/') : "#{@context}#{given.chomp('/')}"
    end

    # Only the quote itself is unescaped. Augeas's own escapes are left to it.
    def text
      given = take(/#{QUOTED}|\S+/, 'a value')
      given.match?(/\A#{QUOTED}\z/) ? given[1..-2].gsub("\\#{given[0]}", given[0]) : given
    end

    def side
      take(/(?:before|after)\b/, 'before or after') == 'before'
    end

    def list
      take(/\[/, 'a list')
      items = []
      until @scanner.skip(/\s*\]/)
        item = take(QUOTED, 'a quoted value')
        items << (item.start_with?('"') ? item[1..-2].gsub(/\\./) { |escape| ESCAPES.fetch(escape[1], escape[1]) } : item[1..-2].gsub(/\\([\\'])/, '\1'))
        @scanner.skip(/\s*,/)
      end
      items
    end

    def compare(found, operator, wanted)
      return found.match?(wanted) if operator == '=~'

      numeric = !operator.match?(/\A[=!]=\z/) && [found, wanted].all?(NUMBER)
      numeric ? found.to_f.public_send(operator, wanted.to_f) : found.public_send(operator, wanted)
    end

    def judge(found)
      case (test = take(/size|include|not_include|==|!=/, 'size, include, not_include, == or !='))
      when 'size' then found.size.public_send(take(/[=!]=|[<>]=?/, 'a comparison'), take(/\d+/, 'a number').to_i)
      when 'include', 'not_include' then found.include?(text) == (test == 'include')
      else found.public_send(test, list)
      end
    end
  end
end
