# frozen_string_literal: true

require 'socket'

# The part of EventMachine that Thin and the guard use. Like the real one, it
# runs on one thread and writes nothing until the turn after it was asked to.
module EventMachine
  # One peer.
  class Connection
    attr_reader :socket, :outbound
    attr_writer :comm_inactivity_timeout

    def initialize(socket)
      @socket = socket
      @outbound = String.new
      @closing = false
      @comm_inactivity_timeout = 30
      @active = EventMachine.now
      post_init
    end

    def send_data(data) = @outbound << data.to_s.b

    def close_connection_after_writing = @closing = true

    def read
      data = socket.read_nonblock(16_384, exception: false)
      return close unless data

      @active = EventMachine.now
      receive_data(data) if data.is_a?(String) && !@closing
    rescue SystemCallError
      close
    end

    def write
      written = socket.write_nonblock(outbound, exception: false)
      @outbound = outbound.byteslice(written..) if written.is_a?(Integer)
      @active = EventMachine.now
      close if @closing && outbound.empty?
    rescue SystemCallError
      close
    end

    def expired? = outbound.empty? && EventMachine.now - @active > @comm_inactivity_timeout && !socket.wait_readable(0)

    def close
      socket.close
      unbind
    end
  end

  @timers = []

  class << self
    def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)

    def add_timer(seconds, &action) = @timers << [now + seconds, action]

    def add_periodic_timer(seconds, &action)
      add_timer(seconds) do
        action.call
        add_periodic_timer(seconds, &action)
      end
    end

    # The block makes a Connection of a socket.
    def serve(listener)
      connections = {}
      loop do
        run_timers
        readable, writable = wait(listener, connections)
        writable&.each { |socket| connections[socket].write }
        readable&.each { |socket| connections[socket]&.read unless socket.closed? }
        accept(listener) { |socket| connections[socket] = yield(socket) } if readable&.include?(listener)
      end
    end

    private

    def run_timers
      due, @timers = @timers.partition { |time, _| time <= now }
      due.each { |_, action| action.call }
    end

    def wait(listener, connections)
      connections.each { |socket, connection| connection.close if !socket.closed? && connection.expired? }
      connections.delete_if { |socket, _| socket.closed? }
      writing = connections.reject { |_, connection| connection.outbound.empty? }.keys
      IO.select([listener, *connections.keys], writing, nil, [@timers.map(&:first).min - now, 0].max)
    end

    def accept(listener)
      while (socket = listener.accept_nonblock(exception: false)) != :wait_readable
        socket.setsockopt(:TCP, :NODELAY, true)
        yield socket
      end
    end
  end
end
