# frozen_string_literal: true

# The worker for Ruby: it runs the guard's calls, one at a time, with Rack's request.

require 'json'
require 'logger'
require 'rack'
require 'socket'
require 'stringio'
require_relative 'loader'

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
  # Stops code at its deadline. It is not a StandardError, so that a plain rescue lets it pass.
  class Expired < Exception; end

  # Writes one reply. Its head waits for the first piece of the body, up to which a 500 is still possible.
  class Reply
    attr_reader :begun

    def initialize(connection, method)
      @connection = connection
      @method = method
      @begun = false
    end

    # Returns whether the connection can carry another call.
    def deliver(status, headers, body)
      headers = headers.compact.transform_keys(&:to_s)
      return write(status, headers, '') if [204, 304].include?(status) || (@method == 'HEAD' && !body.is_a?(Array))
      return stream(status, headers, body) if body.respond_to?(:each) && !body.is_a?(Array)

      content = Array(body).map { |piece| piece.to_s.b }.join
      framed = named?(headers, 'transfer-encoding') || (@method == 'HEAD' && named?(headers, 'content-length'))
      headers = without_length(headers).merge('Content-Length' => content.bytesize) unless framed
      write(status, headers, @method == 'HEAD' ? '' : content)
    ensure
      body.close if body.respond_to?(:close)
    end

    private

    def named?(headers, wanted) = headers.any? { |name, _| name.casecmp?(wanted) }

    def without_length(headers) = headers.reject { |name, _| name.casecmp?('content-length') }

    def stream(status, headers, body)
      framed = named?(headers, 'transfer-encoding') # The body then has its chunks' marks already.
      headers = without_length(headers).merge('Transfer-Encoding' => 'chunked') unless framed
      body.each do |part|
        # The guard closes its half of the connection when nobody waits for the rest.
        return false if @connection.wait_readable(0)

        piece = part.to_s.b
        write(status, headers, framed ? piece : "#{piece.bytesize.to_s(16)}\r\n#{piece}\r\n") unless piece.empty?
      end
      write(status, headers, framed ? '' : "0\r\n\r\n")
    end

    def write(status, headers, data)
      unless @begun
        lines = headers.flat_map { |name, values| Array(values).join("\n").b.split(/[\r\n]+/).map { |value| "#{name}: #{value}\r\n" } }
        data = "HTTP/1.1 #{status} \r\n#{lines.join}\r\n".b << data.b
      end
      @begun = true
      @connection.write(data)
    end
  end

  # Loads the code, and serves it.
  class Worker
    def initialize
      @reports = IO.new(3, 'w').tap { |pipe| pipe.close_on_exec = pipe.sync = true }
      @logger = Logger.new($stderr)
      @armed = false
      $stdout.sync = true
      trap('XCPU') { interrupt }
    end

    def run
      warm_up
      report('started')
      address, code_dir, entrypoint, _, _, _, _, *variables = $stdin.binmode.read.split("\0").map { |field| field.force_encoding('UTF-8') }
      variables.each { |variable| ENV.store(*variable.b.split('=', 2)) }
      @loader = Loader.new(code_dir)
      return unless (@function = load_function(entrypoint))

      exit_at_sigterm
      listener = UNIXServer.new(address)
      report('loaded')
      loop { serve(listener.accept) }
    end

    private

    def report(event, **details)
      details = details.transform_values { |value| value.is_a?(String) ? value.dup.force_encoding('UTF-8').scrub[0, 8000] : value }
      @reports.write("#{JSON.generate({ event:, **details })}\n")
    end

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

    # The guard sends it once all calls are done. A handler that the code has installed runs first.
    def exit_at_sigterm
      worker = Process.pid
      users_handler = trap('TERM') do |number|
        exit!(128 + number) unless Process.pid == worker
        users_handler.call(number) if users_handler.respond_to?(:call)
        exit
      end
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

    def serve(connection)
      connection.write("END\r\n") while (env = read_request(connection)) && answer(connection, env)
      connection.shutdown # A fork may hold a copy.
    rescue SystemCallError
      nil
    ensure
      connection.close
    end

    # Reads the one form in which the guard sends a request, or nil at the end of the connection.
    def read_request(connection)
      head = connection.gets("\r\n\r\n")
      return unless head&.end_with?("\r\n\r\n")

      first, *lines = head.b.split("\r\n")
      headers = lines.map { |line| line.split(': ', 2) }.group_by(&:first)
                     .to_h { |name, pairs| [name, pairs.map(&:last).join(name == 'Cookie' ? '; ' : ', ')] }
      length = headers.delete('Content-Length')
      body = connection.read(length.to_i) || ''
      rack_env(first, headers, body).merge!('CONTENT_LENGTH' => length).tap(&:compact!) if body.bytesize == length.to_i
    end

    def rack_env(first_line, headers, body)
      method, target, protocol = first_line.split(' ')
      path, _, query = target.partition('?')
      scheme, prefix, address = headers.delete('X-Functionapp-Call').split(/ /)
      type = headers.delete('Content-Type')
      headers.transform_keys { |name| "HTTP_#{name.upcase.tr('-', '_')}" }.merge!(
        'REQUEST_METHOD' => method, 'SCRIPT_NAME' => prefix, 'PATH_INFO' => path, 'QUERY_STRING' => query,
        'REQUEST_PATH' => path, 'REQUEST_URI' => target, 'CONTENT_TYPE' => type, 'REMOTE_ADDR' => address,
        'SERVER_NAME' => 'localhost', 'SERVER_PORT' => scheme == 'https' ? '443' : '80', 'SERVER_PROTOCOL' => protocol,
        'rack.version' => [1, 3], 'rack.url_scheme' => scheme, 'rack.input' => StringIO.new(body), 'rack.errors' => $stderr,
        'rack.logger' => @logger, 'rack.multithread' => false, 'rack.multiprocess' => true, 'rack.run_once' => false
      )
    end

    # Runs one call, and returns whether the connection can carry another.
    def answer(connection, env)
      connection.write("HTTP/1.1 102 Processing\r\n\r\n")
      reply = Reply.new(connection, env['REQUEST_METHOD'])
      begin
        interruptible { reply.deliver(*as_reply(@function.call(Fission::Context.new(env)))) }
      rescue Exception => e
        report(e.is_a?(Expired) ? 'stopped' : 'exception', **@loader.describe(e))
        !reply.begun && reply.deliver(500, {}, ['500 Internal Server Error'])
      end
    end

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
