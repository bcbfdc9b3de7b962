// Package guard is the contract between the operator and the guard, the program that owns the port of
// every function pod. Its sub-packages are that program, and probe is the operator's client of it.
package guard

import "time"

const (
	// Port is where Fission expects a runtime to listen.
	Port = 8888

	// ProbeHeader turns a direct request into a probe when it carries Config.ProbeToken.
	ProbeHeader = "X-FunctionApp-Probe"
	// ReadyPath is where a probe asks whether the pod should be on the route.
	ReadyPath = "/ready"
	// BusyPath is where a probe gets its answer only once a call is in flight. Waiting there costs an idle pod nothing.
	BusyPath = "/busy"
	// RootParameter names the route parameter that holds the whole path, on a route that owns the root of a host.
	RootParameter = "functionapp_path"
	// RevisionHeader names the revision that answered a call.
	RevisionHeader = "X-FunctionApp-Revision"
	// VersionHeader carries that revision's spec.version.
	VersionHeader = "X-FunctionApp-Version"

	// Home is the pod's folder into which the guard is installed, and in which it keeps its own files.
	Home = "/functionapp"
	// FilePrefix starts the name of every file that the operator adds to a package.
	FilePrefix = "_functionapp"
	// ConfigFile is the file in a package that holds a Config.
	ConfigFile = FilePrefix + ".json"

	// LoadFailedNote is what the guard leaves in the container's termination log if it could not load the code.
	LoadFailedNote = "functionapp: load failed"

	// FailureLinger is the least time for which a probe can read a failed load. After
	// it, the kubelet restarts the container, which tries again.
	FailureLinger = 30 * time.Second
	// CleanUpTimeout is how long the code's own SIGTERM handler may take, once all calls are done.
	CleanUpTimeout = 5 * time.Second
)

// QueueTimeout is the longest that a call may take to upload its body and to wait for a worker.
func QueueTimeout(timeout time.Duration) time.Duration { return max(timeout, 10*time.Second) }

// LongestCall is how long after a call's arrival a loaded guard has answered it.
func LongestCall(timeout time.Duration) time.Duration { return QueueTimeout(timeout) + timeout }

// Config is a guard's configuration. It is a JSON file in the package, so that no user text is ever spliced into source code.
type Config struct {
	App      string `json:"app"`
	Revision string `json:"revision"`
	Version  string `json:"version"`
	// Entrypoint is as the user wrote it; empty asks the worker to find it.
	Entrypoint string `json:"entrypoint"`
	ProbeToken string `json:"probeToken"`

	TimeoutMillis     int64 `json:"timeoutMillis"`
	LoadTimeoutMillis int64 `json:"loadTimeoutMillis"`
	MaxRequestBytes   int64 `json:"maxRequestBytes"`
	// ReplyHoldMillis delays a reply of over 4 KiB until this long after the request's body, since Fission's router truncates
	// one that comes sooner. The delay grows up to tenfold while the node is short of CPU. 0 turns it off.
	ReplyHoldMillis int64 `json:"replyHoldMillis"`
	// Concurrency is how many calls run at a time. 0 means one, or no limit if the Runtime is Concurrent.
	Concurrency int `json:"concurrency,omitempty"`

	// Server, if set, runs in place of a language's worker.
	Server *Server `json:"server,omitempty"`

	// SecretEnv names the variables whose values the guard keeps out of all it
	// writes, as it does the files under /secrets.
	SecretEnv []string `json:"secretEnv,omitempty"`
	// SecretMounts are more files and folders whose content it keeps out.
	SecretMounts []string `json:"secretMounts,omitempty"`
	// PublicDirs are folders under /secrets that hold no Secret's values. A pod from a pool gets ConfigMaps there too.
	PublicDirs []string `json:"publicDirs,omitempty"`

	// Pooled makes the guard refuse a second request to specialize. In a pool, that means that Fission gave one pod to two
	// Functions, and the refusal gets the pod deleted. Elsewhere it comes from a restarted fetcher, and must succeed.
	Pooled bool `json:"pooled"`
	// A pod from a pool starts before it knows its app, so its guard sets these up before it loads the code. Env holds
	// variables. Each file in one of EnvDirs is a variable too. Links maps symbolic links to their target folders.
	Env     map[string]string `json:"env,omitempty"`
	EnvDirs []string          `json:"envDirs,omitempty"`
	Links   map[string]string `json:"links,omitempty"`
}

// Server is a program that serves HTTP on $PORT.
type Server struct {
	Command []string `json:"command"`
	// ReadyPath, if set, must answer with a status below 400 before the program gets calls.
	ReadyPath string `json:"readyPath,omitempty"`
	// HasCode says that it runs in the folder of the app's package, and not in the image's own.
	HasCode bool `json:"hasCode,omitempty"`
	// SearchPaths maps variables such as PATH to a folder of the package, which is put in front if it exists.
	SearchPaths map[string]string `json:"searchPaths,omitempty"`
}

// Timeout is how long a call may run.
func (c Config) Timeout() time.Duration { return time.Duration(c.TimeoutMillis) * time.Millisecond }

// LoadTimeout is how long one worker may take to load the code.
func (c Config) LoadTimeout() time.Duration {
	return time.Duration(c.LoadTimeoutMillis) * time.Millisecond
}

// Refusal is the JSON body of a reply that a guard gives instead of the function.
type Refusal struct {
	// Error is Timeout, RequestTooLarge, RequestIncomplete, BadRequest, Overloaded, WorkerFailed or NotLoaded.
	Error    string `json:"error"`
	App      string `json:"app"`
	Revision string `json:"revision"`
	Limit    string `json:"limit,omitempty"`
	Message  string `json:"message"`
}
