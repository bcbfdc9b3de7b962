# Values for Fission's chart, fission-all, that the operator's promises depend on. See also router-patch.yaml.

# Every namespace is served, so a new tenant needs no upgrade of the chart.
tenancy: {mode: cluster}

# The chart's LoadBalancer would make every app public. This way, an app is public only through its ingress or gateway.
routerServiceType: ClusterIP

# These apply to all of Fission's pods.
extraCoreComponentPodConfig:
  # Kubernetes leaves a pod on a dead node for 5 minutes, and calls fail for as long as the executor is there.
  tolerations:
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 5}
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 5}
  # The routers prefer different nodes. The hash makes each pod count only those of its own Deployment and version.
  topologySpreadConstraints:
    - topologyKey: kubernetes.io/hostname
      maxSkew: 1
      whenUnsatisfiable: ScheduleAnyway
      labelSelector: {matchExpressions: [{key: svc, operator: Exists}]}
      matchLabelKeys: [pod-template-hash]

storagesvc:
  # The pruner knows only the namespaces that the chart lists, and deletes the built code of all others.
  archivePruner: {enabled: false}
  # Every new pod of a built or large app fetches its code from here. With no CPU request, this service stalls while other pods start.
  resources: {requests: {cpu: 50m}}

router:
  # With one router, every call fails while its node is down.
  replicas: 2
  # Otherwise a drain evicts all the routers on a node at once. The 0 turns off the chart's own minAvailable.
  podDisruptionBudget: {enabled: true, minAvailable: 0, maxUnavailable: 1}
  # Otherwise calls stay pinned to a pod that is shutting down, and some fail.
  endpointSliceCache: {endpointLB: true}
  # A router avoids a pod for 30 s once it is slow to connect, and a Pooled app with no other pod then answers 429.
  # The chart allows 50ms, which a busy node or one lost packet exceeds. All tries together still take about 30 s.
  roundTrip: {timeout: 1500ms, timeoutExponent: 1, maxRetries: 20}
  svcAddressMaxRetries: 2
  # The chart requests no CPU, so busy functions would starve Fission itself. Raise these requests with your load.
  resources: {requests: {cpu: 75m}}

# There is one executor, since a standby is never ready and helm --wait then times out. The installation guide says how to add one.
executor:
  # Otherwise a restart of the executor deletes every function's pods.
  adoptExistingResources: true
  resources: {requests: {cpu: 25m}}

timer:
  # If the timer waits for CPU for over a second, it skips the scheduled runs that were due.
  resources: {requests: {cpu: 50m}}
webhook:
  resources: {requests: {cpu: 10m}}
buildermgr:
  resources: {requests: {cpu: 10m}}
tenantController:
  resources: {requests: {cpu: 10m}}
