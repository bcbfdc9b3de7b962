<?php

// The part of ReactPHP's HTTP server that the guard uses. Multipart forms and streamed replies are left out.

declare(strict_types=1);

namespace React\Http\Middleware {
    use React\Http\Message\Body;
    use React\Http\Message\ServerRequest;
    use React\Promise\Deferred;

    final class StreamingRequestMiddleware
    {
    }

    /** Like ReactPHP's, it passes on an empty body in place of one that is too long. */
    final class RequestBodyBufferMiddleware
    {
        private const LIMIT = 65536;

        public function __invoke(ServerRequest $request, callable $next): Deferred
        {
            [$reply, $content] = [new Deferred(), new Body('')];
            $request->getBody()->on('data', $content->write(...));
            $request->getBody()->on('close', function () use ($reply, $content, $request, $next): void {
                $reply->resolve($next($request->withBody($content->getSize() > self::LIMIT ? new Body('') : $content)));
            });
            return $reply;
        }
    }

    final class RequestBodyParserMiddleware
    {
        public function __invoke(ServerRequest $request, callable $next): object
        {
            if (!str_starts_with($request->getHeaderLine('Content-Type'), 'application/x-www-form-urlencoded')) {
                return $next($request);
            }
            parse_str((string) $request->getBody(), $fields);
            return $next($request->withParsedBody($fields));
        }
    }
}

namespace React\Http {
    use React\Http\Message\Response;
    use React\Http\Message\ServerRequest;
    use React\Http\Middleware\RequestBodyBufferMiddleware;
    use React\Http\Middleware\RequestBodyParserMiddleware;
    use React\Http\Middleware\StreamingRequestMiddleware;
    use React\Socket\Connection;
    use React\Socket\Emitter;
    use React\Socket\SocketServer;

    /** A request's body while it arrives. Its size is null if it is chunked. */
    final class BodyStream extends Emitter
    {
        private string $unread = '';
        private int $left;
        private bool $inTrailer = false;

        public function __construct(private readonly ?int $size)
        {
            $this->left = $size ?? 0;
        }

        public function getSize(): ?int
        {
            return $this->size;
        }

        public function feed(string $data): void
        {
            $this->unread .= $data;
            while (true) {
                if ($this->left > 0 && $this->unread !== '') {
                    $piece = $this->take($this->left);
                    $this->left -= strlen($piece);
                    $this->emit('data', $piece);
                } elseif ($this->left === 0 && $this->size !== null) {
                    break;
                } elseif (($end = strpos($this->unread, "\r\n")) === false) {
                    return;
                } elseif (($line = trim($this->take($end + 2))) === '' && $this->inTrailer) {
                    break;
                } elseif ($line !== '' && !$this->inTrailer) {
                    $this->left = intval($line, 16);
                    $this->inTrailer = $this->left === 0;
                }
            }
            $this->emit('end');
            $this->close();
        }

        public function close(): void
        {
            $this->emit('close');
            array_map($this->removeAllListeners(...), ['data', 'end', 'close']);
        }

        private function take(int $length): string
        {
            [$piece, $this->unread] = [substr($this->unread, 0, $length), substr($this->unread, $length)];
            return $piece;
        }
    }

    final class HttpServer extends Emitter
    {
        private readonly \Closure $handler;

        public function __construct(object $first, ?\Closure $second = null)
        {
            $parsed = fn (ServerRequest $request): object => (new RequestBodyParserMiddleware())($request, $first);
            $this->handler = $first instanceof StreamingRequestMiddleware
                ? $second
                : fn (ServerRequest $request): object => (new RequestBodyBufferMiddleware())($request, $parsed);
        }

        public function listen(SocketServer $socket): void
        {
            $socket->on('connection', $this->awaitRequest(...));
        }

        private function awaitRequest(Connection $connection): void
        {
            array_map($connection->removeAllListeners(...), ['data', 'close']);
            $received = '';
            $connection->on('data', function (string $data) use (&$received, $connection): void {
                $received .= $data;
                if (str_contains($received, "\r\n\r\n")) {
                    $connection->removeAllListeners('data');
                    $this->handle($connection, ...explode("\r\n\r\n", $received, 2));
                }
            });
        }

        private function handle(Connection $connection, string $head, string $rest): void
        {
            preg_match_all('/\r\n([^:\r]+): *([^\r]*)/', $head, $fields);
            [$method, $target] = explode(' ', $head, 3) + [1 => '/'];
            $request = new ServerRequest($method, $target, array_combine($fields[1], $fields[2]));
            $body = new BodyStream($request->getHeaderLine('Transfer-Encoding') ? null : (int) $request->getHeaderLine('Content-Length'));
            $reply = ($this->handler)($request->withBody($body));
            $connection->on('data', $body->feed(...));
            $connection->on('close', $body->close(...));
            $connection->on('close', $reply->cancel(...));
            $reply->then(fn (Response $response) => $this->respond($connection, $request, $response));
            $body->feed($rest);
        }

        private function respond(Connection $connection, ServerRequest $request, Response $response): void
        {
            $head = "HTTP/1.1 {$response->getStatusCode()} \r\n";
            foreach ($response->withHeader('Content-Length', (string) $response->getBody()->getSize())->getHeaders() as $name => $values) {
                $head .= implode(array_map(fn (string $value): string => "$name: $value\r\n", $values));
            }
            $closing = in_array('close', [$request->getHeaderLine('Connection'), $response->getHeaderLine('Connection')], true);
            $connection->write("$head\r\n" . ($request->getMethod() === 'HEAD' ? '' : $response->getBody()), $closing);
            $this->awaitRequest($connection);
        }
    }
}
