# frozen_string_literal: true

module PuppetShim
  module Isolation
    # Gives the same result for the same input and the same answers from Node.
    PURE = 0
    # May read a file, the clock or a random number, but leaves nothing behind in the process.
    CONTAINED = 1
    # Anything else.
    OPEN = 2

    # The names that code may use and still be pure or contained. It is read at boot, before any module's code.
    module Vocabulary
      def self.table(pure, contained = [])
        Hash.new(OPEN).update(pure.to_h { |name| [name, PURE] }).update(contained.to_h { |name| [name, CONTAINED] }).freeze
      end

      # Another Ruby may have other instructions and methods under these names.
      TESTED_RUBIES = %w[2.5 2.6 2.7 3.1 3.2 3.3 3.4 4.0].freeze

      DATA_CLASSES = [Array, Comparable, Enumerable, FalseClass, Float, Hash, Integer, MatchData, NilClass, Numeric,
                      Range, Regexp, String, Symbol, TrueClass].freeze

      METHODS = table(DATA_CLASSES.flat_map { |kind| kind.public_instance_methods(false) } - %i[to_proc] + %i[
        ! != !~ call class clone dup equal? freeze frozen? instance_of? is_a? itself kind_of? last_match message name new
        respond_to? tap then with_index with_object yield_self
        core#hash_from_ary core#hash_merge_ary core#hash_merge_kwd core#hash_merge_ptr core#raise core#sprintf
        base64digest decode64 digest dump encode64 escape generate hexdigest parse pbkdf2_hmac pretty_generate quote
        shellescape shelljoin shellsplit strict_decode64 strict_encode64 to_json to_pson to_set to_yaml unescape url_encode
        urlsafe_decode64 urlsafe_encode64 build host ipv4? ipv6? mask port prefix scheme to_range path
        call_function catalog classes compiler debug deprecation_warning dispatch dispatcher err exist?
        find_global_scope find_resource_type_or_class findresource function info instance? lookupvar notice resource
        resources settings setvar singleton source stacktrace title top_of_stack type type_and_title unwrap version
        versioncmp warning describe_mismatch infer_set asserted_iterable hash_style?
        absolute_path? autoloader compile convert crc32 deterministic_rand deterministic_rand_int encode_www_form loadall
        loaded? pbkdf2_hmac_sha1 subset? warn_once
      ], %i[
        hash sample shuffle shuffle! object_id basename directory? dirname environment executable? expand_path extname
        file? load now rand read readable? readlines safe_load strftime utc year uuid exists? glob load_file localtime
      ])

      METHODS_OF_SELF = table(%i[
        _ Array Float Integer String block_given? call_function catch closure_scope fail format has_variable? lambda loop
        lookupvar proc raise scope sprintf throw [] include? exist? catalog classes compiler find_global_scope findresource
        resource setvar source debug info notice warning err class is_a? n_ initialize lookupdefaults URI
      ], %i[__dir__ environment file rand])

      CONSTANTS = table(DATA_CLASSES.map { |kind| kind.name.to_sym } + %i[
        ArgumentError Encoding ENV Error Exception IGNORECASE KeyError MULTILINE NameError NoMethodError ParseError
        RuntimeError StandardError StopIteration TypeError UTF_8 ASCII_8BIT BINARY
        AddressFamilyError Base64 CGI Digest Generic HMAC IPAddr InvalidAddressError InvalidURIError JSON KDF MD5 OpenSSL
        ParserError PSON Set SHA1 SHA256 SHA512 Shellwords URI
        DEFAULT_PARSER ERB Gem InvalidPrefixError PKCS5 RUBY_PLATFORM RUBY_VERSION Version Zlib Json Serialization ToDataConverter
        Evaluator Functions Iterable Package Parser Pops PSensitiveType Puppet PuppetStack Resource
        Runtime3ResourceSupport Sensitive TypeCalculator TypeMismatchDescriber TypeParser Types Util
      ], %i[Dir File Module Psych Random SecureRandom SyntaxError Time YAML])

      INSTRUCTIONS = table(%i[
        adjuststack anytostring branchif branchiftype branchnil branchunless checkkeyword checkmatch checktype concatarray
        concatstrings concattoarray dup duparray duphash dupn expandarray freezestring getinlinecache getspecial intern
        invokeblock jump leave newarray newarraykwsplat newhash newrange nop objtostring opt_and opt_aref opt_aref_with
        opt_ary_freeze opt_aset opt_aset_with opt_case_dispatch opt_div opt_duparray_send opt_empty_p opt_eq opt_ge
        opt_getinlinecache opt_gt opt_hash_freeze opt_le opt_length opt_lt opt_ltlt opt_minus opt_mod opt_mult opt_neq
        opt_new opt_newarray_max opt_newarray_min opt_nil_p opt_not opt_or opt_plus opt_regexpmatch1 opt_regexpmatch2
        opt_reverse opt_send_without_block opt_setinlinecache opt_size opt_str_freeze opt_str_uminus opt_succ pop
        pushtoarray pushtoarraykwsplat putchilledstring putnil putobject putobject_INT2FIX_0_ putobject_INT2FIX_1_
        putobject_OP_INT2FIX_O_0_C_ putobject_OP_INT2FIX_O_1_C_ putself putspecialobject putstring reput reverse send
        setinlinecache setn splatarray splatkw swap throw topn toregexp tostring
      ])

      # What a function's file may call as it loads.
      DECLARATIONS = table(%i[
        argument_mismatch block_param core#define_method dispatch local_types optional_block_param optional_param
        optional_repeated_param param private repeated_param required_block_param required_param required_repeated_param
        return_type scope_param type + chomp freeze gsub strip
      ])
      # Names that a file may require without finding a module's code.
      PUPPETS_OWN = %w[puppet puppet/parser/functions puppet/util puppet/util/json puppet/version].freeze

      MUTATORS = /\w!\z|[\w\]]=\z|\A(?:<<|append\w*|bytesplice|clear|compare_by_identity|concat|delete\w*|fill|force_encoding|insert|keep_if|pop|prepend|push|replace|setbyte|shift|store|unshift|update)\z/.freeze
      # Ruby calls these by itself.
      IMPLICIT = %i[const_missing initialize initialize_copy method_missing respond_to_missing? to_proc].freeze
      TEMPLATE_METHODS = Puppet::Parser::TemplateWrapper.then { |wrapper| wrapper.instance_methods + wrapper.private_instance_methods }
      INHERITED = %i[BasicObject Class Function Kernel Object Scope TemplateWrapper].freeze

      def self.method?(name)
        METHODS.key?(name) || METHODS_OF_SELF.key?(name) || IMPLICIT.include?(name)
      end

      def self.template_method?(name)
        method?(name) || TEMPLATE_METHODS.include?(name)
      end

      # Whether code that keeps to these names can reach the module of this name.
      def self.owner?(name)
        name&.split('::')&.all? { |segment| CONSTANTS.key?(segment.to_sym) || INHERITED.include?(segment.to_sym) }
      end
    end
  end
end
