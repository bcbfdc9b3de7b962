package kube

import "strings"

// The label by which a namespace enforces a Pod Security level, and the strictest level.
const (
	PodSecurityLabel      = "pod-security.kubernetes.io/enforce"
	PodSecurityRestricted = "restricted"
)

// ViolatesRestricted reports whether the API server's message refuses a pod under that level.
func ViolatesRestricted(message string) bool {
	return strings.Contains(message, `violates PodSecurity "`+PodSecurityRestricted)
}
