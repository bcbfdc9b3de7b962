<?php

use Psr\Http\Message\ResponseInterface;

function handler(array $context): ResponseInterface
{
    $name = $context['request']->getQueryParams()['name'] ?? 'world';
    $context['response']->getBody()->write("Hello, $name!\n");
    return $context['response']->withHeader('Content-Type', 'text/plain; charset=utf-8');
}
