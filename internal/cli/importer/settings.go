package importer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"

	fv1 "github.com/fission/fission/pkg/apis/core/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"functionapp.dev/operator/api/v1alpha1"
)

// Fission's defaults, which an app has too, and the ranges that an app allows, in seconds.
const (
	defaultTimeout, maxTimeout                  = 60, 3600
	defaultIdle, minIdle, maxIdle               = 120, 10, 24 * 3600
	defaultConcurrency, maxReplicas, defaultCPU = 500, 1000, 80
)

func seconds(count int) v1alpha1.Duration { return v1alpha1.Duration(fmt.Sprintf("%ds", count)) }

func (c *conversion) dedicated() bool {
	return c.Function.Spec.InvokeStrategy.ExecutionStrategy.ExecutorType == fv1.ExecutorTypeNewdeploy
}

func (c *conversion) convertScaling() {
	spec := &c.Function.Spec
	strategy, scaling := spec.InvokeStrategy.ExecutionStrategy, v1alpha1.Scaling{}
	replicas := func(count int) *int32 { return new(int32(min(count, maxReplicas))) }
	if c.dedicated() {
		scaling = v1alpha1.Scaling{Mode: v1alpha1.ScalingDedicated, MinReplicas: replicas(strategy.MinScale), MaxReplicas: replicas(max(strategy.MaxScale, 1))}
		ownTarget := len(strategy.Metrics) > 0 || strategy.Behavior != nil || cmp.Or(strategy.TargetCPUPercent, defaultCPU) != defaultCPU //nolint:staticcheck // Deprecated, but Fission's CLI still writes it.
		if ownTarget && strategy.MaxScale > max(strategy.MinScale, 1) {
			c.note("its autoscaler's settings are not carried over; an app gets more pods at %d%% CPU", defaultCPU)
		}
	} else {
		scaling.Mode = v1alpha1.ScalingPooled
		if cmp.Or(spec.Concurrency, defaultConcurrency) != defaultConcurrency {
			scaling.MaxReplicas = replicas(spec.Concurrency)
		}
		if spec.Concurrency != 1 {
			c.note("poolmgr starts more pods for calls that overlap, where a Pooled app queues them; raise scaling.concurrency, or for sustained load use scaling.mode: Dedicated")
		}
		if spec.RetainPods > 0 {
			c.note("retainPods is not carried over; for pods that stay, use scaling.mode: Dedicated")
		}
	}
	if idle := ptr.Deref(spec.IdleTimeout, defaultIdle); idle != defaultIdle && ptr.Deref(scaling.MinReplicas, 0) == 0 {
		scaling.IdleTimeout = seconds(min(max(idle, minIdle), maxIdle))
	}
	c.spec.Scaling = &scaling
}

func (c *conversion) convertCallSettings() {
	spec := &c.Function.Spec
	if timeout := cmp.Or(spec.FunctionTimeout, defaultTimeout); timeout != defaultTimeout {
		if c.spec.Timeout = seconds(min(timeout, maxTimeout)); timeout > maxTimeout {
			c.note("its timeout of %ds becomes 1h, the longest that an app can have", timeout)
		}
	}
	for _, secret := range spec.Secrets {
		c.spec.Secrets = appendNew(c.spec.Secrets, v1alpha1.ObjectName(secret.Name))
	}
	for _, configMap := range spec.ConfigMaps {
		c.spec.ConfigMaps = appendNew(c.spec.ConfigMaps, v1alpha1.ObjectName(configMap.Name))
	}
	if spec.Streaming != nil {
		c.note("streaming is not carried over, so a reply must end within the app's timeout, unless it is an event stream")
	}
	if spec.Tool != nil {
		c.note("it will not be offered as an MCP tool")
	}
	if spec.OnceOnly {
		c.note("onceOnly is not carried over, so a pod will serve many calls")
	}
	if c.Environment.Spec.KeepArchive {
		c.note("keeparchive is not carried over, so the code will be unpacked")
	}
}

func appendNew[T comparable](items []T, item T) []T {
	if slices.Contains(items, item) {
		return items
	}
	return append(items, item)
}

// convertPod merges the pod settings in the same order as Fission.
func (c *conversion) convertPod() {
	environment := &c.Environment.Spec
	c.convertResources(environment.Resources)
	if c.dedicated() {
		c.convertResources(c.Function.Spec.Resources)
	}
	if container := environment.Runtime.Container; container != nil {
		c.convertContainer(container)
	}
	pod := v1alpha1.PodSettings{Annotations: podAnnotations(c.Environment.Annotations)}
	if environment.ImagePullSecret != "" {
		pod.ImagePullSecrets = []v1alpha1.PullSecret{{Name: v1alpha1.ObjectName(environment.ImagePullSecret)}}
	}
	if spec := environment.Runtime.PodSpec; spec != nil {
		c.convertPodSpec(spec, &pod)
	}
	if !equality.Semantic.DeepEqual(pod, v1alpha1.PodSettings{}) {
		c.spec.Pod = &pod
	}
}

