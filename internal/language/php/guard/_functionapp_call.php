<?php

declare(strict_types=1);

namespace FunctionApp;

use Psr\Http\Message\ServerRequestInterface;
use React\EventLoop\Loop;
use React\Http\Message\Response;
use React\Promise\Deferred;

function json(int $status, string $body): Response
{
    return new Response($status, ['Content-Type' => 'application/json'], $body);
}

function refusal(string $kind): Response
{
    return json(...SETTINGS['replies'][$kind]);
}

function failure(string $cause): Response
{
    logLine("the function failed: $cause");
    return new Response(500, ['Content-Type' => 'text/plain'], 'Internal Server Error');
}

/** One request, from its headers to its reply. */
final class Call
{
    private const HOLD = SETTINGS['replyHoldMillis'] / 1000;
    // The router reads this much in one go. What it has read, it cannot lose.
    private const ROUTER_BUFFER = 4096;
    private const SERVERS_OWN_HEAD = 192;

    public static int $inFlight = 0;
    /** The router would go on using an open connection to a pod that is about to exit. */
    public static bool $closeConnections = false;

    public readonly Deferred $reply;
    public bool $abandoned = false;
    /** When a body of a declared length arrived. */
    private ?float $arrival = null;

    public function __construct(public ServerRequestInterface $request)
    {
        self::$inFlight++;
        $this->reply = new Deferred(function (): void {
            $this->abandoned = true;
        });
    }

    /** Reads the body. What passes the limit is dropped as it comes. */
    public function receive(\Closure $then): void
    {
        $stream = $this->request->getBody();
        $declared = $stream->getSize();
        $content = '';
        $size = 0;
        $ended = false;
        $stream->on('data', function (string $piece) use (&$content, &$size): void {
            $size += strlen($piece);
            $content .= $size <= MAX_BODY ? $piece : '';
        });
        $stream->on('end', function () use (&$ended): void {
            $ended = true;
        });
        $stream->on('close', function () use (&$content, &$size, &$ended, $declared, $then): void {
            $this->arrival = $declared ? now() : null;
            $this->request = $this->request->withBody((new Response(200, [], $content))->getBody());
            $content = '';
            match (true) {
                !$ended => $this->answer(new Response(400, ['Connection' => 'close'])),
                $size > MAX_BODY => $this->answer(refusal('tooLarge')),
                default => $then($this),
            };
        });
    }

    public function answer(Response $response): void
    {
        $size = self::SERVERS_OWN_HEAD + $response->getBody()->getSize();
        foreach (preg_grep('/^x-functionapp-/i', array_keys($response->getHeaders())) as $forged) {
            $response = $response->withoutHeader($forged);
        }
        foreach (SETTINGS['headers'] + (self::$closeConnections ? ['Connection' => 'close'] : []) as $name => $value) {
            $response = $response->withHeader($name, $value);
        }
        foreach ($response->getHeaders() as $name => $values) {
            $size += count($values) * strlen("$name: \r\n") + strlen(implode($values));
        }
        $this->arrival && $size > self::ROUTER_BUFFER ? $this->hold($response) : $this->release($response);
    }

    /** Keeps a long reply from overtaking the router's thread that sent the request. */
    private function hold(Response $response): void
    {
        $waited = now() - $this->arrival;
        if ($waited < self::HOLD || ($waited < 10 * self::HOLD && self::threadsWaitForCpu())) {
            Loop::addTimer($waited < self::HOLD ? self::HOLD - $waited : self::HOLD, fn () => $this->hold($response));
        } else {
            $this->release($response);
        }
    }

    /** If so, the router's may be one of them. */
    private static function threadsWaitForCpu(): bool
    {
        static $cpus = null;
        $cpus ??= preg_match_all('/^cpu\d/m', (string) @file_get_contents('/proc/stat'));
        return preg_match('# (\d+)/#', (string) @file_get_contents('/proc/loadavg'), $match) && $match[1] > $cpus;
    }

    private function release(Response $response): void
    {
        self::$inFlight--;
        $this->request = $this->request->withBody((new Response())->getBody());
        $this->reply->resolve($response);
    }
}
