apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - role.yaml
  - service_account.yaml
  - leader_election.yaml
  - user_roles.yaml
  - metrics_reader.yaml
