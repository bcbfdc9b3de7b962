---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: functiontenants.functionapp.dev
spec:
  group: functionapp.dev
  names:
    kind: FunctionTenant
    listKind: FunctionTenantList
    plural: functiontenants
    shortNames:
    - fntenant
    singular: functiontenant
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].reason
      name: Reason
      type: string
    - jsonPath: .status.used.limits\.cpu
      name: CPU Used
      type: string
    - jsonPath: .status.allowed.limits\.cpu
      name: CPU Allowed
      type: string
    - jsonPath: .status.expiresAt
      name: Expires
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=='Ready')].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: FunctionTenant is a namespace of the same name that is ready
          for FunctionApps, with a quota, owners and perhaps an expiry.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: FunctionTenantSpec describes a namespace and what may happen
              in it.
            properties:
              defaults:
                description: Defaults fill in what the tenant's apps leave out.
                properties:
                  resources:
                    description: Resources are those of the container that runs an
                      app's code.
                    properties:
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: Limits are the most that the container may use.
                        maxProperties: 8
                        type: object
                        x-kubernetes-validations:
                        - message: each value must be a quantity such as 100m or 256Mi
                          rule: self.all(name, isQuantity(string(self[name])))
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: Requests are what the scheduler sets aside.
                        maxProperties: 8
                        type: object
                        x-kubernetes-validations:
                        - message: each value must be a quantity such as 100m or 256Mi
                          rule: self.all(name, isQuantity(string(self[name])))
                    type: object
                  scaling:
                    description: Scaling sets the number of pods.
                    properties:
                      idleTimeout:
                        description: IdleTimeout is how long after its last call a
                          Pooled app, or one with minReplicas 0, gives up its pods;
                          2m by default.
                        maxLength: 32
                        type: string
                        x-kubernetes-validations:
                        - message: must be from 10s to 24h
                          rule: '!self.matches(''^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$'')
                            || (!self.contains(''d'') && duration(self) >= duration(''10s'')
                            && duration(self) <= duration(''24h''))'
                        - message: must be a number with a unit (ms, s, m, h or d),
                            such as 90s, 1h30m or 7d
                          rule: self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$')
                      maxReplicas:
                        description: MaxReplicas equals minReplicas by default, and
                          is at least 1. A Dedicated app gets more pods at 80% CPU.
                        format: int32
                        maximum: 1000
                        minimum: 1
                        type: integer
                      minReplicas:
                        description: MinReplicas is 1 by default. With 0, an idle
                          app holds no pod and its next call waits for one.
                        format: int32
                        maximum: 1000
                        minimum: 0
                        type: integer
                      mode:
                        description: Mode is Dedicated, the default, or Pooled.
                        enum:
                        - Dedicated
                        - Pooled
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: minReplicas must not exceed maxReplicas
                      rule: '!has(self.minReplicas) || !has(self.maxReplicas) || self.minReplicas
                        <= self.maxReplicas'
                    - message: a Pooled app holds no pod when idle; remove minReplicas,
                        or use mode Dedicated
                      rule: '!has(self.mode) || self.mode != ''Pooled'' || !has(self.minReplicas)
                        || self.minReplicas == 0'
                type: object
              deletionPolicy:
                description: |-
                  DeletionPolicy says what becomes of the namespace when this object is
                  deleted: Delete by default if there is an expiry, else Retain.
                enum:
                - Retain
                - Delete
                type: string
              expiry:
                description: Expiry says when the namespace is deleted, with all that
                  is in it. Without it, the tenant is permanent.
                properties:
                  after:
                    description: After counts from creation, or from the time in the
                      annotation functionapp.dev/renewed-at.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: must be longer than zero
                      rule: self.matches('[1-9]')
                    - message: must be a number with a unit (ms, s, m, h or d), such
                        as 90s, 1h30m or 7d
                      rule: self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$')
                  at:
                    description: At is a fixed time, such as 2030-01-31T18:00:00Z.
                      Renewal does not move it.
                    format: date-time
                    maxLength: 40
                    pattern: ^[2-9][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}([.][0-9]+)?(Z|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$
                    type: string
                  idleFor:
                    description: |-
                      IdleFor is how long the namespace must have had no call, ended or in flight, no changed app and no
                      running pod other than Fission's. Activity that cannot be read counts as activity.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: must be longer than zero
                      rule: self.matches('[1-9]')
                    - message: must be a number with a unit (ms, s, m, h or d), such
                        as 90s, 1h30m or 7d
                      rule: self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$')
                type: object
                x-kubernetes-validations:
                - message: set at least one of after, at and idleFor
                  rule: has(self.after) || has(self.at) || has(self.idleFor)
              gateways:
                description: Gateways are those that apps may attach routes to, each
                  as namespace/name.
                items:
                  maxLength: 317
                  type: string
                  x-kubernetes-validations:
                  - message: must be a Gateway's namespace and name, such as infra/public
                    rule: self.matches('^[a-z0-9-]+/[a-z0-9.-]+$')
                maxItems: 64
                type: array
                x-kubernetes-list-type: set
              hosts:
                description: Hosts are the host names that apps may use, each exact
                  or like *.example.com.
                items:
                  maxLength: 259
                  type: string
                  x-kubernetes-validations:
                  - message: must be a host name such as shop.example.com or *.example.com,
                      with no scheme
                    rule: self.matches('^([*][.])?[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?(:[0-9]{1,5})?$')
                maxItems: 64
                type: array
                x-kubernetes-list-type: set
              namespaceLabels:
                additionalProperties:
                  description: LabelValue is the value of a label.
                  maxLength: 63
                  pattern: ^([A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?)?$
                  type: string
                description: NamespaceLabels are put on the namespace.
                maxProperties: 32
                type: object
                x-kubernetes-validations:
                - message: functionapp.dev/*, pod-security.kubernetes.io/enforce*,
                    fission.io/enabled and kubernetes.io/metadata.name cannot be set
                    here
                  rule: self.all(key, !key.startsWith('functionapp.dev/') && !key.startsWith('pod-security.kubernetes.io/enforce')
                    && key != 'fission.io/enabled' && key != 'kubernetes.io/metadata.name')
              networkIsolation:
                description: NetworkIsolation, true by default, admits only traffic
                  from the namespace itself, Fission and the operator.
                type: boolean
              owners:
                description: Owners manage the namespace's apps, ConfigMaps and Secrets,
                  and read its revisions, logs and events.
                items:
                  description: Owner is a user, group or service account.
                  properties:
                    kind:
                      description: Kind is User, Group or ServiceAccount.
                      enum:
                      - User
                      - Group
                      - ServiceAccount
                      type: string
                    name:
                      description: Name is as the API server knows it.
                      maxLength: 253
                      minLength: 1
                      type: string
                    namespace:
                      description: Namespace is that of a ServiceAccount; the tenant's
                        by default.
                      maxLength: 63
                      type: string
                  required:
                  - kind
                  - name
                  type: object
                  x-kubernetes-validations:
                  - message: only a ServiceAccount has a namespace
                    rule: self.kind == 'ServiceAccount' || !has(self.__namespace__)
                maxItems: 64
                type: array
                x-kubernetes-list-type: atomic
              pathPrefixes:
                description: PathPrefixes are where apps may have routes, beside /<namespace>/.
                items:
                  maxLength: 512
                  type: string
                  x-kubernetes-validations:
                  - message: 'must be like /shop: a slash before each segment, and
                      only letters, digits and ._~:@+=,-'
                    rule: self.matches('^(/[A-Za-z0-9._~:@+=,-]+)+/?$')
                maxItems: 64
                type: array
                x-kubernetes-list-type: set
              quota:
                additionalProperties:
                  anyOf:
                  - type: integer
                  - type: string
                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                  x-kubernetes-int-or-string: true
                description: Quota is the namespace's ResourceQuota, as in its spec.hard.
                maxProperties: 15
                type: object
                x-kubernetes-validations:
                - message: each value must be a quantity such as 4, 500m or 8Gi
                  rule: self.all(name, isQuantity(string(self[name])))
              routeAnnotations:
                description: RouteAnnotations are the keys that apps may set on an
                  Ingress or HTTPRoute, to any value.
                items:
                  maxLength: 317
                  type: string
                maxItems: 64
                type: array
                x-kubernetes-list-type: set
              tlsSecrets:
                description: TLSSecrets are the Secrets, in Fission's namespace, that
                  apps may name in ingress.tlsSecret.
                items:
                  description: ObjectName names a Secret or ConfigMap in the app's
                    namespace.
                  maxLength: 253
                  pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                  type: string
                maxItems: 64
                type: array
                x-kubernetes-list-type: set
            type: object
          status:
            default:
              observedGeneration: -1
            description: FunctionTenantStatus is the state of a tenant, and all that
              the operator needs to carry on after a restart.
            properties:
              activityDigest:
                description: ActivityDigest identifies the calls, apps and pods that
                  were seen then.
                maxLength: 64
                type: string
              allowed:
                additionalProperties:
                  anyOf:
                  - type: integer
                  - type: string
                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                  x-kubernetes-int-or-string: true
                description: Allowed is the quota in force.
                maxProperties: 64
                type: object
              conditions:
                description: Conditions are Ready, Expiring, Reconciling and Stalled.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                maxItems: 16
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              expiredAt:
                description: ExpiredAt is when the deletion began.
                format: date-time
                type: string
              expiresAt:
                description: ExpiresAt is when the namespace will be deleted if nothing
                  changes.
                format: date-time
                type: string
              lastActiveAt:
                description: LastActiveAt is when the namespace was last seen in use.
                  It is tracked only for expiry.idleFor.
                format: date-time
                type: string
              namespaceUID:
                description: NamespaceUID identifies the namespace that the tenant
                  created. It deletes no other.
                maxLength: 64
                type: string
              observedGeneration:
                description: ObservedGeneration is the generation that this status
                  describes.
                format: int64
                type: integer
              phase:
                description: Phase is Provisioning, Ready, Failed, Expiring, Expired
                  or Deleting.
                maxLength: 32
                type: string
              used:
                additionalProperties:
                  anyOf:
                  - type: integer
                  - type: string
                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                  x-kubernetes-int-or-string: true
                description: Used is how much of it is taken.
                maxProperties: 64
                type: object
              warnedAt:
                description: WarnedAt is when the warning of that was given.
                format: date-time
                type: string
            type: object
        required:
        - metadata
        type: object
        x-kubernetes-validations:
        - message: 'the name must suit a namespace: at most 63 lower-case letters,
            digits and hyphens'
          rule: self.metadata.name.matches('^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$')
        - message: default and kube-* belong to Kubernetes; choose another name
          rule: self.metadata.name != 'default' && !self.metadata.name.startsWith('kube-')
    served: true
    storage: true
    subresources:
      status: {}
