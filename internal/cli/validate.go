package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"functionapp.dev/operator/internal/cli/manifest"
)

const maxManifestMiB = 32

var manifestExtensions = []string{"yaml", "yml", "json"}

func newValidateCommand(s *session) *cobra.Command {
	var paths []string
	var recursive bool
	cmd := &cobra.Command{
		Use:   "validate -f FILE",
		Short: "Check manifests and their code, without a cluster",
		Long: "Validate checks FunctionApps, FunctionTenants and NamespaceCleanupPolicies against their schemas, " +
			"and makes the webhook's checks of each app's code. It exits with 1 if it finds an error, or nothing to check.",
		Example: "  kubectl fnapp validate -f apps/\n  kubectl kustomize overlays/prod | kubectl fnapp validate -f -",
		RunE: func(cmd *cobra.Command, more []string) error {
			// The shell turns -f *.yaml into one flag and further arguments.
			files, err := readManifests(cmd.Context(), slices.Concat(paths, more), recursive, s.In)
			if err != nil {
				return err
			}
			return s.report(manifest.Validate(cmd.Context(), files, cmp.Or(*s.flags.Namespace, metav1.NamespaceDefault)))
		},
	}
	cmd.Flags().StringSliceVarP(&paths, "filename", "f", nil, "A file, a folder, or - for standard input; may be repeated")
	cmd.Flags().BoolVarP(&recursive, "recursive", "R", true, "Read the folders within a folder too")
	utilruntime.Must(cmd.MarkFlagFilename("filename", manifestExtensions...))
	return cmd
}

func (s *session) report(result manifest.Result) error {
	for _, finding := range result.Findings {
		fmt.Fprintln(s.Out, oneLine(fmt.Sprintf("%.2000s", finding)))
	}
	failed := result.Errors()
	if result.Checked == 0 && failed == 0 {
		return errors.New("the input holds no FunctionApp, FunctionTenant or NamespaceCleanupPolicy")
	}
	fmt.Fprintf(s.Out, "%s checked: %s, %s\n",
		plural(result.Checked, "object"), plural(failed, "error"), plural(len(result.Findings)-failed, "warning"))
	if failed > 0 {
		return exitCode(exitFailure)
	}
	return nil
}

func readManifests(ctx context.Context, paths []string, recursive bool, stdin io.Reader) ([]manifest.File, error) {
	if len(paths) == 0 {
		return nil, errors.New("name a file or folder with -f, or -f - for standard input")
	}
	var files []manifest.File
	seen := map[string]bool{}
	for _, path := range paths {
		names, err := manifestsUnder(path, recursive)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if seen[name] {
				continue
			}
			content, err := readInput(ctx, name, stdin, maxManifestMiB, "split it")
			if err != nil {
				return nil, err
			}
			files, seen[name] = append(files, manifest.File{Name: inputName(name), Content: content}), true
		}
	}
	return files, nil
}

// manifestsUnder returns root if it is a file, and otherwise the YAML and JSON files in that folder.
func manifestsUnder(root string, recursive bool) ([]string, error) {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return []string{filepath.Clean(root)}, nil //nolint:nilerr // Opening it reports the error.
	}
	var names []string
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fmt.Errorf("in %s: %w", root, err)
		}
		switch hidden := strings.HasPrefix(entry.Name(), "."); {
		case entry.IsDir() && path != "." && (!recursive || hidden || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !entry.IsDir() && !hidden && slices.Contains(manifestExtensions, strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))):
			names = append(names, filepath.Join(root, path))
		}
		return nil
	})
	return names, err
}
