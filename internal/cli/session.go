package cli

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/api/v1alpha1"
)

var scheme = runtime.NewScheme()

func init() {
	utilruntime.Must(errors.Join(clientgoscheme.AddToScheme(scheme), fv1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)))
}

// session is what all commands share: the streams, kubectl's flags and the cluster.
type session struct {
	genericiooptions.IOStreams
	flags *genericclioptions.ConfigFlags
	// connect sets namespace and client. A test may set client beforehand.
	namespace string
	client    client.WithWatch
}

func newSession(streams genericiooptions.IOStreams) *session {
	return &session{IOStreams: streams, flags: genericclioptions.NewConfigFlags(true)}
}

// connect makes a client, and finds the namespace that the flags or the kubeconfig choose.
func (s *session) connect() (err error) {
	s.namespace, _, err = s.flags.ToRawKubeConfigLoader().Namespace()
	if err != nil || s.client != nil {
		return err
	}
	config, err := s.flags.ToRESTConfig()
	if err != nil {
		return err
	}
	config.WarningHandler = rest.NewWarningWriter(s.ErrOut, rest.WarningWriterOptions{Deduplicate: true})
	s.client, err = client.NewWithWatch(config, client.Options{Scheme: scheme})
	return err
}

// connected wraps a command that needs a cluster. A PreRunE would connect before cobra has checked the flags.
func (s *session) connected(run func(*cobra.Command, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if err := s.connect(); err != nil {
			return err
		}
		return run(cmd, args)
	}
}

// app reads an app, named as hello or as kubectl prints it, such as fnapp/hello.
func (s *session) app(ctx context.Context, name string) (*v1alpha1.FunctionApp, error) {
	if kind, bare, found := strings.Cut(strings.ToLower(name), "/"); found && (strings.HasPrefix(kind, "fnapp") || strings.HasPrefix(kind, "functionapp")) {
		name = bare
	}
	app := &v1alpha1.FunctionApp{}
	err := s.client.Get(ctx, client.ObjectKey{Namespace: s.namespace, Name: name}, app)
	if apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("namespace %s has no FunctionApp %q; kubectl get fnapp -A lists all", s.namespace, name)
	}
	return app, err
}

// completeNames completes a flag, or a command's first argument, with the names of a kind's objects.
func (s *session) completeNames(list client.ObjectList) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, typed string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
		if s.connect() == nil && s.client.List(cmd.Context(), list, client.InNamespace(s.namespace)) == nil {
			_ = meta.EachListItem(list, func(item runtime.Object) error {
				if name := item.(client.Object).GetName(); strings.HasPrefix(name, typed) {
					names = append(names, name)
				}
				return nil
			})
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}

func (s *session) completeApp(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return s.completeNames(&v1alpha1.FunctionAppList{})(cmd, args, typed)
}

// appArgs accepts an app's name and up to more further arguments.
func appArgs(more int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 || len(args) > 1+more {
			return fmt.Errorf("name one app: %s", cmd.UseLine())
		}
		return nil
	}
}

// explain adds the cure to errors that any command can meet.
func explain(err error) string {
	switch {
	case meta.IsNoMatchError(err):
		return "this cluster lacks the FunctionApp operator's CRDs; install the operator, or choose another cluster with --context"
	case clientcmd.IsEmptyConfig(err):
		return "no cluster is configured; set KUBECONFIG or pass --kubeconfig"
	}
	return rbacDenial.ReplaceAllStringFunc(err.Error(), explainRBACDenial)
}

// rbacDenial matches the API server's message for a missing permission. Other
// Forbidden errors, as from quotas and policies, explain themselves.
var rbacDenial = regexp.MustCompile(
	`\S+(?: "[^"]*")? is forbidden: User "([^"]*)" cannot (\w+) resource "([^"/]*)(/[^"]*)?" in API group "([^"]*)" (?:in the namespace "([^"]*)"|at the cluster scope)`)

func explainRBACDenial(refusal string) string {
	parts := rbacDenial.FindStringSubmatch(refusal)
	user, verb, resource, where := parts[1], parts[2], schema.GroupResource{Resource: parts[3], Group: parts[5]}.String()+parts[4], "across the cluster"
	if namespace := parts[6]; namespace != "" {
		where = "in namespace " + namespace
	}
	return fmt.Sprintf("you (%s) lack the right to %s %s %s; ask a cluster administrator to grant it, or to do this for you", user, verb, resource, where)
}