func (c *conversion) convertPodSpec(spec *corev1.PodSpec, pod *v1alpha1.PodSettings) {
	for i := range spec.Containers {
		if container := &spec.Containers[i]; container.Name == c.Environment.Name {
			c.convertContainer(container)
		} else {
			c.note("the container %s of its Environment's podspec is not carried over", container.Name)
		}
	}
	for key, value := range spec.NodeSelector {
		pod.NodeSelector = with(pod.NodeSelector, key, v1alpha1.LabelValue(value))
	}
	for _, t := range spec.Tolerations {
		pod.Tolerations = append(pod.Tolerations, v1alpha1.Toleration{
			Key: t.Key, Operator: t.Operator, Value: v1alpha1.LabelValue(t.Value), Effect: t.Effect, TolerationSeconds: t.TolerationSeconds,
		})
	}
	for _, secret := range spec.ImagePullSecrets {
		pod.ImagePullSecrets = appendNew(pod.ImagePullSecrets, v1alpha1.PullSecret{Name: v1alpha1.ObjectName(secret.Name)})
	}
	pod.Affinity, pod.PriorityClassName = spec.Affinity, v1alpha1.ObjectName(spec.PriorityClassName)
	pod.RuntimeClassName = v1alpha1.ObjectName(ptr.Deref(spec.RuntimeClassName, ""))
	c.noteDroppedFields("its Environment's podspec", spec,
		"containers", "nodeSelector", "tolerations", "imagePullSecrets", "affinity", "priorityClassName", "runtimeClassName", "terminationGracePeriodSeconds")
}

// podAnnotations leaves out what tools put on an Environment for themselves.
func podAnnotations(all map[string]string) (kept map[string]v1alpha1.AnnotationValue) {
	tools := []string{"kubectl.kubernetes.io/", "fission-name", "fission-uid", "argocd.argoproj.io/", "meta.helm.sh/", "kustomize.toolkit.fluxcd.io/"}
	for key, value := range all {
		if !slices.ContainsFunc(tools, func(prefix string) bool { return strings.HasPrefix(key, prefix) }) {
			kept = with(kept, key, v1alpha1.AnnotationValue(value))
		}
	}
	return kept
}

func with[M ~map[K]V, K comparable, V any](m M, key K, value V) M {
	if m == nil {
		m = M{}
	}
	m[key] = value
	return m
}

func (c *conversion) convertResources(over corev1.ResourceRequirements) {
	resources := ptr.Deref(c.spec.Resources, v1alpha1.Resources{})
	for name, amount := range over.Requests {
		if !amount.IsZero() {
			resources.Requests = with(resources.Requests, name, amount)
		}
	}
	for name, amount := range over.Limits {
		if !amount.IsZero() {
			resources.Limits = with(resources.Limits, name, amount)
		}
	}
	if len(resources.Requests)+len(resources.Limits) > 0 {
		c.spec.Resources = &resources
	}
}

func (c *conversion) convertContainer(container *corev1.Container) {
	c.convertResources(container.Resources)
	for _, variable := range c.variables(container.Env) {
		c.spec.Env = append(slices.DeleteFunc(c.spec.Env, func(earlier v1alpha1.EnvVar) bool { return earlier.Name == variable.Name }), variable)
	}
	for _, from := range container.EnvFrom {
		converted := v1alpha1.EnvFromSource{Prefix: from.Prefix}
		if ref := from.SecretRef; ref != nil {
			converted.SecretRef = new(reference(ref.Name, ref.Optional))
		} else if ref := from.ConfigMapRef; ref != nil {
			converted.ConfigMapRef = new(reference(ref.Name, ref.Optional))
		}
		c.spec.EnvFrom = append(c.spec.EnvFrom, converted)
	}
	c.noteDroppedFields("its Environment's container", container, "name", "image", "imagePullPolicy", "resources", "env", "envFrom")
}

func (c *conversion) variables(all []corev1.EnvVar) (converted []v1alpha1.EnvVar) {
	for _, variable := range all {
		kept := v1alpha1.EnvVar{Name: variable.Name, Value: strings.ReplaceAll(variable.Value, "$$", "$")}
		switch from := variable.ValueFrom; {
		case from == nil:
			if strings.Contains(strings.ReplaceAll(variable.Value, "$$", ""), "$(") {
				c.note("$(...) in the variable %s will not be expanded; write the value out", variable.Name)
			}
		case from.SecretKeyRef != nil:
			ref := from.SecretKeyRef
			kept.ValueFrom = &v1alpha1.EnvVarSource{SecretKeyRef: &v1alpha1.KeyReference{Reference: reference(ref.Name, ref.Optional), Key: ref.Key}}
		case from.ConfigMapKeyRef != nil:
			ref := from.ConfigMapKeyRef
			kept.ValueFrom = &v1alpha1.EnvVarSource{ConfigMapKeyRef: &v1alpha1.KeyReference{Reference: reference(ref.Name, ref.Optional), Key: ref.Key}}
		case from.FieldRef != nil:
			kept.ValueFrom = &v1alpha1.EnvVarSource{FieldRef: &v1alpha1.FieldReference{FieldPath: from.FieldRef.FieldPath}}
		default:
			c.note("the variable %s is not carried over, since it comes from no Secret, ConfigMap or field of the pod", variable.Name)
			continue
		}
		converted = append(converted, kept)
	}
	return converted
}

func reference(name string, optional *bool) v1alpha1.Reference {
	return v1alpha1.Reference{Name: v1alpha1.ObjectName(name), Optional: ptr.Deref(optional, false)}
}

// noteDroppedFields adds a note that lists the fields of an API object that are set and not among the converted ones.
func (c *conversion) noteDroppedFields(where string, object any, converted ...string) {
	var fields map[string]json.RawMessage
	encoded, _ := json.Marshal(object) // It came from JSON.
	_ = json.Unmarshal(encoded, &fields)
	maps.DeleteFunc(fields, func(name string, value json.RawMessage) bool {
		return slices.Contains(converted, name) || slices.Contains([]string{"null", "{}", "[]", `""`}, string(value))
	})
	if len(fields) > 0 {
		c.note("these settings of %s are not carried over: %s", where, strings.Join(slices.Sorted(maps.Keys(fields)), ", "))
	}
}
