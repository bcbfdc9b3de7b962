// Package logs prints the logs of a changing set of function pods as one.
package logs

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/fission"
)

// Opener opens the log of a container.
type Opener func(context.Context, *corev1.Pod, *corev1.PodLogOptions) (io.ReadCloser, error)

// From opens logs through the API server.
func From(core corev1client.PodsGetter) Opener {
	return func(ctx context.Context, pod *corev1.Pod, options *corev1.PodLogOptions) (io.ReadCloser, error) {
		return core.Pods(pod.Namespace).GetLogs(pod.Name, options).Stream(ctx)
	}
}

// Printer prints the logs of the containers that run users' code.
type Printer struct {
	Open        Opener
	Out, ErrOut io.Writer
	// Prefix and Timestamps start each line with its pod and its time.
	Prefix, Timestamps bool

	writing sync.Mutex
}

type line struct {
	at        time.Time
	pod, text string
}

// Print prints what the pods have logged so far, in order of time.
func (p *Printer) Print(ctx context.Context, pods []corev1.Pod, options corev1.PodLogOptions) error {
	var lines []line
	var errs []error
	for _, pod := range pods {
		switch runtime := fission.RuntimeStatus(&pod); {
		case options.Previous && runtime.LastTerminationState.Terminated == nil:
			fmt.Fprintf(p.ErrOut, "Pod %s has not restarted.\n", pod.Name)
		case !hasStarted(runtime):
			fmt.Fprintf(p.ErrOut, "Pod %s has not started yet.\n", pod.Name)
		default:
			err := p.read(ctx, &pod, options, func(l line) error { lines = append(lines, l); return nil })
			if accessDenied(err) {
				return err
			} else if !apierrors.IsNotFound(err) {
				errs = append(errs, err)
			}
		}
	}
	slices.SortStableFunc(lines, func(a, b line) int { return a.at.Compare(b.at) })
	for _, l := range lines {
		if err := p.write(l); err != nil {
			return err
		}
	}
	return errors.Join(errs...)
}

func (p *Printer) read(ctx context.Context, pod *corev1.Pod, options corev1.PodLogOptions, take func(line) error) error {
	options.Container, options.Timestamps = fission.RuntimeStatus(pod).Name, true
	stream, err := p.Open(ctx, pod, &options)
	if err != nil {
		return err
	}
	defer stream.Close()
	reader, current := bufio.NewReader(stream), line{pod: shortName(pod)}
	for {
		text, err := reader.ReadString('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if text == "" {
			return nil
		}
		// The kubelet's own complaints have no time.
		stamp, rest, _ := strings.Cut(text, " ")
		if at, err := time.Parse(time.RFC3339Nano, stamp); err == nil {
			current.at, text = at, rest
		}
		current.text = strings.TrimSuffix(text, "\n")
		if err := take(current); err != nil {
			return err
		}
	}
}

func (p *Printer) write(l line) error {
	if p.Timestamps {
		l.text = l.at.UTC().Format("2006-01-02T15:04:05.000000Z ") + l.text
	}
	if p.Prefix {
		l.text = "[" + l.pod + "] " + l.text
	}
	p.writing.Lock()
	defer p.writing.Unlock()
	_, err := fmt.Fprintln(p.Out, l.text)
	return err
}

// shortName is the revision and the random end of the pod's name. The whole name would fill most of a line.
func shortName(pod *corev1.Pod) string {
	app, revision := pod.Labels[v1alpha1.AppLabel], pod.Labels[v1alpha1.RevisionLabel]
	if revision == "" {
		return pod.Name
	}
	return app + "-" + revision + " " + pod.Name[max(len(pod.Name)-5, 0):]
}

func hasStarted(runtime corev1.ContainerStatus) bool {
	return runtime.State.Running != nil || runtime.State.Terminated != nil || runtime.LastTerminationState.Terminated != nil
}

func accessDenied(err error) bool { return apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err) }
