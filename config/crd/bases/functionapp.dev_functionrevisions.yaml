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
        description: |-
          FunctionRevision is an immutable snapshot of a FunctionApp's code and settings. Its name ends in a hash of them.
          Only the operator writes FunctionRevisions.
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
            description: |-
              FunctionRevisionSpec is the code and the settings exactly as the user gave them. It contains no defaults and no
              Secret values.
            properties:
              app:
                description: App is the name of the FunctionApp that this revision
                  belongs to.
                maxLength: 63
                type: string
              archive:
                description: Archive is set instead of the files if the code comes
                  from an archive.
                properties:
                  needsBuild:
                    description: NeedsBuild is true if the files must be built even
                      when build.command is not set.
                    type: boolean
                  root:
                    description: Root is the archive's only top-level folder. It is
                      set if the code is inside that folder.
                    maxLength: 253
                    type: string
                  secretRef:
                    description: |-
                      SecretRef names a Secret with credentials for the download. The Secret has either the key token, which is sent as a
                      bearer token, or the keys username and password. The credentials are sent only to the URL's own host.
                    properties:
                      name:
                        description: Name is the name of a Secret in the app's namespace.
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
                    description: URL is the address of the archive. Changing only
                      the URL does not start a rollout.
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
                    FileBytes is the content of a binary file, in base64. Its schema has no format, because the API server's validation
                    rules decode the format "byte" with another base64 alphabet and would then refuse every update.
                  maxLength: 1398104
                  type: string
                description: BinaryFiles maps the path of each binary file to its
                  content, in base64.
                maxProperties: 512
                type: object
              build:
                description: |-
                  Build configures how the code is built. Go code, and code with a file that lists dependencies, is built even if this
                  field is not set.
                properties:
                  command:
                    description: |-
                      Command is a shell command that runs in the code's folder, instead of the language's dependency installer. For Go,
                      it runs before the compiler. The app serves the files that the command leaves in that folder or in $DEPLOY_PKG.
                    maxLength: 16384
                    type: string
                  env:
                    description: |-
                      Env sets environment variables for the build only. A changed value in a Secret or ConfigMap does not start a new
                      build.
                    items:
                      description: EnvVar is one environment variable.
                      properties:
                        name:
                          description: Name is the variable's name.
                          maxLength: 253
                          pattern: ^[A-Za-z_][A-Za-z0-9_.-]*$
                          type: string
                        value:
                          description: Value is the variable's literal value. References
                            such as $(NAME) are not expanded.
                          maxLength: 32768
                          type: string
                        valueFrom:
                          description: |-
                            ValueFrom takes the value from a Secret or ConfigMap. When the value changes, the app gets new pods and loses no
                            calls.
                          properties:
                            configMapKeyRef:
                              description: ConfigMapKeyRef selects a key of a ConfigMap.
                              properties:
                                key:
                                  description: Key is the key in the Secret or ConfigMap.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                                name:
                                  description: Name is the name of the Secret or ConfigMap,
                                    which must be in the app's namespace.
                                  maxLength: 253
                                  pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                                  type: string
                                optional:
                                  description: Optional lets the app run even if the
                                    object or the key does not exist.
                                  type: boolean
                              required:
                              - key
                              - name
                              type: object
                            secretKeyRef:
                              description: SecretKeyRef selects a key of a Secret.
                              properties:
                                key:
                                  description: Key is the key in the Secret or ConfigMap.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                                name:
                                  description: Name is the name of the Secret or ConfigMap,
                                    which must be in the app's namespace.
                                  maxLength: 253
                                  pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                                  type: string
                                optional:
                                  description: Optional lets the app run even if the
                                    object or the key does not exist.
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
                    description: Resources are the requests and limits of the builder,
                      which exists only during a build.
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
                type: object
              configMaps:
                description: ConfigMaps names ConfigMaps whose keys the code can read
                  as files in /configs/<namespace>/<name>/.
                items:
                  description: ObjectName is the name of a Kubernetes object, such
                    as a Secret or ConfigMap in the app's namespace.
                  maxLength: 253
                  pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                  type: string
                maxItems: 16
                type: array
                x-kubernetes-list-type: set
              entrypoint:
                description: |-
                  Entrypoint names a function, such as main.main, or a whole app, such as main:app or config.ru. If it is not set, it
                  is detected automatically.
                maxLength: 253
                type: string
              env:
                description: Env sets environment variables. They override variables
                  of the same name from envFrom.
                items:
                  description: EnvVar is one environment variable.
                  properties:
                    name:
                      description: Name is the variable's name.
                      maxLength: 253
                      pattern: ^[A-Za-z_][A-Za-z0-9_.-]*$
                      type: string
                    value:
                      description: Value is the variable's literal value. References
                        such as $(NAME) are not expanded.
                      maxLength: 32768
                      type: string
                    valueFrom:
                      description: |-
                        ValueFrom takes the value from a Secret or ConfigMap. When the value changes, the app gets new pods and loses no
                        calls.
                      properties:
                        configMapKeyRef:
                          description: ConfigMapKeyRef selects a key of a ConfigMap.
                          properties:
                            key:
                              description: Key is the key in the Secret or ConfigMap.
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              description: Name is the name of the Secret or ConfigMap,
                                which must be in the app's namespace.
                              maxLength: 253
                              pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                              type: string
                            optional:
                              description: Optional lets the app run even if the object
                                or the key does not exist.
                              type: boolean
                          required:
                          - key
                          - name
                          type: object
                        secretKeyRef:
                          description: SecretKeyRef selects a key of a Secret.
                          properties:
                            key:
                              description: Key is the key in the Secret or ConfigMap.
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              description: Name is the name of the Secret or ConfigMap,
                                which must be in the app's namespace.
                              maxLength: 253
                              pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                              type: string
                            optional:
                              description: Optional lets the app run even if the object
                                or the key does not exist.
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
                description: EnvFrom turns each key of a Secret or ConfigMap into
                  an environment variable. Later entries override earlier ones.
                items:
                  description: EnvFromSource is a Secret or ConfigMap whose keys become
                    variables.
                  properties:
                    configMapRef:
                      description: ConfigMapRef names a ConfigMap.
                      properties:
                        name:
                          description: Name is the name of the Secret or ConfigMap,
                            which must be in the app's namespace.
                          maxLength: 253
                          pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                          type: string
                        optional:
                          description: Optional lets the app run even if the object
                            or the key does not exist.
                          type: boolean
                      required:
                      - name
                      type: object
                    prefix:
                      description: Prefix is put in front of each key to form the
                        variable's name.
                      maxLength: 63
                      pattern: ^([A-Za-z_][A-Za-z0-9_.-]*)?$
                      type: string
                    secretRef:
                      description: SecretRef names a Secret.
                      properties:
                        name:
                          description: Name is the name of the Secret or ConfigMap,
                            which must be in the app's namespace.
                          maxLength: 253
                          pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                          type: string
                        optional:
                          description: Optional lets the app run even if the object
                            or the key does not exist.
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
                description: Files maps the path of each text file to its content.
                maxProperties: 512
                type: object
              language:
                description: Language is the app's language, in its canonical spelling.
                  It is empty for a server that has none.
                maxLength: 63
                type: string
              loadTimeout:
                description: |-
                  LoadTimeout is how long the code may take to load, or a server to become ready. The default is 1m, unless the
                  administrator has changed it. The administrator also sets the maximum, which is 10m by default.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be from 1s to 1h
                  rule: '!self.matches(''^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$'') ||
                    (!self.contains(''d'') && duration(self) >= duration(''1s'') &&
                    duration(self) <= duration(''1h''))'
                - message: must be a number with a unit (ms, s, m, h or d), such as
                    90s, 1h30m or 7d
                  rule: self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$')
              maxRequestBody:
                anyOf:
                - type: integer
                - type: string
                description: MaxRequestBody is the largest request body that the app
                  accepts. The default is 10Mi. A larger request gets 413.
                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: must be a size such as 512Ki or 10Mi, above 0 and at most
                    1Gi
                  rule: isQuantity(string(self)) && quantity(string(self)).isGreaterThan(quantity('0'))
                    && !quantity(string(self)).isGreaterThan(quantity('1Gi'))
              pod:
                description: Pod controls the scheduling, annotations and image pull
                  secrets of the app's pods.
                properties:
                  annotations:
                    additionalProperties:
                      description: AnnotationValue is the value of an annotation.
                      maxLength: 4096
                      type: string
                    description: Annotations are added to the pods.
                    maxProperties: 32
                    type: object
                  imagePullSecrets:
                    description: ImagePullSecrets name the Secrets that are used to
                      pull images.
                    items:
                      description: PullSecret names a Secret with a registry's credentials.
                      properties:
                        name:
                          description: Name is the name of a Secret in the app's namespace.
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
                      description: Toleration matches taints in the same way as a
                        pod's toleration.
                      properties:
                        effect:
                          description: Effect is NoSchedule, PreferNoSchedule or NoExecute.
                            If it is not set, the toleration matches all three.
                          enum:
                          - NoSchedule
                          - PreferNoSchedule
                          - NoExecute
                          type: string
                        key:
                          description: Key is the taint's key. An empty key with the
                            operator Exists matches every taint.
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
                            a node after the node gets the taint.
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
                description: |-
                  Resources are the requests and limits of the container that runs the code. Values that are not set come from the
                  tenant's or the operator's defaults.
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
                    description: Requests are the resources that the scheduler reserves
                      for the container.
                    maxProperties: 8
                    type: object
                    x-kubernetes-validations:
                    - message: each value must be a quantity such as 100m or 256Mi
                      rule: self.all(name, isQuantity(string(self[name])))
                type: object
              runtime:
                description: Runtime names images to use instead of the operator's
                  defaults. The administrator must allow these images.
                properties:
                  builderImage:
                    description: BuilderImage is the image that builds the code. It
                      must behave like the stock builder image of the language.
                    maxLength: 1024
                    pattern: ^[A-Za-z0-9][A-Za-z0-9._:/@-]*$
                    type: string
                  image:
                    description: Image is the image that runs the code. It must behave
                      like the stock runtime image of the language.
                    maxLength: 1024
                    pattern: ^[A-Za-z0-9][A-Za-z0-9._:/@-]*$
                    type: string
                type: object
              secrets:
                description: Secrets names Secrets whose keys the code can read as
                  files in /secrets/<namespace>/<name>/.
                items:
                  description: ObjectName is the name of a Kubernetes object, such
                    as a Secret or ConfigMap in the app's namespace.
                  maxLength: 253
                  pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                  type: string
                maxItems: 16
                type: array
                x-kubernetes-list-type: set
              server:
                description: Server runs a program that serves HTTP by itself, in
                  place of an entrypoint.
                properties:
                  command:
                    description: |-
                      Command is the program and its arguments. It runs without a shell, in the code's folder or else in the image's
                      working directory. $PORT in an argument is replaced with the port. Only Go code can leave the command out.
                    items:
                      maxLength: 4096
                      type: string
                    maxItems: 64
                    type: array
                    x-kubernetes-list-type: atomic
                  readyPath:
                    description: |-
                      ReadyPath is a path that must answer a GET with a status below 400 before the program gets calls. If it is not set,
                      the program is ready when its port accepts connections.
                    maxLength: 512
                    type: string
                    x-kubernetes-validations:
                    - message: must be a path such as /ready
                      rule: self.matches('^/[!-~]*$')
                type: object
              timeout:
                description: |-
                  Timeout is how long a call may run. The default is 60s. After that time, the caller gets 504 and the code is
                  stopped.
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
                description: Version is your own label for the release. Every response
                  carries it in the header X-FunctionApp-Version.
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
            description: FunctionRevisionStatus is the state and history of a revision.
            properties:
              failure:
                description: Failure says why the revision was rejected the last time
                  that it was tried.
                properties:
                  file:
                    description: File is the source file that contains the error.
                    maxLength: 512
                    type: string
                  line:
                    description: Line is the number of the line that contains the
                      error.
                    format: int32
                    type: integer
                  message:
                    description: Message describes the cause.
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
                description: Number is the revision's position among the app's revisions,
                  in order of creation.
                format: int64
                type: integer
              phase:
                description: Phase is Candidate, Stable, Draining, Retired or Rejected.
                maxLength: 32
                type: string
              promotedAt:
                description: PromotedAt is when the revision last became stable.
                format: date-time
                type: string
              rolledBack:
                description: |-
                  RolledBack is true if the app once went back from this revision to an earlier one. If this revision is deployed
                  again, it must pass every canary step.
                type: boolean
              storedCode:
                description: StoredCode is the cluster's own copy of the archive's
                  files.
                properties:
                  sha256:
                    description: SHA256 is the checksum of the zip file.
                    maxLength: 64
                    type: string
                  url:
                    description: URL is the address of the zip file inside the cluster.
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
