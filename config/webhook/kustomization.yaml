# All that the admission webhook needs. The operator runs without it if this component is left out.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - configuration.yaml
  - service.yaml
  - rbac.yaml
patches:
  - target: {kind: Deployment, name: operator}
    patch: |
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: "--webhook-bind-address=:9443"}
      - {op: add, path: /spec/template/spec/containers/0/ports/-, value: {name: webhook, containerPort: 9443}}
