apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
volumePluginDir: /run/volume-plugins
cgroupDriver: cgroupfs
failCgroupV1: false
failSwapOn: false
clusterDNS: [10.244.0.1]
clusterDomain: cluster.local
resolvConf: ""
maxPods: 250
authentication:
  x509: {clientCAFile: /run/node/pki/ca.crt}
  webhook: {enabled: false}
  anonymous: {enabled: false}
authorization: {mode: AlwaysAllow}
# Root in a sandbox may not raise its limits.
featureGates: {KubeletInUserNamespace: true}
maxOpenFiles: 20000
# An image that is collected cannot be pulled again.
imageGCHighThresholdPercent: 100
evictionHard: {nodefs.available: "0%", imagefs.available: "0%"}
