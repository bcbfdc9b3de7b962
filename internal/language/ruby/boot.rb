# frozen_string_literal: true

# Runs the stock server, but has it load the guard alone: by itself it would load every .rb file unguarded.

volume = ENV.fetch('USERFUNCVOL', '/userfunc')
sources = ENV.delete('FUNCTIONAPP_WARM_UP')
guard = "#{volume}#{'/deployarchive' unless sources}/_functionapp_guard.rb"
started = "#{volume}/_functionapp_started"

# A pool's pod is given the guard ahead of any app.
if sources
  require 'json'
  JSON.parse(sources.dup.force_encoding('UTF-8')).each { |name, source| File.write("#{volume}/#{name}", source) }
  require "#{volume}/_functionapp_server.rb"
  FunctionApp::GUARD.warm_up
end

module Fission
  module V2
    module Specializer; end
  end
end

Fission::V2::Specializer.singleton_class.prepend(Module.new do
  define_method(:call) do |_env|
    require guard
    File.write(started, '')
    FunctionApp::GUARD.start_after_reply
    [201, { 'content-length' => '0' }, []]
  end
end)

# Fission loads a function once per pod, so a restarted container does it itself.
require guard if File.exist?(started)
load './server.rb'
