package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/internal/cli/importer"
	"functionapp.dev/operator/internal/cli/pack"
	"functionapp.dev/operator/internal/fission"
)

func newImportCommand(s *session) *cobra.Command {
	var (
		all     bool
		options importer.Options
	)
	cmd := &cobra.Command{
		Use:   "import (FUNCTION... | --all)",
		Short: "Print FunctionApps that take the place of hand-made Fission functions",
		Long: `Print, for each Function, a FunctionApp of the same name that adopts its triggers. Nothing in the cluster changes.
What cannot be carried over is listed on stderr. If a whole Function cannot, the others are still printed, and the exit code is 1.`,
		Example: "  kubectl fnapp import --all -n shop > apps.yaml",
		Args: func(cmd *cobra.Command, args []string) error {
			if all == (len(args) > 0) {
				return fmt.Errorf("name the Functions, or pass --all: %s", cmd.UseLine())
			} else if options.ArchiveURL != "" && len(args) != 1 {
				return errors.New("--archive-url is for one Function; name it")
			}
			return nil
		},
		ValidArgsFunction: s.completeNames(&fv1.FunctionList{}),
		RunE: s.connected(func(cmd *cobra.Command, names []string) error {
			return s.importFunctions(cmd.Context(), names, options)
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "Import every hand-made Function of the namespace")
	cmd.Flags().StringVar(&options.Language, "language", "", "The language of images that are not Fission's own, which the apps then keep")
	cmd.Flags().StringVar(&options.ArchiveURL, "archive-url", "", "Where you have put a copy of the Package's zip, if it is too large for a manifest")
	return cmd
}

func (s *session) importFunctions(ctx context.Context, names []string, options importer.Options) error {
	functions, triggers, err := readFunctions(ctx, s.client, s.namespace)
	if meta.IsNoMatchError(err) {
		return errors.New("this cluster has no Fission; choose another with --context")
	} else if err != nil {
		return err
	}
	if len(names) == 0 {
		for i := range functions {
			if !importer.MadeByOperator(&functions[i]) && functions[i].DeletionTimestamp == nil {
				names = append(names, functions[i].Name)
			}
		}
	}
	if len(names) == 0 {
		return fmt.Errorf("namespace %s has no hand-made Function; choose another with --namespace", s.namespace)
	}
	var notes, refusals []string
	// Functions are grouped by note, so that a note about a shared Environment is printed once.
	functionsByNote := map[string][]string{}
	for _, name := range names {
		functionNotes, err := s.importFunction(ctx, name, functions, triggers, options)
		if err != nil {
			refusals = append(refusals, name+": not imported: "+oneLine(explain(err)))
		}
		for _, note := range functionNotes {
			note = oneLine(note)
			if functionsByNote[note] == nil {
				notes = append(notes, note)
			}
			functionsByNote[note] = append(functionsByNote[note], name)
		}
	}
	for _, note := range notes {
		fmt.Fprintf(s.ErrOut, "%s: %s\n", strings.Join(functionsByNote[note], ", "), note)
	}
	for _, refusal := range refusals {
		fmt.Fprintln(s.ErrOut, refusal)
	}
	if len(refusals) > 0 {
		return fmt.Errorf("%d of %d Functions were not imported", len(refusals), len(names))
	}
	return nil
}

// readFunctions returns a namespace's Functions, and an Original that holds only its triggers.
func readFunctions(ctx context.Context, c client.Client, namespace string) (_ []fv1.Function, triggers importer.Original, _ error) {
	var (
		functions fv1.FunctionList
		routes    fv1.HTTPTriggerList
	)
	eventTriggers := fission.EventTriggerLists()
	for _, list := range append([]client.ObjectList{&functions, &routes}, eventTriggers...) {
		if err := c.List(ctx, list, client.InNamespace(namespace)); err != nil {
			return nil, triggers, err
		}
	}
	triggers.Routes = routes.Items
	for _, list := range eventTriggers {
		_ = meta.EachListItem(list, func(item runtime.Object) error { // It is a list.
			triggers.EventTriggers = append(triggers.EventTriggers, item.(client.Object))
			return nil
		})
	}
	return functions.Items, triggers, nil
}

// importFunction prints the app for one of the functions, and returns the notes on it. original holds the triggers.
func (s *session) importFunction(ctx context.Context, name string, functions []fv1.Function, original importer.Original, options importer.Options) ([]string, error) {
	i := slices.IndexFunc(functions, func(f fv1.Function) bool { return f.Name == name })
	if i < 0 {
		return nil, fmt.Errorf("namespace %s has no such Function; kubectl get functions.fission.io -A lists all", s.namespace)
	}
	original.Function = &functions[i]
	var environmentErr, packageErr error
	original.Environment, environmentErr = getIfExists[fv1.Environment](ctx, s.client, s.namespace, original.Function.Spec.Environment.Name)
	original.Package, packageErr = getIfExists[fv1.Package](ctx, s.client, s.namespace, original.Function.Spec.Package.PackageRef.Name)
	if err := errors.Join(environmentErr, packageErr); err != nil {
		return nil, err
	}
	imported, err := importer.Import(original, options)
	if err != nil {
		return nil, err
	}
	packed, warnings, err := pack.App(ctx, imported.App, imported.Files)
	if err != nil {
		return nil, err
	}
	_, err = fmt.Fprintf(s.Out, "---\n%s", packed.YAML)
	return append(imported.Notes, warnings...), err
}

func getIfExists[T any, P interface {
	*T
	client.Object
}](ctx context.Context, c client.Client, namespace, name string) (P, error) {
	if name == "" {
		return nil, nil
	}
	object := P(new(T))
	if err := c.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, object); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return object, nil
}
