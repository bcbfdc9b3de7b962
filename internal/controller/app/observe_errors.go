package app

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/controller/children"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/guard"
	"functionapp.dev/operator/internal/guard/probe"
	"functionapp.dev/operator/internal/guard/redact"
	"functionapp.dev/operator/internal/kube"
)

// observeErrors adds the errors and the schedules' runs that the guards have seen. It comes last, since
// a revision that is about to be rejected is asked once more: its pods, and their errors, will soon be gone.
func (r *Reconciler) observeErrors(ctx context.Context, set *children.Set, obs *rollout.Observation) error {
	key := client.ObjectKeyFromObject(set.App)
	if obs.MayBlame() {
		r.Guards.Refresh(ctx, key)
	}
	findings := r.Guards.Findings(key)
	obs.Runs = map[v1alpha1.Schedule]rollout.Run{}
	for _, schedule := range set.App.Status.Schedules {
		if run, seen := findings.Timers[fission.TimerName(set.App, schedule.Schedule)]; seen {
			obs.Runs[schedule.Schedule] = rollout.Run{Status: run.Status, At: run.At}
		}
	}
	for _, seen := range findings.Errors {
		obs.Errors = append(obs.Errors, rollout.Error(seen))
	}
	return redactVolumeSecrets(ctx, inputReader{r.Clients, key.Namespace}, set, obs.Errors)
}

// redactVolumeSecrets hides the present values of the Secrets in volumes. A guard knows only those that its pod started with.
func redactVolumeSecrets(ctx context.Context, inputs inputReader, set *children.Set, errors []rollout.Error) error {
	for name, revision := range set.Revisions {
		if len(source.SecretMounts(revision.Spec.Pod)) == 0 || !slices.ContainsFunc(errors, func(seen rollout.Error) bool { return seen.Revision == name }) {
			continue
		}
		values, err := inputs.volumeValues(ctx, revision.Spec.Pod)
		if err != nil {
			return err
		}
		hide := redact.New(values).String
		for i := range errors {
			if seen := &errors[i]; seen.Revision == name {
				seen.Message, seen.Traceback = kube.Truncate(hide(seen.Message), guard.MaxErrorMessage), kube.Truncate(hide(seen.Traceback), guard.MaxTraceback)
			}
		}
	}
	return nil
}

// Guards is the guards controller, which probes serving pods.
type Guards interface {
	// Findings returns what an app's guards have reported. Refresh asks them now.
	Findings(client.ObjectKey) probe.Findings
	Refresh(context.Context, client.ObjectKey)
}
