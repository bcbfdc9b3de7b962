package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/guard"
)

// direct reports whether the call goes straight to one of stable's pods, since no route leads where it must go.
func (i invocation) direct(app *v1alpha1.FunctionApp) bool {
	return i.schedule != "" || app.Status.Route == nil && !i.preview
}

// chosenSchedule returns the one that --schedule names, by its number or its cron.
func (i invocation) chosenSchedule(app *v1alpha1.FunctionApp) (v1alpha1.Schedule, error) {
	var choices []string
	var found []v1alpha1.Schedule
	for at, schedule := range app.Status.Schedules {
		if i.schedule == strconv.Itoa(at+1) || strings.Join(strings.Fields(i.schedule), " ") == schedule.Cron {
			found = append(found, schedule.Schedule)
		}
		choices = append(choices, fmt.Sprintf("%d (%s)", at+1, describeSchedule(schedule.Schedule)))
	}
	switch {
	case len(choices) == 0:
		return v1alpha1.Schedule{}, fmt.Errorf("%s has no schedule; see spec.schedules", app.Name)
	case len(found) != 1:
		return v1alpha1.Schedule{}, fmt.Errorf("--schedule must name one of these by its number: %s", strings.Join(choices, ", "))
	}
	return found[0], nil
}

func describeSchedule(schedule v1alpha1.Schedule) string {
	return oneLine(fmt.Sprintf("%s, %s %s", schedule.Cron, schedule.Method, schedule.Path))
}

// invokePod calls a pod as Fission's own triggers do.
func (s *session) invokePod(ctx context.Context, app *v1alpha1.FunctionApp, i invocation) error {
	if i.schedule != "" && app.Status.Stable != nil {
		schedule, err := i.chosenSchedule(app)
		if err != nil {
			return err
		}
		i.method, i.path = string(schedule.Method), schedule.Path
		i.headers = append(slices.Clone(i.headers), guard.TimerHeader+": "+fission.TimerName(app, schedule))
	}
	request, err := i.request(ctx, app, s.In)
	if err != nil {
		return err
	}
	if err := s.checkForwardAccess(ctx, app.Namespace); err != nil {
		return fmt.Errorf("this call goes straight to a pod, but %w", err)
	}
	pod, err := s.wake(ctx, app)
	if err != nil {
		return err
	}
	address, err := s.forwardToPod(ctx, pod)
	if err != nil {
		return fmt.Errorf("the port-forward to pod %s failed: %w", pod.Name, err)
	}
	markInternal(request, app)
	i.login = false // No router asks for a token.
	return s.call(request, address, i)
}

func markInternal(request *http.Request, app *v1alpha1.FunctionApp) {
	request.Header.Set("X-Fission-Full-Url", guard.InternalPrefix+app.Namespace+"/"+app.Status.Stable.FunctionName+request.URL.RequestURI())
}

// wake returns a ready pod of stable's. For an app that sleeps, it asks the operator for one.
func (s *session) wake(ctx context.Context, app *v1alpha1.FunctionApp) (*corev1.Pod, error) {
	stable := *app.Status.Stable
	pods, err := s.readyPods(ctx, app, stable.FunctionName)
	sleeps := slices.ContainsFunc(app.Status.Instances, func(i v1alpha1.Instance) bool { return i.Name == stable.FunctionName && i.Sleeps() })
	if err == nil && len(pods) == 0 && sleeps {
		if _, err := s.annotateRequest(ctx, app, v1alpha1.RequestWake, stable.Revision); err != nil {
			return nil, fmt.Errorf("%s sleeps, and asking the operator to wake it failed: %w", app.Name, err)
		}
		err = wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, rollout.WakePeriod+app.Spec.LoadTimeout.Or(0), false, func(ctx context.Context) (_ bool, err error) {
			pods, err = s.readyPods(ctx, app, stable.FunctionName)
			return len(pods) > 0, err
		})
	}
	switch {
	case len(pods) > 0:
		return &pods[0], nil
	case err == nil || errors.Is(err, context.DeadlineExceeded):
		return nil, fmt.Errorf("revision %s has no ready pod; see kubectl fnapp status %s", stable.Revision, app.Name)
	}
	return nil, err
}
