<?php

require __DIR__ . '/lib/words.php';

function handler($context)
{
    ['request' => $request, 'response' => $response] = $context;
    $query = $request->getQueryParams();
    switch ($query['do'] ?? '') {
        case 'create':
            $response->getBody()->write('made');
            return $response->withStatus(201)->withHeader('X-Echo', $request->getHeaderLine('X-Custom'));
        case 'echo':
            return (string) $request->getBody();
        case 'long':
            return str_repeat('x', 8000);
        case 'fail':
            throw new Exception('out of cheese');
        case 'overrun':
            while (true) {
            }
    }
    $response->getBody()->write(greeting($query['name'] ?? 'world'));
}
