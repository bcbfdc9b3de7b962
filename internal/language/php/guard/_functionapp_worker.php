<?php

// The user's code runs in a process of its own. PHP cannot interrupt a call that waits
// for the network, nor catch an exit or a fatal error, but a process can be replaced.

declare(strict_types=1);

namespace FunctionApp;

use React\EventLoop\Loop;
use React\EventLoop\TimerInterface;

/** Carries values between the guard and the worker. */
final class Channel
{
    private const LENGTH_BYTES = 8;

    /** @param resource $stream */
    public function __construct(public readonly mixed $stream)
    {
        stream_set_read_buffer($stream, 0);
        stream_set_timeout($stream, (int) ceil(TIMEOUT));
    }

    public function send(mixed $value): void
    {
        $bytes = serialize($value);
        @fwrite($this->stream, pack('J', strlen($bytes)) . $bytes);
    }

    /** Returns null once the other side has gone. */
    public function receive(): mixed
    {
        $head = $this->read(self::LENGTH_BYTES);
        $bytes = $head === null ? null : $this->read(unpack('J', $head)[1]);
        return $bytes === null ? null : unserialize($bytes);
    }

    private function read(int $length): ?string
    {
        $bytes = (string) @stream_get_contents($this->stream, $length);
        return strlen($bytes) === $length ? $bytes : null;
    }
}

/** The guard's hold on the worker process. */
final class Worker
{
    // SIGALRM is left to the user's code.
    public const INTERRUPT = SIGXCPU;

    private readonly int $pid;
    private readonly Channel $channel;
    private ?TimerInterface $killer = null;

    public function __construct(object $logger, \Closure $onMessage, private readonly \Closure $onEnd)
    {
        [$ours, $theirs] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
        $this->pid = pcntl_fork();
        if ($this->pid < 0) {
            throw new \RuntimeException('cannot start a worker: ' . pcntl_strerror(pcntl_get_last_error()));
        }
        if ($this->pid === 0) {
            self::closeSockets(except: [$theirs, STDIN, STDOUT, STDERR]);
            (new Runner(new Channel($theirs), $logger))->run();
        }
        fclose($theirs);
        $this->channel = new Channel($ours);
        Loop::addReadStream($ours, function () use ($onMessage): void {
            $message = $this->channel->receive();
            $message === null ? $this->end() : $onMessage($message);
        });
    }

    /** A copy of a socket would keep a connection open that the server has closed. */
    private static function closeSockets(array $except): void
    {
        foreach (get_resources('stream') as $stream) {
            if (!in_array($stream, $except, true) && str_contains(stream_get_meta_data($stream)['stream_type'], 'socket')) {
                fclose($stream);
            }
        }
    }

    public function send(object $request): void
    {
        $this->channel->send($request);
    }

    /** Throws Expired in the code, so that its finally blocks run. */
    public function interrupt(float $grace): void
    {
        posix_kill($this->pid, self::INTERRUPT);
        $this->dismiss($grace);
    }

    /** Tells the worker that no call follows, and kills it if it has not ended in time. */
    public function dismiss(float $grace): void
    {
        @stream_socket_shutdown($this->channel->stream, STREAM_SHUT_WR);
        $this->killer ??= Loop::addTimer($grace, $this->end(...));
    }

    private function end(): void
    {
        $this->killer && Loop::cancelTimer($this->killer);
        Loop::removeReadStream($this->channel->stream);
        fclose($this->channel->stream);
        posix_kill($this->pid, SIGKILL);
        pcntl_waitpid($this->pid, $status);
        ($this->onEnd)();
    }
}
