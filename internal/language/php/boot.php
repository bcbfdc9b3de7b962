<?php

// Runs the stock server, and answers on its socket in its place. Its own handler
// would empty a body of over 64 KiB, and drop a function's status and headers.

use Psr\Http\Message\ServerRequestInterface;
use React\EventLoop\Loop;
use React\Http\HttpServer;
use React\Http\Message\Response;
use React\Http\Middleware\RequestBodyBufferMiddleware;
use React\Http\Middleware\StreamingRequestMiddleware;

require './server.php';

$volume = getenv('USERFUNCVOL') ?: '/userfunc';
$home = "$volume/deployarchive";

// A pool's pod is given the guard ahead of any app, and forks its worker while nobody waits.
if ($sources = getenv('FUNCTIONAPP_WARM_UP')) {
    putenv('FUNCTIONAPP_WARM_UP');
    unset($_ENV['FUNCTIONAPP_WARM_UP'], $_SERVER['FUNCTIONAPP_WARM_UP']);
    $home = $volume;
    foreach (json_decode($sources) as $name => $source) {
        file_put_contents("$home/$name", $source);
    }
    require "$home/_functionapp_server.php";
    FunctionApp\Fork::ahead($logger);
}

$loadGuard = function () use ($volume, $home, $logger): callable {
    require "$home/_functionapp_guard.php";
    touch("$volume/_functionapp_started");
    return new FunctionApp\Guard($logger);
};

// Fission loads a function once per pod, so a restarted container does it itself.
$guard = file_exists("$volume/_functionapp_started") ? $loadGuard() : null;

$socket->removeAllListeners('connection');
(new HttpServer(new StreamingRequestMiddleware(), function (ServerRequestInterface $request) use (&$guard, $loadGuard): object {
    if ($guard) {
        return $guard($request);
    }
    $guard = $request->getUri()->getPath() === '/v2/specialize' ? $loadGuard() : null;
    $response = new Response($guard ? 201 : 500);
    return (new RequestBodyBufferMiddleware())($request, fn (): Response => $response);
}))->listen($socket);
Loop::run();
