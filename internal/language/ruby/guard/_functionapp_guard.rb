# frozen_string_literal: true

# The FunctionApp guard for Ruby: what the runtime loads in place of the user's code.
# Loading it never fails. The user's code is loaded once Fission has its answer.

require_relative '_functionapp_server'

module FunctionApp
  PACKAGE = File.realpath("#{VOLUME}/deployarchive")
  SETTINGS = JSON.parse(File.read("#{PACKAGE}/_functionapp.json", encoding: 'UTF-8'))
  TIMEOUT = SETTINGS['timeoutMillis'] / 1000.0
  LOAD_TIMEOUT = SETTINGS['loadTimeoutMillis'] / 1000.0
  REPLY_HOLD = SETTINGS['replyHoldMillis'] / 1000.0
  MAX_BODY = SETTINGS['maxRequestBytes']
end

# After a restart this runs before the stock server has defined its modules.
module Fission
  module Handler; end
  module Specializer; end

  Handler.singleton_class.prepend(FunctionApp::Calling)
  [Specializer, V2::Specializer].each { |stock| stock.singleton_class.prepend(FunctionApp::Specializing) }
end
Thin::Connection.prepend(FunctionApp::Connection)
Thin::Request.prepend(FunctionApp::Body)
