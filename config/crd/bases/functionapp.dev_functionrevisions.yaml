---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: functionrevisions.functionapp.dev
spec:
  group: functionapp.dev
  names:
    kind: FunctionRevision
    listKind: FunctionRevisionList
    plural: functionrevisions
    shortNames:
    - fnrev
    singular: functionrevision
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.app
      name: App
      type: string
    - jsonPath: .status.number
      name: Number
      type: integer
    - jsonPath: .spec.version
      name: Version
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.failure.reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: FunctionRevision is an immutable snapshot of a FunctionApp, named
          by its hash. Only the operator writes it.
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
            description: 'FunctionRevisionSpec is exactly what the user asked to run:
              no defaults and no Secret values.'
            properties:
              app:
                description: App names the FunctionApp.
                maxLength: 63
                type: string
              archive:
                description: Archive takes the place of the files, for code that comes
                  from one.
                properties:
                  needsBuild:
                    description: NeedsBuild says that the files call for a build,
                      even without build.command.
                    type: boolean
                  root:
                    description: Root is the archive's single top-level folder, if
                      the code is what is inside that.
                    maxLength: 253
                    type: string
                  secretRef:
                    description: |-
                      SecretRef names a Secret with the key token, which is sent as a bearer
                      token, or with username and password. They go to the URL's own host alone.
                    properties:
                      name:
                        description: Name is that of a Secret in the app's namespace.
                        maxLength: 253
                        pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                        type: string
                    required:
                    - name
                    type: object
                  sha256:
                    description: SHA256 is the archive's checksum, as sha256sum prints
                      it.
                    maxLength: 71
                    type: string
                    x-kubernetes-validations:
                    - message: must be 64 hexadecimal digits, as sha256sum prints
                        them
                      rule: self.matches('^(?i)(sha256:)?[0-9a-f]{64}$')
                  url:
                    description: URL is where the archive is. Changing it alone rolls
                      nothing out.
                    maxLength: 4096
                    type: string
                    x-kubernetes-validations:
                    - message: must be an http or https URL with no space, user name
                        or password; credentials go in secretRef
                      rule: self.matches('^(?i)https?://[^/?#@ ]+([/?][^ ]*)?$')
                required:
                - sha256
                - url
                type: object
              binaryFiles:
                additionalProperties:
                  description: |-
                    FileBytes is the content of a file that is not text, in base64. It has no format, since the
                    API server's rules read "byte" in another alphabet, and would then refuse every update.
                  maxLength: 1398104
                  type: string
                description: BinaryFiles are the others.
                maxProperties: 512
                type: object
              build:
                description: Build says how the code is built. Go code, and code with
                  a list of dependencies, is built without it.
                properties:
                  command:
                    description: |-
                      Command runs under sh in the folder of the code, in place of the language's installer.
                      For Go, it runs before the compiler. What it leaves there, or in $DEPLOY_PKG, is served.
                    maxLength: 16384
                    type: string
                  env:
                    description: Env sets variables for the build alone. A new value
                      in a Secret or ConfigMap does not build again.
                    items:
                      description: EnvVar is one environment variable.
                      properties:
                        name:
                          description: Name is the variable's name.
                          maxLength: 253
                          pattern: ^[A-Za-z_][A-Za-z0-9_.-]*$
                          type: string
                        value:
                          description: 'Value is taken as it is: $(NAME) is not expanded.'
                          maxLength: 32768
                          type: string
                        valueFrom:
                          description: ValueFrom takes the value from a Secret or
                            ConfigMap. A change there reaches the app with no lost
                            call.
                          properties:
                            configMapKeyRef:
                              description: ConfigMapKeyRef is a key of a ConfigMap.
                              properties:
                                key:
                                  description: Key is the key in that object.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                                name:
                                  description: Name is that of an object in the app's
                                    namespace.
                                  maxLength: 253
                                  pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                                  type: string
                                optional:
                                  description: Optional lets the app run while the
                                    object or the key is missing.
                                  type: boolean
                              required:
                              - key
                              - name
                              type: object
                            secretKeyRef:
                              description: SecretKeyRef is a key of a Secret.
                              properties:
                                key:
                                  description: Key is the key in that object.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                                name:
                                  description: Name is that of an object in the app's
                                    namespace.
                                  maxLength: 253
                                  pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                                  type: string
                                optional:
                                  description: Optional lets the app run while the
                                    object or the key is missing.
                                  type: boolean
                              required:
                              - key
                              - name
                              type: object
                          type: object
                          x-kubernetes-validations:
                          - message: set exactly one of secretKeyRef and configMapKeyRef
                            rule: has(self.secretKeyRef) != has(self.configMapKeyRef)
                      required:
                      - name
                      type: object
                      x-kubernetes-validations:
                      - message: set value or valueFrom, not both
                        rule: '!(has(self.value) && size(self.value) > 0 && has(self.valueFrom))'
                    maxItems: 32
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  resources:
                    description: Resources are those of the builder, which exists
                      only during a build.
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
                type: object
              configMaps:
                description: ConfigMaps appear as files in /configs/<namespace>/<name>/.
                items:
                  description: ObjectName names a Secret or ConfigMap in the app's
                    namespace.
                  maxLength: 253
                  pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                  type: string
                maxItems: 16
                type: array
                x-kubernetes-list-type: set
              entrypoint:
                description: Entrypoint names the handler, such as main.main. It is
                  found by itself when left out.
                maxLength: 253
                type: string
              env:
                description: Env sets environment variables. It wins over envFrom.
                items:
                  description: EnvVar is one environment variable.
                  properties:
                    name:
                      description: Name is the variable's name.
                      maxLength: 253
                      pattern: ^[A-Za-z_][A-Za-z0-9_.-]*$
                      type: string
                    value:
                      description: 'Value is taken as it is: $(NAME) is not expanded.'
                      maxLength: 32768
                      type: string
                    valueFrom:
                      description: ValueFrom takes the value from a Secret or ConfigMap.
                        A change there reaches the app with no lost call.
                      properties:
                        configMapKeyRef:
                          description: ConfigMapKeyRef is a key of a ConfigMap.
                          properties:
                            key:
                              description: Key is the key in that object.
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              description: Name is that of an object in the app's
                                namespace.
                              maxLength: 253
                              pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                              type: string
                            optional:
                              description: Optional lets the app run while the object
                                or the key is missing.
                              type: boolean
                          required:
                          - key
                          - name
                          type: object
                        secretKeyRef:
                          description: SecretKeyRef is a key of a Secret.
                          properties:
                            key:
                              description: Key is the key in that object.
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              description: Name is that of an object in the app's
                                namespace.
                              maxLength: 253
                              pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                              type: string
                            optional:
                              description: Optional lets the app run while the object
                                or the key is missing.
                              type: boolean
                          required:
                          - key
                          - name
                          type: object
                      type: object
                      x-kubernetes-validations:
                      - message: set exactly one of secretKeyRef and configMapKeyRef
                        rule: has(self.secretKeyRef) != has(self.configMapKeyRef)
                  required:
                  - name
                  type: object
                  x-kubernetes-validations:
                  - message: set value or valueFrom, not both
                    rule: '!(has(self.value) && size(self.value) > 0 && has(self.valueFrom))'
                maxItems: 128
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              envFrom:
                description: EnvFrom makes a variable of each key of a Secret or ConfigMap.
                  Later entries win.
                items:
                  description: EnvFromSource is a Secret or ConfigMap whose keys become
                    variables.
                  properties:
                    configMapRef:
                      description: ConfigMapRef is a ConfigMap.
                      properties:
                        name:
                          description: Name is that of an object in the app's namespace.
                          maxLength: 253
                          pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                          type: string
                        optional:
                          description: Optional lets the app run while the object
                            or the key is missing.
                          type: boolean
                      required:
                      - name
                      type: object
                    prefix:
                      description: Prefix goes before each key.
                      maxLength: 63
                      pattern: ^([A-Za-z_][A-Za-z0-9_.-]*)?$
                      type: string
                    secretRef:
                      description: SecretRef is a Secret.
                      properties:
                        name:
                          description: Name is that of an object in the app's namespace.
                          maxLength: 253
                          pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                          type: string
                        optional:
                          description: Optional lets the app run while the object
                            or the key is missing.
                          type: boolean
                      required:
                      - name
                      type: object
                  type: object
                  x-kubernetes-validations:
                  - message: set exactly one of secretRef and configMapRef
                    rule: has(self.secretRef) != has(self.configMapRef)
                maxItems: 16
                type: array
                x-kubernetes-list-type: atomic
              files:
                additionalProperties:
                  description: FileText is the content of a source file.
                  maxLength: 1048576
                  type: string
                description: Files are the source files that are text.
                maxProperties: 512
                type: object
              language:
                description: Language is in its canonical spelling.
                maxLength: 63
                type: string
              maxRequestBody:
                anyOf:
                - type: integer
                - type: string
                description: MaxRequestBody is the largest body accepted; 10Mi by
                  default. Past it, the caller gets 413.
                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: must be a size such as 512Ki or 10Mi, above 0 and at most
                    1Gi
                  rule: isQuantity(string(self)) && quantity(string(self)).isGreaterThan(quantity('0'))
                    && !quantity(string(self)).isGreaterThan(quantity('1Gi'))
              pod:
                description: Pod places and marks the pods.
                properties:
                  annotations:
                    additionalProperties:
                      description: AnnotationValue is the value of an annotation.
                      maxLength: 4096
                      type: string
                    description: Annotations are put on the pods.
                    maxProperties: 32
                    type: object
                  imagePullSecrets:
                    description: ImagePullSecrets name the Secrets with which images
                      are pulled.
                    items:
                      description: PullSecret names a Secret with a registry's credentials.
                      properties:
                        name:
                          description: Name is that of a Secret in the app's namespace.
                          maxLength: 253
                          pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                          type: string
                      required:
                      - name
                      type: object
                    maxItems: 8
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  nodeSelector:
                    additionalProperties:
                      description: LabelValue is the value of a label.
                      maxLength: 63
                      pattern: ^([A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?)?$
                      type: string
                    description: NodeSelector holds labels that the node must have.
                    maxProperties: 32
                    type: object
                  tolerations:
                    description: Tolerations let the pods run on tainted nodes.
                    items:
                      description: Toleration matches taints, as a pod's does.
                      properties:
                        effect:
                          description: Effect is NoSchedule, PreferNoSchedule or NoExecute.
                            Left out, it matches all three.
                          enum:
                          - NoSchedule
                          - PreferNoSchedule
                          - NoExecute
                          type: string
                        key:
                          description: Key is the taint's key. Empty, with the operator
                            Exists, matches every taint.
                          maxLength: 317
                          type: string
                        operator:
                          description: Operator is Equal, the default, or Exists.
                          enum:
                          - Equal
                          - Exists
                          type: string
                        tolerationSeconds:
                          description: TolerationSeconds is how long a pod stays on
                            a node that gets the taint.
                          format: int64
                          type: integer
                        value:
                          description: Value is the taint's value.
                          maxLength: 63
                          pattern: ^([A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?)?$
                          type: string
                      type: object
                      x-kubernetes-validations:
                      - message: with operator Exists leave value out; otherwise set
                          key
                        rule: 'has(self.operator) && self.operator == ''Exists'' ?
                          !has(self.value) || size(self.value) == 0 : has(self.key)
                          && size(self.key) > 0'
                      - message: tolerationSeconds needs the effect NoExecute
                        rule: '!has(self.tolerationSeconds) || has(self.effect) &&
                          self.effect == ''NoExecute'''
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              resources:
                description: Resources are those of the container that runs the code.
                  What is left out comes from the defaults.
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
              runtime:
                description: Runtime names images in place of the operator's, where
                  the administrator allows it.
                properties:
                  builderImage:
                    description: BuilderImage builds the code. It must behave as the
                      language's stock builder does.
                    maxLength: 1024
                    pattern: ^[A-Za-z0-9][A-Za-z0-9._:/@-]*$
                    type: string
                  image:
                    description: Image runs the code. It must behave as the language's
                      stock runtime does.
                    maxLength: 1024
                    pattern: ^[A-Za-z0-9][A-Za-z0-9._:/@-]*$
                    type: string
                type: object
              secrets:
                description: Secrets appear as files in /secrets/<namespace>/<name>/.
                items:
                  description: ObjectName names a Secret or ConfigMap in the app's
                    namespace.
                  maxLength: 253
                  pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                  type: string
                maxItems: 16
                type: array
                x-kubernetes-list-type: set
              timeout:
                description: Timeout bounds a call; 60s by default. Then the caller
                  gets 504 and the work is stopped.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be from 100ms to 1h
                  rule: '!self.matches(''^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$'') ||
                    (!self.contains(''d'') && duration(self) >= duration(''100ms'')
                    && duration(self) <= duration(''1h''))'
                - message: must be a number with a unit (ms, s, m, h or d), such as
                    90s, 1h30m or 7d
                  rule: self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$')
              version:
                description: Version is the release's own label, returned in X-FunctionApp-Version.
                maxLength: 128
                type: string
                x-kubernetes-validations:
                - message: must be printable ASCII, since it is sent as a header
                  rule: self.matches('^[ -~]*$')
            required:
            - app
            - language
            type: object
            x-kubernetes-validations:
            - message: a revision cannot change; edit the FunctionApp
              rule: self == oldSelf
          status:
            description: FunctionRevisionStatus is a revision's record.
            properties:
              failure:
                description: Failure is why it was rejected, the last time that it
                  was tried.
                properties:
                  file:
                    description: File is the source file at fault.
                    maxLength: 512
                    type: string
                  line:
                    description: Line is the line at fault.
                    format: int32
                    type: integer
                  message:
                    description: Message gives the cause.
                    maxLength: 4096
                    type: string
                  reason:
                    description: Reason is one of the reasons of the Ready condition.
                    maxLength: 64
                    type: string
                required:
                - message
                - reason
                type: object
              number:
                description: Number counts an app's revisions in the order that they
                  appeared.
                format: int64
                type: integer
              phase:
                description: Phase is Candidate, Stable, Draining, Retired or Rejected.
                maxLength: 32
                type: string
              promotedAt:
                description: PromotedAt is when it last became stable.
                format: date-time
                type: string
              rolledBack:
                description: RolledBack says that it once gave way to an earlier revision,
                  so it skips no canary step when it returns.
                type: boolean
              storedCode:
                description: StoredCode is the cluster's own copy of the files of
                  an archive.
                properties:
                  sha256:
                    description: SHA256 is its checksum.
                    maxLength: 64
                    type: string
                  url:
                    description: URL is its address inside the cluster.
                    maxLength: 2048
                    type: string
                required:
                - sha256
                - url
                type: object
            type: object
        required:
        - metadata
        - spec
        type: object
    selectableFields:
    - jsonPath: .spec.app
    served: true
    storage: true
    subresources:
      status: {}
