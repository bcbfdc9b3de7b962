// Package scale measures the operator's own process with many apps, on envtest and the simulated Fission.
// Run it with make bench-scale, on an idle Linux machine.
package scale

import (
	"context"
	"flag"
	"fmt"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"functionapp.dev/operator/test/figures"
)

var (
	program  = flag.String("operator", "", "The operator's program. Without it, the suite is skipped.")
	apps     = flag.Int("apps", 1000, "The apps in the first cluster. The second has ten times as many.")
	tenants  = flag.Int("tenants", 100, "The tenants that they are spread over.")
	patience = flag.Duration("patience", 35*time.Minute, "How long a cluster's apps may take to be Ready, before that is recorded as a miss.")
	idleTime = flag.Duration("idle", 20*time.Second, "How long the idle operator is watched.")
	outputs  = flag.String("outputs", "", "A folder for the operator's log and profiles. Profiling costs it time and memory.")
)

// clients is how many requests the suite has in flight when it creates objects.
const clients = 16

var ctx = context.Background()

func TestScale(t *testing.T) {
	if *program == "" {
		t.Skip("run make bench-scale")
	}
	// These keep the API servers from spending much of the run on garbage collection. The operator does not inherit them.
	t.Setenv("GOGC", "300")
	t.Setenv("GOMEMLIMIT", "10GiB")
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(3 * time.Minute)
	SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	RunSpecs(t, "Scale")
}

var _ = ReportAfterSuite("the figures", figures.Publish)

func logf(format string, args ...any) {
	fmt.Printf("%s  %s\n", time.Now().Format(time.TimeOnly), fmt.Sprintf(format, args...))
}

// concurrently does some work for each item, on all the suite's clients.
func concurrently[T any](items []T, do func(T) error) {
	GinkgoHelper()
	work, errs := make(chan T, len(items)), make([]error, clients)
	for _, item := range items {
		work <- item
	}
	close(work)
	var workers sync.WaitGroup
	for i := range clients {
		workers.Go(func() {
			for item := range work {
				if errs[i] = do(item); errs[i] != nil {
					return
				}
			}
		})
	}
	workers.Wait()
	Expect(errs).To(HaveEach(Succeed()))
}
