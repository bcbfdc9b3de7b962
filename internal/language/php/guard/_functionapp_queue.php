<?php

declare(strict_types=1);

namespace FunctionApp;

use React\EventLoop\Loop;
use React\EventLoop\TimerInterface;
use React\Http\Message\Response;

/** Gives the worker one call at a time, keeps their deadlines, and replaces a worker that ends. */
final class Queue
{
    private const SECONDS_TO_ANSWER_FISSION = 0.002;
    private const SECONDS_TO_CLEAN_UP = 0.3;
    private const SECONDS_TO_EXPLAIN = 2.0;

    /** As the probe reports it. It stays "loaded" while a worker is replaced. */
    public string $state = 'loading';
    /** @var ?array<string, string|int> */
    public ?array $failure = null;

    /** @var array<int, Call> */
    private array $waiting = [];
    private ?Call $running = null;
    private ?Worker $worker = null;
    /** What the worker is doing: loading, overdue (at loading), idle, calling or leaving. */
    private string $phase = 'loading';
    private ?TimerInterface $deadline = null;
    private ?\Closure $onStopped = null;

    public function __construct(private readonly object $logger)
    {
        Loop::addTimer(self::SECONDS_TO_ANSWER_FISSION, $this->startWorker(...));
    }

    public function add(Call $call): void
    {
        $this->waiting[] = $call;
        $this->advance();
    }

    public function stop(\Closure $then): void
    {
        $this->onStopped = $then;
        $this->enter('leaving');
        $this->worker ? $this->worker->dismiss(TIMEOUT) : $then();
    }

    private function startWorker(): void
    {
        $this->worker = new Worker($this->logger, $this->hear(...), $this->workerEnded(...));
        $this->enter('loading', LOAD_TIMEOUT, function (): void {
            $this->enter('overdue');
            $this->worker->interrupt(self::SECONDS_TO_EXPLAIN);
        });
    }

    private function enter(string $phase, float $seconds = 0, ?\Closure $onExpiry = null): void
    {
        $this->phase = $phase;
        $this->deadline && Loop::cancelTimer($this->deadline);
        $this->deadline = $onExpiry ? Loop::addTimer($seconds, $onExpiry) : null;
    }

    private function advance(): void
    {
        while (($this->failure || $this->phase === 'idle') && $call = array_shift($this->waiting)) {
            if ($this->failure || $call->abandoned) {
                $call->answer(refusal('notLoaded')); // For an abandoned call, this only ends its count.
                continue;
            }
            $this->running = $call;
            $this->enter('calling', TIMEOUT, $this->expire(...));
            $this->worker->send($call->request);
        }
    }

    private function expire(): void
    {
        logLine('stopped a call after its timeout of ' . TIMEOUT . 's');
        $this->finish(refusal('timeout'), 'leaving');
        $this->worker->interrupt(self::SECONDS_TO_CLEAN_UP);
    }

    /** After a load the worker sends its failure, which is empty if all went well. After a call it sends the reply. */
    private function hear(array $message): void
    {
        if ($this->phase === 'calling') {
            [$status, $headers, $body, $last] = $message;
            $this->finish(new Response($status, $headers, $body), $last ? 'leaving' : 'idle');
            $last && $this->worker->dismiss(TIMEOUT);
        } elseif ($this->phase === 'loading' && !$message) {
            $this->state = 'loaded';
            $this->enter('idle');
        } elseif ($this->phase === 'loading' || $this->phase === 'overdue') {
            $this->fail($message ?: Unloadable::tooSlow()->report);
        }
        $this->advance();
    }

    private function finish(Response $response, string $nextPhase): void
    {
        [$call, $this->running] = [$this->running, null];
        $this->enter($nextPhase);
        $call->answer($response);
    }

    private function workerEnded(): void
    {
        $this->worker = null;
        match ($this->phase) {
            'loading' => $this->fail(Unloadable::died()->report),
            'overdue' => $this->fail(Unloadable::tooSlow()->report),
            'calling' => $this->finish(failure('its process was killed; it may need more resources.limits.memory'), 'leaving'),
            default => $this->enter('leaving'),
        };
        if ($this->onStopped) {
            ($this->onStopped)();
        } elseif (!$this->failure) {
            $this->startWorker();
        }
        $this->advance();
    }

    private function fail(array $failure): void
    {
        // Only a restart takes a pod that has served off the route, and tries again.
        if ($this->state === 'loaded') {
            Loop::addTimer(self::SECONDS_TO_CLEAN_UP, fn () => exit(1));
        }
        [$this->state, $this->failure] = ['failed', $failure];
        $this->enter('leaving');
        noteForKubelet('load failed');
    }
}
