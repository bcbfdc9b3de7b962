package recorder

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/events"
)

func TestANoteIsBoundedInBytesAndStaysText(t *testing.T) {
	g, recorded := NewWithT(t), events.NewFakeRecorder(2)
	record := func(text string) string {
		Truncating(recorded).Eventf(&corev1.Namespace{}, nil, "Warning", "WriteFailed", "Reconcile", "denied: %s", text)
		return strings.TrimPrefix(<-recorded.Events, "Warning WriteFailed ")
	}

	g.Expect(record("100%d")).To(Equal("denied: 100%d"))
	long := record(strings.Repeat("拒", 400))
	g.Expect(len(long)).To(BeNumerically("<=", 1024))
	g.Expect(long).To(HaveSuffix("拒..."))
}
