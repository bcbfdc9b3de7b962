# frozen_string_literal: true

require 'json'

run(lambda do |env|
  case env['PATH_INFO']
  when '/' then [200, {}, ['Hello from Rack']]
  when '/healthz' then [200, {}, ['ok']]
  when '/status' then [302, { 'location' => "#{env['SCRIPT_NAME']}/healthz" }, []]
  when '/greet'
    name = JSON.parse(env['rack.input'].read)['name']
    [200, { 'content-type' => 'application/json' }, [JSON.generate(greeting: "Hello, #{name}")]]
  else [404, {}, ['Not found']]
  end
end)
