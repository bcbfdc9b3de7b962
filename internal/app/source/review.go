package source

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/route"
)

const maxDoubtsShown = 3

// Review is what the webhook and the CLI tell a user before an app is stored.
type Review struct {
	// Failure is what the controller would report.
	Failure  *v1alpha1.Failure
	Warnings []string
}

// SkipsCheck reports whether an app opts out of the static check.
func SkipsCheck(app *v1alpha1.FunctionApp) bool {
	return strings.EqualFold(app.Annotations[v1alpha1.SkipStaticCheckAnnotation], "true")
}

// ReviewApp runs Snapshot and, unless the app opts out, the static check.
func ReviewApp(app *v1alpha1.FunctionApp, configMap *corev1.ConfigMap) Review {
	revision, failure := Snapshot(app, configMap)
	if failure != nil || SkipsCheck(app) {
		return Review{Failure: failure}
	}
	findings := Inspect(revision.Spec)
	review := Review{Failure: findings.Failure}
	if findings.Unfinished != nil {
		review.Warnings = append(review.Warnings, fmt.Sprintf("the code will be checked only when it loads: %v", findings.Unfinished))
	}
	lang, _ := findLanguage(revision.Spec.Language, revision.Spec.Settings)
	if route.ReachOnlyRoot(route.Wanted(app)) && lang.LooksLikeApp(FilesOf(revision.Spec), app.Spec.Entrypoint) {
		review.Warnings = append(review.Warnings, route.OnlyRootAdvice)
	}
	for i, doubt := range findings.Doubts {
		if i == maxDoubtsShown {
			review.Warnings = append(review.Warnings, fmt.Sprintf("%d more files have syntax errors", len(findings.Doubts)-i))
			break
		}
		review.Warnings = append(review.Warnings, "this file will fail if it is imported: "+doubt.Describe())
	}
	return review
}

// Explain formats a failure as one message, for the webhook and the CLI.
func Explain(failure *v1alpha1.Failure) string {
	return failure.Reason + ": " + failure.Describe()
}
