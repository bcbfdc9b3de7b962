package cli

import (
	"errors"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

func TestOnlyALackOfRightsIsPutInOtherWords(t *testing.T) {
	rights := apierrors.NewForbidden(corev1.Resource("pods"), "hello-1",
		errors.New(`User "ada" cannot get resource "pods/log" in API group "" in the namespace "team"`))
	quota := apierrors.NewForbidden(corev1.Resource("configmaps"), "code", errors.New("exceeded quota: functionapp-tenant"))

	NewWithT(t).Expect(explain(errors.Join(fmt.Errorf("reading a log: %w", rights), quota))).To(Equal(
		"reading a log: you (ada) lack the right to get pods/log in namespace team; ask a cluster administrator to grant it, or to do this for you\n" +
			quota.Error()))
}
