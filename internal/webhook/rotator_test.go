package webhook

import (
	"context"
	"crypto/x509"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
)

// replicas are two operators in one cluster.
type replicas struct {
	*WithT
	ctx     context.Context
	cluster client.WithWatch
	clock   *clocktesting.FakeClock
	a, b    *certRotator
}

func newReplicas(t *testing.T) *replicas {
	r := &replicas{WithT: NewWithT(t), ctx: t.Context(), clock: clocktesting.NewFakeClock(time.Now())}
	r.cluster = clusterWith(&admissionv1.ValidatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: ConfigurationName},
		Webhooks: []admissionv1.ValidatingWebhook{{
			ClientConfig: admissionv1.WebhookClientConfig{Service: &admissionv1.ServiceReference{Namespace: "system", Name: "webhook"}},
		}},
	})
	r.a = &certRotator{reader: r.cluster, writer: r.cluster, namespace: "system", clock: r.clock}
	r.b = &certRotator{reader: r.cluster, writer: r.cluster, namespace: "system", clock: r.clock}
	return r
}

func (r *replicas) sync(rotators ...*certRotator) {
	for _, k := range rotators {
		r.Expect(k.sync(r.ctx)).To(Succeed())
	}
}

func (r *replicas) configuration() *admissionv1.ValidatingWebhookConfiguration {
	configuration := &admissionv1.ValidatingWebhookConfiguration{}
	r.Expect(r.cluster.Get(r.ctx, client.ObjectKey{Name: ConfigurationName}, configuration)).To(Succeed())
	return configuration
}

func (r *replicas) secret() *corev1.Secret {
	secret := &corev1.Secret{}
	r.Expect(r.cluster.Get(r.ctx, client.ObjectKey{Namespace: "system", Name: SecretName}, secret)).To(Succeed())
	return secret
}

// expectTrusted verifies as the API server does.
func (r *replicas) expectTrusted(rotators ...*certRotator) {
	roots := x509.NewCertPool()
	r.Expect(roots.AppendCertsFromPEM(r.configuration().Webhooks[0].ClientConfig.CABundle)).To(BeTrue())
	for _, k := range rotators {
		served, err := k.serve(nil)
		r.Expect(err).NotTo(HaveOccurred())
		r.Expect(served.Leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: "webhook.system.svc", CurrentTime: r.clock.Now()})).
			NotTo(BeEmpty())
	}
}

func TestReplicasShareOneCertificateAndThenWriteNothing(t *testing.T) {
	r := newReplicas(t)
	r.sync(r.a)
	secret, configuration := r.secret(), r.configuration()
	r.sync(r.b, r.a)
	r.expectTrusted(r.a, r.b)
	r.Expect(r.secret()).To(Equal(secret))
	r.Expect(r.configuration()).To(Equal(configuration))
}

func TestBothReplicasStayTrustedThroughYearsOfRenewals(t *testing.T) {
	r := newReplicas(t)
	r.sync(r.a, r.b)
	for range 36 {
		r.clock.Step(30 * 24 * time.Hour)
		r.expectTrusted(r.a, r.b)
		r.sync(r.a)
		r.expectTrusted(r.a, r.b)
		r.sync(r.b)
	}
}

func TestLostSecretOrBundleIsMended(t *testing.T) {
	for name, damage := range map[string]func(*replicas) error{
		"deleted Secret": func(r *replicas) error { return r.cluster.Delete(r.ctx, r.secret()) },
		"garbled key": func(r *replicas) error {
			secret := r.secret()
			secret.Data[corev1.TLSPrivateKeyKey] = []byte("junk")
			return r.cluster.Update(r.ctx, secret)
		},
		"emptied caBundle": func(r *replicas) error {
			configuration := r.configuration()
			configuration.Webhooks[0].ClientConfig.CABundle = nil
			return r.cluster.Update(r.ctx, configuration)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newReplicas(t)
			r.sync(r.a, r.b)
			r.Expect(damage(r)).To(Succeed())
			r.sync(r.b, r.a)
			r.expectTrusted(r.a, r.b)
		})
	}
}

func TestReplicaThatLosesTheRaceTakesTheWinnersCertificate(t *testing.T) {
	r := newReplicas(t)
	r.b.writer = interceptor.NewClient(r.cluster, interceptor.Funcs{
		Create: func(ctx context.Context, c client.WithWatch, object client.Object, _ ...client.CreateOption) error {
			r.sync(r.a)
			return c.Create(ctx, object)
		},
	})
	r.Expect(r.b.sync(r.ctx)).To(MatchError(apierrors.IsAlreadyExists, "AlreadyExists"))
	r.sync(r.b)
	r.expectTrusted(r.a, r.b)
}
