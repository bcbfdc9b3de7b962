# On top of config/fission/values.yaml: the local cluster has no load balancer, no volumes and no way out.
routerServiceType: NodePort
routerPort: 31314
persistence: {enabled: false}
analytics: false
gaTrackingID: ""
preUpgradeChecks: {enabled: false}
mqt_keda: {enabled: false}
