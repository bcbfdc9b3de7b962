---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: namespacecleanuppolicies.functionapp.dev
spec:
  group: functionapp.dev
  names:
    kind: NamespaceCleanupPolicy
    listKind: NamespaceCleanupPolicyList
    plural: namespacecleanuppolicies
    shortNames:
    - nscleanup
    singular: namespacecleanuppolicy
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.mode
      name: Mode
      type: string
    - jsonPath: .status.matched
      name: Matched
      type: integer
    - jsonPath: .status.expired
      name: Expired
      type: integer
    - jsonPath: .status.deleted
      name: Deleted
      type: integer
    - jsonPath: .status.conditions[?(@.type=='Ready')].status
      name: Ready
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
          NamespaceCleanupPolicy deletes expired namespaces that do not belong to a tenant, such as those that tests leave
          behind.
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
            description: NamespaceCleanupPolicySpec says which namespaces expire,
              and when.
            properties:
              expiry:
                description: |-
                  Expiry says when a namespace is marked for deletion. If several policies match a namespace, the latest expiry
                  applies.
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
              gracePeriod:
                description: GracePeriod is how long the operator waits between marking
                  a namespace and deleting it. The default is 10m.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be a number with a unit (ms, s, m, h or d), such as
                    90s, 1h30m or 7d
                  rule: self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$')
              match:
                description: |-
                  Match selects the namespaces. A policy never deletes a tenant's namespace, a protected namespace, or a namespace
                  that belongs to Kubernetes, Fission or the operator.
                properties:
                  exclude:
                    description: |-
                      Exclude lists the full names of namespaces to keep. If this policy matches such a namespace, no other policy deletes
                      it either.
                    items:
                      maxLength: 63
                      type: string
                      x-kubernetes-validations:
                      - message: must be the whole name of a namespace, in lower case
                          and with no wildcard
                        rule: self.matches('^[a-z0-9]([a-z0-9-]*[a-z0-9])?$')
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: set
                  namePrefixes:
                    description: NamePrefixes matches a namespace whose name starts
                      with any of these prefixes.
                    items:
                      maxLength: 63
                      type: string
                      x-kubernetes-validations:
                      - message: 'must be the start of a namespace''s name, such as
                          diag-: not empty, in lower case and with no wildcard'
                        rule: self.matches('^[a-z0-9][a-z0-9-]*$')
                    maxItems: 64
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: set
                  selector:
                    description: Selector matches namespaces by their labels.
                    properties:
                      matchExpressions:
                        description: MatchExpressions are requirements that the namespace's
                          labels must all meet.
                        items:
                          description: LabelRequirement is one condition on a label.
                          properties:
                            key:
                              description: Key is the label's key.
                              maxLength: 317
                              minLength: 1
                              type: string
                            operator:
                              description: Operator is In, NotIn, Exists or DoesNotExist.
                              enum:
                              - In
                              - NotIn
                              - Exists
                              - DoesNotExist
                              type: string
                            values:
                              description: Values are the label values for the operators
                                In and NotIn.
                              items:
                                description: LabelValue is the value of a label.
                                maxLength: 63
                                pattern: ^([A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?)?$
                                type: string
                              maxItems: 64
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                          x-kubernetes-validations:
                          - message: In and NotIn need values; Exists and DoesNotExist
                              take none
                            rule: (self.operator in ['In', 'NotIn']) == (has(self.values)
                              && size(self.values) > 0)
                        maxItems: 32
                        minItems: 1
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          description: LabelValue is the value of a label.
                          maxLength: 63
                          pattern: ^([A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?)?$
                          type: string
                        description: MatchLabels are labels that the namespace must
                          all have.
                        maxProperties: 32
                        minProperties: 1
                        type: object
                    type: object
                    x-kubernetes-validations:
                    - message: an empty selector would match every namespace; set
                        matchLabels or matchExpressions
                      rule: has(self.matchLabels) || has(self.matchExpressions)
                type: object
                x-kubernetes-validations:
                - message: set namePrefixes, selector or both
                  rule: has(self.namePrefixes) || has(self.selector)
                - message: a selector with only NotIn and DoesNotExist matches nearly
                    every namespace; require a label, or add namePrefixes
                  rule: has(self.namePrefixes) || !has(self.selector) || has(self.selector.matchLabels)
                    || !has(self.selector.matchExpressions) || self.selector.matchExpressions.exists(e,
                    e.operator in ['In', 'Exists'])
              maxDeletionsPerMinute:
                description: MaxDeletionsPerMinute is the most namespaces that the
                  policy deletes in any 60 seconds. The default is 30.
                format: int32
                maximum: 600
                minimum: 1
                type: integer
              mode:
                default: DryRun
                description: Mode is DryRun, which only reports expired namespaces,
                  or Delete, which deletes them.
                enum:
                - DryRun
                - Delete
                type: string
            required:
            - expiry
            - match
            type: object
          status:
            default:
              observedGeneration: -1
            description: NamespaceCleanupPolicyStatus is what a policy has found and
              done.
            properties:
              conditions:
                description: Conditions are Ready and Stalled.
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
              deleted:
                description: Deleted is the number of namespaces that the policy has
                  ever deleted.
                format: int64
                type: integer
              deletions:
                description: |-
                  Deletions records the latest deletions, oldest first. It keeps at least the last 100, and every deletion of the last
                  minute.
                items:
                  description: Deletion is the record of one deleted namespace.
                  properties:
                    at:
                      description: At is when the namespace was deleted. While the
                        deletion is pending, it is when the operator decided to delete
                        it.
                      format: date-time
                      type: string
                    namespace:
                      description: Namespace is the name of the namespace.
                      maxLength: 63
                      type: string
                    pending:
                      description: |-
                        Pending is true while the operator deletes the namespace's apps and functions, before it deletes the namespace
                        itself.
                      type: boolean
                    reason:
                      description: Reason explains why the namespace expires.
                      maxLength: 1024
                      type: string
                    uid:
                      description: UID is the UID of the namespace, which distinguishes
                        it from a later namespace with the same name.
                      maxLength: 64
                      type: string
                  required:
                  - at
                  - namespace
                  - reason
                  - uid
                  type: object
                maxItems: 1000
                type: array
                x-kubernetes-list-type: atomic
              expired:
                description: Expired is the number of matched namespaces that have
                  expired but are not deleted yet.
                format: int32
                type: integer
              matched:
                description: Matched is the number of namespaces that the policy matches,
                  including those that it will keep.
                format: int32
                type: integer
              next:
                description: Next lists the 20 namespaces that expire first. To list
                  all of them, run kubectl fnapp cleanup plan.
                items:
                  description: UpcomingExpiry is a namespace that will be deleted,
                    or that would be if the policy were not a dry run.
                  properties:
                    expiresAt:
                      description: ExpiresAt is when the namespace expires or expired.
                        It is deleted after the grace period that follows.
                      format: date-time
                      type: string
                    namespace:
                      description: Namespace is the name of the namespace.
                      maxLength: 63
                      type: string
                    reason:
                      description: Reason explains why the namespace expires.
                      maxLength: 1024
                      type: string
                  required:
                  - expiresAt
                  - namespace
                  - reason
                  type: object
                maxItems: 20
                type: array
                x-kubernetes-list-type: atomic
              observedGeneration:
                description: ObservedGeneration is the generation that this status
                  describes.
                format: int64
                type: integer
            type: object
        required:
        - metadata
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
