# frozen_string_literal: true

# The guard's parts. They need no settings until a request comes, so a pool's pod can load them while it waits.

require 'rack'
require 'thin'

%w[settings load watchdog body connection].each { |part| require_relative "_functionapp_#{part}" }

module FunctionApp
  # Answers in place of the stock server's handler.
  class Guard
    ROUTER_HEADERS = %w[HTTP_X_FISSION_ HTTP_FORWARDED HTTP_X_FORWARDED_].freeze
    TICK = 0.1
    QUIET_TICKS = 3

    def initialize
      @watchdog = @ticker = @function = @failure = nil
      @draining = false
      @quiet = 0
    end

    def draining? = @draining

    # Forks ahead of the first call, and touches the memory that it would otherwise have to copy.
    def warm_up
      @watchdog = Watchdog.new
      Loader.warm_up
      GC.start
    end

    # Loads the code while Fission is still busy with the pod. The reply is written between the two timers.
    def start_after_reply = EventMachine.add_timer(0) { EventMachine.add_timer(0.001) { start } }

    def call(env)
      start
      return json(@failure ? 503 : 200, report) if probe?(env)
      return refusal('notLoaded') if @failure
      return refusal('tooLarge') if env[Body::TOO_LARGE]

      answer(env)
    end

    # A restarted fetcher needs a yes, and a second Function in a pool a no. Nobody may replace the function.
    def specialize(env) = routed?(env) ? whole(404, {}, 'Not Found') : whole(SETTINGS['pooled'] ? 409 : 201, {}, '')

    private

    def start
      return if @ticker

      @watchdog ||= Watchdog.new
      server = Process.pid
      # A process that the user's code forks inherits this.
      drain = proc { Process.pid == server ? @draining = true : exit!(128 + Signal.list['TERM']) }
      trap('TERM', drain)
      load_function
      # A handler that the user's code has installed is put off until the calls are done.
      @users_handler = trap('TERM', drain)
      @ticker = EventMachine.add_periodic_timer(TICK) { tick }
    end

    def load_function
      @function = Loader.call(@watchdog)
    rescue StandardError => e
      @failure = e.is_a?(Unloadable) ? e : Unloadable.new('LoadFailed', "#{e.class} while explaining a failed load")
      FunctionApp.note_for_kubelet('load failed')
    end

    def tick
      @watchdog.beat
      return unless @draining

      @quiet = Connection::BUSY.empty? && Sockets.waiting.zero? ? @quiet + 1 : 0
      return if @quiet < QUIET_TICKS

      @users_handler.call(Signal.list['TERM']) if @users_handler.respond_to?(:call)
      exit
    end

    def answer(env)
      @watchdog.run(TIMEOUT) { as_reply(@function.call(Fission::Context.new(env)), env) }
    rescue Expired => e
      FunctionApp.log(format("stopped a call after its timeout of %gs:\n%s", TIMEOUT, FunctionApp.trace(e)))
      refusal('timeout')
    rescue Exception => e
      FunctionApp.log("the function failed:\n#{FunctionApp.trace(e)}")
      whole(500, {}, '500 Internal Server Error')
    end

    def as_reply(result, env)
      case result
      in Rack::Response then as_reply(result.finish, env)
      in [Connection::ASYNC, _, _] then result
      in [status, Hash | nil => headers, body] if status.to_s.match?(/\A[1-5]\d\d\z/)
        collect(status.to_i, headers.to_h, body, env)
      in Hash | Array then json(200, JSON.generate(result))
      else whole(200, {}, result.to_s)
      end
    end

    # Thin sends nothing until a body has ended, so collecting it costs no time, and puts it under the deadline.
    def collect(status, headers, body, env)
      headers = headers.compact.transform_keys(&:to_s).transform_values { |value| Array(value).join("\n") }
      return [status, headers, body] if body.respond_to?(:callback) || body.respond_to?(:call)

      content = read(body)
      framed = headers.any? { |name, _| name.casecmp?('transfer-encoding') }
      bodiless = [204, 304].include?(status) || (env['REQUEST_METHOD'] == 'HEAD' && content.empty?)
      return [status, headers, [content]] if framed || bodiless

      whole(status, headers.reject { |name, _| name.casecmp?('content-length') }, content)
    end

    def read(body)
      return body.to_s unless body.respond_to?(:each)

      String.new.tap { |content| body.each { |piece| content << piece.to_s.b } }
    ensure
      body.close if body.respond_to?(:close)
    end

    def whole(status, headers, content) = [status, headers.merge('Content-Length' => content.bytesize.to_s), [content]]

    def json(status, content) = whole(status, { 'Content-Type' => 'application/json' }, content)

    def refusal(kind) = json(*SETTINGS['replies'][kind].values_at('status', 'body'))

    def report
      in_flight = [Connection::BUSY.size - 1, Sockets.waiting].max
      JSON.generate({ state: @failure ? 'failed' : 'loaded', revision: SETTINGS['revision'], inFlight: in_flight,
                      error: @failure&.report }.compact)
    end

    def probe?(env)
      token = env['HTTP_X_FUNCTIONAPP_PROBE']
      token && env['REQUEST_METHOD'] == 'GET' && !routed?(env) && Rack::Utils.secure_compare(token, SETTINGS['probeToken'])
    end

    def routed?(env) = env.any? { |key, _| key.start_with?(*ROUTER_HEADERS) }
  end

  GUARD = Guard.new

  # Takes the place of the stock handler.
  module Calling
    def call(env) = GUARD.call(env)
  end

  # Takes the place of the stock specializers.
  module Specializing
    def call(env) = GUARD.specialize(env)
  end
end
