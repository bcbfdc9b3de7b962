package webhook

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync/atomic"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	// syncInterval is how soon a lost Secret or caBundle is restored. Polling two objects
	// by name needs no right to list their kinds, as a watch would.
	syncInterval = 10 * time.Second
	fieldOwner   = client.FieldOwner("functionapp-operator")
	// previousKey keeps the last certificate trusted while other replicas still serve it.
	previousKey = "previous.crt"
)

// certRotator issues and renews the webhook's certificate, and keeps it in a Secret, in the caBundle and
// in memory. Every replica runs one, and optimistic locking settles their races.
type certRotator struct {
	reader    client.Reader
	writer    client.Writer
	namespace string
	clock     clock.PassiveClock

	current atomic.Pointer[tls.Certificate]
	tried   atomic.Bool
}

func (r *certRotator) NeedLeaderElection() bool { return false }

// Start never fails: the controllers must run even if the webhook cannot.
func (r *certRotator) Start(ctx context.Context) error {
	lostRace := func(err error) bool { return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) }
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		attempt, cancel := context.WithTimeout(ctx, syncInterval)
		defer cancel()
		if err := retry.OnError(retry.DefaultRetry, lostRace, func() error { return r.sync(attempt) }); err != nil && ctx.Err() == nil {
			ctrl.Log.WithName("webhook").Error(err, "Cannot issue or renew the certificate; apps may be stored unchecked")
		}
		r.tried.Store(true)
	}, syncInterval)
	return nil
}

func (r *certRotator) ready(*http.Request) error {
	if !r.tried.Load() {
		return errors.New("the certificate is being read")
	}
	return nil
}

func (r *certRotator) serve(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	if certificate := r.current.Load(); certificate != nil {
		return certificate, nil
	}
	return nil, errors.New("there is no certificate yet")
}

func (r *certRotator) sync(ctx context.Context) error {
	// Read before the Secret, so that a stale certificate cannot overwrite a newer caBundle.
	configuration := &admissionv1.ValidatingWebhookConfiguration{}
	if err := r.reader.Get(ctx, client.ObjectKey{Name: ConfigurationName}, configuration); err != nil {
		return err
	}
	if len(configuration.Webhooks) == 0 {
		return fmt.Errorf("%s has no webhooks; apply config/webhook again", ConfigurationName)
	}
	secret, err := r.ensureSecret(ctx, hostOf(configuration.Webhooks[0].ClientConfig))
	if err != nil {
		return err
	}
	certificate, err := tls.X509KeyPair(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])
	if err != nil {
		return err
	}
	bundle, stale := slices.Concat(secret.Data[corev1.TLSCertKey], secret.Data[previousKey]), false
	for i := range configuration.Webhooks {
		target := &configuration.Webhooks[i].ClientConfig
		stale, target.CABundle = stale || !slices.Equal(bundle, target.CABundle), bundle
	}
	if stale {
		if err := r.writer.Update(ctx, configuration, fieldOwner); err != nil {
			return err
		}
	}
	r.current.Store(&certificate)
	return nil
}

// ensureSecret returns the Secret. It first writes a new certificate to it if the current one is missing, invalid or near its expiry.
func (r *certRotator) ensureSecret(ctx context.Context, host string) (*corev1.Secret, error) {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: r.namespace, Name: SecretName}, Type: corev1.SecretTypeTLS}
	err := r.reader.Get(ctx, client.ObjectKeyFromObject(secret), secret)
	if client.IgnoreNotFound(err) != nil {
		return nil, err
	}
	exists, previous := err == nil, secret.Data[corev1.TLSCertKey]
	if isFresh(previous, secret.Data[corev1.TLSPrivateKeyKey], host, r.clock.Now()) {
		return secret, nil
	}
	certificate, key, err := issue(host, r.clock.Now())
	if err != nil {
		return nil, err
	}
	secret.Data = map[string][]byte{corev1.TLSCertKey: certificate, corev1.TLSPrivateKeyKey: key, previousKey: previous}
	if exists {
		return secret, r.writer.Update(ctx, secret, fieldOwner)
	}
	return secret, r.writer.Create(ctx, secret, fieldOwner)
}

// hostOf gives the name that the API server expects in the certificate.
func hostOf(target admissionv1.WebhookClientConfig) string {
	if target.Service != nil {
		return target.Service.Name + "." + target.Service.Namespace + ".svc"
	}
	address, _ := url.Parse(*target.URL) // The API server has validated it.
	return address.Hostname()
}
