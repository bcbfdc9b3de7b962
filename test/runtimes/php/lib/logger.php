<?php

declare(strict_types=1);

namespace Monolog\Handler {
    final class StreamHandler
    {
    }
}

namespace Monolog {
    /** Prints what Monolog's methods for each level are given. */
    final class Logger
    {
        public function pushHandler(Handler\StreamHandler $handler): self
        {
            return $this;
        }

        public function __call(string $level, array $arguments): void
        {
            fprintf(STDOUT, "Function.%s: %s %s\n", strtoupper($level), $arguments[0], json_encode($arguments[1] ?? []));
        }
    }
}
