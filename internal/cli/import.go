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
		RunE: func(cmd *cobra.Command, names []string) error {
			return s.importFunctions(cmd.Context(), names, options)
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "Import every hand-made Function of the namespace")
	cmd.Flags().StringVar(&options.Language, "language", "", "The language of images that are not Fission's own, which the apps then keep")
	cmd.Flags().StringVar(&options.ArchiveURL, "archive-url", "", "Where you have put a copy of the Package's zip, if it is too large for a manifest")
	return cmd
}

func (s *session) importFunctions(ctx context.Context, names []string, options importer.Options) error {
	c, namespace, err := s.connect()
	if err != nil {
		return err
	}
	functions, triggers, err := readFunctions(ctx, c, namespace)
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
		return fmt.Errorf("namespace %s has no hand-made Function; choose another with --namespace", namespace)
	}
	var (
		notes    sharedNotes
		refusals []string
	)
	for _, name := range names {
		original, err := triggers, fmt.Errorf("namespace %s has no such Function; kubectl get functions.fission.io -A lists all", namespace)
		if i := slices.IndexFunc(functions, func(f fv1.Function) bool { return f.Name == name }); i >= 0 {
			original.Function = &functions[i]
			err = s.importFunction(ctx, original, options, &notes)
		}
		if err != nil {
			refusals = append(refusals, name+": not imported: "+oneLine(explain(err)))
		}
	}
	for _, line := range append(notes.lines(), refusals...) {
		fmt.Fprintln(s.ErrOut, line)
	}
	if len(refusals) > 0 {
		return fmt.Errorf("%d of %d Functions were not imported", len(refusals), len(names))
	}
	return nil
}

// sharedNotes says once what holds for several Functions, as all about their Environment does.
type sharedNotes struct {
	texts     []string
	functions map[string][]string
}

func (n *sharedNotes) add(function, text string) {
	if n.functions == nil {
		n.functions = map[string][]string{}
	}
	if n.functions[text] == nil {
		n.texts = append(n.texts, text)
	}
	n.functions[text] = append(n.functions[text], function)
}

func (n *sharedNotes) lines() (lines []string) {
	for _, text := range n.texts {
		lines = append(lines, strings.Join(n.functions[text], ", ")+": "+text)
	}
	return lines
}

// readFunctions returns a namespace's Functions, and its triggers as what all their Originals share.
func readFunctions(ctx context.Context, c client.Client, namespace string) (_ []fv1.Function, triggers importer.Original, _ error) {
	var (
		functions fv1.FunctionList
		routes    fv1.HTTPTriggerList
	)
	callers := fission.CallerLists()
	for _, list := range append([]client.ObjectList{&functions, &routes}, callers...) {
		if err := c.List(ctx, list, client.InNamespace(namespace)); err != nil {
			return nil, triggers, err
		}
	}
	triggers.Routes = routes.Items
	for _, list := range callers {
		_ = meta.EachListItem(list, func(item runtime.Object) error { // It is a list.
			triggers.Callers = append(triggers.Callers, item.(client.Object))
			return nil
		})
	}
	return functions.Items, triggers, nil
}

func (s *session) importFunction(ctx context.Context, original importer.Original, options importer.Options, notes *sharedNotes) error {
	function := original.Function
	var errs [2]error
	original.Environment, errs[0] = getIfExists[fv1.Environment](ctx, s.client, function.Namespace, function.Spec.Environment.Name)
	original.Package, errs[1] = getIfExists[fv1.Package](ctx, s.client, function.Namespace, function.Spec.Package.PackageRef.Name)
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	imported, err := importer.Import(original, options)
	if err != nil {
		return err
	}
	packed, warnings, err := pack.App(ctx, imported.App, imported.Files)
	if err != nil {
		return err
	}
	for _, note := range append(imported.Notes, warnings...) {
		notes.add(function.Name, oneLine(note))
	}
	_, err = fmt.Fprintf(s.Out, "---\n%s", packed.YAML)
	return err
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
