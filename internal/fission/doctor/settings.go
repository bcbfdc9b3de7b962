package doctor

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/version"

	"functionapp.dev/operator/internal/fission"
)

var testedVersion = version.MajorMinor(1, 27)

// preStopSeconds is long enough for a stopping router to leave its Service.
const preStopSeconds = 5

// container is one of Fission's containers.
type container struct {
	corev1.Container
	pod *corev1.Pod
}

func containerOf(pod *corev1.Pod, name string) container {
	named := slices.IndexFunc(pod.Spec.Containers, func(c corev1.Container) bool { return c.Name == name })
	return container{pod.Spec.Containers[max(named, 0)], pod}
}

func (p container) env(name string) (value string) {
	for _, variable := range p.Env {
		if variable.Name == name {
			value = variable.Value
		}
	}
	return value
}

// enabled parses a boolean variable as Fission does.
func (p container) enabled(name string, byDefault bool) bool {
	if value, err := strconv.ParseBool(p.env(name)); err == nil {
		return value
	}
	return byDefault
}

func (p container) tenancy() fission.TenancyMode {
	return fission.ParseTenancyMode(p.env("FISSION_TENANCY_MODE"))
}

func checkVersion(executor container) Finding {
	image, _, _ := strings.Cut(path.Base(executor.Image), "@")
	_, tag, _ := strings.Cut(image, ":")
	running, err := version.ParseGeneric(tag)
	switch {
	case err != nil:
		return Finding{
			Result: Warning, Message: fmt.Sprintf("The executor's image %s names no version", executor.Image),
			Cure: fmt.Sprintf("Make sure that it is Fission v%s", testedVersion),
		}
	case running.LessThan(testedVersion):
		return Finding{
			Result: Failed, Message: fmt.Sprintf("Fission %s is too old: rollouts rely on how the router of v%s applies routes", tag, testedVersion),
			Cure: fmt.Sprintf("Upgrade Fission's CRDs and chart to v%s", testedVersion),
		}
	case running.AtLeast(testedVersion.AddMinor(1)):
		return Finding{
			Result: Warning, Message: fmt.Sprintf("Fission %s is newer than v%s, which this operator is tested with", tag, testedVersion),
			Cure: "Upgrade the operator, or try a rollout under load before you rely on it",
		}
	}
	return ok("Fission %s", tag)
}

func checkTenancy(executor container) Finding {
	clusterMode := chartValues("--set tenancy.mode=cluster")
	switch elsewhere := executor.env("FISSION_FUNCTION_NAMESPACE"); {
	case executor.tenancy() == fission.TenancyStatic:
		return Finding{Result: Warning, Cure: clusterMode, Message: fmt.Sprintf(
			"Fission serves only the namespaces that its chart lists (%s), so new tenants cannot run apps", cmp.Or(executor.env("FISSION_RESOURCE_NAMESPACES"), "default"))}
	case executor.tenancy() == fission.TenancyDynamic:
		return Finding{Result: Warning, Cure: clusterMode,
			Message: "In dynamic mode the routers watch no endpoints in tenants, so calls there depend on the executor being up"}
	case elsewhere != "" && elsewhere != "default":
		return Finding{Result: Warning, Cure: chartValues("--set functionNamespace="),
			Message: fmt.Sprintf("Fission runs the pods of namespace default in %s, so apps cannot run in default", elsewhere)}
	}
	return ok("Every namespace is served")
}

func checkAdoption(executor container) Finding {
	if executor.enabled("ADOPT_EXISTING_RESOURCES", false) {
		return ok("A restarted executor keeps the functions' pods")
	}
	return Finding{
		Result: Failed, Message: "A restart of the executor deletes the pods of every function",
		Cure: chartValues("--set executor.adoptExistingResources=true"),
	}
}

func checkEndpointLB(router container) Finding {
	const pinned = "Calls stay pinned to a pod that is shutting down, and some fail at each eviction"
	switch {
	case router.enabled("ROUTER_ROUND_TRIP_DISABLE_KEEP_ALIVE", false):
		return ok("The routers keep no connection to a pod")
	case router.tenancy() == fission.TenancyDynamic:
		return Finding{Result: Failed, Message: pinned + "; endpointLB does not reach the tenants of dynamic mode",
			Cure: chartValues("--set-string router.endpointSliceCache.mode=off --set router.roundTrip.disableKeepAlive=true")}
	case router.env("ROUTER_ENDPOINTSLICE_CACHE_MODE") != "on" || !router.enabled("ROUTER_ENDPOINTSLICE_ENDPOINT_LB", false):
		return Finding{Result: Failed, Message: pinned,
			Cure: chartValues("--set-string router.endpointSliceCache.mode=on --set router.endpointSliceCache.endpointLB=true")}
	}
	return ok("The routers call ready pods directly")
}

