# frozen_string_literal: true

module FunctionApp
  # Extends Thin::Request, which would cut a chunked body short, and write one of any length to disk.
  module Body
    TOO_LARGE = 'functionapp.too_large'

    # Returns whether the request is complete.
    def parse(data)
      return receive_chunks(data) if @functionapp_chunks
      return (@functionapp_unwanted -= data.bytesize) <= 0 if @functionapp_unwanted

      complete = super
      return begin_chunks if complete && env.delete('HTTP_TRANSFER_ENCODING')

      env[TOO_LARGE] = true if content_length > MAX_BODY
      @functionapp_unwanted = content_length - body.size if env[TOO_LARGE] && body.size.positive?
      complete
    end

    def length_declared? = !@functionapp_chunks && content_length.positive?

    private

    # Thin has taken what came along with the headers for the whole body.
    def begin_chunks
      @functionapp_chunks = Chunks.new
      framed = body.read
      body.truncate(0)
      body.rewind
      receive_chunks(framed)
    end

    def receive_chunks(data)
      complete = @functionapp_chunks.decode(data) do |piece|
        env[TOO_LARGE] = true if body.size + piece.bytesize > MAX_BODY
        body << piece unless env[TOO_LARGE]
      end
      return false unless complete

      env['CONTENT_LENGTH'] = body.size.to_s
      body.rewind
      true
    end
  end

  # Decodes HTTP's chunked encoding.
  class Chunks
    LONGEST_LINE = 8192

    def initialize
      @buffer = String.new
      @left = 0
      @in_trailer = false
    end

    # Yields the content, and returns whether its end has come.
    def decode(data)
      @buffer << data.b
      until @buffer.empty?
        if @left.positive?
          piece = take(@left)
          @left -= piece.bytesize
          yield piece
        else
          line = take_line or break
          return true if @in_trailer && line.empty?

          read_size(line) unless @in_trailer || line.empty?
        end
      end
      false
    end

    private

    def take(length)
      piece = @buffer.byteslice(0, length)
      @buffer = @buffer.byteslice(piece.bytesize..)
      piece
    end

    def take_line
      length = @buffer.index("\r\n")
      raise Thin::InvalidRequest, 'Malformed chunk' if (length || @buffer.bytesize) > LONGEST_LINE

      take(length + 2).chomp if length
    end

    def read_size(line)
      @left = (line[/\A\h{1,15}(?=\s*(;|\z))/] or raise Thin::InvalidRequest, 'Malformed chunk').hex
      @in_trailer = @left.zero?
    end
  end
end
