<?php

// The worker for PHP: it runs the guard's calls, one at a time, with ReactPHP's PSR-7 messages.

declare(strict_types=1);

namespace FunctionApp;

use Monolog\Handler\StreamHandler;
use Monolog\Logger;
use Psr\Http\Message\ResponseInterface;
use Psr\Http\Message\ServerRequestInterface;
use React\EventLoop\Loop;
use React\Http\Message\Response;
use React\Http\Message\ServerRequest;
use React\Http\Middleware\RequestBodyParserMiddleware;

require getcwd() . '/vendor/autoload.php';
require __DIR__ . '/connection.php';
require __DIR__ . '/program.php';

function toJson(mixed $value): string
{
    return json_encode($value, JSON_INVALID_UTF8_SUBSTITUTE | JSON_UNESCAPED_SLASHES | JSON_THROW_ON_ERROR);
}

/** Leaves out the middle of a long text, with the mark that the guard knows. */
function shorten(string|int $value): string|int
{
    return is_string($value) && strlen($value) > 8000 ? substr($value, 0, 4000) . '[...cut...]' . substr($value, -4000) : $value;
}

/** @param array<string, string|int> $details */
function report(string $event, array $details = []): void
{
    file_put_contents('php://fd/3', toJson(['event' => $event, ...array_map(shorten(...), $details)]) . "\n");
}

function reportError(string $event, \Throwable $error, string $call): void
{
    [$path, $line] = placeOf($error);
    $cause = ['type' => get_debug_type($error), 'message' => $error->getMessage(), 'trace' => (string) $error];
    report($event, [...$cause, 'file' => relative($path), 'line' => $line, 'call' => $call]);
}

function takeOutput(): string
{
    for ($output = '', $levels = ob_get_level(); $levels > 0; $levels--) {
        $output = ob_get_clean() . $output;
    }
    return str_starts_with($output, Program::BOM) ? substr($output, strlen(Program::BOM)) : $output;
}

final class Worker
{
    private const FATAL = E_ERROR | E_PARSE | E_CORE_ERROR | E_COMPILE_ERROR | E_USER_ERROR;

    private readonly Logger $logger;
    private readonly RequestBodyParserMiddleware $formParser;
    private ?Program $program = null;
    private Connection $connection;
    /** The process that is at work on a load or a call, if any. The code may fork others. */
    private int $atWork = 0;
    private bool $interrupted = false;

    public function run(): void
    {
        ini_set('display_errors', 'stderr');
        ini_set('log_errors', '0');
        ini_set('memory_limit', '-1');
        pcntl_async_signals(true);
        pcntl_signal(SIGXCPU, $this->interrupt(...), restart_syscalls: false);
        register_shutdown_function($this->explainExit(...));
        $this->logger = (new Logger('Function'))->pushHandler(new StreamHandler('php://stdout'));
        // Compiles what the first call needs.
        [new ServerRequest('GET', 'http://a/'), new Response(), new RequestBodyParserMiddleware(), Loop::get()];
        report('started');

        $order = explode("\0", (string) stream_get_contents(STDIN), -1);
        [$address, $codeDir, $entrypoint, , , $maxBody] = $order;
        foreach (array_slice($order, 7) as $variable) {
            putenv($variable);
            [$name, $value] = explode('=', $variable, 2);
            $_ENV[$name] = $_SERVER[$name] = $value;
        }
        define('FunctionApp\CODE_DIR', realpath($codeDir));
        $this->formParser = new RequestBodyParserMiddleware((int) $maxBody);
        if ($this->load($entrypoint)) {
            $listener = stream_socket_server("unix://$address");
            report('loaded');
            $this->program->function ? $this->exitAtSigterm() : $this->forkAfterEachExit();
            $this->serve($listener);
        }
    }

    private function load(string $entrypoint): bool
    {
        ob_start();
        try {
            $this->atWork = getmypid();
            $this->program = Program::load($entrypoint, $this->logger);
        } catch (\Throwable $error) {
            report('failed', [...Unloadable::from($error)->details, 'trace' => $error instanceof Unloadable ? '' : (string) $error]);
        }
        $this->atWork = 0;
        takeOutput();
        return $this->program !== null;
    }

    /** Throws Expired, so that finally blocks run. Code that catches it and goes on is ended. */
    private function interrupt(): void
    {
        if ($this->atWork && $this->interrupted) {
            exit(0);
        } elseif ($this->atWork) {
            $this->interrupted = true;
            throw new Expired('the deadline has passed');
        }
    }

    /** The guard sends it once all calls are done. A handler that the code has installed runs first. */
    private function exitAtSigterm(): void
    {
        $usersHandler = pcntl_signal_get_handler(SIGTERM);
        pcntl_signal(SIGTERM, function (int $signal, mixed $info) use ($usersHandler): void {
            is_callable($usersHandler) && $usersHandler($signal, $info);
            exit(0);
        });
    }

