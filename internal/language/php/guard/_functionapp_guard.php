<?php

// The FunctionApp guard for PHP: what answers in place of the stock server's handler. Loading it never fails.

declare(strict_types=1);

namespace FunctionApp;

require_once __DIR__ . '/_functionapp_server.php';

define('FunctionApp\PACKAGE', realpath((getenv('USERFUNCVOL') ?: '/userfunc') . '/deployarchive'));
define('FunctionApp\SETTINGS', json_decode(file_get_contents(PACKAGE . '/_functionapp.json'), true));
const TIMEOUT = SETTINGS['timeoutMillis'] / 1000;
const LOAD_TIMEOUT = SETTINGS['loadTimeoutMillis'] / 1000;
const MAX_BODY = SETTINGS['maxRequestBytes'];
