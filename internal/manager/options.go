package manager

import (
	"cmp"
	"errors"
	"flag"
	"net"
	"net/url"
	"os"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/clock"

	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/artifact/archive"
	"functionapp.dev/operator/internal/artifact/git"
	"functionapp.dev/operator/internal/controller/app"
	"functionapp.dev/operator/internal/controller/tenant"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/guard/probe"
	"functionapp.dev/operator/internal/telemetry/tracing"
	"functionapp.dev/operator/internal/webhook"
)

// Options is the operator's configuration.
type Options struct {
	app.Settings
	TenantCeilings tenant.Ceilings
	// DrainTimeout is how long an app may hold up a node drain, beyond its own loadTimeout.
	DrainTimeout time.Duration

	// Namespace is where the operator runs, and FissionNamespace where Fission does.
	Namespace, FissionNamespace string
	LeaderElect                 bool
	// HealthAddress, MetricsAddress and PprofAddress are off when they are "0".
	HealthAddress, MetricsAddress, PprofAddress string
	MetricsSecure                               bool
	MetricsCertDir                              string
	Webhook                                     webhook.Options
	Tracing                                     tracing.Options

	// Clock runs every timer of a rollout or an expiry, and Dial opens every connection to a pod. Tests replace them.
	Clock clock.WithDelayedExecution
	Dial  probe.DialFunc
}

// DefaultOptions returns the options of an operator that is started without flags.
func DefaultOptions() Options {
	return Options{
		Settings: app.Settings{
			ReplyHold:   5 * time.Millisecond,
			LoadTimeout: rollout.DefaultLoadTimeout, MaxLoadTimeout: 10 * time.Minute,
			WarmPeriod:    30 * time.Second,
			PoolSize:      1,
			UpgradePolicy: app.UpgradeAutomatic, UpgradeConcurrency: 3,
			Workers:     16,
			Archives:    archive.Fetcher{Timeout: 5 * time.Minute},
			Git:         git.Client{Timeout: 5 * time.Minute},
			SweepPeriod: time.Minute,
		},
		DrainTimeout:     5 * time.Minute,
		Namespace:        cmp.Or(os.Getenv("POD_NAMESPACE"), fission.DefaultSystemNamespaces.Operator),
		FissionNamespace: fission.DefaultSystemNamespaces.Fission,
		HealthAddress:    "0", MetricsAddress: "0", PprofAddress: "0", MetricsSecure: true,
		Clock: clock.RealClock{},
		Dial:  (&net.Dialer{Timeout: 5 * time.Second}).DialContext,
	}
}

