<?php

// What the operator tells the guard, and the log that keeps Secret values out.

declare(strict_types=1);

namespace FunctionApp;

// Any run of this many bytes of a Secret is hidden, since errors often quote just a part.
const FRAGMENT = 12;
// A shorter Secret than this is hidden only as a word, or "1" would wreck every message.
const WORD = 4;
const LONGEST_TEXT = 16_000;

function now(): float
{
    return hrtime(true) / 1e9;
}

function toJson(mixed $value): string
{
    return json_encode($value, JSON_INVALID_UTF8_SUBSTITUTE | JSON_UNESCAPED_SLASHES | JSON_THROW_ON_ERROR);
}

/** Gives a pod that started before it knew its app that app's variables and files. */
function furnish(): void
{
    $variables = SETTINGS['env'] ?? [];
    foreach (SETTINGS['envDirs'] ?? [] as $dir) {
        foreach (array_filter(entries($dir), is_file(...)) as $path) {
            $variables[basename($path)] = file_get_contents($path);
        }
    }
    foreach ($variables as $name => $value) {
        putenv("$name=$value");
        $_ENV[$name] = $_SERVER[$name] = $value;
    }
    foreach (SETTINGS['links'] ?? [] as $path => $target) {
        @mkdir(dirname($path), recursive: true);
        if (!is_link($path) && !file_exists($path) && !@symlink($target, $path)) {
            throw new \RuntimeException("cannot link $path: " . error_get_last()['message']);
        }
    }
}

/**
 * The kubelet keeps its own folders in a volume, under names that start with two dots.
 *
 * @return list<string>
 */
function entries(string $dir): array
{
    $names = is_dir($dir) ? preg_grep('/^\.(\.|$)/', @scandir($dir) ?: [], PREG_GREP_INVERT) : [];
    return array_map(fn (string $name): string => "$dir/$name", array_values($names));
}

/** @return list<string> */
function contents(string $path): array
{
    return is_file($path) ? [(string) @file_get_contents($path)] : array_merge(...array_map(contents(...), entries($path)));
}

/**
 * Every Secret value, also in the escaped forms that errors give it.
 *
 * @return array<string>
 */
function secrets(): array
{
    static $forms = null;
    if ($forms === null) {
        $forms = [];
        $variables = array_map(fn (string $name): string => (string) getenv($name), SETTINGS['secretEnv'] ?? []);
        foreach (array_map(trim(...), [...$variables, ...contents(getenv('FUNCTIONAPP_SECRETS') ?: '/secrets')]) as $value) {
            $json = substr(json_encode($value, JSON_INVALID_UTF8_SUBSTITUTE), 1, -1);
            array_push($forms, $value, $json, addslashes($value), urlencode($value), rawurlencode($value));
        }
        $forms = array_diff(array_unique($forms), ['']);
    }
    return $forms;
}

function redact(string $text): string
{
    $text = substr($text, 0, LONGEST_TEXT);
    $hidden = [];
    foreach (secrets() as $secret) {
        $length = min(strlen($secret), FRAGMENT);
        for ($start = 0; $start + $length <= strlen($text); $start++) {
            if (!str_contains($secret, substr($text, $start, $length))) {
                continue;
            }
            $neighbours = ($start ? $text[$start - 1] : '') . substr($text, $start + $length, 1);
            if ($length >= WORD || !preg_match('/\w/', $neighbours)) {
                $hidden += array_fill($start, $length, true);
            }
        }
    }
    $shown = '';
    for ($i = 0; $i < strlen($text); $i++) {
        $shown .= !isset($hidden[$i]) ? $text[$i] : (isset($hidden[$i - 1]) ? '' : '[redacted]');
    }
    return $shown;
}

function logLine(string $message): void
{
    fwrite(STDERR, 'functionapp: ' . rtrim(redact($message)) . "\n");
}

/** Leaves out the frames of the guard and the server. */
function trace(\Throwable $error): string
{
    return preg_replace('~^#\d+ \S*/_functionapp_(?s:.*?){main}~m', '', (string) $error);
}

function noteForKubelet(string $text): void
{
    @file_put_contents(getenv('FUNCTIONAPP_TERMINATION_LOG') ?: '/dev/termination-log', "functionapp: $text\n", FILE_APPEND);
}
