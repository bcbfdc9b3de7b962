package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/cli/release"
)

// releaseTimeout bounds the wait for Kubernetes' garbage collector, for all objects together.
const releaseTimeout = 2 * time.Minute

func newReleaseCommand(s *session) *cobra.Command {
	var all, everywhere bool
	cmd := &cobra.Command{
		Use:   "release (APP... | --all [--all-namespaces])",
		Short: "Hand an app's running objects back to plain Fission, and delete the FunctionApp",
		Long: `Hand an app's running objects back to plain Fission, and delete the FunctionApp with its history.
The pods of a Dedicated app do not restart, and the operator need not be running.

With --all --all-namespaces, tenants are released too: their namespaces and quotas stay.
The operator and its CRDs can then be removed.`,
		Args: func(cmd *cobra.Command, args []string) error {
			if all == (len(args) > 0) || everywhere && !all {
				return fmt.Errorf("name the apps, or pass --all: %s", cmd.UseLine())
			}
			return nil
		},
		ValidArgsFunction: s.completeNames(&v1alpha1.FunctionAppList{}),
		RunE: s.connected(func(cmd *cobra.Command, names []string) error {
			owners, err := s.toRelease(cmd.Context(), names, everywhere)
			if err != nil {
				return err
			}
			if err := s.release(cmd.Context(), owners); err != nil {
				return fmt.Errorf("%w\nNothing has stopped, but the operator no longer manages what is partly released; run the command again", err)
			}
			if all && !everywhere {
				s.warnOfRemaining(cmd.Context())
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "Release every app of the namespace")
	cmd.Flags().BoolVarP(&everywhere, "all-namespaces", "A", false, "With --all: release every app and tenant of the cluster")
	return cmd
}

// toRelease returns the named apps, or with no names all that the flags cover.
func (s *session) toRelease(ctx context.Context, names []string, everywhere bool) (owners []client.Object, err error) {
	for _, name := range names {
		app, err := s.app(ctx, name)
		if err != nil {
			return nil, err
		}
		owners = append(owners, app)
	}
	if len(names) > 0 {
		return owners, nil
	}
	var (
		apps    v1alpha1.FunctionAppList
		tenants v1alpha1.FunctionTenantList
	)
	if everywhere {
		err = errors.Join(s.client.List(ctx, &tenants), s.client.List(ctx, &apps))
	} else {
		err = s.client.List(ctx, &apps, client.InNamespace(s.namespace))
	}
	// Tenants go first, so that none expires meanwhile.
	for i := range tenants.Items {
		owners = append(owners, &tenants.Items[i])
	}
	for i := range apps.Items {
		owners = append(owners, &apps.Items[i])
	}
	return owners, err
}

func (s *session) release(ctx context.Context, owners []client.Object) error {
	if len(owners) == 0 {
		fmt.Fprintln(s.ErrOut, "There is nothing to release.")
	}
	var failures []error
	var begun []client.Object
	for _, owner := range owners {
		if err := release.Begin(ctx, s.client, owner); err != nil {
			failures = append(failures, err)
		} else {
			begun = append(begun, owner)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, releaseTimeout)
	defer cancel()
	for _, owner := range begun {
		err := release.Finish(ctx, s.client, owner)
		if wait.Interrupted(err) {
			err = fmt.Errorf("%s is still there; see its finalizers", owner.GetName())
		}
		if failures = append(failures, err); err == nil {
			s.printReleased(owner)
		}
	}
	return errors.Join(failures...)
}

func (s *session) printReleased(owner client.Object) {
	app, isApp := owner.(*v1alpha1.FunctionApp)
	if !isApp {
		fmt.Fprintf(s.Out, "Tenant %s is released: its namespace stays, and no longer expires.\n", owner.GetName())
		return
	}
	switch stable, candidate := app.Status.Stable, app.Status.Candidate; {
	case stable == nil:
		fmt.Fprintf(s.Out, "App %s/%s is released; it was not serving.\n", app.Namespace, app.Name)
	case candidate != nil && candidate.Weight > 0:
		fmt.Fprintf(s.Out, "App %s/%s is released: Function %s serves it, and its canary %s keeps %d%% of the traffic.\n",
			app.Namespace, app.Name, stable.FunctionName, candidate.FunctionName, candidate.Weight)
	default:
		fmt.Fprintf(s.Out, "App %s/%s is released: Function %s serves it.\n", app.Namespace, app.Name, stable.FunctionName)
	}
	var spare []string
	for _, instance := range app.Status.Instances {
		if instance.State != v1alpha1.InstanceServing {
			spare = append(spare, instance.Name)
		}
	}
	if len(spare) > 0 {
		fmt.Fprintf(s.ErrOut, "It was starting or retiring %s. Once no trigger names them and their calls have ended:\n"+
			"  kubectl delete functions.fission.io,packages.fission.io,environments.fission.io,secrets -n %s -l '%s in (%s)'\n",
			strings.Join(spare, " and "), app.Namespace, v1alpha1.InstanceLabel, strings.Join(spare, ","))
	}
}

// warnOfRemaining warns if the operator still manages apps or tenants elsewhere, so that nobody uninstalls it too early.
func (s *session) warnOfRemaining(ctx context.Context) {
	if rest, err := s.toRelease(ctx, nil, true); err == nil && len(rest) > 0 {
		fmt.Fprintf(s.ErrOut, "The operator still manages %d apps or tenants elsewhere. Before you uninstall it: kubectl fnapp release --all --all-namespaces\n", len(rest))
	}
}