// BindFlags registers a flag for each option that an administrator can set.
func (o *Options) BindFlags(flags *flag.FlagSet) {
	flags.StringVar(&o.FissionNamespace, "fission-namespace", o.FissionNamespace, "The namespace of Fission's router and executor.")
	flags.StringVar(&o.RouterURL, "router-url", o.RouterURL, "The router's public address, from which status.url is made.")
	flags.StringVar(&o.StorageURL, "storage-url", o.StorageURL, "The address of Fission's storage service, if not http://storagesvc.FISSION-NAMESPACE.")
	o.Images.BindFlags(flags)
	allow := func(list *[]string, name, what string) {
		flags.Func(name, what+" that apps may name in spec.pod. Repeatable; none by default.", func(value string) error {
			*list = append(*list, value)
			return nil
		})
	}
	allow(&o.Allowed.PriorityClasses, "allow-priority-class", "A PriorityClass")
	allow(&o.Allowed.RuntimeClasses, "allow-runtime-class", "A RuntimeClass")
	allow(&o.Allowed.TokenAudiences, "allow-token-audience", "An audience of service account tokens")
	allow(&o.Allowed.CSIDrivers, "allow-csi-driver", "A driver of inline CSI volumes")
	flags.DurationVar(&o.DrainTimeout, "drain-timeout", o.DrainTimeout, "How long an app that gets no new pod may hold up a node drain, beyond its own loadTimeout.")
	flags.StringVar(&o.GuardImage, "guard-image", o.GuardImage, "The image from which function pods copy the guard, if not the operator's own.")
	flags.StringVar(&o.GuardPullSecret, "guard-pull-secret", o.GuardPullSecret,
		"The name of a pull secret for the guard's image. It must exist in each namespace that has apps; the operator copies none.")
	flags.DurationVar(&o.ReplyHold, "reply-hold", o.ReplyHold,
		"How long guards hold a fast, long reply to a request with a body, which Fission's router would cut short. 0 is off.")
	flags.DurationVar(&o.LoadTimeout, "load-timeout", o.LoadTimeout, "How long code may take to load, unless its app sets loadTimeout.")
	flags.DurationVar(&o.MaxLoadTimeout, "max-load-timeout", o.MaxLoadTimeout, "The longest loadTimeout that an app may set. Each load holds one of the executor's workers.")
	flags.DurationVar(&o.WarmPeriod, "warm-period", o.WarmPeriod, "How long a replaced revision keeps its pods, so that going back is instant.")
	flags.IntVar(&o.PoolSize, "pool-size", o.PoolSize, "How many warm pods each pool of Pooled apps keeps.")
	flags.StringVar((*string)(&o.UpgradePolicy), "upgrade-policy", string(o.UpgradePolicy),
		"When running apps get a new guard or runtime image: Automatic, Paused or OnChange.")
	flags.IntVar(&o.UpgradeConcurrency, "upgrade-concurrency", o.UpgradeConcurrency, "How many apps get a new guard or runtime image at once.")
	flags.Var(&o.Archives.Hosts, "archive-host",
		"[SCHEME://]HOST[:PORT]: a host from which code.archive may be fetched. HOST may start with \"*.\". Repeatable; none by default.")
	flags.DurationVar(&o.Archives.Timeout, "archive-timeout", o.Archives.Timeout, "How long the download of an archive may take.")
	flags.Var(&o.Git.Hosts, "git-host",
		"[SCHEME://]HOST[:PORT]: a host from which code.git may be fetched. HOST may start with \"*.\". Repeatable; none by default.")
	flags.DurationVar(&o.Git.Timeout, "git-timeout", o.Git.Timeout, "How long the fetch of a commit may take.")
	flags.IntVar(&o.Workers, "workers", o.Workers, "How many apps are reconciled at once. One namespace gets at most a quarter.")
	o.TenantCeilings.BindFlags(flags)
	flags.BoolVar(&o.LeaderElect, "leader-elect", o.LeaderElect, "Work only while holding the lease, so that several replicas can run.")
	flags.StringVar(&o.HealthAddress, "health-probe-bind-address", o.HealthAddress, "The address of /healthz and /readyz. 0 is off.")
	flags.StringVar(&o.MetricsAddress, "metrics-bind-address", o.MetricsAddress, "The address of /metrics. 0 is off.")
	flags.BoolVar(&o.MetricsSecure, "metrics-secure", o.MetricsSecure, "Serve /metrics over HTTPS, and only to those whom RBAC allows to get it.")
	flags.StringVar(&o.MetricsCertDir, "metrics-cert-dir", o.MetricsCertDir, "Folder with a tls.crt and tls.key for /metrics, in place of a self-signed pair.")
	flags.StringVar(&o.PprofAddress, "pprof-bind-address", o.PprofAddress, "The address of /debug/pprof, which asks for no token: keep it on loopback. 0 is off.")
	o.Tracing.BindFlags(flags)
	o.Webhook.BindFlags(flags)
}

func (o *Options) validate() error {
	errs := []error{o.Images.Validate()}
	require := func(valid bool, message string) {
		if !valid {
			errs = append(errs, errors.New(message))
		}
	}
	policies := []app.UpgradePolicy{app.UpgradeAutomatic, app.UpgradePaused, app.UpgradeOnChange}
	require(slices.Contains(policies, o.UpgradePolicy), "--upgrade-policy must be Automatic, Paused or OnChange")
	require(o.UpgradeConcurrency > 0, "--upgrade-concurrency must be at least 1; to stop upgrades, set --upgrade-policy=Paused")
	require(o.PoolSize >= 1 && o.PoolSize <= 100, "--pool-size must be from 1 to 100")
	require(o.Archives.Timeout > 0, "--archive-timeout must be longer than zero")
	require(o.Git.Timeout > 0, "--git-timeout must be longer than zero")
	require(o.Workers > 0, "--workers must be at least 1")
	require(o.ReplyHold == 0 || o.ReplyHold >= time.Millisecond && o.ReplyHold <= time.Second, "--reply-hold must be 0, or from 1ms to 1s")
	require(o.LoadTimeout >= time.Second && o.LoadTimeout <= time.Hour, "--load-timeout must be from 1s to 1h")
	require(o.MaxLoadTimeout >= time.Second && o.MaxLoadTimeout <= time.Hour, "--max-load-timeout must be from 1s to 1h")
	require(o.DrainTimeout > 0, "--drain-timeout must be longer than zero")
	require(o.WarmPeriod >= 0, "--warm-period must not be negative")
	require(o.GuardPullSecret == "" || len(validation.IsDNS1123Subdomain(o.GuardPullSecret)) == 0,
		"--guard-pull-secret must be the name of one Secret, with no namespace")
	router, err := url.Parse(o.RouterURL)
	require(o.RouterURL == "" || err == nil && router.Host != "" && len(o.RouterURL) <= 1024, "--router-url must be like https://functions.example.com")
	storage, err := url.Parse(o.StorageURL)
	require(o.StorageURL == "" || err == nil && storage.Host != "" && storage.Path == "", "--storage-url must be like http://storagesvc.fission, with no path")
	return errors.Join(errs...)
}
