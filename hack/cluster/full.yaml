# The objects that the full cluster adds. full.sh fills in the @NAMES@.

# The metrics server is a process beside the API server.
apiVersion: v1
kind: Service
metadata: {name: metrics-server, namespace: kube-system}
spec: {type: ExternalName, externalName: localhost}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1beta1.metrics.k8s.io}
spec:
  group: metrics.k8s.io
  version: v1beta1
  groupPriorityMinimum: 100
  versionPriority: 100
  service: {name: metrics-server, namespace: kube-system, port: 4443}
  insecureSkipTLSVerify: true
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata:
  name: traefik
  annotations: {ingressclass.kubernetes.io/is-default-class: "true"}
spec: {controller: traefik.io/ingress-controller}
---
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: traefik}
spec: {controllerName: traefik.io/gateway-controller}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: fission-storage}
spec:
  claimRef: {namespace: fission, name: fission-storage-pvc}
  capacity: {storage: 8Gi}
  accessModes: [ReadWriteOnce, ReadWriteMany]
  hostPath: {path: "@SHARED@/fission", type: Directory}