    /** Returns only in a child. Many scripts end their process at every call, and a fork is far cheaper than a new worker. */
    private function forkAfterEachExit(): void
    {
        while (($child = pcntl_fork()) > 0) {
            pcntl_signal(SIGXCPU, fn (): bool => posix_kill($child, SIGXCPU), restart_syscalls: false);
            while (pcntl_waitpid($child, $status) < 0) {
                continue;
            }
            if ($status !== 0) {
                pcntl_wifsignaled($status) && posix_kill(getmypid(), pcntl_wtermsig($status));
                exit(pcntl_wexitstatus($status));
            }
        }
        pcntl_signal(SIGXCPU, $this->interrupt(...), restart_syscalls: false);
    }

    /** @param resource $listener */
    private function serve(mixed $listener): never
    {
        while (true) {
            awaitInput($listener);
            $this->connection = new Connection(stream_socket_accept($listener));
            while (($request = $this->connection->nextRequest()) && $this->answer($request)) {
                $this->connection->write("END\r\n");
            }
            $this->connection->close();
        }
    }

    /** Runs one call, and returns whether the connection can carry another. */
    private function answer(ServerRequestInterface $request): bool
    {
        try {
            $this->atWork = getmypid();
            $result = ($this->formParser)($request, $this->program->function ? $this->callFunction(...) : $this->runScript(...));
            $whole = $this->reply($result);
        } catch (\Throwable $error) {
            takeOutput();
            reportError($this->interrupted ? 'stopped' : 'exception', $error, $this->connection->call);
            $whole = $this->fail();
        }
        $this->atWork = 0;
        // What a stopped call has left half done must not meet the next one.
        if ($this->interrupted || $this->program->runsOnce) {
            exit(0);
        }
        return $whole;
    }

    private function callFunction(ServerRequestInterface $request): ResponseInterface|\Generator
    {
        $response = new Response();
        $result = ($this->program->function)(['request' => $request, 'response' => $response, 'logger' => $this->logger]);
        return match (true) {
            $result instanceof ResponseInterface, $result instanceof \Generator => $result,
            $response->getBody()->getSize() > 0 => $response,
            is_string($result) => new Response(200, [], $result),
            is_array($result), $result instanceof \JsonSerializable => new Response(200, ['Content-Type' => 'application/json'], toJson($result)),
            default => $response,
        };
    }

    private function runScript(ServerRequestInterface $request): ResponseInterface
    {
        ob_start();
        $result = includeFile($request, $this->logger, $this->program->path);
        $output = takeOutput();
        return $result instanceof ResponseInterface ? $result : new Response(200, [], $output);
    }

    /** A generator yields the pieces of the body. It may first yield a response, for the status and the headers. */
    private function reply(ResponseInterface|\Generator $result): bool
    {
        $response = $result instanceof \Generator ? $result->current() : $result;
        if (!$response instanceof ResponseInterface) {
            return $this->connection->reply(200, [], $result->valid() ? $result : '');
        }
        if ($response->getBody() instanceof \React\Stream\ReadableStreamInterface) {
            throw new \LogicException("a response's body cannot be a ReactPHP stream; yield its pieces");
        }
        $result instanceof \Generator && $result->next();
        $body = $result instanceof \Generator ? new \NoRewindIterator($result) : (string) $response->getBody();
        return $this->connection->reply($response->getStatusCode(), $response->getHeaders(), $body);
    }

    private function fail(): bool
    {
        return !$this->connection->begun && $this->connection->reply(500, ['Content-Type' => ['text/plain']], 'Internal Server Error');
    }

    /** Answers for an exit or a fatal error, neither of which can be caught. */
    private function explainExit(): void
    {
        if ($this->atWork !== getmypid() || $this->interrupted) {
            return;
        }
        [$output, $error, $this->atWork] = [takeOutput(), error_get_last(), 0];
        $fatal = $error && $error['type'] & self::FATAL ? [$error['message'], $error['file'], $error['line']] : null;
        if (!$this->program) {
            $fatal && report('failed', ($error['type'] === E_COMPILE_ERROR ? Unloadable::syntax(...$fatal) : new Unloadable('LoadFailed', ...$fatal))->details);
        } elseif ($fatal || $this->program->function) {
            [$message, $path, $line] = $fatal ?? ['it called exit; return instead', '', 0];
            $place = relative($path) === '' ? [] : ['file' => relative($path), 'line' => $line];
            $cause = ['type' => $fatal ? 'FatalError' : 'exit', 'message' => $message, 'trace' => $fatal ? "$message in $path:$line" : $message];
            report('exception', [...$cause, ...$place, 'call' => $this->connection->call]);
            $this->fail();
        } else {
            $this->connection->reply(200, [], $output);
        }
    }
}

(new Worker())->run();
