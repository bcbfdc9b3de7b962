package cli

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/cli/logs"
)

func newLogsCommand(s *session) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "logs APP",
		Short: "Print the logs of an app's pods",
		Long: `Print what an app's code has logged, in all its pods, in order of time. With --follow, go on
through rollouts and restarts. A pod's log goes with the pod.`,
		Example:           "  kubectl fnapp logs hello --follow --revision candidate",
		Args:              appArgs(0),
		ValidArgsFunction: s.completeApp,
	}
	flags := cmd.Flags()
	follow := flags.BoolP("follow", "f", false, "Keep printing, also from pods that start later")
	revision := flags.String("revision", "", "Only this revision: stable, candidate or a name")
	tail := flags.Int64("tail", -1, "Only so many of each pod's last lines; -1 is all")
	since := flags.Duration("since", 0, "Only lines that are newer than this, such as 5m")
	previous := flags.BoolP("previous", "p", false, "The log of the process before the last restart")
	timestamps := flags.Bool("timestamps", false, "Start each line with its time")
	prefix := flags.Bool("prefix", false, "Start each line with its revision and the end of its pod's name; the default with --follow or several pods")
	cmd.MarkFlagsMutuallyExclusive("follow", "previous")
	cmd.RunE = s.connected(func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		app, err := s.app(ctx, args[0])
		if err != nil {
			return err
		}
		list, err := s.podLister(app, *revision)
		if err != nil {
			return err
		}
		pods, err := list(ctx)
		if err != nil {
			return err
		}
		printer, err := s.logPrinter()
		if err != nil {
			return err
		}
		printer.Timestamps, printer.Prefix = *timestamps, *prefix
		if !flags.Changed("prefix") {
			printer.Prefix = *follow || len(pods) > 1
		}
		options := corev1.PodLogOptions{Previous: *previous}
		if *tail >= 0 {
			options.TailLines = tail
		}
		if *since > 0 {
			options.SinceSeconds = new(int64(math.Ceil(since.Seconds())))
		}
		if len(pods) == 0 {
			p := progressOf(app)
			fmt.Fprintf(s.ErrOut, "No pod of %s runs, so there is no log. It is at stage %s: %s\n", app.Name, p.stage, p.detail)
		}
		if *follow {
			return printer.Follow(ctx, list, options)
		}
		return printer.Print(ctx, pods, options)
	})
	return cmd
}

func (s *session) logPrinter() (*logs.Printer, error) {
	config, err := s.flags.ToRESTConfig()
	if err != nil {
		return nil, err
	}
	core, err := corev1client.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	return &logs.Printer{Open: logs.From(core), Out: s.Out, ErrOut: s.ErrOut}, nil
}

// podLister returns a function that lists the pods that run an app's code. The function fails once the app is deleted.
func (s *session) podLister(app *v1alpha1.FunctionApp, revision string) (logs.Lister, error) {
	switch status := &app.Status; {
	case strings.EqualFold(revision, "stable") && status.Stable != nil:
		revision = status.Stable.Revision
	case strings.EqualFold(revision, "candidate") && status.Candidate != nil:
		revision = status.Candidate.Revision
	case revision != "" && !slices.ContainsFunc(status.Instances, func(i v1alpha1.Instance) bool { return i.Revision == revision }):
		return nil, fmt.Errorf("%s runs no revision %q; its traffic is: %s", app.Name, revision, trafficOf(status))
	}
	labels := client.MatchingLabels{v1alpha1.AppLabel: app.Name}
	if revision != "" {
		labels[v1alpha1.RevisionLabel] = strings.TrimPrefix(revision, app.Name+"-")
	}
	return func(ctx context.Context) ([]corev1.Pod, error) {
		var pods corev1.PodList
		err := s.client.List(ctx, &pods, client.InNamespace(app.Namespace), labels)
		pods.Items = slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool { return pod.Labels[v1alpha1.InstanceLabel] == "" })
		if err == nil && len(pods.Items) == 0 && apierrors.IsNotFound(s.client.Get(ctx, client.ObjectKeyFromObject(app), &v1alpha1.FunctionApp{})) {
			return nil, logs.Final(errDeleted)
		}
		return pods.Items, err
	}, nil
}
