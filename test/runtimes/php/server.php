<?php

// Stands in for Fission's PHP runtime image, quirks included.
//
// Like the stock server it loads nothing when it is specialized, serves only the path "/", empties a
// body of over 64 KiB, drops what a function returns, and forgets its function when it restarts.

declare(strict_types=1);

use Psr\Http\Message\ServerRequestInterface;
use React\Http\HttpServer;
use React\Http\Message\Response;
use React\Socket\SocketServer;

require __DIR__ . '/vendor/autoload.php';

$logger = new Monolog\Logger();
$order = null;

$server = new HttpServer(function (ServerRequestInterface $request) use (&$order, $logger): Response {
    $path = $request->getUri()->getPath();
    if ($path === '/v2/specialize') {
        $order = json_decode((string) $request->getBody());
        return new Response(201);
    }
    if ($path !== '/' || !$order) {
        return new Response($path === '/' ? 500 : 404);
    }
    [$file, $function] = explode('::', $order->functionName) + [1 => null];
    ob_start();
    $function ? require_once "$order->filepath/$file" : require "$order->filepath/$file";
    $output = ob_get_clean();
    $response = new Response(200, [], $function ? '' : $output);
    $function && $function(['request' => $request, 'response' => $response, 'logger' => $logger]);
    return $response;
});

// RUNTIME_HOST and RUNTIME_PORT are the stand-in's own, so that tests can stay on loopback.
$socket = new SocketServer((getenv('RUNTIME_HOST') ?: '0.0.0.0') . ':' . (getenv('RUNTIME_PORT') ?: '8888'));
$server->listen($socket);
