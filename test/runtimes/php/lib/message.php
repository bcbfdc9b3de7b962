<?php

// The part of PSR-7 that the guard, the samples and the tests use. Messages are immutable but for their bodies.

declare(strict_types=1);

namespace Psr\Http\Message {
    interface ResponseInterface
    {
    }

    interface ServerRequestInterface
    {
    }
}

namespace React\Http\Message {
    use Psr\Http\Message\ResponseInterface;
    use Psr\Http\Message\ServerRequestInterface;

    final class Body
    {
        public function __construct(private string $content)
        {
        }

        public function __toString(): string
        {
            return $this->content;
        }

        public function getContents(): string
        {
            return $this->content;
        }

        public function getSize(): int
        {
            return strlen($this->content);
        }

        public function write(string $text): int
        {
            $this->content .= $text;
            return strlen($text);
        }
    }

    final class Uri
    {
        public function __construct(private readonly string $target)
        {
        }

        public function getPath(): string
        {
            return explode('?', preg_replace('~^https?://[^/]*~', '', $this->target))[0];
        }

        public function __toString(): string
        {
            return $this->target;
        }

        public function getQuery(): string
        {
            return explode('?', $this->target, 2)[1] ?? '';
        }
    }

    abstract class Message
    {
        /** @var array<string, list<string>> */
        private array $headers;

        public function __construct(array $headers, private object $body)
        {
            $this->headers = array_map(fn (mixed $values): array => array_map(strval(...), (array) $values), $headers);
        }

        public function getHeaders(): array
        {
            return $this->headers;
        }

        public function getHeaderLine(string $name): string
        {
            return implode(', ', array_change_key_case($this->headers)[strtolower($name)] ?? []);
        }

        public function withHeader(string $name, string|array $values): static
        {
            $copy = $this->withoutHeader($name);
            $copy->headers[$name] = (array) $values;
            return $copy;
        }

        public function withoutHeader(string $name): static
        {
            $copy = clone $this;
            $copy->headers = array_diff_ukey($this->headers, [$name => null], strcasecmp(...));
            return $copy;
        }

        public function getBody(): object
        {
            return $this->body;
        }

        public function withBody(object $body): static
        {
            $copy = clone $this;
            $copy->body = $body;
            return $copy;
        }
    }

    final class Response extends Message implements ResponseInterface
    {
        public function __construct(private int $status = 200, array $headers = [], string $body = '')
        {
            parent::__construct($headers, new Body($body));
        }

        public static function json(mixed $data): self
        {
            return new self(200, ['Content-Type' => 'application/json'], json_encode($data, JSON_PRETTY_PRINT) . "\n");
        }

        public function getStatusCode(): int
        {
            return $this->status;
        }

        public function withStatus(int $status): self
        {
            $copy = clone $this;
            $copy->status = $status;
            return $copy;
        }
    }

    final class ServerRequest extends Message implements ServerRequestInterface
    {
        private ?array $parsedBody = null;

        public function __construct(
            private readonly string $method,
            private readonly string $target,
            array $headers = [],
            string $body = '',
            string $version = '1.1',
            private readonly array $serverParams = [],
        ) {
            parent::__construct($headers, new Body($body));
        }

        public function getServerParams(): array
        {
            return $this->serverParams;
        }

        public function getMethod(): string
        {
            return $this->method;
        }

        public function getUri(): Uri
        {
            return new Uri($this->target);
        }

        public function getQueryParams(): array
        {
            parse_str($this->getUri()->getQuery(), $parameters);
            return $parameters;
        }

        public function getParsedBody(): ?array
        {
            return $this->parsedBody;
        }

        public function withParsedBody(array $fields): self
        {
            $copy = clone $this;
            $copy->parsedBody = $fields;
            return $copy;
        }
    }
}