func checkPreStop(router container) Finding {
	hook := cmp.Or(cmp.Or(router.Lifecycle, &corev1.Lifecycle{}).PreStop, &corev1.LifecycleHandler{})
	switch {
	case hook.Sleep != nil && hook.Sleep.Seconds >= preStopSeconds:
		return ok("A stopping router serves for %d s more", hook.Sleep.Seconds)
	case hook.Exec != nil || hook.HTTPGet != nil:
		return ok("The router has a preStop hook, which should last %d s", preStopSeconds)
	}
	workload := "deployment"
	if ofDaemonSet(*router.pod) {
		workload = "daemonset"
	}
	return Finding{
		Result: Failed, Message: fmt.Sprintf("The router has no preStop sleep of %d s, so it drops calls whenever it stops", preStopSeconds),
		Cure: fmt.Sprintf(`The chart has no value for it. Run: kubectl patch %s router --namespace %s --patch `+
			`'{"spec":{"template":{"spec":{"containers":[{"name":"router","lifecycle":{"preStop":{"sleep":{"seconds":%d}}}}]}}}}'`,
			workload, router.pod.Namespace, preStopSeconds),
	}
}

func checkDialTimeout(router container) Finding {
	if timeout, err := time.ParseDuration(router.env("ROUTER_ROUND_TRIP_TIMEOUT")); err == nil && timeout >= time.Second {
		return ok("The routers give a pod %s to accept a connection", timeout)
	}
	return Finding{
		Result: Warning, Message: "After one slow connection a router avoids a pod for 30 s, and a Pooled app at its maxReplicas then answers 429",
		Cure: chartValues("--set router.roundTrip.timeout=1500ms,router.roundTrip.timeoutExponent=1,router.roundTrip.maxRetries=20,router.svcAddressMaxRetries=2"),
	}
}

func checkRouterCPU(router container) Finding {
	if cpu := router.Resources.Requests.Cpu(); !cpu.IsZero() {
		return ok("The router requests %s of CPU", cpu)
	}
	return Finding{
		Result: Warning, Message: "The router requests no CPU, and on a busy node it cuts long replies short",
		Cure: chartValues("--set router.resources.requests.cpu=250m"),
	}
}

// checkTimerCPU only warns of a missing timer, since apps without schedules need none.
func (i Installation) checkTimerCPU() Finding {
	if len(i.podsOf(timer)) == 0 {
		return Finding{Result: Warning, Message: "There is no timer to request CPU", Cure: chartValues("--set timer.replicas=1")}
	}
	return i.eachPod(timer, checkTimerRequest)
}

func checkTimerRequest(timer container) Finding {
	if cpu := timer.Resources.Requests.Cpu(); !cpu.IsZero() {
		return ok("The timer requests %s of CPU", cpu)
	}
	return Finding{
		Result: Warning, Message: "The timer requests no CPU, and on a busy node it skips runs of frequent schedules",
		Cure: chartValues("--set timer.resources.requests.cpu=50m"),
	}
}

func checkPruner(storage container) Finding {
	switch {
	case !storage.enabled("PRUNE_ENABLED", true):
		return ok("The archive pruner is off")
	case storage.tenancy() == fission.TenancyStatic:
		return ok("The archive pruner knows every namespace that Fission serves")
	}
	return Finding{
		Result: Failed, Message: "The archive pruner knows only the chart's own namespaces, and deletes the stored code of all others",
		Cure: chartValues("--set storagesvc.archivePruner.enabled=false"),
	}
}

func checkArchiveVolume(storage container) Finding {
	ephemeral := func(volume corev1.Volume) bool { return volume.Name == "fission-storage" && volume.EmptyDir != nil }
	if slices.Contains(storage.Args, "s3") || !slices.ContainsFunc(storage.pod.Spec.Volumes, ephemeral) {
		return ok("Stored archives survive the loss of storagesvc's pod")
	}
	return Finding{
		Result: Warning, Message: "Large and built code is stored on an emptyDir, and lost whenever storagesvc's pod is replaced",
		Cure: chartValues("--set persistence.enabled=true"),
	}
}
