package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"

	"functionapp.dev/operator/internal/cli/pack"
	"functionapp.dev/operator/internal/language/catalogue"
)

const folderHelp = `The app is named after the folder, and its language is detected from the files. Other settings come from
the folder's ` + pack.SettingsFile + `, a FunctionApp without code. Hidden files, installed dependencies, and
whatever .gitignore or ` + pack.IgnoreFile + ` lists are left out. A private key is refused, unless
` + pack.IgnoreFile + ` names its file in a line like !tls.pem.`

func newPackCommand(s *session) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pack DIR",
		Short: "Print the manifest that makes a folder an app",
		Long:  "Print a FunctionApp that holds a folder's code, once it has passed the checks of validate. It needs no cluster.\n\n" + folderHelp,
		Example: "  kubectl fnapp pack ./hello > hello.yaml\n" +
			"  kubectl fnapp pack ./large --archive large.zip --url https://files.example.com/large.zip > large.yaml",
	}
	options := addFolderFlags(cmd)
	archive := cmd.Flags().String("archive", "", "Write the code to this zip file, for code that is too large for a manifest")
	cmd.Flags().StringVar(&options.ArchiveURL, "url", "", "Where you will put that zip")
	cmd.MarkFlagsRequiredTogether("archive", "url")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if (*archive == "") != (options.ArchiveURL == "") {
			return errors.New("--archive and --url both need a value")
		}
		if info, err := os.Stat(*archive); err == nil {
			options.Outputs = append(options.Outputs, info)
		}
		options.Namespace = *s.flags.Namespace
		packed, err := s.pack(cmd.Context(), args[0], *options)
		if err != nil {
			return err
		}
		if *archive != "" {
			if err := os.WriteFile(*archive, packed.Archive, 0o644); err != nil {
				return err
			}
		}
		// kubectl keeps a copy of what it applies, as JSON, in an annotation.
		if len(packed.YAML) > apivalidation.TotalAnnotationSizeLimitB*3/4 {
			fmt.Fprintln(s.ErrOut, "The manifest is large: apply it with --server-side.")
		}
		_, err = s.Out.Write(packed.YAML)
		return err
	}
	return cmd
}

// addFolderFlags gives a command the argument and the flags that describe a folder's app.
func addFolderFlags(cmd *cobra.Command) *pack.Options {
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("name one folder, such as . for this one: %s", cmd.UseLine())
		}
		return nil
	}
	cmd.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	options, flags := &pack.Options{}, cmd.Flags()
	flags.StringVar(&options.Name, "name", "", "The app's name; by default the folder's")
	flags.StringVar(&options.Language, "language", "", "One of "+strings.Join(catalogue.Names(), ", ")+"; by default detected from the files")
	flags.StringVar(&options.Entrypoint, "entrypoint", "", "The handler; by default detected from the code")
	flags.StringVar(&options.Version, "version", "", "The release's own label")
	flags.StringArrayVarP(&options.Env, "env", "e", nil, "An environment variable, as NAME=value; may be repeated")
	return options
}

// outputFiles returns the files that the command prints to, which may be in an app's folder.
func (s *session) outputFiles() (outputs []os.FileInfo) {
	for _, stream := range []any{s.Out, s.ErrOut} {
		if file, isFile := stream.(*os.File); isFile {
			if info, err := file.Stat(); err == nil {
				outputs = append(outputs, info)
			}
		}
	}
	return outputs
}

func (s *session) pack(ctx context.Context, folder string, options pack.Options) (pack.Packed, error) {
	options.Outputs = append(options.Outputs, s.outputFiles()...)
	packed, notes, err := pack.Pack(ctx, folder, options)
	for _, note := range notes {
		fmt.Fprintln(s.ErrOut, oneLine(note))
	}
	if err != nil {
		return packed, errors.New(oneLine(strings.ReplaceAll(err.Error(), "\n", "; ")))
	}
	return packed, nil
}
