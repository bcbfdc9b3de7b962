package cli

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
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
	"k8s.io/utils/clock"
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
	clock clock.WithTicker
	// client is set by connect, or beforehand by a test.
	client client.WithWatch
}

func newSession(streams genericiooptions.IOStreams) *session {
	return &session{IOStreams: streams, flags: genericclioptions.NewConfigFlags(true), clock: clock.RealClock{}}
}

func (s *session) addFlags(root *cobra.Command) {
	s.flags.AddFlags(root.PersistentFlags())
	utilruntime.Must(root.RegisterFlagCompletionFunc("namespace", s.completeNames(&corev1.NamespaceList{})))
}

// connect returns a client, and the namespace that the flags or the kubeconfig choose.
func (s *session) connect() (client.WithWatch, string, error) {
	namespace, _, err := s.flags.ToRawKubeConfigLoader().Namespace()
	if err != nil || s.client != nil {
		return s.client, namespace, err
	}
	config, err := s.flags.ToRESTConfig()
	if err != nil {
		return nil, "", err
	}
	config.WarningHandler = rest.NewWarningWriter(s.ErrOut, rest.WarningWriterOptions{Deduplicate: true})
	s.client, err = client.NewWithWatch(config, client.Options{Scheme: scheme})
	return s.client, namespace, err
}

// app connects and reads an app, named as hello or as kubectl prints it, such as fnapp/hello.
func (s *session) app(ctx context.Context, name string) (*v1alpha1.FunctionApp, error) {
	c, namespace, err := s.connect()
	if err != nil {
		return nil, err
	}
	if kind, bare, found := strings.Cut(strings.ToLower(name), "/"); found && (strings.HasPrefix(kind, "fnapp") || strings.HasPrefix(kind, "functionapp")) {
		name = bare
	}
	app := &v1alpha1.FunctionApp{}
	err = c.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, app)
	if apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("namespace %s has no FunctionApp %q; kubectl get fnapp -A lists all", namespace, name)
	}
	return app, err
}

// completeNames completes a flag, or a command's first argument, with the names of a kind's objects.
func (s *session) completeNames(list client.ObjectList) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, typed string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
		if c, namespace, err := s.connect(); err == nil && c.List(cmd.Context(), list, client.InNamespace(namespace)) == nil {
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

// appAnd accepts an app's name and up to more arguments.
func appAnd(more int) cobra.PositionalArgs {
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
	return lackOfRight.ReplaceAllStringFunc(err.Error(), explainLackOfRight)
}

// lackOfRight matches the API server's words for it. It also forbids for quotas and policies, which say why themselves.
var lackOfRight = regexp.MustCompile(
	`\S+(?: "[^"]*")? is forbidden: User "([^"]*)" cannot (\w+) resource "([^"/]*)(/[^"]*)?" in API group "([^"]*)" (?:in the namespace "([^"]*)"|at the cluster scope)`)

func explainLackOfRight(refusal string) string {
	parts := lackOfRight.FindStringSubmatch(refusal)
	user, verb, resource, where := parts[1], parts[2], schema.GroupResource{Resource: parts[3], Group: parts[5]}.String()+parts[4], "across the cluster"
	if namespace := parts[6]; namespace != "" {
		where = "in namespace " + namespace
	}
	return fmt.Sprintf("you (%s) lack the right to %s %s %s; ask a cluster administrator to grant it, or to do this for you", user, verb, resource, where)
}
