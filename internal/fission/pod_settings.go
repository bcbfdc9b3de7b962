package fission

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
)

const (
	// defaultContainerAnnotation makes kubectl pick the runtime container, since Fission puts the containers in a random order.
	defaultContainerAnnotation = "kubectl.kubernetes.io/default-container"
	// safeToEvictAnnotation lets the cluster autoscaler empty a node, although Fission's pods all have an emptyDir.
	safeToEvictAnnotation = "cluster-autoscaler.kubernetes.io/safe-to-evict"

	// lostNodeSeconds replaces the five minutes for which Kubernetes leaves a pod on a node that it has given up on.
	lostNodeSeconds = 10
	// volumePrefix keeps an app's volumes apart from Fission's and the operator's.
	volumePrefix = "app-"
)

func (t Template) podSettings() v1alpha1.PodSettings {
	return ptr.Deref(t.Revision.Spec.Pod, v1alpha1.PodSettings{})
}

// Placement returns a pod with only the settings that decide on which nodes the revision may run.
func (t Template) Placement() *corev1.Pod {
	pod := &corev1.Pod{}
	t.place(&pod.Spec, "")
	return pod
}

// place applies the settings that function pods and builders share. architecture is empty if any will do.
func (t Template) place(pod *corev1.PodSpec, architecture string) {
	settings := t.podSettings()
	if pod.NodeSelector = retypedValues[string](settings.NodeSelector); architecture != "" {
		pod.NodeSelector = labels.Merge(pod.NodeSelector, labels.Set{corev1.LabelArchStable: architecture})
	}
	for _, t := range settings.Tolerations {
		pod.Tolerations = append(pod.Tolerations, corev1.Toleration{
			Key: t.Key, Operator: t.Operator, Value: string(t.Value), Effect: t.Effect, TolerationSeconds: t.TolerationSeconds,
		})
	}
	if affinity := settings.Affinity; affinity != nil && affinity.NodeAffinity != nil {
		pod.Affinity = &corev1.Affinity{NodeAffinity: affinity.NodeAffinity.DeepCopy()}
	}
	if pod.PriorityClassName = string(settings.PriorityClassName); settings.RuntimeClassName != "" {
		pod.RuntimeClassName = new(string(settings.RuntimeClassName))
	}
	for _, secret := range settings.ImagePullSecrets {
		if reference := (corev1.LocalObjectReference{Name: string(secret.Name)}); !slices.Contains(pod.ImagePullSecrets, reference) {
			pod.ImagePullSecrets = append(pod.ImagePullSecrets, reference)
		}
	}
}

// applyPodSettings applies an app's pod settings to the metadata and the runtime of an Environment, whose pods get
// that metadata too. siblings is the label that those pods share.
func (t Template) applyPodSettings(meta *metav1.ObjectMeta, runtime *corev1.Container, pod *corev1.PodSpec, architecture, siblings string) {
	settings := t.podSettings()
	meta.Annotations = map[string]string{defaultContainerAnnotation: runtime.Name, safeToEvictAnnotation: "true"}
	maps.Copy(meta.Annotations, retypedValues[string](settings.Annotations))
	maps.Copy(meta.Labels, retypedValues[string](settings.Labels))

	t.place(pod, architecture)
	pod.Affinity = new(ptr.Deref(settings.Affinity.DeepCopy(), corev1.Affinity{}))
	if pod.Affinity.PodAntiAffinity == nil {
		pod.Affinity.PodAntiAffinity = spread(map[string]string{siblings: meta.Labels[siblings]})
	}
	leaveLostNodes(pod)

	addVolumes(pod, runtime, settings)
	t.secure(pod, runtime)
	if settings.SecurityContext != nil && settings.SecurityContext.ReadOnlyRootFilesystem {
		makeRootReadOnly(pod, runtime)
	}
	for _, variable := range t.Revision.Spec.Env {
		if from := variable.ValueFrom; from != nil && from.FieldRef != nil {
			field := &corev1.ObjectFieldSelector{FieldPath: from.FieldRef.FieldPath}
			runtime.Env = append(runtime.Env, corev1.EnvVar{Name: variable.Name, ValueFrom: &corev1.EnvVarSource{FieldRef: field}})
		}
	}
}

// spread makes pods prefer different nodes, and then zones. Fission would drop topologySpreadConstraints.
func spread(siblings map[string]string) *corev1.PodAntiAffinity {
	apart := func(topology string, weight int32) corev1.WeightedPodAffinityTerm {
		return corev1.WeightedPodAffinityTerm{Weight: weight, PodAffinityTerm: corev1.PodAffinityTerm{
			TopologyKey: topology, LabelSelector: &metav1.LabelSelector{MatchLabels: siblings},
		}}
	}
	return &corev1.PodAntiAffinity{PreferredDuringSchedulingIgnoredDuringExecution: []corev1.WeightedPodAffinityTerm{
		apart(corev1.LabelHostname, 100), apart(corev1.LabelTopologyZone, 50),
	}}
}

func leaveLostNodes(pod *corev1.PodSpec) {
	for _, taint := range []string{corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable} {
		if !slices.ContainsFunc(pod.Tolerations, func(t corev1.Toleration) bool {
			return (t.Key == taint || t.Key == "") && (t.Effect == corev1.TaintEffectNoExecute || t.Effect == "")
		}) {
			pod.Tolerations = append(pod.Tolerations, corev1.Toleration{
				Key: taint, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: new(int64(lostNodeSeconds)),
			})
		}
	}
}

func addVolumes(pod *corev1.PodSpec, runtime *corev1.Container, settings v1alpha1.PodSettings) {
	for _, volume := range settings.DeepCopy().Volumes {
		source := corev1.VolumeSource{
			PersistentVolumeClaim: volume.PersistentVolumeClaim, EmptyDir: volume.EmptyDir, ConfigMap: volume.ConfigMap, Secret: volume.Secret, CSI: volume.CSI,
		}
		if projected := volume.Projected; projected != nil {
			source.Projected = &corev1.ProjectedVolumeSource{DefaultMode: projected.DefaultMode}
			for _, from := range projected.Sources {
				source.Projected.Sources = append(source.Projected.Sources, corev1.VolumeProjection{
					Secret: from.Secret, ConfigMap: from.ConfigMap, DownwardAPI: from.DownwardAPI, ServiceAccountToken: from.ServiceAccountToken,
				})
			}
		}
		pod.Volumes = append(pod.Volumes, corev1.Volume{Name: volumePrefix + volume.Name, VolumeSource: source})
	}
	for _, mount := range settings.VolumeMounts {
		runtime.VolumeMounts = append(runtime.VolumeMounts,
			corev1.VolumeMount{Name: volumePrefix + mount.Name, MountPath: mount.MountPath, SubPath: mount.SubPath, ReadOnly: mount.ReadOnly})
	}
}
