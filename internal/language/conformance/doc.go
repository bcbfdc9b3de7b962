// Package conformance holds the tests that every language's guard must pass.
// They run it in the stand-in runtimes of test/runtimes, as a process on
// loopback. RUNTIMES_DIR names another folder of servers to run it in.
package conformance
