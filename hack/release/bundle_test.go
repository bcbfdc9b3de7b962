package main

import (
	"path/filepath"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/operator-framework/api/pkg/manifests"
	"github.com/operator-framework/api/pkg/validation"
	interfaces "github.com/operator-framework/api/pkg/validation/interfaces"
	rbacv1 "k8s.io/api/rbac/v1"
)

func TestTheBundlePassesOperatorFrameworksValidators(t *testing.T) {
	g := NewWithT(t)
	bundle, err := manifests.GetBundleFromDir("../../bundle")
	g.Expect(err).NotTo(HaveOccurred())
	validators := slices.Concat(validation.DefaultBundleValidators, interfaces.Validators{
		validation.ObjectValidator, validation.OperatorHubV2Validator, validation.StandardCapabilitiesValidator,
		validation.StandardCategoriesValidator, validation.GoodPracticesValidator, validation.AlphaDeprecatedAPIsValidator,
	})

	results := validators.Validate(bundle.ObjectsToValidate()...)

	g.Expect(results).NotTo(BeEmpty())
	// A role names no version, so this warning takes the stable Events, autoscalers and budgets, which the operator uses, for the removed betas.
	mistaken := HaveField("Detail", MatchRegexp(`removed in v1\.25.* Migrate the API\(s\) for ((events|horizontalpodautoscalers|poddisruptionbudgets): \(\[[^,]*\),?)+$`))
	for _, result := range results {
		g.Expect(result.Errors).To(BeEmpty(), result.Name)
		g.Expect(result.Warnings).To(Or(BeEmpty(), ConsistOf(mistaken)), result.Name)
	}
}

func TestTheBundleGrantsWhatTheOperatorNeedsAndNoUnguardedSecrets(t *testing.T) {
	folder, installed := released(t)
	g := NewWithT(t)
	bundle, err := manifests.GetBundleFromDir(filepath.Join(folder, "bundle"))
	g.Expect(err).NotTo(HaveOccurred())
	strategy := bundle.CSV.Spec.InstallStrategy.StrategySpec
	role := where(ofKind(installed, "ClusterRole"), func(o object) bool { return o.GetName() == packageName })[0]

	g.Expect(strategy.ClusterPermissions).To(ConsistOf(HaveField("Rules", convert[rbacv1.Role](role).Rules)))
	g.Expect(strategy.Permissions).To(ConsistOf(HaveField("Rules", ContainElement(HaveField("Resources", ConsistOf("leases"))))))
	g.Expect(strategy.DeploymentSpecs[0].Spec.Template.Spec.Containers).To(ConsistOf(And(HaveField("Image", releasedImage), knowsItsOwnPod)))
	g.Expect(bundle.CSV.Spec.WebhookDefinitions).To(And(HaveLen(2), HaveEach(HaveField("TargetPort.IntVal", int32(9443)))))
	g.Expect(bundle.Objects).To(And(
		ContainElement(HaveField("GetName()", "functionapp-tenant-owner")), Not(ContainElement(HaveField("GetName()", "functionapp-tenant-secrets")))))
	g.Expect(objectsIn(t, filepath.Join(folder, "tenant-secrets.yaml"))).To(ConsistOf(
		HaveField("GetKind()", "ClusterRole"), HaveField("GetKind()", "ValidatingAdmissionPolicy"), HaveField("GetKind()", "ValidatingAdmissionPolicyBinding")))
}
