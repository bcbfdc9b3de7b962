// Package testkit runs the operator in a test: against envtest, with its own
// CRDs and Fission's real ones, a simulated Fission and a clock that can jump.
//
// Set KUBEBUILDER_ASSETS to a directory with etcd and kube-apiserver, as for any envtest suite.
package testkit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/test/testkit/internal/background"
	"functionapp.dev/operator/test/testkit/internal/kube"
	"functionapp.dev/operator/test/testkit/simulator"
)

const startTimeout = 2 * time.Minute

// Options change how a Kit starts. The zero value is a working cluster.
type Options struct {
	// Operator edits the operator's options on every start.
	Operator func(*OperatorOptions)
	// Transport wraps the operator's connection to the API server, to inject faults.
	// Writes and Violations see only the requests that it forwards, and the real responses.
	Transport func(http.RoundTripper) http.RoundTripper
	// Environment edits envtest's settings, to add CRDs or webhooks.
	Environment func(*envtest.Environment)
	// WithoutFission leaves out Fission and its CRDs until InstallFission.
	WithoutFission bool
	// WithoutOperator leaves the operator stopped until StartOperator.
	WithoutOperator bool
	// Log receives the logs. The logger is global, so only the first Kit's Log applies.
	Log io.Writer
}

// Kit is a running cluster.
type Kit struct {
	// Config and Client have admin rights. Client is uncached, and its scheme includes Fission's kinds.
	Config *rest.Config
	Client client.WithWatch
	// Clock is the operator's clock.
	Clock *Clock
	// Fission is the simulator.
	Fission *simulator.Fission
	// Environment is the underlying envtest environment.
	Environment *envtest.Environment

	options      Options
	controllers  ctrl.Manager
	collector    *kube.Collector
	audit        audit
	stopOperator func() error
	cleanups     []func() error
}

// T is the part of testing.T that a Kit needs. GinkgoT() also implements it.
type T interface {
	Helper()
	Cleanup(func())
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// New starts a cluster that stops when the test ends. Called in BeforeSuite, it stops when the suite ends.
func New(t T, options Options) *Kit {
	t.Helper()
	kit, err := Start(options)
	if err != nil {
		t.Fatalf("starting the test kit: %v", err)
	}
	t.Cleanup(func() {
		if err := kit.Stop(); err != nil {
			t.Errorf("stopping the test kit: %v", err)
		}
	})
	return kit
}

// Start starts a cluster. The caller must Stop it.
func Start(options Options) (*Kit, error) {
	ctx, cancel := context.WithTimeout(context.Background(), startTimeout)
	defer cancel()
	logger := logr.Discard()
	if options.Log != nil {
		logger = logr.FromSlogHandler(slog.NewTextHandler(options.Log, nil))
	}
	ctrl.SetLogger(logger)
	klog.SetLogger(logger)

	k := &Kit{options: options, Clock: &Clock{}}
	err := k.startAPIServer(ctx)
	if err == nil {
		err = k.startControllers(ctx)
	}
	if err == nil && !options.WithoutFission {
		err = k.InstallFission(ctx)
	}
	if err == nil && !options.WithoutOperator {
		err = k.StartOperator()
	}
	if err != nil {
		return nil, errors.Join(err, k.Stop())
	}
	return k, nil
}

// Stop stops the operator, the simulator and the API server.
func (k *Kit) Stop() error {
	err := k.StopOperator()
	for _, cleanup := range slices.Backward(k.cleanups) {
		err = errors.Join(err, cleanup())
	}
	k.cleanups = nil
	return err
}

func (k *Kit) startAPIServer(ctx context.Context) error {
	crds, err := moduleDir(ctx, "functionapp.dev/operator", "config/crd/bases")
	if err != nil {
		return err
	}
	scheme := runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), fv1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return err
	}
	// UseExistingCluster is forced off, because the kit's garbage collector must not run on a real cluster.
	k.Environment = &envtest.Environment{
		Scheme: scheme, CRDDirectoryPaths: []string{crds}, ErrorIfCRDPathMissing: true, UseExistingCluster: new(false),
		ControlPlaneStartTimeout: startTimeout, ControlPlaneStopTimeout: startTimeout,
		CRDInstallOptions: envtest.CRDInstallOptions{MaxTime: startTimeout},
	}
	// All watches in this process share one connection. At the default limit of 100 streams, some requests are reset.
	k.Environment.ControlPlane.GetAPIServer().Configure().
		Set("enable-priority-and-fairness", "false").Set("http2-max-streams-per-connection", "1000")
	if k.options.Environment != nil {
		k.options.Environment(k.Environment)
	}
	if k.Config, err = k.Environment.Start(); err != nil {
		return errors.Join(fmt.Errorf("starting envtest, which needs KUBEBUILDER_ASSETS: %w", err), k.Environment.ControlPlane.Stop())
	}
	k.cleanups = append(k.cleanups, k.Environment.Stop)
	k.Client, err = client.NewWithWatch(k.Config, client.Options{Scheme: scheme})
	return err
}

func (k *Kit) startControllers(ctx context.Context) (err error) {
	if k.controllers, err = background.NewManager(k.Config, k.Client.Scheme()); err != nil {
		return err
	}
	if k.collector, err = kube.Setup(k.controllers); err != nil {
		return err
	}
	k.Fission = simulator.New(k.Client)
	k.Config = rest.CopyConfig(k.Config)
	k.Config.Wrap(k.Fission.ServeLogs)
	k.audit.kit = k
	k.cleanups = append(k.cleanups, k.Fission.Close, background.Run(k.controllers))
	return k.collector.Discover(ctx)
}

// InstallFission installs Fission's CRDs and starts the simulator, in a Kit that started WithoutFission.
func (k *Kit) InstallFission(ctx context.Context) error {
	crds, err := moduleDir(ctx, "github.com/fission/fission", "crds/v1")
	if err != nil {
		return err
	}
	options := envtest.CRDInstallOptions{Paths: []string{crds}, ErrorIfPathMissing: true, MaxTime: startTimeout}
	if _, err := envtest.InstallCRDs(k.Config, options); err != nil {
		return fmt.Errorf("installing Fission's CRDs: %w", err)
	}
	if err := k.collector.Discover(ctx); err != nil {
		return err
	}
	return k.Fission.Install(ctx, k.controllers)
}

// moduleDir returns the path of a directory in the module version that the test was built with.
func moduleDir(ctx context.Context, module, dir string) (string, error) {
	var stderr strings.Builder
	list := exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}", module)
	list.Stderr = &stderr
	output, err := list.Output()
	root := strings.TrimSpace(string(output))
	if err != nil || root == "" {
		return "", fmt.Errorf("cannot find the files of %s; run the test inside a module, after go mod download: %w",
			module, errors.Join(err, errors.New(stderr.String())))
	}
	return filepath.Join(root, dir), nil
}
