# frozen_string_literal: true

# The worker for Ruby: it runs a function's calls, one at a time, with Rack's request. A whole app goes to rack_app.rb.

require 'rack'
require 'rbconfig'
require_relative 'loader'
require_relative 'wire'

# What a method gets, under the names that it has on plain Fission.
module Fission
  # Rack's request, with the route's parameters.
  class Request < Rack::Request
    def headers = prefixed('HTTP_').transform_keys { |name| name.split('_').map(&:capitalize).join('-') }

    def path_parameters = prefixed('HTTP_X_FISSION_PARAMS_').transform_keys(&:downcase)

    def params = @params ||= super.merge(path_parameters)

    # A stripped prefix is in script_name and in url, but not in the path that the method goes by.
    def path = path_info

    def url = "#{base_url}#{env['HTTP_X_FISSION_FULL_URL'] || fullpath}"

    private

    def prefixed(prefix) = env.filter_map { |key, value| [key.delete_prefix(prefix), value] if key.start_with?(prefix) }.to_h
  end

  # The method's argument.
  Context = Struct.new(:env) do
    def request = @request ||= Request.new(env)

    def logger = env['rack.logger']
  end
end

module FunctionApp
  # Loads the code, and serves it.
  class Worker
    include Wire

    def initialize
      @armed = false
      $stdout.sync = true
      trap('XCPU') { interrupt }
    end

    def run
      warm_up
      report('started')
      address, code_dir, entrypoint, timeout, _, _, concurrency, *variables = read_order
      variables.each { |variable| ENV.store(*variable.b.split('=', 2)) }
      @loader = Loader.new(code_dir)
      # An app's bundle may have other versions of the libraries that are loaded here.
      rackup = @loader.rackup_file(entrypoint)
      exec(RbConfig.ruby, "#{__dir__}/rack_app.rb", address, code_dir, rackup, timeout, concurrency, 3 => REPORTS) if rackup
      return unless (@function = load_function(entrypoint))

      exit_at_sigterm
      listener = UNIXServer.new(address)
      report('loaded')
      loop { serve(listener.accept) }
    end

    private

    def read_order = $stdin.binmode.read.split("\0").map { |field| field.force_encoding('UTF-8') }

    # Rack loads its parts when they are first used.
    def warm_up
      Fission::Request.new(read_request(StringIO.new("GET /?a=1 HTTP/1.1\r\nHost: a\r\nX-Functionapp-Call: http  ::1 1\r\n\r\n"))).params
      Rack::Response.new.finish
    end

    def load_function(entrypoint)
      interruptible { @loader.find(entrypoint) }
    rescue Exception => e
      report('failed', **@loader.explain(e))
      nil
    end

    # Returns what the block does, or raises Expired.
    def interruptible
      @expired = nil
      catch(self) do
        @armed = true
        return yield
      ensure
        @armed = false
      end
      raise @expired
    end

    # Raises Expired, so that ensure blocks run. Code that rescues it and goes on is left by a throw, which it cannot rescue.
    def interrupt
      return unless @armed

      throw self if @expired
      raise @expired = Expired.new('the deadline has passed').tap { |error| error.set_backtrace(caller(3)) }
    end

    def deliver(reply, env) = interruptible { reply.deliver(*as_reply(@function.call(Fission::Context.new(env)))) }

    def as_reply(result)
      case result
      in Rack::Response then result.finish
      in [status, Hash | nil => headers, body] if status.to_s.match?(/\A[1-5]\d\d\z/) then [status.to_i, headers.to_h, body]
      in [-1, _, _] then raise ArgumentError, "Thin's asynchronous replies are not supported; return a body that yields its pieces"
      in Hash | Array then [200, { 'Content-Type' => 'application/json' }, [JSON.generate(result)]]
      else [200, {}, [result]]
      end
    end
  end
end

FunctionApp::Worker.new.run
