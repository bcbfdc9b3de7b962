package fission

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/kube"
)

const (
	// nonRootUser is the user of Fission's fetcher, and of most images that have one.
	nonRootUser = 65532
	// userRangeAnnotation holds the ids that OpenShift gives a namespace, as FIRST/COUNT or FIRST-LAST.
	userRangeAnnotation = "openshift.io/sa.scc.uid-range"
	tempVolume          = "functionapp-tmp"
)

// PodSecurity is what a namespace demands of its pods.
type PodSecurity struct {
	Restricted bool
	// AssignedUser is 0 unless the platform says which users pods may run as.
	AssignedUser int64
}

// PodSecurityOf returns what a namespace demands. restrictedByDefault counts if it has no label for that.
func PodSecurityOf(namespace *corev1.Namespace, restrictedByDefault bool) PodSecurity {
	level, labelled := namespace.Labels[kube.PodSecurityLabel]
	first, _, _ := strings.Cut(strings.ReplaceAll(namespace.Annotations[userRangeAnnotation], "-", "/"), "/")
	user, _ := strconv.ParseInt(first, 10, 32)
	return PodSecurity{Restricted: level == kube.PodSecurityRestricted || !labelled && restrictedByDefault, AssignedUser: user}
}

// restrictedContext meets the restricted Pod Security level, if the image has a user or one is added.
func restrictedContext() *corev1.SecurityContext {
	return &corev1.SecurityContext{
		RunAsNonRoot: new(true), AllowPrivilegeEscalation: new(false),
		Capabilities:   &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
	}
}

// secure makes a pod meet the restricted level, if its namespace or its app asks for that. Its main container and Fission's
// fetcher then have one user, since they share files. Otherwise the image's user stays, or the one in Fission's chart.
func (t Template) secure(pod *corev1.PodSpec, main *corev1.Container) {
	wanted := ptr.Deref(t.podSettings().SecurityContext, v1alpha1.SecurityContext{})
	if !t.Security.Restricted && !wanted.RunAsNonRoot && cmp.Or(wanted.RunAsUser, wanted.RunAsGroup, wanted.FSGroup) == nil {
		return
	}
	user, group := ptr.Deref(wanted.RunAsUser, cmp.Or(t.Security.AssignedUser, nonRootUser)), wanted.RunAsGroup
	pod.SecurityContext = &corev1.PodSecurityContext{
		RunAsNonRoot: new(true), RunAsUser: &user, RunAsGroup: group, FSGroup: wanted.FSGroup, SeccompProfile: restrictedContext().SeccompProfile,
	}
	if t.Security.AssignedUser == 0 { // Such a platform also assigns the groups.
		pod.SecurityContext.RunAsGroup = cmp.Or(group, &user)
		pod.SecurityContext.FSGroup = cmp.Or(wanted.FSGroup, pod.SecurityContext.RunAsGroup)
	}
	// Otherwise each new pod would visit every file of a large claim.
	pod.SecurityContext.FSGroupChangePolicy = new(corev1.FSGroupChangeOnRootMismatch)

	main.SecurityContext = restrictedContext()
	fetcher := slices.IndexFunc(pod.Containers, func(c corev1.Container) bool { return c.Name == fetcherName })
	if fetcher < 0 {
		fetcher, pod.Containers = len(pod.Containers), append(pod.Containers, corev1.Container{Name: fetcherName})
	}
	pod.Containers[fetcher].SecurityContext = restrictedContext()
}

// makeRootReadOnly leaves /tmp writable, where most programs expect to write.
func makeRootReadOnly(pod *corev1.PodSpec, runtime *corev1.Container) {
	runtime.SecurityContext = cmp.Or(runtime.SecurityContext, &corev1.SecurityContext{})
	runtime.SecurityContext.ReadOnlyRootFilesystem = new(true)
	if !slices.ContainsFunc(runtime.VolumeMounts, func(mount corev1.VolumeMount) bool { return path.Clean(mount.MountPath) == "/tmp" }) {
		pod.Volumes = append(pod.Volumes, corev1.Volume{Name: tempVolume, VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}})
		runtime.VolumeMounts = append(runtime.VolumeMounts, corev1.VolumeMount{Name: tempVolume, MountPath: "/tmp"})
	}
}
