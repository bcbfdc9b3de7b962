<?php

// Does what the query's "do" names. Files in the pod's volume tell the test how far it got.

function note($name, $text = '')
{
    file_put_contents(getenv('USERFUNCVOL') . "/$name", $text);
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
    note('waiting');
    while (!file_exists(getenv('USERFUNCVOL') . '/go')) {
        usleep(10_000);
    }
    return 'done';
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
        'stream' => $write('a', 'b', 'c'),
        'fail' => throw new InvalidArgumentException('refused ' . getenv('TOKEN')),
        'nothing' => null,
        'wait' => waitForGo(),
        'work' => work(),
        'sleep' => usleep(1_500_000) ?? note('progress', 'woke'),
        'poll' => poll(),
        'spin' => spin(),
        'catch_all' => catchAll(),
        'hang' => hash_pbkdf2('sha256', '', '', 2 ** 31 - 1),
        'exit' => exit(3),
        'fatal' => eval('function handler() {}'),
        'killed' => posix_kill(getmypid(), SIGKILL),
        'crash' => posix_kill(posix_getppid(), SIGKILL),
    };
}
