# frozen_string_literal: true

# Runs the stock server, but has it load the guard alone: by itself it would load every .rb file unguarded.

volume = ENV.fetch('USERFUNCVOL', '/userfunc')
guard = "#{volume}/deployarchive/_functionapp_guard.rb"
started = "#{volume}/_functionapp_started"

module Fission
  module V2
    module Specializer; end
  end
end

Fission::V2::Specializer.singleton_class.prepend(Module.new do
  define_method(:call) do |_env|
    require guard
    File.write(started, '')
    [201, { 'content-length' => '0' }, []]
  end
end)

# Fission loads a function once per pod, so a restarted container does it itself.
require guard if File.exist?(started)
load './server.rb'
