package cli

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/cli-runtime/pkg/printers"
	"sigs.k8s.io/yaml"
)

// format is the value of --output. Empty means text for people.
type format string

func addOutputFlag(cmd *cobra.Command) *format {
	f := new(format)
	cmd.Flags().VarP(f, "output", "o", "Print json or yaml in place of text")
	utilruntime.Must(cmd.RegisterFlagCompletionFunc("output", cobra.FixedCompletions([]string{"json", "yaml"}, cobra.ShellCompDirectiveNoFileComp)))
	return f
}

func (f *format) String() string { return string(*f) }
func (f *format) Type() string   { return "format" }

func (f *format) Set(value string) error {
	if value = strings.ToLower(value); value != "json" && value != "yaml" {
		return errors.New("use json or yaml")
	}
	*f = format(value)
	return nil
}

// printer returns a function that writes objects as kubectl get would, or nil for text.
func (f *format) printer(out io.Writer) func(runtime.Object) error {
	var printer printers.ResourcePrinter
	switch *f {
	case "json":
		printer = &printers.JSONPrinter{}
	case "yaml":
		printer = &printers.YAMLPrinter{}
	default:
		return nil
	}
	printer = printers.NewTypeSetter(scheme).ToPrinter(&printers.OmitManagedFieldsPrinter{Delegate: printer})
	return func(object runtime.Object) error { return printer.PrintObj(object, out) }
}

// printData writes a value that is not a Kubernetes object.
func (f *format) printData(out io.Writer, data any) error {
	text, err := json.MarshalIndent(data, "", "    ")
	if text = append(text, '\n'); err == nil && *f == "yaml" {
		text, err = yaml.JSONToYAML(text)
	}
	if err == nil {
		_, err = out.Write(text)
	}
	return err
}
