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
        description: |-
          FunctionTenant creates a namespace with the same name that is ready for FunctionApps. The namespace can have a
          quota, owners and an expiry.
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
            description: FunctionTenantSpec describes a tenant's namespace and what
              its apps and owners may do.
            properties:
              defaults:
                description: Defaults are the settings for apps of this tenant that
                  do not set their own.
                properties:
                  resources:
                    description: Resources are the default requests and limits of
                      the container that runs an app's code.
                    properties:
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                          x-kubernetes-int-or-string: true
                        description: Limits are the maximum resources that the container
                          may use.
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
                        description: Requests are the resources that the scheduler
                          reserves for the container.
                        maxProperties: 8
                        type: object
                        x-kubernetes-validations:
                        - message: each value must be a quantity such as 100m or 256Mi
                          rule: self.all(name, isQuantity(string(self[name])))
                    type: object
                  scaling:
                    description: Scaling sets the default number of pods.
                    properties:
                      concurrency:
                        description: |-
                          Concurrency is how many calls one pod runs at a time. Further calls wait in its queue. The default is 1 for a
                          function in Python, Ruby, Perl or PHP and for a PSGI app, where each call has a process of its own. It is 8 threads for
                          a WSGI or Rack app. Node.js, Go, ASGI apps and servers have no limit by default.
                        format: int32
                        maximum: 1000
                        minimum: 1
                        type: integer
                      idleTimeout:
                        description: |-
                          IdleTimeout is how long after its last call an app scales to zero pods. It applies to Pooled apps and to apps with
                          minReplicas 0. The default is 2m.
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
                        description: |-
                          MaxReplicas is the maximum number of pods. The default is minReplicas, but at least 1. A Dedicated app gets more
                          pods when calls have to wait, or when a metrics server says that its pods use 80% of their CPU request.
                        format: int32
                        maximum: 1000
                        minimum: 1
                        type: integer
                      minReplicas:
                        description: |-
                          MinReplicas is the minimum number of pods. The default is 1. With 0, an idle app has no pods, and its next call
                          waits for one to start.
                        format: int32
                        maximum: 1000
                        minimum: 0
                        type: integer
                      mode:
                        description: |-
                          Mode is Dedicated, the default, or Pooled. A Dedicated app has its own pods. A Pooled app takes warm pods from a
                          shared pool when calls arrive.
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
                  DeletionPolicy says what happens to the namespace when this tenant is deleted. The default is Delete if the tenant
                  has an expiry, and Retain otherwise.
                enum:
                - Retain
                - Delete
                type: string
              expiry:
                description: Expiry says when the namespace and everything in it are
                  deleted. Without an expiry, the tenant is permanent.
                properties:
                  after:
                    description: |-
                      After is how long the namespace lives. It counts from creation, or from the time in the annotation
                      functionapp.dev/renewed-at.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: must be longer than zero
                      rule: self.matches('[1-9]')
                    - message: must be a number with a unit (ms, s, m, h or d), such
                        as 90s, 1h30m or 7d
                      rule: self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$')
                  at:
                    description: At is a fixed time of expiry, such as 2030-01-31T18:00:00Z.
                      A renewal does not postpone it.
                    format: date-time
                    maxLength: 40
                    pattern: ^[2-9][0-9]{3}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}([.][0-9]+)?(Z|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$
                    type: string
                  idleFor:
                    description: |-
                      IdleFor is how long the namespace must have been idle. A namespace is idle while no call runs or ends, no app
                      changes, and no pod runs except Fission's. If the operator cannot tell, the namespace counts as active.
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
                description: Gateways are the Gateways to which apps may attach routes.
                  Each is written as namespace/name.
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
                description: Hosts are the host names that apps may use. Each is an
                  exact name or a pattern such as *.example.com.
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
                description: |-
                  NamespaceLabels are labels to put on the namespace. The namespace enforces the baseline Pod Security level, unless
                  pod-security.kubernetes.io/enforce is restricted.
                maxProperties: 32
                type: object
                x-kubernetes-validations:
                - message: 'functionapp.dev/*, pod-security.kubernetes.io/enforce*,
                    fission.io/enabled and kubernetes.io/metadata.name cannot be set
                    here, except for pod-security.kubernetes.io/enforce: restricted'
                  rule: self.all(key, !key.startsWith('functionapp.dev/') && (!key.startsWith('pod-security.kubernetes.io/enforce')
                    || key == 'pod-security.kubernetes.io/enforce' && self[key] ==
                    'restricted') && key != 'fission.io/enabled' && key != 'kubernetes.io/metadata.name')
              networkIsolation:
                description: |-
                  NetworkIsolation allows incoming traffic only from the namespace itself, from Fission and from the operator. It is
                  true by default.
                type: boolean
              owners:
                description: Owners may manage the namespace's apps, ConfigMaps and
                  Secrets, and may read its revisions, logs and events.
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
                      description: Name is the name of the user, group or service
                        account, as the API server knows it.
                      maxLength: 253
                      minLength: 1
                      type: string
                    namespace:
                      description: Namespace is the namespace of a ServiceAccount.
                        The default is the tenant's namespace.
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
                description: PathPrefixes are the prefixes under which apps may have
                  routes, in addition to /<namespace>/.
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
                description: Quota sets the namespace's ResourceQuota. It has the
                  same form as a ResourceQuota's spec.hard.
                maxProperties: 15
                type: object
                x-kubernetes-validations:
                - message: each value must be a quantity such as 4, 500m or 8Gi
                  rule: self.all(name, isQuantity(string(self[name])))
              routeAnnotations:
                description: RouteAnnotations are the annotation keys that apps may
                  set on an Ingress or HTTPRoute, with any value.
                items:
                  maxLength: 317
                  type: string
                maxItems: 64
                type: array
                x-kubernetes-list-type: set
              tlsSecrets:
                description: TLSSecrets are the Secrets in Fission's namespace that
                  apps may name in ingress.tlsSecret.
                items:
                  description: ObjectName is the name of a Kubernetes object, such
                    as a Secret or ConfigMap in the app's namespace.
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
            description: |-
              FunctionTenantStatus is the observed state of a tenant. It also holds what the operator needs to resume after a
              restart.
            properties:
              activityDigest:
                description: ActivityDigest is a hash of the calls, apps and pods
                  that were seen at lastActiveAt.
                maxLength: 64
                type: string
              allowed:
                additionalProperties:
                  anyOf:
                  - type: integer
                  - type: string
                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                  x-kubernetes-int-or-string: true
                description: Allowed is the quota that is in effect.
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
                description: ExpiredAt is when the deletion of the namespace began.
                format: date-time
                type: string
              expiresAt:
                description: ExpiresAt is when the namespace will be deleted if nothing
                  changes.
                format: date-time
                type: string
              lastActiveAt:
                description: LastActiveAt is when the namespace was last seen in use.
                  It is tracked only if expiry.idleFor is set.
                format: date-time
                type: string
              namespaceUID:
                description: NamespaceUID is the UID of the namespace that the tenant
                  created. The tenant never deletes any other namespace.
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
                description: Used is how much of the quota is in use.
                maxProperties: 64
                type: object
              warnedAt:
                description: WarnedAt is when the operator warned that the namespace
                  is about to be deleted.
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
