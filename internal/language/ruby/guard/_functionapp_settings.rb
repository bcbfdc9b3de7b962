# frozen_string_literal: true

require 'json'

# What the operator tells the guard, and the log that keeps Secret values out.
module FunctionApp
  VOLUME = ENV.fetch('USERFUNCVOL', '/userfunc')

  # Any run of this many bytes of a Secret is hidden, since errors often quote just a part.
  FRAGMENT = 12
  # A shorter Secret than this is hidden only as a word, or "1" would wreck every message.
  WORD = 4
  LONGEST_TEXT = 16_000

  class << self
    def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)

    # Gives a pod that started before it knew its app that app's variables and files.
    def furnish
      ENV.update(SETTINGS['env'] || {})
      SETTINGS['envDirs']&.each do |dir|
        entries(dir).each { |path| ENV[File.basename(path)] = File.binread(path) if File.file?(path) }
      end
      SETTINGS['links']&.each do |path, target|
        next if File.exist?(path) || File.symlink?(path)

        require 'fileutils'
        FileUtils.mkdir_p(File.dirname(path))
        File.symlink(target, path)
      end
    end

    # Every Secret value, also in the escaped forms that errors give it.
    def secrets
      @secrets ||= begin
        values = (SETTINGS['secretEnv'] || []).filter_map { |name| ENV.fetch(name, nil) }
        values += contents(ENV.fetch('FUNCTIONAPP_SECRETS', '/secrets'))
        values.flat_map { |value| forms(value.b.strip) }.map(&:b).uniq - ['']
      end
    end

    def redact(text)
      text = text.b[0, LONGEST_TEXT]
      hidden = []
      secrets.each { |secret| places(secret, text) { |start, length| hidden.fill(true, start, length) } }
      shown = text.each_char.with_index.map do |byte, i|
        next byte unless hidden[i]

        i.positive? && hidden[i - 1] ? '' : '[redacted]'
      end
      shown.join.force_encoding('UTF-8').scrub
    end

    def log(message)
      $stderr.write("functionapp: #{redact(message).rstrip}\n")
    end

    # Leaves out the frames of the guard and the server.
    def trace(error)
      frames = (error.backtrace || []).take_while { |frame| !frame.include?('/_functionapp_') }
      text = ["#{error.class}: #{error.message}", *frames].map(&:b).join("\n\tfrom ")
      error.cause ? "#{text}\ncaused by #{trace(error.cause)}" : text
    end

    def note_for_kubelet(text)
      File.write(ENV.fetch('FUNCTIONAPP_TERMINATION_LOG', '/dev/termination-log'), "functionapp: #{text}\n", mode: 'a')
    rescue SystemCallError
      nil
    end

    private

    # The kubelet keeps its own folders in a volume, under names that start with two dots.
    def entries(dir)
      names = File.directory?(dir) ? Dir.children(dir) : []
      names.reject { |name| name.start_with?('..') }.map { |name| File.join(dir, name) }
    end

    def contents(path)
      File.file?(path) ? [File.binread(path)] : entries(path).flat_map { |entry| contents(entry) }
    rescue SystemCallError
      []
    end

    def forms(bytes)
      text = bytes.dup.force_encoding('UTF-8')
      quoted = [text.inspect, bytes.inspect, JSON.generate(text.scrub)].map { |form| form[1..-2] }
      [bytes, *quoted, bytes.gsub(/[^\w.~-]/n) { |byte| format('%%%02X', byte.ord) }]
    end

    def places(secret, text)
      length = [secret.size, FRAGMENT].min
      (0..text.size - length).each do |start|
        next unless secret.include?(text[start, length])

        neighbours = "#{text[start - 1] if start.positive?}#{text[start + length]}"
        yield start, length if length >= WORD || !neighbours.match?(/\w/n)
      end
    end
  end
end
