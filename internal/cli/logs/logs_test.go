package logs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// node keeps logs as a kubelet does, except that every stream breaks once it has sent what there is.
type node struct {
	sync.Mutex
	pods []corev1.Pod
	logs map[string][]line
	err  error
}

func (n *node) start(name string) {
	n.Lock()
	defer n.Unlock()
	n.pods = append(n.pods, corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: name, UID: types.UID(name), Labels: map[string]string{"environmentName": "code"}},
		Status: corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{
			{Name: "fetcher"}, {Name: "code", State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}},
		}},
	})
}

func (n *node) log(pod, text string) {
	time.Sleep(time.Millisecond)
	n.Lock()
	defer n.Unlock()
	n.logs[pod] = append(n.logs[pod], line{at: time.Now(), text: text})
}

func (n *node) fail(err error) {
	n.Lock()
	defer n.Unlock()
	n.err = err
}

func (n *node) list(context.Context) ([]corev1.Pod, error) {
	n.Lock()
	defer n.Unlock()
	return n.pods, n.err
}

func (n *node) open(_ context.Context, pod *corev1.Pod, options *corev1.PodLogOptions) (io.ReadCloser, error) {
	n.Lock()
	defer n.Unlock()
	var text strings.Builder
	lines := n.logs[pod.Name]
	if options.TailLines != nil {
		lines = lines[max(len(lines)-int(*options.TailLines), 0):]
	}
	for _, l := range lines {
		if options.Container == "code" && (options.SinceTime == nil || l.at.Unix() >= options.SinceTime.Unix()) {
			fmt.Fprintln(&text, l.at.Format(time.RFC3339Nano), l.text)
		}
	}
	return io.NopCloser(strings.NewReader(text.String())), n.err
}

func onNode(t *testing.T, test func(*WithT, *node, *Printer, *gbytes.Buffer)) {
	synctest.Test(t, func(t *testing.T) {
		n, out := &node{logs: map[string][]line{}}, gbytes.NewBuffer()
		n.start("a")
		test(NewWithT(t), n, &Printer{Open: n.open, Out: out, ErrOut: out, Prefix: true}, out)
	})
}

func TestPrintMergesPodsInOrderOfTime(t *testing.T) {
	onNode(t, func(g *WithT, n *node, printer *Printer, out *gbytes.Buffer) {
		long := strings.Repeat("x", 200_000)
		n.start("b")
		n.log("a", "first")
		n.log("b", "  second")
		n.log("a", long)
		pending := corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "c"}}
		g.Expect(printer.Print(t.Context(), append(n.pods, pending), corev1.PodLogOptions{})).To(Succeed())
		g.Expect(string(out.Contents())).To(Equal("Pod c has not started yet.\n[a] first\n[b]   second\n[a] " + long + "\n"))

		n.fail(apierrors.NewForbidden(corev1.Resource("pods/log"), "a", errors.New("no")))
		g.Expect(printer.Print(t.Context(), n.pods, corev1.PodLogOptions{})).To(MatchError(apierrors.IsForbidden, "IsForbidden"))
	})
}

func TestFollowPrintsEachLineOnceThroughBrokenStreamsAndNewPods(t *testing.T) {
	onNode(t, func(g *WithT, n *node, printer *Printer, out *gbytes.Buffer) {
		n.log("a", "old")
		ended, gone := make(chan error), errors.New("gone")
		go func() {
			ended <- printer.Follow(context.Background(), n.list, corev1.PodLogOptions{TailLines: new(int64(0))})
		}()
		n.log("a", "one")
		time.Sleep(3 * time.Second)
		n.fail(errors.New("the API server restarts"))
		n.log("a", "two")
		time.Sleep(3 * time.Second)
		n.fail(nil)
		time.Sleep(3 * time.Second)
		n.log("b", "three")
		n.start("b")
		time.Sleep(3 * time.Second)
		n.fail(Final(gone))
		g.Expect(<-ended).To(MatchError("gone"))
		g.Expect(string(out.Contents())).To(Equal("[a] one\n[a] two\n[b] three\n"))
	})
}
