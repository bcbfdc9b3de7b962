# config/default with a second replica, which serves the webhook too and takes over when the leader goes.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../default
  - disruption_budget.yaml
replicas:
  - {name: functionapp-operator, count: 2}
