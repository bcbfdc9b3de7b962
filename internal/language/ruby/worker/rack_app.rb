# frozen_string_literal: true

# Serves the app of a config.ru on threads: with Puma if its bundle has that, or else with the worker's loop.

require_relative 'loader'

$stdout.sync = true
$LOAD_PATH.map! { |folder| File.expand_path(folder) }
# The bundle comes first, since it may have its own json or logger.
FunctionApp::Loader.new(ARGV[1]).use_bundle
require_relative 'wire'

module FunctionApp
  # Turns a body of Rack 3 that writes its pieces into one that yields them.
  Stream = Struct.new(:body, :sink) do
    def each(&block) = body.call(tap { self.sink = block })

    def write(piece) = piece.bytesize.tap { sink.call(piece) }

    def <<(piece) = tap { write(piece) }

    def flush = self

    def close = nil
  end

  # Loads the app, and serves it.
  class RackApp
    include Wire

    DEFAULT_THREADS = 8
    # Where Sinatra, Rails and others leave an exception for which they have answered.
    CAUGHT = %w[sinatra.error action_dispatch.exception rack.exception].freeze

    # The body of a reply, which stays under its call's deadline. Each piece of an event stream puts that off.
    Body = Struct.new(:body, :app, :due, :events) do
      def each
        app.interruptible(due) do
          (body.respond_to?(:each) ? body : Stream.new(body)).each do |piece|
            app.renew if events
            yield piece
          end
        end
      end

      def close = (body.close if body.respond_to?(:close))
    end

    def initialize(address, code_dir, file, timeout, concurrency)
      @address = address
      @loader = Loader.new(code_dir)
      @file = File.join(File.realpath(code_dir), file)
      @timeout = timeout.to_i / 1000.0
      @threads = concurrency.to_i.nonzero? || DEFAULT_THREADS
      @running = {}
      @lock = Mutex.new
    end

    def run
      return unless (@app = load_app)

      trap('XCPU') { Thread.new { stop_overdue } } # A trap cannot take a lock.
      exit_at_sigterm
      puma? ? serve_with_puma : serve_on_threads
    end

    def call(env)
      adopt_caller(env, env.delete('HTTP_X_FUNCTIONAPP_CALL')) if env.key?('HTTP_X_FUNCTIONAPP_CALL')
      due = now + @timeout
      status, headers, body = interruptible(due) { @app.call(env.merge!('rack.multithread' => true)) }
      caught = env.values_at(*CAUGHT).grep(Exception).first if status.to_i >= 500
      report_error(caught) if caught
      events = headers.any? { |name, value| name.casecmp?('content-type') && value.to_s.downcase.start_with?('text/event-stream') }
      [status.to_i, headers, body.respond_to?(:to_ary) ? body : Body.new(body, self, due, events)]
    rescue Expired => e
      report_error(e)
      [504, {}, []]
    end

    # Runs a block that may get Expired at a time. Once it is over, none can reach the server.
    def interruptible(due)
      @lock.synchronize { @running[Thread.current] = due }
      yield
    ensure
      @lock.synchronize { @running.delete(Thread.current) }
    end

    def renew = @lock.synchronize { @running[Thread.current] = now + @timeout }

    private

    def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)

    # The guard's clock started a moment before a call's own.
    def stop_overdue
      @lock.synchronize { @running.each { |thread, due| thread.raise(Expired, 'the deadline has passed') if due < now + 0.05 } }
    end

    def load_app
      trap('XCPU') { raise Expired, 'the deadline has passed' }
      Dir.chdir(File.dirname(@file))
      ENV['RACK_ENV'] ||= 'production' # In development, frameworks show callers their errors.
      require 'rack'
      [Rack::Builder.parse_file(@file)].flatten.first # Rack 2 also returns options.
    rescue Exception => e
      report('failed', **@loader.explain(e))
      nil
    end

    def puma?
      require 'puma'
      require 'puma/server'
      true
    rescue LoadError
      false
    end

    def call_for_puma(env)
      call(env)
    rescue Exception => e
      report_error(e)
      raise
    end

    def serve_with_puma
      events = Puma::Events.stdio if Puma::Events.respond_to?(:stdio) # Puma 5 needs these, and later ones refuse them.
      server = Puma::Server.new(method(:call_for_puma), events, min_threads: 0, max_threads: @threads, environment: 'production')
      server.add_unix_listener(@address)
      serving = server.run
      report('loaded', wholeApp: true, concurrent: true, threads: @threads, plain: true)
      serving.join
    end

    def serve_on_threads
      listener = UNIXServer.new(@address)
      report('loaded', wholeApp: true, concurrent: true, threads: @threads)
      loop { Thread.new(listener.accept) { |connection| serve(connection) } }
    end

    def deliver(reply, env) = reply.deliver(*call(env))
  end
end

FunctionApp::RackApp.new(*ARGV.shift(5)).run
