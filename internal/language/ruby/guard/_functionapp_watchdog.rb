# frozen_string_literal: true

require 'socket'

module FunctionApp
  # Not a StandardError, so that a plain rescue lets it pass.
  class Expired < Exception; end

  # Stops code that overruns its deadline, with as little force as will do.
  #
  # 1. Expired is raised in it, so that its ensure blocks run.
  # 2. If it rescues that and goes on, it is left by a throw, which cannot be rescued.
  # 3. If it cannot be interrupted, the process is killed, and the kubelet restarts it.
  class Watchdog
    # SIGALRM is left to the user's code.
    SIGNAL = 'XCPU'

    def initialize
      path = "#{File.writable?('/dev/shm') ? '/dev/shm' : VOLUME}/_functionapp_deadline_#{Process.pid}"
      @board = File.open(path, 'w+b')
      File.unlink(path)
      @armed = false
      post(Float::INFINITY)
      trap(SIGNAL) { interrupt }
      Sentinel.new(Process.pid, @board).start
    end

    # Returns what the block does, or raises Expired.
    def run(seconds, &work)
      @expired = nil
      post(@deadline = FunctionApp.now + seconds)
      result = catch(self) { armed(&work) }
      raise @expired if @expired

      result
    rescue StandardError => e
      raise @expired || e
    ensure
      @armed = false
      beat
    end

    # Says that the server is at liberty. Work between calls, such as a timer, has as long as a call.
    def beat = post(FunctionApp.now + TIMEOUT + 1)

    private

    def post(deadline) = @board.pwrite([deadline].pack('E'), 0)

    def armed
      @armed = true
      yield
    ensure
      @armed = false
    end

    def interrupt
      return unless @armed && FunctionApp.now >= @deadline

      throw self if @expired
      @expired = Expired.new('the deadline has passed')
      @expired.set_backtrace(caller(2))
      raise @expired
    end
  end

  # Watches the deadline and answers the kubelet. It is a process, since native code can keep every thread from running.
  class Sentinel
    TICK = 0.1
    # Counted in ticks after a deadline, which stretch when the CPU is short.
    TICKS_TO_CLEAN_UP = 3
    TICKS_TO_STOP = 20
    ALIVE = "HTTP/1.1 200 OK\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"

    def initialize(server, board)
      @server = server
      @board = board
      @deadline = nil
    end

    # It runs as an orphan, since the user's code may wait for all its children.
    def start
      Process.wait(fork do
        fork { watch }
        exit!(0)
      end)
    end

    private

    def watch
      detach
      listener = listen
      while Process.kill(0, @server)
        answer_kubelet(listener) if listener
        sleep(enforce)
      end
    rescue Errno::ESRCH
      nil
    rescue StandardError => e
      log("the watchdog failed: #{e.message}")
    ensure
      exit!(0)
    end

    # A copy of a socket would keep a connection open that the server has closed.
    def detach
      %w[TERM INT].each { |signal| trap(signal, 'IGNORE') }
      Dir.children('/dev/fd').map(&:to_i).each { |fd| IO.for_fd(fd).close if fd > 2 && File.socket?("/dev/fd/#{fd}") }
    end

    def listen
      host, _, port = ENV.fetch('FUNCTIONAPP_HEALTH_ADDRESS') { return }.rpartition(':')
      TCPServer.new(host.empty? ? '0.0.0.0' : host, port)
    end

    def answer_kubelet(listener)
      return unless listener.wait_readable(0)

      peer = listener.accept_nonblock
      peer.recv(4096) if peer.wait_readable(1)
      peer.write(ALIVE)
    rescue SystemCallError
      nil
    ensure
      peer&.close
    end

    # Returns how long to wait until the next look.
    def enforce
      deadline = @board.pread(8, 0).unpack1('E')
      @overdue = 0 unless deadline == @deadline
      @deadline = deadline
      left = deadline - FunctionApp.now
      return [left, TICK].min if left.positive?

      give_up if @overdue > TICKS_TO_STOP
      Process.kill(Watchdog::SIGNAL, @server) unless @overdue.between?(1, TICKS_TO_CLEAN_UP)
      @overdue += 1
      TICK
    end

    # It may be older than the settings, without which the guard's own log cannot hide Secrets. It quotes none.
    def log(message) = $stderr.write("functionapp: #{message}\n")

    def give_up
      log('the code ran past its deadline and cannot be interrupted; restarting')
      File.exist?(Loader::LOADING) ? File.write(Loader::LOADING, 'hang') : FunctionApp.note_for_kubelet('hang')
      Process.kill('KILL', @server)
      exit!(0)
    end
  end
end
