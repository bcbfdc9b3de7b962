package guard

import "time"

const (
	// DetailsPath is where a probe also gets a Report's Details, which are too large for every probe.
	DetailsPath = "/details"
	// RequestIDHeader holds a call's id in the request that the code gets, and in the reply.
	RequestIDHeader = "X-Request-Id"
	// TimerHeader is how Fission's timer names its trigger. Any caller can send it, so it counts only under InternalPrefix.
	TimerHeader = "X-Fission-Timer-Name"
	// InternalPrefix starts the router's path for the calls of Fission's own triggers.
	InternalPrefix = "/fission-function/"

	// ErrorLifetime is how long an error is remembered after it was last seen.
	ErrorLifetime = time.Hour
	// TrafficPeriod is the longest time that Traffic covers.
	TrafficPeriod = 5 * time.Minute
)

// The limits of Details. Texts are cut to that many bytes.
const (
	MaxErrorGroups, MaxTimers = 32, 32

	MaxErrorType, MaxErrorFile, MaxErrorMessage, MaxTraceback = 128, 256, 500, 8 << 10
)

// Timeout is the Type of a call that ran past its timeout.
const Timeout = "Timeout"

// Details is what a guard knows of the calls that it has run. All its text is redacted.
type Details struct {
	Errors []ErrorGroup `json:"errors,omitempty"`
	// Timers holds the last call of each timer, by the name of its trigger.
	Timers  map[string]TimerCall `json:"timers,omitempty"`
	Traffic Traffic              `json:"traffic"`
	// Shed counts all calls that have got 503 Overloaded.
	Shed int64 `json:"shed,omitempty"`
}

// ErrorKind is what errors are grouped by.
type ErrorKind struct {
	// Type is the exception's class, Timeout, or the Reason of a Restart.
	Type string `json:"type"`
	// File and Line are the innermost place in the user's own code, if one is known.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

// ErrorGroup counts the errors of one kind. Its Message, Traceback and RequestID are those of the last.
type ErrorGroup struct {
	ErrorKind
	Message   string `json:"message,omitempty"`
	Traceback string `json:"traceback,omitempty"`
	RequestID string `json:"requestID,omitempty"`
	Count     int64  `json:"count"`
	// SinceMillis is how long ago the last one was.
	SinceMillis int64 `json:"sinceMillis"`
}

// TimerCall is the status with which a timer's call was answered, and how long ago that was.
type TimerCall struct {
	Status      int   `json:"status"`
	SinceMillis int64 `json:"sinceMillis"`
}

// Traffic describes the callers' calls that have ended in the last PeriodMillis.
type Traffic struct {
	PeriodMillis int64 `json:"periodMillis"`
	Calls        int64 `json:"calls"`
	// Failed counts those that got a status of 500 or more, or a reply that was cut.
	Failed int64 `json:"failed"`
	// Latency counts them by the time until the reply began. Entry i has those above LatencyBound(i-1), up to LatencyBound(i).
	Latency [LatencyBuckets]int64 `json:"latency"`
}

// LatencyBuckets reach from a quarter of a millisecond to over an hour.
const LatencyBuckets = 49

// LatencyBound returns the upper end of a bucket. Every second one is twice as far.
func LatencyBound(bucket int) time.Duration {
	bound := 250 * time.Microsecond << (bucket / 2)
	return bound + bound/2*time.Duration(bucket%2)
}
