// Package conformance holds what the guard promises a handler, as tests that every language must pass. They run the
// guard as a process on loopback, with the libraries of test/runtimes and no server of Fission's.
//
// The flags -pooled, -hardened and -race-guard choose how it runs, and make test-conformance tries each way.
// RUNTIMES_DIR names another folder of libraries.
package conformance
