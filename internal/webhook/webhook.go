// Package webhook refuses at apply time the FunctionApps that the controller would reject, and holds
// up the eviction of an app's only pod. While it is down, every apply and every eviction goes through.
package webhook

import (
	"crypto/tls"
	"errors"
	"flag"
	"fmt"
	"net"
	"strconv"
	"time"

	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/language/catalogue"
)

// These are the names that config/webhook has once config/default has prefixed them.
const (
	ConfigurationName = "functionapp-validation"
	SecretName        = "functionapp-webhook-certificate"
	Path              = "/validate-functionapp"
	EvictionPath      = "/validate-eviction"
)

// Options say how the webhook is served. The zero value turns it off.
type Options struct {
	// Address is the host and port to listen on.
	Address string
	// CertDir holds a tls.crt and tls.key that something else renews. If it is empty, the operator makes its own.
	CertDir string
}

// BindFlags makes a flag of each option.
func (o *Options) BindFlags(flags *flag.FlagSet) {
	flags.StringVar(&o.Address, "webhook-bind-address", o.Address,
		"Address of the admission webhook, such as :9443. Empty or 0 turns it off.")
	flags.StringVar(&o.CertDir, "webhook-cert-dir", o.CertDir,
		"Folder with the webhook's tls.crt and tls.key. By default the operator issues and renews its own.")
}

// Rules are the operator's settings that the webhook judges by.
type Rules struct {
	// Namespace is the operator's own.
	Namespace                    string
	FissionNamespace             string
	Images                       catalogue.Images
	Allowed                      source.Allowlist
	MaxLoadTimeout, DrainTimeout time.Duration
	Clock                        clock.PassiveClock
}

// Setup serves the webhook from every replica, leader or not.
func Setup(mgr ctrl.Manager, options Options, rules Rules) error {
	if options.Address == "" || options.Address == "0" {
		return nil
	}
	host, portText, err := net.SplitHostPort(options.Address)
	port, _ := strconv.Atoi(portText)
	if err != nil || port <= 0 {
		return fmt.Errorf("--webhook-bind-address is %q; give a port, such as :9443", options.Address)
	}
	serving := webhook.Options{Host: host, Port: port, CertDir: options.CertDir}
	if options.CertDir == "" {
		rotator := &certRotator{reader: mgr.GetAPIReader(), writer: mgr.GetClient(), namespace: rules.Namespace, clock: clock.RealClock{}}
		serving.TLSOpts = append(serving.TLSOpts, func(config *tls.Config) { config.GetCertificate = rotator.serve })
		if err := errors.Join(mgr.Add(rotator), mgr.AddReadyzCheck("webhook", rotator.ready)); err != nil {
			return err
		}
	}
	server := webhook.NewServer(serving)
	server.Register(Path, admission.WithValidator[*v1alpha1.FunctionApp](mgr.GetScheme(),
		&validator{cached: mgr.GetClient(), live: mgr.GetAPIReader(), Rules: rules}))
	server.Register(EvictionPath, &admission.Webhook{Handler: &evictionGate{client: mgr.GetClient(), live: mgr.GetAPIReader(), Rules: rules}})
	return mgr.Add(server)
}
