# frozen_string_literal: true

module FunctionApp
  # Why the code cannot be served.
  class Unloadable < StandardError
    LONGEST_MESSAGE = 1000

    attr_reader :report

    def initialize(reason, message, file = nil, line = nil)
      super(FunctionApp.redact(message)[0, LONGEST_MESSAGE])
      @report = { reason:, message: self.message, file:, line: }.compact
    end
  end

  # Loads the user's files and finds their method, or says exactly why it cannot.
  module Loader
    DEFAULT_NAMES = %w[handler main].freeze
    DIED = 'the runtime ended while it loaded the code; look for an exit at the top level, or raise resources.limits.memory'
    # Tells the next process that a load was fatal: by a hang, if it is not empty.
    LOADING = "#{VOLUME}/_functionapp_loading".freeze

    class << self
      # Returns a lambda of the context. Raises nothing but Unloadable.
      def call(watchdog)
        FunctionApp.furnish
        FunctionApp.secrets # Read before the user's code can change the environment.
        raise Unloadable.new(*File.empty?(LOADING) ? ['LoadFailed', DIED] : ['LoadTimeout', too_slow]) if File.exist?(LOADING)

        File.write(LOADING, '')
        watchdog.run(LOAD_TIMEOUT) { find(SETTINGS['entrypoint'].strip) }
      rescue Unloadable => e
        FunctionApp.log("cannot load the code: #{e.message}")
        raise
      rescue Exception => e
        FunctionApp.log("cannot load the code:\n#{FunctionApp.trace(e)}")
        raise explain(e)
      ensure
        File.unlink(LOADING) if File.exist?(LOADING)
      end

      def warm_up = top_level_methods

      private

      def too_slow = format('loading took longer than %gs; move slow work from the top level into the method', LOAD_TIMEOUT)

      def find(entrypoint)
        stem, _, name = entrypoint.rpartition('.')
        load_files(stem.empty? ? nil : "#{stem}.rb")
        wanted = ['', 'rb'].include?(name) ? DEFAULT_NAMES : [name]
        methods = top_level_methods
        function = methods.values_at(*wanted).compact.first
        return as_handler(function) if function

        own = methods.select { |_, method| relative(method.source_location.first) }.keys.sort
        cure = own.empty? ? "add def #{wanted.first}" : "set entrypoint to one of: #{own.join(', ')}"
        raise Unloadable.new('EntrypointNotFound', "no file defines a top-level method named #{wanted.join(' or ')}; #{cure}")
      end

      # Loads what the stock server would. The entrypoint's file comes last, so that its methods win.
      def load_files(entry)
        files = Dir.glob('**/*.rb', base: PACKAGE).sort.reject { |file| file.start_with?('vendor', '_functionapp') }
        raise Unloadable.new('EntrypointNotFound', 'there is no .rb file; put def handler in main.rb') if files.empty?
        if entry && !files.include?(entry)
          raise Unloadable.new('EntrypointNotFound', "there is no #{entry}; set entrypoint to the name of a method")
        end

        bundle = "#{PACKAGE}/vendor/bundle/bundler/setup.rb"
        File.exist?(bundle) ? require(bundle) : Fission::V2::Specializer.load_vendor(PACKAGE)
        [*files - [entry], *entry].each { |file| require "#{PACKAGE}/#{file}" }
      end

      def top_level_methods
        main = TOPLEVEL_BINDING.receiver
        names = Object.private_instance_methods(false) + Object.instance_methods(false) + main.singleton_methods
        names += (Object.included_modules - [Kernel]).flat_map(&:instance_methods)
        names.to_h { |name| [name.to_s, Kernel.instance_method(:method).bind_call(main, name)] }
             .select { |_, method| method.source_location }
      end

      def as_handler(function)
        required = function.parameters.map(&:first).select { |kind| %i[req keyreq].include?(kind) }
        return ->(_context) { function.call } if required.empty?
        return function if required == [:req]

        path, line = function.source_location
        message = "#{function.name} is called with the context alone; give it one parameter, or none"
        raise Unloadable.new('EntrypointNotFound', message, relative(path), relative(path) && line)
      end

      def explain(error)
        syntax = syntax_error(error.message.scrub) if error.is_a?(SyntaxError)
        return syntax if syntax

        file, line = (error.backtrace || []).filter_map { |frame| place(frame) }.first
        return Unloadable.new('LoadTimeout', too_slow, file, line) if error.is_a?(Expired)

        cure = 'this happened while the file was loaded, before any call'
        cure = 'correct the require, or add the gem to a Gemfile' if error.is_a?(LoadError)
        Unloadable.new('LoadFailed', "#{error.class}: #{error.message.scrub.lines.first&.strip}; #{cure}", file, line)
      end

      # Ruby 3.4 quotes the source, and gives the cause under a caret.
      def syntax_error(message)
        file, line = place(message)
        return unless file

        cause = message[/^ +\| +\^~* (.+)/, 1] || message[/:\d+: (.*)/, 1]
        text = File.readlines("#{PACKAGE}/#{file}", encoding: 'BOM|UTF-8')[line - 1].to_s.scrub.strip
        Unloadable.new('SyntaxError', text.empty? ? cause : "#{cause}: #{text}", file, line)
      end

      def place(text)
        path, line = text.match(/\A(.+?):(\d+):/)&.captures
        [relative(path), line.to_i] if path && relative(path)
      end

      # Names a file as the user does. It is nil for a file that is not theirs.
      def relative(path)
        name = path.delete_prefix("#{PACKAGE}/")
        name unless name == path || name.start_with?('_functionapp', 'vendor/bundle/')
      end
    end
  end
end
