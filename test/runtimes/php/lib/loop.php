<?php

// The part of ReactPHP's event loop and promises that the guard uses.

declare(strict_types=1);

namespace React\EventLoop {
    interface TimerInterface
    {
    }

    final class Timer implements TimerInterface
    {
        public function __construct(public float $due, public readonly ?float $period, public readonly \Closure $action)
        {
        }
    }

    final class StreamSelectLoop
    {
        private array $timers = [];
        /** By id: the stream and its listener. */
        private array $readers = [];
        private array $writers = [];
        private bool $running = false;

        public function addTimer(float $seconds, callable $action, ?float $period = null): Timer
        {
            $timer = new Timer(hrtime(true) / 1e9 + $seconds, $period, $action(...));
            return $this->timers[spl_object_id($timer)] = $timer;
        }

        public function addPeriodicTimer(float $seconds, callable $action): Timer
        {
            return $this->addTimer($seconds, $action, $seconds);
        }

        public function futureTick(callable $action): void
        {
            $this->addTimer(0, $action);
        }

        public function cancelTimer(Timer $timer): void
        {
            unset($this->timers[spl_object_id($timer)]);
        }

        public function addReadStream(mixed $stream, callable $listener): void
        {
            $this->readers[(int) $stream] = [$stream, $listener];
        }

        public function addWriteStream(mixed $stream, callable $listener): void
        {
            $this->writers[(int) $stream] = [$stream, $listener];
        }

        public function removeReadStream(mixed $stream): void
        {
            unset($this->readers[(int) $stream]);
        }

        public function removeWriteStream(mixed $stream): void
        {
            unset($this->writers[(int) $stream]);
        }

        public function addSignal(int $signal, callable $listener): void
        {
            pcntl_async_signals(true);
            pcntl_signal($signal, $listener);
        }

        public function stop(): void
        {
            $this->running = false;
        }

        public function run(): void
        {
            for ($this->running = true; $this->running && ($this->timers || $this->readers || $this->writers);) {
                $this->wait(max(0, min([1, ...array_map(fn (Timer $timer): float => $timer->due - hrtime(true) / 1e9, $this->timers)])));
                foreach ($this->timers as $id => $timer) {
                    if (isset($this->timers[$id]) && $timer->due <= hrtime(true) / 1e9) {
                        $timer->period ? $timer->due = hrtime(true) / 1e9 + $timer->period : $this->cancelTimer($timer);
                        ($timer->action)($timer);
                    }
                }
            }
        }

        private function wait(float $seconds): void
        {
            [$readable, $writable, $none] = [array_column($this->readers, 0), array_column($this->writers, 0), null];
            if (!$readable && !$writable) {
                usleep((int) ($seconds * 1e6));
            } elseif (@stream_select($readable, $writable, $none, 0, (int) ($seconds * 1e6))) {
                foreach ($readable as $stream) {
                    ($this->readers[(int) $stream][1] ?? fn () => null)($stream);
                }
                foreach ($writable as $stream) {
                    ($this->writers[(int) $stream][1] ?? fn () => null)($stream);
                }
            }
        }
    }

    final class Loop
    {
        private static StreamSelectLoop $loop;
        private static bool $hasRun = false;

        public static function get(): StreamSelectLoop
        {
            if (!isset(self::$loop)) {
                self::$loop = new StreamSelectLoop();
                // As in ReactPHP, a loop that nobody has run runs when the script ends.
                register_shutdown_function(fn () => self::$hasRun || self::$loop->run());
            }
            return self::$loop;
        }

        public static function set(StreamSelectLoop $loop): void
        {
            self::$loop = $loop;
        }

        public static function __callStatic(string $method, array $arguments): mixed
        {
            self::$hasRun = self::$hasRun || $method === 'run';
            return self::get()->$method(...$arguments);
        }
    }
}

namespace React\Promise {
    interface PromiseInterface
    {
    }

    /** It is its own promise, and takes one listener. */
    final class Deferred implements PromiseInterface
    {
        private ?object $value = null;
        private ?\Closure $listener = null;

        public function __construct(private readonly ?\Closure $canceller = null)
        {
        }

        public function promise(): self
        {
            return $this;
        }

        public function then(\Closure $listener): void
        {
            $this->value ? $listener($this->value) : $this->listener = $listener;
        }

        public function resolve(object $value): void
        {
            $this->value = $value;
            $this->listener && ($this->listener)($value);
        }

        public function cancel(): void
        {
            $this->value || $this->canceller?->__invoke();
        }
    }
}
