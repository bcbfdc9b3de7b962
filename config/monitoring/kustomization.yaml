# For a cluster with the Prometheus Operator, and a Grafana that loads dashboards from ConfigMaps.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: functionapp-system
resources:
  - service_monitor.yaml
  - alerts.yaml
configMapGenerator:
  - name: functionapp-dashboard
    files: [functionapp.json=dashboard.json]
    options:
      disableNameSuffixHash: true
      labels: {grafana_dashboard: "1"}
