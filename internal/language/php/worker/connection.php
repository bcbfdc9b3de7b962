<?php

declare(strict_types=1);

namespace FunctionApp;

use Psr\Http\Message\ServerRequestInterface;
use React\EventLoop\Loop;
use React\Http\Message\ServerRequest;

/**
 * Lets the timers and streams that the code has left on the event loop run, until there is something to read.
 *
 * @param resource $socket
 */
function awaitInput(mixed $socket): void
{
    $readable = false;
    Loop::addReadStream($socket, function () use (&$readable): void {
        $readable = true;
        Loop::get()->stop();
    });
    while (!$readable) {
        Loop::run();
    }
    Loop::removeReadStream($socket);
}

/** A connection from the guard. */
final class Connection
{
    private string $method = '';
    /** The guard's header of the present call, which reports hand back. */
    public string $call = '';
    /** Whether the reply to the present call has begun. */
    public bool $begun = false;

    /** @param resource $socket */
    public function __construct(private readonly mixed $socket)
    {
        stream_set_timeout($socket, 1 << 30);
    }

    /** Reads the one form in which the guard sends a request, and says that the call begins. It is null at the end. */
    public function nextRequest(): ?ServerRequestInterface
    {
        awaitInput($this->socket);
        for ($lines = []; ($line = fgets($this->socket)) !== "\r\n"; $lines[] = substr($line, 0, -2)) {
            if ($line === false) {
                return null;
            }
        }
        [$this->method, $target] = explode(' ', array_shift($lines));
        $headers = [];
        foreach ($lines as $line) {
            [$name, $value] = explode(': ', $line, 2);
            $headers[$name][] = $value;
        }
        $this->call = $headers['X-Functionapp-Call'][0];
        [$scheme, , $address, $port] = explode(' ', $this->call);
        unset($headers['X-Functionapp-Call']);
        $length = (int) ($headers['Content-Length'][0] ?? 0);
        $body = $length ? (string) stream_get_contents($this->socket, $length) : '';
        if (strlen($body) < $length) {
            return null;
        }
        $this->write("HTTP/1.1 102 Processing\r\n\r\n");
        $this->begun = false;
        $server = ['REMOTE_ADDR' => $address, 'REMOTE_PORT' => (int) $port, 'REQUEST_TIME' => time(), 'REQUEST_TIME_FLOAT' => microtime(true)];
        $server += $scheme === 'https' ? ['HTTPS' => 'on'] : [];
        try {
            return new ServerRequest($this->method, "$scheme://{$headers['Host'][0]}$target", $headers, $body, '1.1', $server);
        } catch (\InvalidArgumentException) {
            $this->reply(400, ['Connection' => ['close']], 'Bad Request');
            return null;
        }
    }

    /**
     * Returns whether the connection can carry another call.
     *
     * @param array<string, list<string>> $headers
     * @param string|iterable<string> $body
     */
    public function reply(int $status, array $headers, string|iterable $body): bool
    {
        $head = "HTTP/1.1 $status \r\n";
        foreach ($headers as $name => $values) {
            foreach (preg_match('/^(content-length|transfer-encoding)$/i', (string) $name) ? [] : $values as $value) {
                $head .= strtr("$name: $value", "\r\n", '  ') . "\r\n";
            }
        }
        $bodiless = $this->method === 'HEAD' || $status === 204 || $status === 304;
        if (is_string($body)) {
            return $this->write($head . 'Content-Length: ' . strlen($body) . "\r\n\r\n" . ($bodiless ? '' : $body));
        }
        // The head waits for the first piece, up to which a 500 is still possible.
        $head .= "Transfer-Encoding: chunked\r\n\r\n";
        foreach ($bodiless ? [] : $body as $piece) {
            // The guard closes its half of the connection when nobody waits for the rest.
            [$readable, $none] = [[$this->socket], null];
            if (@stream_select($readable, $none, $none, 0)) {
                return false;
            }
            $this->write($head . ("$piece" === '' ? '' : sprintf("%x\r\n%s\r\n", strlen("$piece"), $piece)));
            $head = '';
        }
        return $this->write($head . ($bodiless ? '' : "0\r\n\r\n"));
    }

    public function write(string $data): bool
    {
        $this->begun = true;
        return @fwrite($this->socket, $data) === strlen($data);
    }

    public function close(): void
    {
        stream_socket_shutdown($this->socket, STREAM_SHUT_RDWR); // A process that the code has started may hold a copy.
        fclose($this->socket);
    }
}
