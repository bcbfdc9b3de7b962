<?php

// Finds and includes the user's code, or says exactly why it cannot.

declare(strict_types=1);

namespace FunctionApp;

/** Stops code at its deadline. It is not an Exception, so that "catch (Exception)" lets it pass. */
final class Expired extends \Error
{
}

/** Why the code cannot be served. */
final class Unloadable extends \Exception
{
    /** @var array<string, string|int> */
    public readonly array $details;

    public function __construct(string $reason, string $message, string $path = '', int $line = 0)
    {
        $place = relative($path) === '' ? [] : ['file' => relative($path), 'line' => $line];
        $this->details = ['reason' => $reason, 'message' => str_replace(CODE_DIR . '/', '', $message), ...$place];
    }

    public static function syntax(string $cause, string $path, int $line): self
    {
        $lines = @file($path) ?: [''];
        if (str_contains($cause, 'very first statement') && str_starts_with($lines[0], Program::BOM)) {
            $cause .= '; save the file without a byte order mark';
        }
        return new self('SyntaxError', rtrim("$cause: " . trim($lines[$line - 1] ?? ''), ': '), $path, $line);
    }

    public static function from(\Throwable $error): self
    {
        if ($error instanceof self) {
            return $error;
        }
        if ($error instanceof \CompileError && relative($error->getFile())) {
            return self::syntax($error->getMessage(), $error->getFile(), $error->getLine());
        }
        $cause = preg_replace('/ \(include_path=.*/', '', $error->getMessage());
        $cure = preg_match('/^(Failed opening|(Class|Interface|Trait) ".*" not found)/', $cause)
            ? "correct the name, or add it to the app's files or to composer.json"
            : 'this happened while the file was loaded, before any call';
        return new self('LoadFailed', $error::class . ": $cause; $cure", ...placeOf($error));
    }
}

/** @return array{string, int} the innermost file and line of a trace that is the user's */
function placeOf(\Throwable $error): array
{
    foreach ([['file' => $error->getFile(), 'line' => $error->getLine()], ...$error->getTrace()] as $frame) {
        if (relative($frame['file'] ?? '') !== '') {
            return [$frame['file'], $frame['line']];
        }
    }
    return ['', 0];
}

/** Names a file as the user does. It is empty for a file that is not theirs. */
function relative(string $path): string
{
    return preg_match('#^' . preg_quote(CODE_DIR, '#') . '/(?!vendor/)(.+)#s', $path, $match) ? $match[1] : '';
}

/** Keeps the worker's variables from the user's file. A script finds these two, as on plain Fission. */
function includeFile(?object $request, object $logger): mixed
{
    return require func_get_arg(2);
}

/** The user's code: a function, or else a script that is run for each call. */
final class Program
{
    public const BOM = "\u{FEFF}";
    private const DEFAULT_NAMES = ['handler', 'main'];

    private function __construct(
        public readonly string $path,
        public readonly ?\Closure $function,
        /** A script that declares something can run only once in a process. */
        public readonly bool $runsOnce = false,
    ) {
    }

    public static function load(string $entrypoint, object $logger): self
    {
        [$file, $name] = match (true) {
            str_contains($entrypoint, '::') => explode('::', $entrypoint, 2),
            str_ends_with($entrypoint, '.php') => [$entrypoint, ''],
            (bool) preg_match('#^(.*)\.([^./]*)$#', $entrypoint, $match) => ["$match[1].php", $match[2]],
            default => ['', $entrypoint],
        };
        $path = self::locate($file);
        $declared = self::declarations($path);
        if (is_file(CODE_DIR . '/vendor/autoload.php')) {
            require_once CODE_DIR . '/vendor/autoload.php';
        }
        $hasDefault = array_intersect(self::DEFAULT_NAMES, array_map(strtolower(...), $declared));
        if ($name === '' && !$hasDefault && ($file !== '' || !$declared)) {
            return new self($path, null, (bool) $declared);
        }
        if (!in_array($path, get_included_files(), true)) {
            includeFile(null, $logger, $path);
        }
        return new self($path, self::find($name, $path));
    }

