# What keeps calls alive through evictions and restarts; use the same in production.
tenancy: {mode: cluster}
storagesvc:
  archivePruner: {enabled: false}
# The chart requests no CPU, so busy functions would starve Fission itself. These requests suit a small machine.
router:
  replicas: 2
  endpointSliceCache: {endpointLB: true}
  resources: {requests: {cpu: 75m}}
executor:
  adoptExistingResources: true
  resources: {requests: {cpu: 25m}}
webhook:
  resources: {requests: {cpu: 10m}}
buildermgr:
  resources: {requests: {cpu: 10m}}
tenantController:
  resources: {requests: {cpu: 10m}}

# The local cluster has no load balancer, no volumes and no way out.
routerServiceType: NodePort
routerPort: 31314
persistence: {enabled: false}
analytics: false
gaTrackingID: ""
preUpgradeChecks: {enabled: false}
mqt_keda: {enabled: false}
