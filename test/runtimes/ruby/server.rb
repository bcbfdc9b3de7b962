# frozen_string_literal: true

# Stands in for Fission's Ruby runtime image, quirks included.
#
# Like the stock server it loads every .rb file of a package, accepts any number
# of specialize requests, and forgets its function when it restarts.

require 'json'
require 'logger'
require 'rack'
require 'thin'

module Fission
  # What Rack's request gains in the stock server.
  class Request < Rack::Request
    def headers = by_prefix('HTTP_').transform_keys { |name| name.split('_').map(&:capitalize).join('-') }

    def path_parameters = by_prefix('HTTP_X_FISSION_PARAMS_').transform_keys(&:downcase)

    def params = super.merge(path_parameters)

    private

    def by_prefix(prefix) = env.select { |key, _| key.start_with?(prefix) }.transform_keys { |key| key.delete_prefix(prefix) }
  end

  # A function's argument.
  Context = Struct.new(:env) do
    def request = @request ||= Request.new(env)

    def logger = request.logger
  end

  # Calls the function.
  module Handler
    singleton_class.attr_accessor :function

    def self.call(env)
      result = function.arity.positive? ? function.call(Context.new(env)) : function.call
      result.is_a?(Array) ? result : [200, {}, [result]]
    rescue StandardError => e
      env['rack.logger'].error(e.full_message)
      [500, {}, ['500 Internal Server Error']]
    end
  end

  # Only zip packages are supported, so the first version of the protocol fails.
  module Specializer
    def self.call(_env) = [500, {}, ['500 Internal Server Error']]
  end

  module V2
    # Loads a package.
    module Specializer
      def self.load_vendor(package)
        $LOAD_PATH.unshift(*Dir["#{package}/vendor/bundle/ruby/*/{extensions/*/*/*,gems/*/lib}"])
      end

      def self.call(env)
        package, name = JSON.parse(env['rack.input'].read).values_at('filepath', 'functionName')
        load_vendor(package)
        Dir["#{package}/**/*.rb"].each { |file| load file unless file.start_with?("#{package}/vendor") }
        Handler.function = TOPLEVEL_BINDING.receiver.method(name)
        [201, {}, []]
      end
    end
  end
end

logger = Logger.new($stderr)
app = lambda do |env|
  env['rack.logger'] = logger
  case "#{env['PATH_INFO']}/"
  when %r{\A/specialize/} then Fission::Specializer.call(env)
  when %r{\A/v2/specialize/} then Fission::V2::Specializer.call(env)
  when %r{\A/healthz/} then [200, {}, []]
  else Fission::Handler.call(env)
  end
end

# RUNTIME_HOST and RUNTIME_PORT are the stand-in's own, so that tests can stay on loopback.
Thin.run(app, ENV.fetch('RUNTIME_HOST', '0.0.0.0'), ENV.fetch('RUNTIME_PORT', '8888'))