    private static function locate(string $file): string
    {
        $top = array_map(basename(...), glob(CODE_DIR . '/*.php'));
        $wanted = $file !== '' ? [$file, "$file.php"] : ['main.php', 'index.php', ...(count($top) === 1 ? $top : [])];
        foreach ($wanted as $name) {
            if (is_file(CODE_DIR . "/$name")) {
                return realpath(CODE_DIR . "/$name");
            }
        }
        $found = implode(', ', $top) ?: 'no source file';
        $message = "there is no $wanted[0]; set entrypoint to file.php::function (the top folder has $found)";
        throw new Unloadable('EntrypointNotFound', $message);
    }

    /**
     * Checks a file's syntax without running it, and names the functions and classes at its top level.
     *
     * @return list<string>
     */
    private static function declarations(string $path): array
    {
        $source = file_get_contents($path);
        // PHP would take such a file for text, and send it to every caller.
        if (!preg_match('/<[?!a-z]/i', $source) && preg_match('/\$\w|;\s*$|\bfunction\b/m', $source)) {
            throw new Unloadable('SyntaxError', 'the file has no opening tag; start it with <?php', $path, 1);
        }
        try {
            $tokens = \PhpToken::tokenize($source, TOKEN_PARSE);
        } catch (\CompileError $error) {
            throw Unloadable::syntax($error->getMessage(), $path, $error->getLine());
        }
        $tokens = array_values(array_filter($tokens, fn (\PhpToken $token): bool => !$token->isIgnorable()));
        $names = $blocks = [];
        foreach ($tokens as $i => $token) {
            $before = fn (int $steps, int|array $kind): bool => $i >= $steps && $tokens[$i - $steps]->is($kind);
            if ($token->is([ord('{'), T_CURLY_OPEN, T_DOLLAR_OPEN_CURLY_BRACES])) {
                $blocks[] = !$before(1, T_NAMESPACE) && !$before(2, T_NAMESPACE);
            } elseif ($token->is(ord('}'))) {
                array_pop($blocks);
            } elseif (
                $token->is(T_STRING) && !array_filter($blocks) && !$before(2, T_USE)
                && $before(1, [T_FUNCTION, T_CLASS, T_INTERFACE, T_TRAIT, T_ENUM])
            ) {
                $names[] = $token->text;
            }
        }
        return $names;
    }

    private static function find(string $name, string $path): \Closure
    {
        $own = [];
        foreach (get_defined_functions()['user'] as $each) {
            $function = new \ReflectionFunction($each);
            if ($function->getFileName() === $path) {
                $own[strtolower($function->getShortName())] = $function;
            }
        }
        $wanted = $name === '' ? self::DEFAULT_NAMES : [$name];
        foreach ($wanted as $each) {
            $function = $own[strtolower($each)] ?? (function_exists($each) ? new \ReflectionFunction($each) : null);
            if ($function?->isUserDefined()) {
                return self::asHandler($function);
            }
        }
        $names = implode(', ', array_map(fn (\ReflectionFunction $each): string => $each->getShortName(), $own));
        $cure = $names ? "set entrypoint to one of: $names" : "add function $wanted[0](\$context)";
        $cure .= $name === '' ? '; or set entrypoint to ' . relative($path) . ' if it is a script' : '';
        throw new Unloadable('EntrypointNotFound', "$path has no function named " . implode(' or ', $wanted) . "; $cure", $path);
    }

    private static function asHandler(\ReflectionFunction $function): \Closure
    {
        if ($function->getNumberOfRequiredParameters() > 1) {
            $message = "{$function->getShortName()}() is called with the context alone; give it one parameter, or none";
            throw new Unloadable('EntrypointNotFound', $message, $function->getFileName(), $function->getStartLine());
        }
        return $function->getClosure();
    }
}
