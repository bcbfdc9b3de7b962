// Package corpus measures the static checks on real code, with each language's
// own compiler as the judge. It holds only tests; `make corpus` runs them in full.
package corpus
