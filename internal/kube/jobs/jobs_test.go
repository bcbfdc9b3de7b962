package jobs

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-logr/logr/funcr"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func newGroup(namespace string) *Group {
	return NewGroup(client.ObjectKey{Namespace: namespace, Name: "hello"}, clock.RealClock{}, func(client.ObjectKey) {})
}

func TestAJobThatPanicsHasFailedOneTry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, group, log := NewWithT(t), newGroup("team"), gbytes.NewBuffer()
		ctx := ctrl.LoggerInto(t.Context(), funcr.New(func(_, line string) { _, _ = log.Write([]byte(line)) }, funcr.Options{}))
		var tries atomic.Int32
		Ensure(ctx, group, "fetch", NewLimiter(2), func(context.Context) (*string, error) {
			if tries.Add(1) == 1 {
				panic("hunter2")
			}
			return new("done"), nil
		})
		synctest.Wait()
		g.Expect(Result[string](group, "fetch")).Error().To(MatchError(ErrPanicked))
		g.Expect(string(log.Contents())).To(And(ContainSubstring("jobs_test.go"), Not(ContainSubstring("hunter2"))))

		time.Sleep(firstRetry)
		synctest.Wait()
		g.Expect(Result[string](group, "fetch")).To(HaveValue(Equal("done")), "the panic has given its slot back")
	})
}

func TestReadingAResultDoesNotKeepAJob(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, group := NewWithT(t), newGroup("team")
		for _, key := range []string{"read", "kept"} {
			Ensure(t.Context(), group, key, nil, func(context.Context) (*string, error) { return &key, nil })
		}
		group.CancelUnwanted()
		synctest.Wait()
		g.Expect(Result[string](group, "read")).To(HaveValue(Equal("read")))
		group.Keep("kept")
		group.CancelUnwanted()
		g.Expect(group.jobs).To(And(HaveLen(1), HaveKey("kept")))
	})
}

func TestANamespaceHoldsAtMostHalfOfTheSlots(t *testing.T) {
	for slots, want := range map[int]string{4: "aabb", 2: "ab"} {
		synctest.Test(t, func(t *testing.T) {
			g, limiter, started := NewWithT(t), NewLimiter(slots), gbytes.NewBuffer()
			groups := map[string]*Group{}
			for _, namespace := range []string{"a", "b", "c"} {
				groups[namespace] = newGroup(namespace)
				for _, key := range []string{"1", "2", "3", "4", "5"} {
					Ensure(t.Context(), groups[namespace], key, limiter, func(ctx context.Context) (*string, error) {
						if ctx.Err() == nil {
							_, _ = started.Write([]byte(namespace))
						}
						<-ctx.Done()
						return nil, ctx.Err()
					})
				}
				synctest.Wait()
			}
			g.Expect(string(started.Contents())).To(Equal(want))

			groups["a"].CancelAll()
			synctest.Wait()
			g.Expect(string(started.Contents())).To(Equal(want + strings.Repeat("c", slots/2)))

			groups["c"].CancelAll()
			groups["b"].CancelAll()
			synctest.Wait()
			g.Expect(limiter.shares).To(BeEmpty())
		})
	}
}
