# frozen_string_literal: true

require 'json'
require 'logger'
require 'socket'
require 'stringio'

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
      return stream(status, headers, body) if body.respond_to?(:each) && !body.respond_to?(:to_ary)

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

  # Speaks the guard's protocol. What includes it has a @loader, and a method deliver(reply, env).
  module Wire
    REPORTS = IO.new(3, 'w').tap { |pipe| pipe.close_on_exec = pipe.sync = true }
    LOGGER = Logger.new($stderr)

    private

    def report(event, **details)
      details = details.transform_values { |value| value.is_a?(String) ? shorten(value.dup.force_encoding('UTF-8').scrub) : value }
      REPORTS.write("#{JSON.generate({ event:, **details })}\n")
    end

    # Leaves out the middle of a long text, with the mark that the guard knows.
    def shorten(text) = text.size > 8000 ? "#{text[0, 4000]}[...cut...]#{text[-4000..]}" : text

    def report_error(error)
      call = Thread.current.thread_variable_get(:functionapp_call)
      type = error.class.name&.sub(/\A#<.*>::/, '') # A class from config.ru has an address in its name, which differs by process.
      report(error.is_a?(Expired) ? 'stopped' : 'exception', type:, message: error.message.to_s, call:, **@loader.describe(error))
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
      call = headers.delete('X-Functionapp-Call')
      type = headers.delete('Content-Type')
      env = headers.transform_keys { |name| "HTTP_#{name.upcase.tr('-', '_')}" }.merge!(
        'REQUEST_METHOD' => method, 'PATH_INFO' => path, 'QUERY_STRING' => query,
        'REQUEST_PATH' => path, 'REQUEST_URI' => target, 'CONTENT_TYPE' => type,
        'SERVER_NAME' => 'localhost', 'SERVER_PROTOCOL' => protocol,
        'rack.version' => [1, 3], 'rack.input' => StringIO.new(body), 'rack.errors' => $stderr,
        'rack.logger' => LOGGER, 'rack.multithread' => false, 'rack.multiprocess' => true, 'rack.run_once' => false
      )
      adopt_caller(env, call)
    end

    # Puts in what the guard knows of the caller, and a socket cannot.
    def adopt_caller(env, call)
      Thread.current.thread_variable_set(:functionapp_call, call)
      scheme, prefix, address = call.split(/ /)
      env.merge!('rack.url_scheme' => scheme, 'SERVER_PORT' => scheme == 'https' ? '443' : '80', 'SCRIPT_NAME' => prefix, 'REMOTE_ADDR' => address)
    end

    # Runs one call, and returns whether the connection can carry another.
    def answer(connection, env)
      connection.write("HTTP/1.1 102 Processing\r\n\r\n")
      reply = Reply.new(connection, env['REQUEST_METHOD'])
      begin
        deliver(reply, env)
      rescue Exception => e
        report_error(e)
        !reply.begun && reply.deliver(500, {}, ['500 Internal Server Error'])
      end
    end
  end
end
