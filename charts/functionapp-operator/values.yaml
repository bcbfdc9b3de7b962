image:
  # Each is the release's own when empty.
  repository: ""
  tag: ""
  # Such as sha256:...; it wins over the tag.
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Every function pod copies the guard from an image, which it must be able to pull.
guard:
  # The operator's own image when empty.
  image: ""
  # The name of a pull Secret. You must put it in each namespace that has apps, since the operator copies none.
  pullSecret: ""

# One replica works, and the others serve the webhook and stand by. More than one brings a PodDisruptionBudget.
replicas: 1

# Where Fission's router and executor run.
fissionNamespace: fission
# The router's public address, from which each app's status.url is made.
routerURL: ""
# More flags, such as --upgrade-policy=Paused.
extraArgs: []
extraEnv: []
extraVolumes: []
extraVolumeMounts: []

# Merged over the operator's own requests and limits.
resources: {}
podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""

crds:
  # They are upgraded with the chart, and kept when it is uninstalled.
  enabled: true

webhook:
  # Without it, broken code is reported in status and not at apply, and a node drain does not wait for an app's only pod to be replaced.
  enabled: true

monitoring:
  # These two need the Prometheus Operator, and its account bound to the ClusterRole functionapp-metrics-reader.
  serviceMonitor: false
  alerts: false
  # A ConfigMap for Grafana's sidecar.
  dashboard: false
  # Put on all three, for Prometheus to select them by.
  labels: {}
