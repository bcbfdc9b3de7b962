package guard

import "time"

const (
	// MirrorPath is where a probe posts a MirrorOrder, and gets a Report with its Mirror.
	MirrorPath = "/mirror"
	// MirrorHeader is "true" on a copy, and is removed from every other call.
	MirrorHeader = "X-FunctionApp-Mirror"
	// MirrorLease is how long an order holds. The operator repeats it, so a mirror stops when the operator does.
	MirrorLease = 5 * time.Second
	// MaxDifferences bounds the places that a MirrorResult names, and MaxDifferencePath the bytes of each.
	MaxDifferences, MaxDifferencePath = 10, 200
)

// MirrorOrder tells a guard of the stable revision to copy calls to the candidate.
type MirrorOrder struct {
	// ID names the mirror. Another one starts the counts again.
	ID string `json:"id"`
	// Targets are the HOST:PORT of the candidate's pods. Token is their probe token, which they must prove to have before they get a copy.
	Targets []string `json:"targets"`
	Token   string   `json:"token"`
	// TimeoutMillis is how long a copy may take.
	TimeoutMillis int64 `json:"timeoutMillis"`
	// Calls is how many calls this guard compares at most. At 0 it starts no more copies.
	Calls   int      `json:"calls"`
	Methods []string `json:"methods"`
	// CompareBody also compares the bodies, apart from the JSON paths in Ignore.
	CompareBody bool     `json:"compareBody,omitempty"`
	Ignore      []string `json:"ignore,omitempty"`
}

// MirrorResult counts what one guard's copies have shown. To fail is to answer with 500 or more, too late, or not whole.
type MirrorResult struct {
	ID string `json:"id"`
	// Calls counts the compared calls, and InFlight the copies that have not ended.
	Calls    int `json:"calls"`
	InFlight int `json:"inFlight,omitempty"`
	// Failed counts the calls that only the candidate failed, and StableFailed those that only this revision failed.
	Failed       int `json:"failed,omitempty"`
	StableFailed int `json:"stableFailed,omitempty"`
	// Different counts the calls that neither failed, and whose answers differ. Differences says where: "status", "body", or a JSON path such as $.items[*].price.
	Different   int      `json:"different,omitempty"`
	Differences []string `json:"differences,omitempty"`
	// Undelivered counts the copies that reached no candidate, or that it shed. They are not among Calls.
	Undelivered int `json:"undelivered,omitempty"`
}
