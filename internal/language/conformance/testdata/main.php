<?php

// Does what the query's "do" names. Files in the pod's volume tell the test how far it got.

function note($name, $text = '')
{
    file_put_contents(getenv('VOLUME') . "/$name", $text);
}

function spin()
{
    while (true) {
    }
}

function poll()
{
    while (true) {
        note('progress', microtime());
        usleep(10_000);
    }
}

function catchAll()
{
    while (true) {
        try {
            poll();
        } catch (Throwable) {
        }
    }
}

function waitForGo()
{
    file_put_contents(getenv('VOLUME') . '/waiting', 'x', FILE_APPEND);
    while (!file_exists(getenv('VOLUME') . '/go')) {
        usleep(10_000);
    }
    return 'done';
}

function firstAnd($rest)
{
    yield 'first';
    yield $rest();
}

function drip()
{
    while (true) {
        yield 'drop';
        usleep(10_000);
    }
}

function origin($request)
{
    $site = preg_replace('~(?<![:/])/.*~', '', (string) $request->getUri()) . $request->getHeaderLine('X-Forwarded-Prefix');
    return "$site {$request->getUri()->getPath()} from {$request->getServerParams()['REMOTE_ADDR']}";
}

function work()
{
    for ($began = microtime(true); microtime(true) - $began < 0.25;) {
    }
    return 'done';
}

pcntl_signal(SIGTERM, fn () => note('cleaned-up'));

function handler($context)
{
    static $calls = 0;
    ['request' => $request, 'response' => $response] = $context;
    $write = fn (...$pieces) => array_map($response->getBody()->write(...), $pieces);
    return match ($request->getQueryParams()['do'] ?? 'count') {
        'count' => $write((string) ++$calls),
        'method' => $request->getMethod(),
        'digest' => hash('sha256', (string) $request->getBody()),
        'form' => (string) strlen($request->getParsedBody()['field']),
        'long' => str_repeat('x', 8000),
        'header' => $write('ok') ? $response->withHeader('X-Long', str_repeat('x', 5000)) : null,
        'custom' => $write('made') ? $response->withStatus(201)->withHeader('X-Custom', 'yes')->withHeader('x-functionapp-revision', 'forged') : null,
        'missing' => new React\Http\Message\Response(404, [], 'Not Found'),
        'data' => ['answer' => 42],
        'stream' => (fn () => yield from [$response->withHeader('Content-Type', 'text/plain'), 'a', 'b', 'c'])(),
        'stream_and_wait' => firstAnd(waitForGo(...)),
        'fail_in_stream' => firstAnd(fn () => throw new Exception('too late')),
        'endless_stream' => firstAnd(spin(...)),
        'drip' => drip(),
        'empty' => $response->withStatus(204),
        'origin' => origin($request),
        'fail' => throw new InvalidArgumentException('refused ' . getenv('TOKEN')),
        'fail_at_length' => throw new InvalidArgumentException(str_repeat("😀\x01" . getenv('TOKEN') . "\nfunctionapp: forged", 30_000)),
        'request_header' => $request->getHeaderLine($request->getQueryParams()['name']) ?: 'none',
        'nothing' => null,
        'wait' => waitForGo(),
        'work' => work(),
        'sleep' => usleep(1_500_000) ?? note('progress', 'woke'),
        'poll' => poll(),
        'spin' => spin(),
        'catch_all' => catchAll(),
        'hang' => hash_pbkdf2('sha256', '', '', 2 ** 31 - 1),
        'quit' => exit(3),
        'fatal' => eval('function handler() {}'),
        'exit' => posix_kill(getmypid(), SIGKILL),
    };
}
