# frozen_string_literal: true

module FunctionApp
  # Loads the user's files and finds their method, or says exactly why it cannot.
  class Loader
    # There is no method that could be called.
    class NotFound < StandardError
      attr_reader :place

      def initialize(message, **place)
        super(message)
        @place = place
      end
    end

    def initialize(code_dir)
      @root = File.realpath(code_dir)
    end

    # Returns a lambda of the context.
    def find(entrypoint)
      stem, _, name = entrypoint.rpartition('.')
      load_files(stem.empty? ? nil : "#{stem}.rb")
      wanted = ['', 'rb'].include?(name) ? %w[handler main] : [name]
      methods = top_level_methods
      function = methods.values_at(*wanted).compact.first
      return as_handler(function) if function

      own = methods.select { |_, method| relative(method.source_location.first) }.keys.sort
      cure = own.empty? ? "add def #{wanted.first}" : "set entrypoint to one of: #{own.join(', ')}"
      raise NotFound, "no file defines a top-level method named #{wanted.join(' or ')}; #{cure}"
    end

    # Returns the file of a whole app, or nil. With no entrypoint, a function wins.
    def rackup_file(entrypoint)
      return entrypoint if entrypoint.end_with?('.ru')
      return unless entrypoint.empty? && File.file?("#{@root}/config.ru")

      'config.ru' if Dir["#{@root}/*.rb"].none? { |file| File.binread(file).match?(/^(\xEF\xBB\xBF)?def (handler|main)\b/n) }
    end

    # Puts what a build has installed on the load path. The variables are for an app that asks Bundler itself, as Rails does.
    def use_bundle
      bundle = "#{@root}/vendor/bundle"
      return $LOAD_PATH.unshift(*Dir["#{bundle}/ruby/*/{extensions/*/*/*,gems/*/lib}"]) unless File.exist?("#{bundle}/bundler/setup.rb")

      ENV['BUNDLE_PATH'] ||= bundle
      ENV['BUNDLE_WITHOUT'] ||= 'development:test'
      require "#{bundle}/bundler/setup.rb"
    end

    def explain(error)
      return { reason: 'EntrypointNotFound', message: error.message, **error.place } if error.is_a?(NotFound)

      cure = 'this happened while the file was loaded, before any call'
      cure = 'correct the require, or add the gem to a Gemfile' if error.is_a?(LoadError)
      { **describe(error), message: "#{error.class}: #{error.message.scrub.lines.first&.strip}; #{cure}", **syntax_error(error) }
    end

    # Gives the backtrace, and the innermost place in it that is the user's.
    def describe(error)
      place = (error.backtrace || []).lazy.filter_map { |frame| place(frame.scrub) }.first
      { trace: error.full_message(highlight: false), **place.to_h }
    end

    private

    # Loads what plain Fission would. The entrypoint's file comes last, so that its methods win.
    def load_files(entry)
      files = Dir.glob('**/*.rb', base: @root).sort.reject { |file| file.start_with?('vendor') }
      raise NotFound, 'there is no .rb file; put def handler in main.rb' if files.empty?
      raise NotFound, "there is no #{entry}; set entrypoint to the name of a method" if entry && !files.include?(entry)

      use_bundle
      [*files - [entry], *entry].each { |file| require "#{@root}/#{file}" }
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

      raise NotFound.new("#{function.name} is called with the context alone; give it one parameter, or none",
                         **place("#{function.source_location.first(2).join(':')}:").to_h)
    end

    # Ruby 3.4 quotes the source, and gives the cause under a caret.
    def syntax_error(error)
      message = error.message.scrub
      return {} unless error.is_a?(SyntaxError) && (place = place(message))

      cause = message[/^ +\| +\^~* (.+)/, 1] || message[/:\d+: (.*)/, 1]
      text = File.readlines("#{@root}/#{place[:file]}", encoding: 'BOM|UTF-8')[place[:line] - 1].to_s.scrub.strip
      { reason: 'SyntaxError', message: text.empty? ? cause : "#{cause}: #{text}", **place }
    end

    def place(text)
      path, line = text.match(/\A(.+?):(\d+):/)&.captures
      { file: relative(path), line: line.to_i } if path && relative(path)
    end

    # Names a file as the user does. It is nil for a file that is not theirs.
    def relative(path)
      name = path.delete_prefix("#{@root}/")
      name unless name == path || name.start_with?('vendor/bundle/')
    end
  end
end
