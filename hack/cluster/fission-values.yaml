# What keeps calls alive through evictions and restarts; use the same in production.
tenancy: {mode: cluster}
executor: {adoptExistingResources: true}
router:
  replicas: 2
  endpointSliceCache: {endpointLB: true}
storagesvc:
  archivePruner: {enabled: false}

# The local cluster has no load balancer, no volumes and no way out.
routerServiceType: NodePort
routerPort: 31314
persistence: {enabled: false}
analytics: false
gaTrackingID: ""
preUpgradeChecks: {enabled: false}
mqt_keda: {enabled: false}
