package expiry_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/internal/tenancy/expiry"
)

func TestADoubtIsActivityForAsLongAsACallCanLast(t *testing.T) {
	g, start := NewWithT(t), time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	var activity expiry.Activity
	lastActive := func(minute int, reading expiry.Reading) time.Duration {
		activity = activity.After(reading, start.Add(time.Duration(minute)*time.Minute))
		return activity.LastActiveAt.Sub(start) / time.Minute
	}
	calm, silent := expiry.Reading{Digest: "one"}, expiry.Reading{Digest: "one", InDoubt: true}

	g.Expect(lastActive(0, calm)).To(BeEquivalentTo(0))
	g.Expect(lastActive(500, silent)).To(BeEquivalentTo(500))
	g.Expect(lastActive(510, calm)).To(BeEquivalentTo(500), "the end of a doubt is not activity")
	g.Expect(lastActive(622, silent)).To(BeEquivalentTo(622))
	g.Expect(lastActive(630, silent)).To(BeEquivalentTo(622), "no call has ended, so the pod is broken")

	silent.Digest = "a call has ended"
	g.Expect(lastActive(700, silent)).To(BeEquivalentTo(700))
	g.Expect(lastActive(822, silent)).To(BeEquivalentTo(822), "the next call gets its own time")
}
