<?php

// The part of ReactPHP's sockets that the HTTP server and the guard use.

declare(strict_types=1);

namespace React\Socket;

use React\EventLoop\Loop;

class Emitter
{
    /** @var array<string, list<callable>> */
    private array $listeners = [];

    public function on(string $event, callable $listener): void
    {
        $this->listeners[$event][] = $listener;
    }

    public function emit(string $event, mixed ...$arguments): void
    {
        foreach ($this->listeners[$event] ?? [] as $listener) {
            $listener(...$arguments);
        }
    }

    public function removeAllListeners(string $event): void
    {
        unset($this->listeners[$event]);
    }
}

final class SocketServer extends Emitter
{
    public function __construct(string $address)
    {
        $context = stream_context_create(['socket' => ['backlog' => 511]]);
        $listener = stream_socket_server("tcp://$address", context: $context) ?: throw new \RuntimeException("cannot listen on $address");
        Loop::addReadStream($listener, function () use ($listener): void {
            if ($stream = @stream_socket_accept($listener, 0)) {
                $this->emit('connection', new Connection($stream));
            }
        });
    }
}

/** Like ReactPHP's, it writes nothing until the loop's next turn, and closes when its peer stops sending. */
final class Connection extends Emitter
{
    private string $unsent = '';
    private bool $ending = false;

    public function __construct(private readonly mixed $stream)
    {
        stream_set_blocking($stream, false);
        stream_set_read_buffer($stream, 0);
        Loop::addReadStream($stream, function (): void {
            $data = (string) @fread($this->stream, 65536);
            $data === '' ? $this->close() : $this->emit('data', $data);
        });
    }

    public function write(string $data, bool $end): void
    {
        if (is_resource($this->stream)) {
            [$this->unsent, $this->ending] = [$this->unsent . $data, $end];
            Loop::addWriteStream($this->stream, $this->flush(...));
        }
    }

    private function flush(): void
    {
        $written = @fwrite($this->stream, $this->unsent);
        $this->unsent = substr($this->unsent, (int) $written);
        if ($written === false || ($this->unsent === '' && $this->ending)) {
            $this->close();
        } elseif ($this->unsent === '') {
            Loop::removeWriteStream($this->stream);
        }
    }

    private function close(): void
    {
        Loop::removeReadStream($this->stream);
        Loop::removeWriteStream($this->stream);
        fclose($this->stream);
        $this->emit('close');
    }
}
