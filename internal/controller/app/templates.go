package app

import (
	"runtime"

	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/build"
	"functionapp.dev/operator/internal/app/quota"
	"functionapp.dev/operator/internal/app/rollout"
	"functionapp.dev/operator/internal/fission"
	"functionapp.dev/operator/internal/language/catalogue"
)

// templates gives each revision of an app the template from which its Fission objects are made.
type templates struct {
	Settings
	app       *v1alpha1.FunctionApp
	namespace namespaceSettings
	// nodes lists the cluster's nodes. Do not change them.
	nodes func() []corev1.Node
}

func (t templates) of(revision *v1alpha1.FunctionRevision) (fission.Template, *v1alpha1.Failure) {
	language, known := catalogue.For(revision.Spec.Language, revision.Spec.Settings)
	if !known {
		return fission.Template{}, v1alpha1.Failuref(v1alpha1.ReasonUnknownLanguage,
			"this operator does not know the language %q of revision %s; upgrade it", revision.Spec.Language, revision.Name)
	}
	return fission.Template{
		App: t.app, Revision: revision, Language: language, NamespaceUID: t.namespace.uid, Security: t.namespace.security,
		Timeout: revision.Spec.Timeout.Or(rollout.DefaultTimeout), ReplyHold: t.ReplyHold,
		LoadTimeout: min(revision.Spec.LoadTimeout.Or(t.LoadTimeout), t.LoadTimeoutCeiling()),
		Resources:   quota.Resources(revision.Spec.Resources, t.namespace.defaults.Resources),
		PoolSize:    int32(t.PoolSize), //nolint:gosec // The flag is bounded.
		GuardImage:  t.GuardImage, GuardPullSecret: t.GuardPullSecret,
	}, nil
}

// architecture chooses the one that a revision is built for. It stays with what the app has, so that a new node starts no build.
func (t templates) architecture(revision *v1alpha1.FunctionRevision) string {
	var own, others []string
	for _, release := range rollout.Releases(&t.app.Status) {
		if release.Build != nil && release.Revision == revision.Name {
			own = append(own, release.Build.Architecture)
		}
	}
	for _, instance := range t.app.Status.Instances {
		if instance.Revision == revision.Name && rollout.Live(instance) {
			own = append(own, instance.Architecture)
		} else {
			others = append(others, instance.Architecture)
		}
	}
	return build.Architecture(fission.Template{Revision: revision}.Placement(), t.nodes(), append(append(own, others...), runtime.GOARCH)...)
}
