# frozen_string_literal: true

require 'eventmachine'
require 'stringio'

# Stands in for Thin 2, with the methods that the guard extends. Like Thin, it takes
# whatever came with the headers for the whole of a chunked body, and sends no
# part of a reply before its body has ended.
module Thin
  class InvalidRequest < IOError; end

  # Parses one request.
  class Request
    attr_reader :env, :body

    def initialize
      @head = String.new
      @body = StringIO.new(String.new)
      @env = { 'rack.input' => @body, 'rack.errors' => $stderr }
    end

    def parse(data)
      @head ? parse_head(@head << data) : body << data
      return false if @head || body.size < content_length

      body.rewind
      true
    end

    def content_length = env['CONTENT_LENGTH'].to_i

    private

    def parse_head(data)
      head, ending, rest = data.partition("\r\n\r\n")
      return if ending.empty?

      start, *fields = head.split("\r\n")
      parts = start.to_s.match(%r{\A([A-Z]+) (/[^? ]*)\??(\S*) HTTP/1\.[01]\z}) or raise InvalidRequest, 'Bad request line'
      env['REQUEST_METHOD'], env['PATH_INFO'], env['QUERY_STRING'] = parts.captures
      fields.each do |field|
        name, _, value = field.partition(':')
        key = name.upcase.tr('-', '_')
        env[%w[CONTENT_LENGTH CONTENT_TYPE].include?(key) ? key : "HTTP_#{key}"] = value.strip
      end
      @head = nil
      body << rest
    end
  end

  # Runs the app for each request of one peer.
  class Connection < EventMachine::Connection
    attr_accessor :app
    attr_reader :request

    def post_init = @request = Request.new

    def receive_data(data)
      post_process(pre_process) if request.parse(data)
    rescue InvalidRequest
      post_process([400, {}, ['Bad Request']])
    end

    def pre_process
      request.env['async.callback'] = method(:post_process)
      catch(:async) { return app.call(request.env) }
      [-1, {}, []]
    rescue Exception => e
      warn "Unexpected error while processing request: #{e.full_message}"
      [500, {}, ['Internal server error']]
    end

    def post_process(result)
      status, headers, body = result
      return if status == -1

      persistent = headers.any? { |name, _| name.casecmp?('content-length') } && request.env['HTTP_CONNECTION'] != 'close'
      fields = { 'Connection' => persistent ? 'keep-alive' : 'close' }.merge(headers)
      lines = fields.flat_map { |name, values| values.split("\n").map { |value| "#{name}: #{value}\r\n" } }
      send_data("HTTP/1.1 #{status} \r\n#{lines.join}\r\n")
      body.each { |piece| send_data(piece) } unless request.env['REQUEST_METHOD'] == 'HEAD'
      persistent ? post_init : close_connection_after_writing
    end

    def unbind; end
  end

  def self.run(app, host, port)
    stopping = false
    trap('TERM') { stopping = true }
    EventMachine.add_periodic_timer(1) { exit if stopping }
    EventMachine.serve(TCPServer.new(host, port)) { |socket| Connection.new(socket).tap { |peer| peer.app = app } }
  end
end
