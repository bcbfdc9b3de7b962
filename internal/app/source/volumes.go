package source

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/guard"
)

// minTokenSeconds is Kubernetes' limit.
const minTokenSeconds = 600

// reservedPaths are the folders in which Fission, the guard and the kernel keep their own files.
var reservedPaths = []string{"/userfunc", "/secrets", "/configs", "/etc/podinfo", guard.Home, "/proc", "/sys"}

func volumesOf(pod *v1alpha1.PodSettings) []v1alpha1.Volume {
	return ptr.Deref(pod, v1alpha1.PodSettings{}).Volumes
}

// projections returns what a secret, configMap or projected volume shows, all in the form of the last.
func projections(volume v1alpha1.Volume) (all []v1alpha1.VolumeProjection) {
	if secret := volume.Secret; secret != nil {
		all = append(all, v1alpha1.VolumeProjection{Secret: &corev1.SecretProjection{
			LocalObjectReference: corev1.LocalObjectReference{Name: secret.SecretName}, Items: secret.Items, Optional: secret.Optional,
		}})
	}
	if config := volume.ConfigMap; config != nil {
		all = append(all, v1alpha1.VolumeProjection{ConfigMap: &corev1.ConfigMapProjection{
			LocalObjectReference: config.LocalObjectReference, Items: config.Items, Optional: config.Optional,
		}})
	}
	return append(all, ptr.Deref(volume.Projected, v1alpha1.ProjectedVolume{}).Sources...)
}

// VolumeReference is a Secret or ConfigMap that a volume needs.
type VolumeReference struct {
	Reference
	Volume string
	// Items is empty if the volume takes every key.
	Items []corev1.KeyToPath
}

// VolumeReferences returns the Secrets and ConfigMaps of all volumes. pod may be nil.
func VolumeReferences(pod *v1alpha1.PodSettings) (all []VolumeReference) {
	for _, volume := range volumesOf(pod) {
		add := func(secret bool, name string, optional *bool, items []corev1.KeyToPath) {
			all = append(all, VolumeReference{Reference{Object{secret, name}, ptr.Deref(optional, false)}, volume.Name, items})
		}
		for _, source := range projections(volume) {
			if secret := source.Secret; secret != nil {
				add(true, secret.Name, secret.Optional, secret.Items)
			}
			if config := source.ConfigMap; config != nil {
				add(false, config.Name, config.Optional, config.Items)
			}
		}
		if csi := volume.CSI; csi != nil && csi.NodePublishSecretRef != nil {
			add(true, csi.NodePublishSecretRef.Name, nil, nil)
		}
	}
	return all
}

// SecretMounts returns the paths at which volumes show the values of Secrets. pod may be nil.
func SecretMounts(pod *v1alpha1.PodSettings) (paths []string) {
	for _, volume := range volumesOf(pod) {
		if mount := mountOf(pod, volume.Name); mount != nil &&
			slices.ContainsFunc(projections(volume), func(source v1alpha1.VolumeProjection) bool { return source.Secret != nil }) {
			paths = append(paths, mount.MountPath)
		}
	}
	return paths
}

func mountOf(pod *v1alpha1.PodSettings, volume string) *v1alpha1.VolumeMount {
	if at := slices.IndexFunc(pod.VolumeMounts, func(mount v1alpha1.VolumeMount) bool { return mount.Name == volume }); at >= 0 {
		return &pod.VolumeMounts[at]
	}
	return nil
}

func checkVolumes(pod *v1alpha1.PodSettings) (failure *v1alpha1.Failure) {
	for _, volume := range pod.Volumes {
		failure = cmp.Or(failure, checkVolume(volume))
	}
	for _, ref := range VolumeReferences(pod) {
		if ref.Name == "" {
			failure = cmp.Or(failure, invalidSettings("volume %s does not say which %s it takes; give its name", ref.Volume, ref.Kind()))
		}
		for _, item := range ref.Items {
			failure = cmp.Or(failure, checkPathInVolume(ref.Volume, item.Path))
		}
	}
	for i := range pod.VolumeMounts {
		failure = cmp.Or(failure, checkMount(pod, &pod.VolumeMounts[i]))
	}
	return failure
}

func checkVolume(volume v1alpha1.Volume) *v1alpha1.Failure {
	switch claim := volume.PersistentVolumeClaim; {
	case volume.HostPath != nil:
		return invalidSettings("volume %s is a hostPath, which would open the node to the app; use an emptyDir or a persistentVolumeClaim", volume.Name)
	case !exactlyOne(claim != nil, volume.EmptyDir != nil, volume.ConfigMap != nil, volume.Secret != nil, volume.CSI != nil, volume.Projected != nil):
		return invalidSettings("volume %s must have exactly one of persistentVolumeClaim, emptyDir, configMap, secret, csi and projected", volume.Name)
	case claim != nil && claim.ClaimName == "":
		return invalidSettings("volume %s has an empty claimName; give the claim's name", volume.Name)
	}
	for _, source := range projections(volume) {
		switch token := source.ServiceAccountToken; {
		case !exactlyOne(source.Secret != nil, source.ConfigMap != nil, source.DownwardAPI != nil, token != nil):
			return invalidSettings("each source of volume %s must have exactly one of secret, configMap, downwardAPI and serviceAccountToken", volume.Name)
		case token == nil:
		case token.Audience == "":
			return invalidSettings("volume %s has a token with no audience, which the API server would accept as Fission's; set the audience of the service that it is for", volume.Name)
		case ptr.Deref(token.ExpirationSeconds, minTokenSeconds) < minTokenSeconds:
			return invalidSettings("volume %s has a token that expires too soon; set expirationSeconds to %d or more", volume.Name, minTokenSeconds)
		case !filepath.IsLocal(token.Path):
			return checkPathInVolume(volume.Name, token.Path)
		}
	}
	return nil
}

func exactlyOne(set ...bool) bool {
	first := slices.Index(set, true)
	return first >= 0 && !slices.Contains(set[first+1:], true)
}

func checkPathInVolume(volume, name string) *v1alpha1.Failure {
	if !filepath.IsLocal(name) {
		return invalidSettings("the path %.100q is not within volume %s; make it relative, with no ..", name, volume)
	}
	return nil
}

func checkMount(pod *v1alpha1.PodSettings, mount *v1alpha1.VolumeMount) *v1alpha1.Failure {
	target := path.Clean(mount.MountPath)
	overlaps := func(reserved string) bool { return within(target, reserved) || within(reserved, target) }
	switch reserved := slices.IndexFunc(reservedPaths, overlaps); {
	case !slices.ContainsFunc(pod.Volumes, func(volume v1alpha1.Volume) bool { return volume.Name == mount.Name }):
		return invalidSettings("pod.volumeMounts names %q, which is not in pod.volumes; an app can mount only its own volumes, so add it there", mount.Name)
	case mountOf(pod, mount.Name) != mount:
		return invalidSettings("volume %s is mounted twice, which Fission refuses; mount it once, or list it in pod.volumes under two names", mount.Name)
	case !path.IsAbs(target):
		return invalidSettings("the mountPath %.100q must start with /", mount.MountPath)
	case reserved >= 0:
		return invalidSettings("the mountPath %.100q overlaps %s, which the pod needs for itself; choose another, such as /data", mount.MountPath, reservedPaths[reserved])
	}
	return checkPathInVolume(mount.Name, cmp.Or(mount.SubPath, "."))
}

func within(name, folder string) bool {
	return strings.HasPrefix(name+"/", strings.TrimSuffix(folder, "/")+"/")
}
