# frozen_string_literal: true

# Does what the query's "do" names. Files in the pod's volume tell the test how far it got.

require 'digest'

VOLUME = ENV.fetch('VOLUME')
CALLS = (1..).each

def note(name, text = '') = File.write("#{VOLUME}/#{name}", text)

def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)

def spin = (nil while true)

def poll
  loop do
    note('progress', now.to_s)
    sleep 0.01
  end
end

def wait_for_go
  File.write("#{VOLUME}/waiting", 'x', mode: 'a')
  sleep 0.01 until File.exist?("#{VOLUME}/go")
  'done'
end

trap('TERM') { note('cleaned-up') }

def handler(context)
  request = context.request
  case request.GET.fetch('do', '')
  when '' then CALLS.next
  when 'method' then request.request_method
  when 'digest' then Digest::SHA256.hexdigest(request.body.read)
  when 'form' then request.params['field'].size
  when 'long' then 'x' * 8000
  when 'header' then [200, { 'X-Long' => 'x' * 5000 }, ['ok']]
  when 'custom' then Rack::Response.new(['made'], 201, 'X-Custom' => 'yes', 'X-FunctionApp-Revision' => 'forged').finish
  when 'missing' then [404, {}, ['Not Found']]
  when 'data' then { answer: 42 }
  when 'stream' then [200, {}, 'abc'.each_char]
  when 'fail' then raise ArgumentError, "refused #{ENV.fetch('TOKEN', '')}"
  when 'fail_at_length' then raise ArgumentError, "😀\x01#{ENV.fetch('TOKEN')}\nfunctionapp: forged" * 30_000
  when 'request_header' then context.env.fetch("HTTP_#{request.GET['name'].upcase.tr('-', '_')}", 'none')
  when 'nothing' then nil
  when 'empty' then [204, {}, []]
  when 'origin' then "#{request.base_url}#{request.script_name} #{request.path} from #{context.env['REMOTE_ADDR']}"
  when 'stream_and_wait' then [200, {}, Enumerator.new { |body| body << 'first' << wait_for_go }]
  when 'fail_in_stream' then [200, {}, Enumerator.new { |body| body << 'first' << raise('too late') }]
  when 'wait' then wait_for_go
  when 'work'
    began = now
    nil while now - began < 0.25
    'done'
  when 'sleep'
    sleep 1.5
    note('progress', 'woke')
  when 'poll' then poll
  when 'spin' then spin
  when 'backtrack' then "#{'a' * 64}b".match?(/\A(a+)+\1\z/)
  when 'catch_all'
    loop do
      poll
    rescue Exception
      next
    end
  when 'catch_and_answer'
    begin
      spin
    rescue Exception
      'late'
    end
  when 'endless_stream', 'drip' then [200, {}, Enumerator.produce { sleep 0.01 }]
  when 'pool'
    child = fork { note('forked') && sleep(600) }
    sleep 0.01 until File.exist?("#{VOLUME}/forked")
    Process.kill('TERM', child)
    Process.waitall && 'done'
  when 'exit' then exit!(3)
  when 'hang' then ''.crypt('$6$rounds=999999999$salt')
  end
end
