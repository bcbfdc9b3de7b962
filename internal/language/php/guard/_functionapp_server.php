<?php

// The guard's parts. They need no settings until a request comes, so a pool's pod can load them while it waits.

declare(strict_types=1);

namespace FunctionApp;

use Psr\Http\Message\ServerRequestInterface;
use React\EventLoop\Loop;
use React\EventLoop\TimerInterface;
use React\Http\HttpServer;
use React\Http\Message\Response;
use React\Promise\PromiseInterface;
use React\Socket\SocketServer;

foreach (['settings', 'load', 'runner', 'fork', 'worker', 'call', 'queue'] as $part) {
    require __DIR__ . "/_functionapp_$part.php";
}

final class Guard
{
    private const TICK = 0.1;
    private const QUIET_TICKS = 3;
    // Less than this has left the server, and may only lack its acknowledgement.
    private const BACKLOG = 16_384;

    private readonly Queue $queue;

    public function __construct(object $logger)
    {
        $this->queue = new Queue($logger);
        Loop::addSignal(SIGTERM, $this->drain(...));
        if ($address = getenv('FUNCTIONAPP_HEALTH_ADDRESS')) {
            $socket = new SocketServer(str_starts_with($address, ':') ? "0.0.0.0$address" : $address);
            (new HttpServer(fn (): Response => new Response(200)))->listen($socket);
        }
    }

    public function __invoke(ServerRequestInterface $request): PromiseInterface
    {
        $call = new Call($request);
        $call->receive($this->route(...));
        return $call->reply->promise();
    }

    private function route(Call $call): void
    {
        if (in_array($call->request->getUri()->getPath(), ['/specialize', '/v2/specialize'], true)) {
            // A restarted fetcher needs a yes, and a second Function in a pool a no. Nobody may replace the function.
            $call->answer(new Response(self::isRouted($call->request) ? 404 : (SETTINGS['pooled'] ? 409 : 201)));
        } elseif (self::isProbe($call->request)) {
            $call->answer(json($this->queue->state === 'loaded' ? 200 : 503, $this->report()));
        } else {
            $this->queue->add($call);
        }
    }

    private function report(): string
    {
        $inFlight = Call::$inFlight - 1 ?: self::repliesLeaving();
        $report = ['state' => $this->queue->state, 'revision' => SETTINGS['revision'], 'inFlight' => $inFlight];
        return toJson($report + array_filter(['error' => $this->queue->failure]));
    }

    private function drain(): void
    {
        if (Call::$closeConnections) {
            return;
        }
        Call::$closeConnections = true;
        $quiet = 0;
        Loop::addPeriodicTimer(self::TICK, function (TimerInterface $ticker) use (&$quiet): void {
            $quiet = Call::$inFlight || self::repliesLeaving() ? 0 : $quiet + 1;
            if ($quiet >= self::QUIET_TICKS) {
                Loop::cancelTimer($ticker);
                $this->queue->stop(fn () => exit(0));
            }
        });
    }

    /** Asks the kernel, since the server does not say when it has written a long reply. */
    private static function repliesLeaving(): int
    {
        $row = sprintf('/^ *\d+: \w+:%04X \S+ 01 (\w+):/m', getenv('RUNTIME_PORT') ?: 8888);
        preg_match_all($row, (string) @file_get_contents('/proc/net/tcp'), $matches);
        return count(array_filter($matches[1], fn (string $unsent): bool => hexdec($unsent) > self::BACKLOG));
    }

    private static function isProbe(ServerRequestInterface $request): bool
    {
        $token = $request->getHeaderLine('X-FunctionApp-Probe');
        return $token !== '' && $request->getMethod() === 'GET' && !self::isRouted($request)
            && hash_equals(SETTINGS['probeToken'], $token);
    }

    private static function isRouted(ServerRequestInterface $request): bool
    {
        return (bool) preg_grep('/^(x-fission-|forwarded$|x-forwarded-)/i', array_keys($request->getHeaders()));
    }
}
