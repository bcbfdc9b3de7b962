# frozen_string_literal: true

require 'uri'

# The part of Rack 2.2 that the worker, the samples and the tests use.
module Rack
  # Helpers.
  module Utils
    def self.secure_compare(one, other) = one.b == other.b
  end

  # Reads the environment. Nested parameters and multipart forms are left out.
  class Request
    attr_reader :env

    def initialize(env)
      @env = env
    end

    def request_method = env['REQUEST_METHOD']

    def get? = request_method == 'GET'

    def post? = request_method == 'POST'

    def script_name = env['SCRIPT_NAME'].to_s

    def path_info = env['PATH_INFO']

    def path = script_name + path_info

    def fullpath = query_string.empty? ? path : "#{path}?#{query_string}"

    def base_url = "#{env['rack.url_scheme']}://#{env['HTTP_HOST']}"

    def query_string = env['QUERY_STRING']

    def content_type = env['CONTENT_TYPE']

    def get_header(name) = env[name]

    def body = env['rack.input']

    def logger = env['rack.logger']

    def GET = URI.decode_www_form(query_string).to_h

    def params = self.GET.merge(form)

    private

    # As in Rack, a POST without a type is taken for a form.
    def form
      return {} unless content_type ? content_type.start_with?('application/x-www-form-urlencoded') : post?

      @form ||= body.read.split('&').to_h do |field|
        field.split('=', 2).map { |text| URI.decode_www_form_component(text) }.values_at(0, 1)
      end
    ensure
      body.rewind if @form
    end
  end

  # Reads a config.ru. Its map is left out.
  class Builder
    def self.parse_file(path) = [new.tap { |builder| builder.instance_eval(File.read(path), path) }.to_app, {}]

    def use(middleware, *arguments) = (@layers ||= []) << [middleware, arguments]

    def run(app) = @app = app

    def to_app
      raise 'missing run or map statement' unless @app

      (@layers || []).reverse.inject(@app) { |app, (middleware, arguments)| middleware.new(app, *arguments) }
    end
  end

  # Builds a reply.
  class Response
    attr_accessor :status
    attr_reader :headers

    def initialize(body = nil, status = 200, headers = {})
      @body = body.respond_to?(:each) ? body : [*body]
      @status = status
      @headers = headers.dup
    end

    def write(text) = @body << text

    def finish = [status, headers, @body]
  end
end
