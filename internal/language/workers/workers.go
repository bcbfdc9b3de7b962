// Package workers lists each language's worker for the guard, which is kept free of the rest of the operator.
package workers

import (
	"functionapp.dev/operator/internal/guard"
	golang "functionapp.dev/operator/internal/language/golang/worker"
	nodejs "functionapp.dev/operator/internal/language/nodejs/worker"
	perl "functionapp.dev/operator/internal/language/perl/worker"
	php "functionapp.dev/operator/internal/language/php/worker"
	python "functionapp.dev/operator/internal/language/python/worker"
	ruby "functionapp.dev/operator/internal/language/ruby/worker"
)

// Find returns the Runtime of a language, by its canonical name.
func Find(language string) (guard.Runtime, bool) {
	for _, runtime := range []guard.Runtime{golang.Runtime, nodejs.Runtime, perl.Runtime, php.Runtime, python.Runtime, ruby.Runtime, guard.ServerRuntime} {
		if runtime.Name == language {
			return runtime, true
		}
	}
	return guard.Runtime{}, false
}
