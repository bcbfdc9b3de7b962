package contract

import (
	"bytes"
	"context"
	"io"
	"strings"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"functionapp.dev/operator/internal/artifact/storage"
	"functionapp.dev/operator/test/testkit/simulator"
)

// Storage returns a client of the cluster's storage service that signs as the operator does.
func (c Cluster) Storage() *storage.Client {
	return &storage.Client{URL: "http://storagesvc." + simulator.Namespace, HTTP: c.Inside, MasterKey: func(ctx context.Context) ([]byte, error) {
		var secret corev1.Secret
		err := c.Client.Get(ctx, client.ObjectKey{Namespace: simulator.Namespace, Name: "fission-internal-auth"}, &secret)
		return secret.Data["secret"], err
	}}
}

func (s *suite) storageSpecs() {
	It("the storage service keeps an archive for its namespace alone, until it is deleted", func() {
		const content = "some bytes"
		service := s.Storage()
		stored, err := service.Upload(ctx, s.Namespace, io.NewSectionReader(strings.NewReader(content), 0, int64(len(content))))
		Expect(err).NotTo(HaveOccurred())
		var downloaded bytes.Buffer
		Expect(service.Download(ctx, s.Namespace, stored, &downloaded)).To(Succeed())
		Expect(downloaded.String()).To(Equal(content))
		Expect(service.List(ctx)).To(ContainElement(HaveField("URL", stored.URL)))
		Expect(service.Probe(ctx, s.Namespace+"-other", stored)).To(BeFalse())

		for range 2 {
			Expect(service.Delete(ctx, "", stored)).To(Succeed())
		}
		Expect(service.Probe(ctx, s.Namespace, stored)).To(BeFalse())
		Expect(service.Download(ctx, s.Namespace, stored, io.Discard)).To(MatchError(storage.ErrNotFound))

		service.MasterKey = func(context.Context) ([]byte, error) { return nil, nil }
		_, err = service.List(ctx)
		Expect(err).To(MatchError(ContainSubstring("refused the operator's signature")))
	})

	It("a pod loads a Package from the storage service", func() {
		pkg := &fv1.Package{ObjectMeta: s.objectMeta(s.large.Status.Stable.FunctionName)}
		Expect(s.refresh(pkg)).To(Succeed())
		Expect(pkg.Status.BuildStatus).To(BeEquivalentTo(fv1.BuildStatusNone))
		Expect(s.Storage().Probe(ctx, s.Namespace, pkg.Spec.Deployment)).To(BeTrue())
		Expect(s.get(s.large.Status.Path)).To(answeredBy(s.large))
	})
}
