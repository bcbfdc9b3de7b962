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
        $fork = Fork::start($logger);
        [$this->pid, $this->channel] = [$fork->pid, new Channel($fork->stream)];
        Loop::addReadStream($fork->stream, function () use ($onMessage): void {
            $message = $this->channel->receive();
            $message === null ? $this->end() : $onMessage($message);
        });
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
