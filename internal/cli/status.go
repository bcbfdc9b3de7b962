package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/cli-runtime/pkg/printers"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/cli/watcher"
)

func newStatusCommand(s *session) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status APP",
		Short: "Show where an app's rollout stands",
		Long: `Show an app's stage, what it waits for, how its traffic is split, and its recent calls and errors.

The exit code is 0 if the app is ready, 1 if it has failed, and 2 if it is still on its way.`,
		Example:           "  kubectl apply -f hello.yaml && kubectl fnapp status hello --watch --timeout 10m",
		Args:              appArgs(0),
		ValidArgsFunction: s.completeApp,
	}
	output := addOutputFlag(cmd)
	watching := cmd.Flags().BoolP("watch", "w", false, "Follow the rollout until it succeeds or fails")
	untilGate := cmd.Flags().Bool("until-gate", false, "Watch, and also stop, with exit code 2, when the rollout waits for a person")
	timeout := cmd.Flags().Duration("timeout", 0, "Stop watching after this long, with exit code 2; 0 waits for ever")
	cmd.RunE = s.connected(func(cmd *cobra.Command, args []string) error {
		app, err := s.app(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		if *watching || *untilGate {
			ctx, cancel := withTimeout(cmd.Context(), *timeout)
			defer cancel()
			return s.watchStatus(ctx, app, output, *untilGate)
		}
		if printObject := output.printer(s.Out); printObject != nil {
			err = printObject(app)
		} else {
			err = describe(s.Out, app, time.Now(), func(release *v1alpha1.Release) string { return s.describeCalls(cmd.Context(), app, release) })
		}
		return cmp.Or(err, progressOf(app).outcome.exit())
	})
	return cmd
}

func describe(out io.Writer, app *v1alpha1.FunctionApp, now time.Time, callsOf func(*v1alpha1.Release) string) error {
	p, table := progressOf(app), printers.GetNewTabWriter(out)
	row := func(label, value string) {
		if value != "" {
			fmt.Fprintf(table, "%s:\t%s\n", label, value)
		}
	}
	row("App", app.Namespace+"/"+app.Name)
	row("Stage", p.stage)
	row("Detail", p.detail)
	row("Traffic", p.traffic)
	if last := app.Status.Source; last != nil {
		row("Latest commit", last.Commit)
	}
	if stable := app.Status.Stable; stable != nil {
		row("Calls", callsOf(stable))
	}
	if c := app.Status.Candidate; c != nil && c.Weight > 0 {
		row("Candidate's calls", callsOf(&c.Release))
	}
	for _, listed := range app.Status.Errors {
		row("Error", fmt.Sprintf("%s (%s, %s)", oneLine(listed.Describe()), listed.Revision, describeCount(listed, now)))
	}
	for _, schedule := range app.Status.Schedules {
		row("Schedule", describeRuns(schedule, now))
	}
	row("Mirror", describeMirror(app.Status.Mirror))
	row("Step", stepTimer(app, now))
	row("Analysis", p.analysis)
	row("Address", describeAddress(app.Status))
	if c := app.Status.Candidate; c != nil {
		row("Preview", c.PreviewPath)
	}
	if unavailable := meta.FindStatusCondition(app.Status.Conditions, v1alpha1.ConditionSourceUnavailable); unavailable != nil && !strings.Contains(p.detail, unavailable.Message) {
		row("Source", oneLine(unavailable.Message))
	}
	if limited := meta.FindStatusCondition(app.Status.Conditions, v1alpha1.ConditionScalingLimited); limited != nil {
		row("Scaling", oneLine(limited.Message))
	}
	if meta.IsStatusConditionFalse(app.Status.Conditions, v1alpha1.ConditionUpToDate) {
		row("Behind", oneLine(meta.FindStatusCondition(app.Status.Conditions, v1alpha1.ConditionUpToDate).Message))
	}
	return table.Flush()
}

func describeRuns(schedule v1alpha1.ScheduleStatus, now time.Time) string {
	if schedule.Since == nil {
		return describeSchedule(schedule.Schedule) + ": no run seen yet"
	}
	return fmt.Sprintf("%s: status %d, first got %s", describeSchedule(schedule.Schedule), schedule.LastStatus, relative(schedule.Since.Time, now))
}

func describeMirror(mirror *v1alpha1.MirrorStatus) string {
	if mirror == nil {
		return ""
	}
	text := fmt.Sprintf("%s had %d copied calls, failed %d, and answered %d differently", mirror.Revision, mirror.Calls, mirror.Failed, mirror.Different)
	if len(mirror.Differences) > 0 {
		text += ", at " + oneLine(strings.Join(mirror.Differences, ", "))
	}
	return text
}

func (s *session) watchStatus(ctx context.Context, app *v1alpha1.FunctionApp, output *format, untilGate bool) error {
	log := &progressLog{out: s.Out, terminal: printers.IsTerminal(s.Out), began: time.Now()}
	printObject, printed := output.printer(s.Out), ""
	var printErr error
	err := s.watchUntil(ctx, app, func(app *v1alpha1.FunctionApp) bool {
		if printObject == nil {
			log.update(app, time.Now())
		} else if printed != app.ResourceVersion {
			printed, printErr = app.ResourceVersion, printObject(app)
		}
		reached := progressOf(app).outcome
		return printErr != nil || reached == succeeded || reached == failed || untilGate && reached == waitsForPerson
	})
	log.clearTimer()
	if errors.Is(err, context.Canceled) && errors.Is(context.Cause(ctx), watcher.ErrSaved) {
		err = nil
	} else if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		fmt.Fprintf(s.ErrOut, "Stopped watching at stage %s. The rollout goes on.\n", progressOf(app).stage)
		err = nil
	}
	return cmp.Or(err, printErr, progressOf(app).outcome.exit())
}

// progressLog prints a line for each change. On a terminal it keeps a running timer below them.
type progressLog struct {
	out      io.Writer
	terminal bool

	began, changed time.Time
	last           progress
	timerShown     bool
}

func (l *progressLog) update(app *v1alpha1.FunctionApp, now time.Time) {
	l.clearTimer()
	p := progressOf(app)
	line := func(label, text string) {
		fmt.Fprintf(l.out, "%7s  %-18s %s\n", seconds(now.Sub(l.began)), label, text)
	}
	if p.traffic != l.last.traffic {
		line("Traffic", p.traffic)
	}
	if p.analysis != l.last.analysis && p.analysis != "" {
		line("Analysis", p.analysis)
	}
	if p.stage != l.last.stage || p.detail != l.last.detail {
		line(p.stage, p.detail)
		l.changed = now
	}
	l.last = p
	if !l.terminal {
		return
	}
	timer := fmt.Sprintf("%s for %s", p.stage, seconds(now.Sub(l.changed)))
	if step := stepTimer(app, now); step != "" {
		timer = "Step " + step
	}
	fmt.Fprintf(l.out, "%7s  %s", seconds(now.Sub(l.began)), timer)
	l.timerShown = true
}

func (l *progressLog) clearTimer() {
	if l.timerShown {
		fmt.Fprint(l.out, "\r\x1b[K")
		l.timerShown = false
	}
}

// describeAddress also names the route's host, without which the router does not find the route.
func describeAddress(status v1alpha1.FunctionAppStatus) string {
	address := cmp.Or(status.URL, status.Path)
	if status.Route != nil && status.Route.Host != "" {
		address += ", for the host " + status.Route.Host
	}
	return address
}
