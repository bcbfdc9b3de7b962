// Package guard is the contract between the operator and the guard, the small
// program that runs beside the user's code in every function pod.
package guard

const (
	// Port is where Fission's runtimes listen.
	Port = 8888

	// ProbeHeader turns a direct "GET /" into a probe when it carries Config.ProbeToken.
	ProbeHeader = "X-FunctionApp-Probe"
	// RevisionHeader names the revision that answered a call.
	RevisionHeader = "X-FunctionApp-Revision"
	// VersionHeader carries that revision's spec.version.
	VersionHeader = "X-FunctionApp-Version"
)

// Config is a guard's configuration. It is a JSON file in the package, so that no user text is ever spliced into source code.
type Config struct {
	App      string `json:"app"`
	Revision string `json:"revision"`
	Version  string `json:"version"`
	// Entrypoint is as the user wrote it; empty asks the guard to find it.
	Entrypoint string `json:"entrypoint"`
	ProbeToken string `json:"probeToken"`

	TimeoutMillis     int64 `json:"timeoutMillis"`
	LoadTimeoutMillis int64 `json:"loadTimeoutMillis"`
	MaxRequestBytes   int64 `json:"maxRequestBytes"`
	// ReplyHoldMillis delays a reply of over 4 KiB until this long after the request's body, since Fission's router truncates
	// one that comes sooner. The delay grows up to tenfold while the node is short of CPU. 0 turns it off.
	ReplyHoldMillis int64 `json:"replyHoldMillis"`

	// SecretEnv names the variables whose values the guard keeps out of all it
	// writes, as it does the files under /secrets.
	SecretEnv []string `json:"secretEnv,omitempty"`

	// Pooled makes the guard refuse a second request to specialize. In a pool, that means that Fission gave one pod to two
	// Functions, and the refusal gets the pod deleted. Elsewhere it comes from a restarted fetcher, and must succeed.
	Pooled bool `json:"pooled"`
	// A pod from a pool starts before it knows its app, so its guard sets these up before it loads the code. Env holds
	// variables. Each file in one of EnvDirs is a variable too. Links maps symbolic links to their target folders.
	Env     map[string]string `json:"env,omitempty"`
	EnvDirs []string          `json:"envDirs,omitempty"`
	Links   map[string]string `json:"links,omitempty"`
}

// State says whether the user's code has loaded.
type State string

// The states that a guard reports.
const (
	Loading State = "loading"
	Loaded  State = "loaded"
	Failed  State = "failed"
)

// Report is a guard's answer to a probe: status 200 when Loaded, else 503.
type Report struct {
	State    State  `json:"state"`
	Revision string `json:"revision"`
	// InFlight counts calls that have begun and are not yet answered.
	InFlight int `json:"inFlight"`
	// Error is set when State is Failed.
	Error *LoadError `json:"error,omitempty"`
}

// LoadError says why code cannot be served.
type LoadError struct {
	// Reason is SyntaxError, EntrypointNotFound, LoadFailed or LoadTimeout.
	Reason string `json:"reason"`
	// File is relative to the user's code.
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}
