<?php

declare(strict_types=1);

namespace FunctionApp;

use React\Http\Message\Response;
use React\Http\Message\ServerRequest;

/** A process that waits to become the worker. It needs no settings until then, so a pool's pod forks one ahead. */
final class Fork
{
    private static ?self $spare = null;

    public readonly int $pid;
    /** @var resource */
    public readonly mixed $stream;

    public static function ahead(object $logger): void
    {
        self::$spare = new self($logger);
    }

    /** Returns a process that has been told to load the code. */
    public static function start(object $logger): self
    {
        [$spare, self::$spare] = [self::$spare, null];
        $fork = $spare && pcntl_waitpid($spare->pid, $status, WNOHANG) === 0 ? $spare : new self($logger);
        @fwrite($fork->stream, "\n");
        return $fork;
    }

    private function __construct(object $logger)
    {
        // The container's limit is the one that the user has set.
        ini_set('memory_limit', '-1');
        [$this->stream, $theirs] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
        $this->pid = pcntl_fork();
        if ($this->pid < 0) {
            throw new \RuntimeException('cannot start a worker: ' . pcntl_strerror(pcntl_get_last_error()));
        }
        if ($this->pid === 0) {
            self::closeSockets(except: [$theirs, STDIN, STDOUT, STDERR]);
            self::rehearse();
            self::awaitStart($theirs);
            require_once __DIR__ . '/_functionapp_guard.php';
            (new Runner(new Channel($theirs), $logger))->run();
        }
        fclose($theirs);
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

    /** Uses what a first call will, since much of it is slow the first time after a fork. */
    private static function rehearse(): void
    {
        // These must come before the user's vendor folder, which may hold other versions of their interfaces.
        unserialize(serialize(new ServerRequest('GET', 'http://localhost/')));
        new Response();
        class_exists('React\Http\Io\UploadedFile');

        \PhpToken::tokenize('<?php function handler($context) { return "text"; }', TOKEN_PARSE);
        json_decode(toJson(entries(__DIR__)));
    }

    /** @param resource $stream */
    private static function awaitStart(mixed $stream): void
    {
        stream_set_timeout($stream, -1);
        if (fread($stream, 1) !== "\n") {
            // The server has gone. An exit would run its event loop.
            posix_kill(getmypid(), SIGKILL);
        }
    }
}
