# frozen_string_literal: true

require 'etc'

module FunctionApp
  # Extends Thin::Connection: counts the calls in flight, and stamps and holds their replies.
  module Connection
    ASYNC = -1
    BUSY = {}.compare_by_identity
    # The router drops an idle connection after 90 s. Thin's 30 s could meet a call on its way.
    IDLE_SECONDS = 120

    def receive_data(data)
      @functionapp_idle_seconds ||= (self.comm_inactivity_timeout = TIMEOUT + IDLE_SECONDS)
      @functionapp_received = FunctionApp.now
      BUSY[self] = true
      super
    end

    def post_process(result)
      status, headers, body = *result
      return super if status.nil? || status == ASYNC

      headers = stamp(headers)
      # The request that loaded the guard arrived before it.
      Hold.after(@functionapp_received || 0, needed: request.length_declared? && !Hold.short?(headers)) do
        BUSY.delete(self)
        super([status, headers, body])
      end
    end

    def unbind
      BUSY.delete(self)
      super
    end

    private

    def stamp(headers)
      stamped = headers.to_h.reject { |name, _| name.downcase.start_with?('x-functionapp-') }.update(SETTINGS['headers'])
      # The router would go on using an open connection to a pod that is about to exit.
      GUARD.draining? ? stamped.update('Connection' => 'close') : stamped
    end
  end

  # Keeps a long reply from overtaking the router's thread that sent the request.
  module Hold
    # The router reads this much in one go. What it has read, it cannot lose.
    ROUTER_BUFFER = 4096
    THINS_OWN_HEAD = 128
    CPUS = Etc.sysconf(Etc::SC_NPROCESSORS_ONLN)

    class << self
      def short?(headers)
        length = headers.find { |name, _| name.casecmp?('content-length') }&.last
        length && THINS_OWN_HEAD + headers.sum { |name, value| "#{name}: #{value}\r\n".bytesize } + length.to_i <= ROUTER_BUFFER
      end

      def after(arrival, needed:, &reply)
        waited = FunctionApp.now - arrival
        return reply.call unless needed && (waited < REPLY_HOLD || (waited < 10 * REPLY_HOLD && threads_wait_for_cpu?))

        EventMachine.add_timer(waited < REPLY_HOLD ? REPLY_HOLD - waited : REPLY_HOLD) { after(arrival, needed:, &reply) }
      end

      private

      # If so, the router's may be one of them.
      def threads_wait_for_cpu?
        File.read('/proc/loadavg').split[3].to_i > CPUS
      rescue SystemCallError
        false
      end
    end
  end

  # Asks the kernel about what Thin does not show.
  module Sockets
    PORT = format(':%04X', ENV.fetch('RUNTIME_PORT', '8888').to_i)
    ESTABLISHED = '01'
    # Less than this has left the server, and may only lack its acknowledgement.
    BACKLOG = 16_384

    # Counts the requests that wait for their turn, and the long replies that are still leaving.
    def self.waiting
      File.foreach('/proc/net/tcp').count do |row|
        _, local, _, state, queues = row.split(' ', 6)
        next false unless state == ESTABLISHED && local.end_with?(PORT)

        unsent, unread = queues.split(':').map(&:hex)
        unread.positive? || unsent > BACKLOG
      end
    rescue SystemCallError
      0
    end
  end
end
