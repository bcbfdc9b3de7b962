<?php

// What happens inside the worker process: it loads the user's code, and runs one call after another.

declare(strict_types=1);

namespace FunctionApp;

use Psr\Http\Message\ResponseInterface;
use Psr\Http\Message\ServerRequestInterface;
use React\EventLoop\Loop;
use React\EventLoop\StreamSelectLoop;
use React\Http\Message\Response;
use React\Http\Middleware\RequestBodyParserMiddleware;

/** Not an Exception, so that "catch (Exception)" lets it pass. */
final class Expired extends \Error
{
}

final class Runner
{
    private const FATAL = E_ERROR | E_PARSE | E_CORE_ERROR | E_COMPILE_ERROR | E_USER_ERROR;

    private ?Program $program = null;
    /** Whether the guard is waiting to hear of a load or a call. */
    private bool $atWork = true;
    private readonly int $pid;
    private readonly RequestBodyParserMiddleware $formParser;

    public function __construct(private readonly Channel $channel, private readonly object $logger)
    {
        $this->pid = getmypid();
        $this->formParser = new RequestBodyParserMiddleware(MAX_BODY);
    }

    public function run(): never
    {
        Loop::set(new StreamSelectLoop());
        ini_set('display_errors', 'stderr');
        ini_set('log_errors', '0');
        pcntl_async_signals(true);
        pcntl_signal(SIGTERM, SIG_DFL);
        pcntl_signal(Worker::INTERRUPT, $this->interrupt(...), restart_syscalls: false);
        register_shutdown_function($this->explainExit(...));

        $this->load();
        while ($request = $this->nextRequest()) {
            $this->atWork = true;
            $this->reply($this->call($request), last: $this->program->runsOnce);
            if ($this->program->runsOnce) {
                exit(0);
            }
        }
        // The pod is stopping, and the calls are done.
        $usersHandler = pcntl_signal_get_handler(SIGTERM);
        if (is_callable($usersHandler)) {
            $usersHandler(SIGTERM, null);
        }
        exit(0);
    }

    private function interrupt(): void
    {
        if ($this->atWork) {
            throw new Expired('the deadline has passed');
        }
    }

    private function load(): void
    {
        ob_start();
        try {
            furnish();
            secrets(); // Read before the user's code can change the environment.
            $this->program = Program::load(trim(SETTINGS['entrypoint']), $this->logger);
        } catch (\Throwable $error) {
            logLine('cannot load the code: ' . ($error instanceof Unloadable ? $error->getMessage() : trace($error)));
            $this->tell(Unloadable::from($error)->report);
            exit(0);
        }
        self::takeOutput();
        $this->tell([]);
    }

    /** Timers and streams that the code has left on the event loop run while it waits. */
    private function nextRequest(): ?ServerRequestInterface
    {
        $arrived = false;
        Loop::addReadStream($this->channel->stream, function () use (&$arrived): void {
            $arrived = true;
            Loop::get()->stop();
        });
        while (!$arrived) {
            Loop::run();
        }
        Loop::removeReadStream($this->channel->stream);
        return $this->channel->receive();
    }

    private function call(ServerRequestInterface $request): ResponseInterface
    {
        try {
            return ($this->formParser)($request, $this->program->function ? $this->callFunction(...) : $this->runScript(...));
        } catch (Expired $error) {
            $this->atWork = false;
            logLine(trace($error));
            exit(0);
        } catch (\Throwable $error) {
            self::takeOutput();
            return failure(trace($error));
        }
    }

    private function callFunction(ServerRequestInterface $request): ResponseInterface
    {
        $response = new Response();
        $result = ($this->program->function)(['request' => $request, 'response' => $response, 'logger' => $this->logger]);
        return match (true) {
            $result instanceof ResponseInterface => self::buffered($result),
            $response->getBody()->getSize() > 0 => $response,
            is_string($result) => new Response(200, [], $result),
            is_array($result), $result instanceof \JsonSerializable => json(200, toJson($result)),
            default => $response,
        };
    }

    private function runScript(ServerRequestInterface $request): ResponseInterface
    {
        ob_start();
        $result = includeFile($request, $this->logger, $this->program->path);
        $output = self::takeOutput();
        return $result instanceof ResponseInterface ? self::buffered($result) : new Response(200, [], $output);
    }

    /** Reads the body while the deadline still applies. */
    private static function buffered(ResponseInterface $response): Response
    {
        if ($response->getBody() instanceof \React\Stream\ReadableStreamInterface) {
            throw new \LogicException('a reply cannot be streamed; write it to the response');
        }
        return new Response($response->getStatusCode(), $response->getHeaders(), (string) $response->getBody());
    }

    private static function takeOutput(): string
    {
        $output = '';
        for ($levels = ob_get_level(); $levels > 0; $levels--) {
            $output = ob_get_clean() . $output;
        }
        return str_starts_with($output, Program::BOM) ? substr($output, strlen(Program::BOM)) : $output;
    }

    private function reply(ResponseInterface $response, bool $last): void
    {
        $this->tell([$response->getStatusCode(), $response->getHeaders(), (string) $response->getBody(), $last]);
    }

    private function tell(array $message): void
    {
        $this->atWork = false;
        $this->channel->send($message);
    }

    /** Answers for an exit or a fatal error, neither of which can be caught. */
    private function explainExit(): void
    {
        if (!$this->atWork || getmypid() !== $this->pid) {
            return;
        }
        $output = self::takeOutput();
        $error = error_get_last();
        $fatal = $error && $error['type'] & self::FATAL ? [$error['message'], $error['file'], $error['line']] : null;
        if (!$this->program) {
            $this->tell(match (true) {
                !$fatal => Unloadable::died()->report,
                $error['type'] === E_COMPILE_ERROR => Unloadable::syntax(...$fatal)->report,
                default => (new Unloadable('LoadFailed', ...$fatal))->report,
            });
            return;
        }
        $response = match (true) {
            (bool) $fatal => failure(sprintf('%s in %s:%d', ...$fatal)),
            (bool) $this->program->function => failure('it called exit; return instead'),
            default => new Response(200, [], $output),
        };
        $this->reply($response, last: true);
    }
}
