package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/cli/pack"
)

func newDeployCommand(s *session) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "deploy DIR",
		Short: "Run a folder as an app, and follow its rollout",
		Long: "Apply the manifest that pack would print, and follow the rollout until it ends or waits for a person.\n\n" + folderHelp + `

The exit code is 0 if the app is ready, 1 if it has failed, and 2 if it is still on its way.`,
		Example: "  kubectl fnapp deploy . --name hello --version 1.4.0",
	}
	options := addFolderFlags(cmd)
	force := cmd.Flags().Bool("force-conflicts", false, "Take over the code and the fields that something else manages")
	wait := cmd.Flags().Bool("wait", true, "Follow the rollout")
	timeout := cmd.Flags().Duration("timeout", 0, "Stop following after this long, with exit code 2; 0 waits for ever")
	watch := cmd.Flags().BoolP("watch", "w", false, "Deploy again at each save, and follow the app's log, until you interrupt it")
	cmd.MarkFlagsMutuallyExclusive("watch", "wait")
	cmd.MarkFlagsMutuallyExclusive("watch", "timeout")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options.Namespace = *s.flags.Namespace
		if *watch {
			return (&deployLoop{session: s, folder: args[0], options: *options, force: *force}).run(cmd.Context())
		}
		packed, err := s.pack(cmd.Context(), args[0], *options)
		if err != nil {
			return err
		}
		app, err := s.deploy(cmd.Context(), packed, *force)
		if err != nil || !*wait {
			return err
		}
		ctx, cancel := withTimeout(cmd.Context(), *timeout)
		defer cancel()
		return s.followRollout(ctx, app)
	}
	return cmd
}

func (s *session) followRollout(ctx context.Context, app *v1alpha1.FunctionApp) error {
	err := s.watchStatus(ctx, app, new(format), true)
	if address := describeAddress(app.Status); err == nil && address != "" {
		fmt.Fprintf(s.Out, "It answers at %s. Try: kubectl fnapp invoke %s --namespace %s\n", address, app.Name, app.Namespace)
	}
	return err
}

func (s *session) deploy(ctx context.Context, packed pack.Packed, force bool) (*v1alpha1.FunctionApp, error) {
	if err := s.connect(); err != nil {
		return nil, err
	}
	c := s.client
	key := client.ObjectKey{Namespace: cmp.Or(packed.App.GetNamespace(), s.namespace), Name: packed.App.GetName()}
	packed.App.SetNamespace(key.Namespace)
	before := &v1alpha1.FunctionApp{}
	err := retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		if err := c.Get(ctx, key, before); err != nil {
			return client.IgnoreNotFound(err)
		}
		return claimCode(ctx, c, before, force)
	})
	if err != nil {
		return nil, err
	}

	var created bool
	if packed.ConfigMap != nil {
		packed.ConfigMap.SetNamespace(key.Namespace)
		err := c.Create(ctx, packed.ConfigMap, client.FieldOwner(fieldManager))
		if created = err == nil; client.IgnoreAlreadyExists(err) != nil {
			return nil, err
		}
	}
	if err := c.Apply(ctx, client.ApplyConfigurationFromUnstructured(packed.App), &client.ApplyOptions{FieldManager: fieldManager, Force: &force}); err != nil {
		// Without an answer, the app may have changed after all.
		if _, refused := errors.AsType[*apierrors.StatusError](err); refused && created && !apierrors.IsTimeout(err) {
			err = errors.Join(err, c.Delete(ctx, packed.ConfigMap))
		}
		if apierrors.IsConflict(err) {
			err = fmt.Errorf("%w\nLeave those fields out, or take them over with --force-conflicts", err)
		}
		return nil, err
	}

	app := &v1alpha1.FunctionApp{}
	if err := c.Get(ctx, key, app); err != nil {
		return nil, err
	}
	verb := "configured"
	if before.UID == "" {
		verb = "created"
	} else if before.Generation == app.Generation {
		verb = "unchanged"
	}
	fmt.Fprintf(s.Out, "functionapp/%s %s\n", app.Name, verb)
	if err := reconcileConfigMaps(ctx, c, before, app); err != nil {
		fmt.Fprintln(s.ErrOut, "Warning: a ConfigMap of packed code may be left over:", explain(err))
	}
	return app, nil
}

// claimCode makes this command the only field manager of an app's code. Otherwise an
// apply would keep each file that another manager wrote, even one that the folder no longer has.
func claimCode(ctx context.Context, c client.Client, app *v1alpha1.FunctionApp, force bool) error {
	if app.DeletionTimestamp != nil {
		return fmt.Errorf("%s is being deleted; wait with kubectl wait --for=delete fnapp/%[1]s", app.Name)
	}
	entries, others, err := takeOverCode(app.ManagedFields)
	switch {
	case err != nil || len(others) == 0:
		return err
	case !force:
		return fmt.Errorf("the code of %s is managed by %s; choose another --name, or take it over with --force-conflicts, which a GitOps tool would undo",
			app.Name, strings.Join(slices.Compact(others), " and "))
	}
	patch := client.MergeFromWithOptions(app.DeepCopy(), client.MergeFromWithOptimisticLock{})
	app.ManagedFields = entries
	return c.Patch(ctx, app, patch)
}

// reconcileConfigMaps makes the app the owner of the ConfigMap with its packed code,
// and deletes the previous one. Revisions have their own copies.
func reconcileConfigMaps(ctx context.Context, c client.Client, before, app *v1alpha1.FunctionApp) error {
	var errs []error
	old, current := codeConfigMap(before), codeConfigMap(app)
	for _, name := range slices.Compact([]string{old, current}) {
		configMap := &corev1.ConfigMap{}
		if name == "" {
			continue
		}
		if err := c.Get(ctx, client.ObjectKey{Namespace: app.Namespace, Name: name}, configMap); err != nil || configMap.Labels[pack.CodeLabel] != app.Name {
			errs = append(errs, client.IgnoreNotFound(err))
			continue
		}
		if name != current {
			errs = append(errs, client.IgnoreNotFound(c.Delete(ctx, configMap)))
			continue
		}
		patch := client.MergeFrom(configMap.DeepCopy())
		errs = append(errs, controllerutil.SetOwnerReference(app, configMap, scheme), c.Patch(ctx, configMap, patch))
	}
	return errors.Join(errs...)
}

func codeConfigMap(app *v1alpha1.FunctionApp) string {
	if ref := app.Spec.Code.ConfigMapRef; ref != nil {
		return string(ref.Name)
	}
	return ""
}
