---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: functionapps.functionapp.dev
spec:
  group: functionapp.dev
  names:
    kind: FunctionApp
    listKind: FunctionAppList
    plural: functionapps
    shortNames:
    - fnapp
    singular: functionapp
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.language
      name: Language
      type: string
    - jsonPath: .status.stable.version
      name: Version
      type: string
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].reason
      name: Reason
      type: string
    - jsonPath: .status.candidate.weight
      name: Canary
      type: integer
    - jsonPath: .status.path
      name: Path
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.stable.revision
      name: Revision
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=='Ready')].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: FunctionApp is a function that is deployed on Fission and updated
          without losing a request.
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
            description: FunctionAppSpec says what runs, how it is released and how
              it is reached.
            properties:
              additionalRoutes:
                description: AdditionalRoutes are more routes to the same revisions.
                  Each is complete, and takes nothing over from route.
                items:
                  description: Route says which requests reach an app.
                  properties:
                    adopt:
                      description: |-
                        Adopt names an HTTPTrigger of this namespace, which the app takes over in place once a revision
                        is verified. Without path, the trigger's own path, host and methods are the defaults.
                      maxLength: 253
                      pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                      type: string
                    cors:
                      description: CORS lets pages of other origins call the route.
                      properties:
                        allowCredentials:
                          description: AllowCredentials lets pages send cookies. It
                            excludes the origin "*".
                          type: boolean
                        allowHeaders:
                          description: AllowHeaders are the request headers that pages
                            may set.
                          items:
                            maxLength: 128
                            type: string
                          maxItems: 64
                          type: array
                          x-kubernetes-list-type: set
                        allowMethods:
                          description: AllowMethods are the route's methods by default.
                          items:
                            description: Method is an HTTP method.
                            enum:
                            - GET
                            - HEAD
                            - POST
                            - PUT
                            - PATCH
                            - DELETE
                            - OPTIONS
                            type: string
                          maxItems: 7
                          type: array
                          x-kubernetes-list-type: set
                        allowOrigins:
                          description: AllowOrigins are each like https://shop.example.com,
                            or "*" for all.
                          items:
                            maxLength: 300
                            type: string
                          maxItems: 64
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: set
                        exposeHeaders:
                          description: ExposeHeaders are the response headers that
                            pages may read.
                          items:
                            maxLength: 128
                            type: string
                          maxItems: 64
                          type: array
                          x-kubernetes-list-type: set
                        maxAge:
                          description: MaxAge is how long a browser may remember a
                            preflight.
                          maxLength: 32
                          type: string
                          x-kubernetes-validations:
                          - message: must be a number with a unit (ms, s, m, h or
                              d), such as 90s, 1h30m or 7d
                            rule: self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$')
                      required:
                      - allowOrigins
                      type: object
                    enabled:
                      description: Enabled is true by default. With false in spec.route,
                        the app has no public route at all.
                      type: boolean
                    gateway:
                      description: Gateway has Fission make an HTTPRoute for the route,
                        in its own namespace.
                      properties:
                        annotations:
                          additionalProperties:
                            description: AnnotationValue is the value of an annotation.
                            maxLength: 4096
                            type: string
                          description: Annotations are put on the HTTPRoute.
                          maxProperties: 32
                          type: object
                        hostnames:
                          description: Hostnames are the route's host by default.
                            With neither, those of the listeners apply.
                          items:
                            description: HostPattern is a host name, or a pattern
                              such as *.example.com.
                            maxLength: 253
                            pattern: ^([*][.])?[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?$
                            type: string
                          maxItems: 16
                          type: array
                          x-kubernetes-list-type: set
                        parentRefs:
                          description: ParentRefs are the Gateways.
                          items:
                            description: ParentRef names a Gateway, or one of its
                              listeners.
                            properties:
                              name:
                                description: Name is the Gateway's.
                                maxLength: 253
                                pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                                type: string
                              namespace:
                                description: Namespace is Fission's by default.
                                maxLength: 63
                                pattern: ^[a-z0-9]([a-z0-9-]*[a-z0-9])?$
                                type: string
                              port:
                                description: Port picks the listeners on a port.
                                format: int32
                                maximum: 65535
                                minimum: 1
                                type: integer
                              sectionName:
                                description: SectionName picks a listener by name.
                                maxLength: 253
                                pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                                type: string
                            required:
                            - name
                            type: object
                          maxItems: 8
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: atomic
                        path:
                          description: Path is matched as a prefix. It is the route's
                            by default, up to its first parameter.
                          maxLength: 512
                          pattern: ^(/[A-Za-z0-9._~:@+=,-]+)*/?$
                          type: string
                      required:
                      - parentRefs
                      type: object
                    host:
                      description: Host must equal a request's Host header, which
                        therefore must have no port. Empty matches every host.
                      maxLength: 253
                      type: string
                      x-kubernetes-validations:
                      - message: must be a host name such as shop.example.com, with
                          no scheme, port or wildcard
                        rule: self.matches('^([A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?)?$')
                    ingress:
                      description: Ingress has Fission make an Ingress for the route,
                        in its own namespace.
                      properties:
                        annotations:
                          additionalProperties:
                            description: AnnotationValue is the value of an annotation.
                            maxLength: 4096
                            type: string
                          description: Annotations are put on the Ingress. kubernetes.io/ingress.class
                            chooses the controller.
                          maxProperties: 32
                          type: object
                        host:
                          description: Host is the route's by default. With neither,
                            the Ingress is for every host.
                          maxLength: 253
                          pattern: ^([*][.])?[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?$
                          type: string
                        path:
                          description: Path is the route's by default, up to its first
                            parameter. The ingress controller decides how it is matched.
                          maxLength: 512
                          pattern: ^/[!-~]*$
                          type: string
                        tlsSecret:
                          description: TLSSecret names the Secret with the host's
                            certificate. It must be in Fission's namespace, as the
                            Ingress is.
                          maxLength: 253
                          pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                          type: string
                      type: object
                    methods:
                      description: Methods are all methods by default.
                      items:
                        description: Method is an HTTP method.
                        enum:
                        - GET
                        - HEAD
                        - POST
                        - PUT
                        - PATCH
                        - DELETE
                        - OPTIONS
                        type: string
                      maxItems: 7
                      type: array
                      x-kubernetes-list-type: set
                    path:
                      description: |-
                        Path is /<namespace>/<name> by default. A parameter, written {id} or {id:[0-9]+},
                        reaches the handler as the header X-Fission-Params-Id.
                      maxLength: 512
                      type: string
                      x-kubernetes-validations:
                      - message: 'must be like /shop/cart or /shop/{id}: a slash before
                          each segment, and only letters, digits and ._~:@+=,- outside
                          parameters'
                        rule: self.matches('^(/([A-Za-z0-9._~:@+=,-]|[{][!-~]*[}])+)+/?$')
                      - message: must have no . or .. segment
                        rule: '!self.matches(''/[.][.]?(/|$)'')'
                    prefix:
                      description: Prefix also matches everything under the path.
                        The handler then sees the whole path.
                      type: boolean
                    stripPrefix:
                      description: StripPrefix, with prefix, shows the handler only
                        what follows the path.
                      type: boolean
                  type: object
                  x-kubernetes-validations:
                  - message: set ingress or gateway, not both; an additional route
                      can have the other
                    rule: '!(has(self.ingress) && has(self.gateway))'
                maxItems: 16
                type: array
                x-kubernetes-list-type: atomic
                x-kubernetes-validations:
                - message: each needs a path, or a trigger to adopt
                  rule: self.all(route, has(route.path) || has(route.adopt))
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
              canary:
                description: |-
                  Canary gives a new revision part of the traffic first. Without it, all
                  traffic moves as soon as the revision is verified.
                properties:
                  analysis:
                    description: Analysis compares the candidate with stable on live
                      traffic, and rolls it back if it is worse.
                    properties:
                      enabled:
                        description: Enabled is true by default.
                        type: boolean
                      errorTolerance:
                        description: ErrorTolerance is how far the candidate's share
                          of 5xx answers may lie above stable's; 0.1% by default.
                        maxLength: 8
                        type: string
                        x-kubernetes-validations:
                        - message: must be from 0% to 100%, with the percent sign,
                            such as 0.5%
                          rule: self.matches('^(100|[0-9]{1,2}([.][0-9]+)?)%$')
                      latency:
                        description: Latency says when the candidate is too slow.
                        properties:
                          factor:
                            description: Factor is how many times as long as stable
                              the candidate may take; 2 by default.
                            format: int32
                            maximum: 1000
                            minimum: 1
                            type: integer
                          floor:
                            description: |-
                              Floor is the time within which no call counts as slow; 100ms by default.
                              The routers measure up to 10s, so a higher floor turns the latency test off.
                            maxLength: 32
                            type: string
                            x-kubernetes-validations:
                            - message: must be a number with a unit (ms, s, m, h or
                                d), such as 90s, 1h30m or 7d
                              rule: self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$')
                          tolerance:
                            description: Tolerance is the share of the candidate's
                              calls that may be slower still; 5% by default.
                            maxLength: 8
                            type: string
                            x-kubernetes-validations:
                            - message: must be from 0% to 100%, with the percent sign,
                                such as 0.5%
                              rule: self.matches('^(100|[0-9]{1,2}([.][0-9]+)?)%$')
                        type: object
                      minCalls:
                        description: |-
                          MinCalls is how many calls the candidate must have answered to be found NoWorse; 50 by default.
                          It can be found Worse on fewer.
                        format: int32
                        minimum: 1
                        type: integer
                      onTooLittleData:
                        description: |-
                          OnTooLittleData says what a timed step does when its pause ends without
                          enough calls to judge: Proceed, the default, or Hold.
                        enum:
                        - Proceed
                        - Hold
                        type: string
                    type: object
                  preview:
                    description: Preview opens a path that cannot be guessed and reaches
                      the candidate alone. See status.candidate.previewPath.
                    type: boolean
                  steps:
                    description: Steps are taken in order. The candidate is promoted
                      after the last.
                    items:
                      description: CanaryStep is one stage of a canary.
                      properties:
                        pause:
                          description: Pause is how long the step lasts. A step without
                            it waits for a promote request.
                          maxLength: 32
                          type: string
                          x-kubernetes-validations:
                          - message: must be a number with a unit (ms, s, m, h or
                              d), such as 90s, 1h30m or 7d
                            rule: self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$')
                        weight:
                          description: Weight is the candidate's share in percent.
                            100 promotes it.
                          format: int32
                          maximum: 100
                          minimum: 0
                          type: integer
                      required:
                      - weight
                      type: object
                    maxItems: 32
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: atomic
                  weight:
                    description: Weight is the candidate's share in percent. 0 verifies
                      it and serves nothing; 100 promotes it.
                    format: int32
                    maximum: 100
                    minimum: 0
                    type: integer
                type: object
                x-kubernetes-validations:
                - message: set exactly one of weight and steps
                  rule: has(self.weight) != has(self.steps)
              checks:
                description: Checks are calls that the spec's revision must pass before
                  it gets any traffic.
                items:
                  description: Check is a call that a revision must pass before it
                    gets traffic.
                  properties:
                    body:
                      description: Body is sent as text/plain unless headers say otherwise.
                      maxLength: 65536
                      type: string
                    expect:
                      description: 'Expect describes a good answer: by default, any
                        status from 200 to 299.'
                      properties:
                        bodyContains:
                          description: BodyContains must occur in the first MiB of
                            the answer.
                          maxLength: 4096
                          type: string
                        status:
                          description: Status is the exact status code.
                          format: int32
                          maximum: 599
                          minimum: 100
                          type: integer
                      type: object
                    headers:
                      additionalProperties:
                        description: CheckText is the value of a header or query parameter.
                        maxLength: 4096
                        type: string
                      description: Headers holds the request headers.
                      maxProperties: 32
                      type: object
                    method:
                      description: Method is GET by default, or POST if there is a
                        body.
                      enum:
                      - GET
                      - HEAD
                      - POST
                      - PUT
                      - PATCH
                      - DELETE
                      - OPTIONS
                      type: string
                    query:
                      additionalProperties:
                        description: CheckText is the value of a header or query parameter.
                        maxLength: 4096
                        type: string
                      description: Query holds the query parameters.
                      maxProperties: 32
                      type: object
                  type: object
                maxItems: 16
                type: array
                x-kubernetes-list-type: atomic
              code:
                description: Code is the source. A change rolls out whether or not
                  version changes.
                properties:
                  archive:
                    description: Archive takes the files from a zip or tar.gz.
                    properties:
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
                        description: SHA256 is the archive's checksum, as sha256sum
                          prints it.
                        maxLength: 71
                        type: string
                        x-kubernetes-validations:
                        - message: must be 64 hexadecimal digits, as sha256sum prints
                            them
                          rule: self.matches('^(?i)(sha256:)?[0-9a-f]{64}$')
                      url:
                        description: URL is where the archive is. Changing it alone
                          rolls nothing out.
                        maxLength: 4096
                        type: string
                        x-kubernetes-validations:
                        - message: must be an http or https URL with no space, user
                            name or password; credentials go in secretRef
                          rule: self.matches('^(?i)https?://[^/?#@ ]+([/?][^ ]*)?$')
                    required:
                    - sha256
                    - url
                    type: object
                  configMapRef:
                    description: ConfigMapRef takes the files from a ConfigMap. Editing
                      it rolls out.
                    properties:
                      items:
                        description: Items picks keys and gives them paths. Without
                          it, each key is a file.
                        items:
                          description: KeyToPath places one key of a ConfigMap among
                            the source files.
                          properties:
                            key:
                              description: Key is the key in the ConfigMap.
                              maxLength: 253
                              minLength: 1
                              type: string
                            path:
                              description: Path is the file's relative path.
                              maxLength: 253
                              minLength: 1
                              type: string
                          required:
                          - key
                          - path
                          type: object
                        maxItems: 512
                        type: array
                        x-kubernetes-list-map-keys:
                        - path
                        x-kubernetes-list-type: map
                      name:
                        description: Name is that of a ConfigMap in the app's namespace.
                        maxLength: 253
                        pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                        type: string
                    required:
                    - name
                    type: object
                  files:
                    additionalProperties:
                      description: FileText is the content of a source file.
                      maxLength: 1048576
                      type: string
                    description: Files maps relative paths, such as lib/util.py, to
                      their text.
                    maxProperties: 512
                    minProperties: 1
                    type: object
                  inline:
                    description: Inline is the text of a single file.
                    maxLength: 1048576
                    minLength: 1
                    type: string
                type: object
                x-kubernetes-validations:
                - message: set exactly one of inline, files, configMapRef and archive
                  rule: '[has(self.inline), has(self.files), has(self.configMapRef),
                    has(self.archive)].exists_one(set, set)'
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
              language:
                description: |-
                  Language is python, nodejs, go, php, ruby or perl, in any letter case; node, javascript
                  and golang are understood too. The administrator can add variants, such as python-ml.
                maxLength: 63
                minLength: 1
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
              pinnedRevision:
                description: PinnedRevision names a FunctionRevision that gets all
                  traffic, whatever the code here says.
                maxLength: 72
                type: string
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
              progressDeadline:
                description: |-
                  ProgressDeadline bounds the start of a revision; 10m by default. It does not
                  run during holds, or while the app waits on something outside itself.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be longer than zero
                  rule: self.matches('[1-9]')
                - message: must be a number with a unit (ms, s, m, h or d), such as
                    90s, 1h30m or 7d
                  rule: self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$')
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
              revisionHistoryLimit:
                description: RevisionHistoryLimit is how many retired revisions are
                  kept; 10 by default.
                format: int32
                maximum: 100
                minimum: 0
                type: integer
              route:
                description: 'Route says which requests reach the app: by default
                  every method on /<namespace>/<name>.'
                properties:
                  adopt:
                    description: |-
                      Adopt names an HTTPTrigger of this namespace, which the app takes over in place once a revision
                      is verified. Without path, the trigger's own path, host and methods are the defaults.
                    maxLength: 253
                    pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                    type: string
                  cors:
                    description: CORS lets pages of other origins call the route.
                    properties:
                      allowCredentials:
                        description: AllowCredentials lets pages send cookies. It
                          excludes the origin "*".
                        type: boolean
                      allowHeaders:
                        description: AllowHeaders are the request headers that pages
                          may set.
                        items:
                          maxLength: 128
                          type: string
                        maxItems: 64
                        type: array
                        x-kubernetes-list-type: set
                      allowMethods:
                        description: AllowMethods are the route's methods by default.
                        items:
                          description: Method is an HTTP method.
                          enum:
                          - GET
                          - HEAD
                          - POST
                          - PUT
                          - PATCH
                          - DELETE
                          - OPTIONS
                          type: string
                        maxItems: 7
                        type: array
                        x-kubernetes-list-type: set
                      allowOrigins:
                        description: AllowOrigins are each like https://shop.example.com,
                          or "*" for all.
                        items:
                          maxLength: 300
                          type: string
                        maxItems: 64
                        minItems: 1
                        type: array
                        x-kubernetes-list-type: set
                      exposeHeaders:
                        description: ExposeHeaders are the response headers that pages
                          may read.
                        items:
                          maxLength: 128
                          type: string
                        maxItems: 64
                        type: array
                        x-kubernetes-list-type: set
                      maxAge:
                        description: MaxAge is how long a browser may remember a preflight.
                        maxLength: 32
                        type: string
                        x-kubernetes-validations:
                        - message: must be a number with a unit (ms, s, m, h or d),
                            such as 90s, 1h30m or 7d
                          rule: self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$')
                    required:
                    - allowOrigins
                    type: object
                  enabled:
                    description: Enabled is true by default. With false in spec.route,
                      the app has no public route at all.
                    type: boolean
                  gateway:
                    description: Gateway has Fission make an HTTPRoute for the route,
                      in its own namespace.
                    properties:
                      annotations:
                        additionalProperties:
                          description: AnnotationValue is the value of an annotation.
                          maxLength: 4096
                          type: string
                        description: Annotations are put on the HTTPRoute.
                        maxProperties: 32
                        type: object
                      hostnames:
                        description: Hostnames are the route's host by default. With
                          neither, those of the listeners apply.
                        items:
                          description: HostPattern is a host name, or a pattern such
                            as *.example.com.
                          maxLength: 253
                          pattern: ^([*][.])?[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?$
                          type: string
                        maxItems: 16
                        type: array
                        x-kubernetes-list-type: set
                      parentRefs:
                        description: ParentRefs are the Gateways.
                        items:
                          description: ParentRef names a Gateway, or one of its listeners.
                          properties:
                            name:
                              description: Name is the Gateway's.
                              maxLength: 253
                              pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                              type: string
                            namespace:
                              description: Namespace is Fission's by default.
                              maxLength: 63
                              pattern: ^[a-z0-9]([a-z0-9-]*[a-z0-9])?$
                              type: string
                            port:
                              description: Port picks the listeners on a port.
                              format: int32
                              maximum: 65535
                              minimum: 1
                              type: integer
                            sectionName:
                              description: SectionName picks a listener by name.
                              maxLength: 253
                              pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                              type: string
                          required:
                          - name
                          type: object
                        maxItems: 8
                        minItems: 1
                        type: array
                        x-kubernetes-list-type: atomic
                      path:
                        description: Path is matched as a prefix. It is the route's
                          by default, up to its first parameter.
                        maxLength: 512
                        pattern: ^(/[A-Za-z0-9._~:@+=,-]+)*/?$
                        type: string
                    required:
                    - parentRefs
                    type: object
                  host:
                    description: Host must equal a request's Host header, which therefore
                      must have no port. Empty matches every host.
                    maxLength: 253
                    type: string
                    x-kubernetes-validations:
                    - message: must be a host name such as shop.example.com, with
                        no scheme, port or wildcard
                      rule: self.matches('^([A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?)?$')
                  ingress:
                    description: Ingress has Fission make an Ingress for the route,
                      in its own namespace.
                    properties:
                      annotations:
                        additionalProperties:
                          description: AnnotationValue is the value of an annotation.
                          maxLength: 4096
                          type: string
                        description: Annotations are put on the Ingress. kubernetes.io/ingress.class
                          chooses the controller.
                        maxProperties: 32
                        type: object
                      host:
                        description: Host is the route's by default. With neither,
                          the Ingress is for every host.
                        maxLength: 253
                        pattern: ^([*][.])?[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?$
                        type: string
                      path:
                        description: Path is the route's by default, up to its first
                          parameter. The ingress controller decides how it is matched.
                        maxLength: 512
                        pattern: ^/[!-~]*$
                        type: string
                      tlsSecret:
                        description: TLSSecret names the Secret with the host's certificate.
                          It must be in Fission's namespace, as the Ingress is.
                        maxLength: 253
                        pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                        type: string
                    type: object
                  methods:
                    description: Methods are all methods by default.
                    items:
                      description: Method is an HTTP method.
                      enum:
                      - GET
                      - HEAD
                      - POST
                      - PUT
                      - PATCH
                      - DELETE
                      - OPTIONS
                      type: string
                    maxItems: 7
                    type: array
                    x-kubernetes-list-type: set
                  path:
                    description: |-
                      Path is /<namespace>/<name> by default. A parameter, written {id} or {id:[0-9]+},
                      reaches the handler as the header X-Fission-Params-Id.
                    maxLength: 512
                    type: string
                    x-kubernetes-validations:
                    - message: 'must be like /shop/cart or /shop/{id}: a slash before
                        each segment, and only letters, digits and ._~:@+=,- outside
                        parameters'
                      rule: self.matches('^(/([A-Za-z0-9._~:@+=,-]|[{][!-~]*[}])+)+/?$')
                    - message: must have no . or .. segment
                      rule: '!self.matches(''/[.][.]?(/|$)'')'
                  prefix:
                    description: Prefix also matches everything under the path. The
                      handler then sees the whole path.
                    type: boolean
                  stripPrefix:
                    description: StripPrefix, with prefix, shows the handler only
                      what follows the path.
                    type: boolean
                type: object
                x-kubernetes-validations:
                - message: set ingress or gateway, not both; an additional route can
                    have the other
                  rule: '!(has(self.ingress) && has(self.gateway))'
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
              scaling:
                description: Scaling sets the number of pods. A change makes no new
                  revision, and loses no call.
                properties:
                  idleTimeout:
                    description: IdleTimeout is how long after its last call a Pooled
                      app, or one with minReplicas 0, gives up its pods; 2m by default.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: must be from 10s to 24h
                      rule: '!self.matches(''^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$'')
                        || (!self.contains(''d'') && duration(self) >= duration(''10s'')
                        && duration(self) <= duration(''24h''))'
                    - message: must be a number with a unit (ms, s, m, h or d), such
                        as 90s, 1h30m or 7d
                      rule: self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$')
                  maxReplicas:
                    description: MaxReplicas equals minReplicas by default, and is
                      at least 1. A Dedicated app gets more pods at 80% CPU.
                    format: int32
                    maximum: 1000
                    minimum: 1
                    type: integer
                  minReplicas:
                    description: MinReplicas is 1 by default. With 0, an idle app
                      holds no pod and its next call waits for one.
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
              schedules:
                description: Schedules call the stable revision at set times. They
                  need no route.
                items:
                  description: Schedule calls an app's stable revision, with no body,
                    through Fission's timer.
                  properties:
                    adopt:
                      description: Adopt names a TimeTrigger of this namespace, which
                        the app takes over in place once a revision is verified.
                      maxLength: 253
                      pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                      type: string
                    cron:
                      description: |-
                        Cron is five fields, or six with seconds first, or one of @hourly, @daily and the like, or @every 5m.
                        It is in the timer's time zone, usually UTC, unless it starts like CRON_TZ=Europe/Berlin.
                      maxLength: 256
                      minLength: 1
                      type: string
                    method:
                      description: Method is POST by default.
                      enum:
                      - GET
                      - HEAD
                      - POST
                      - PUT
                      - PATCH
                      - DELETE
                      - OPTIONS
                      type: string
                    path:
                      description: Path is what the handler sees, with any query;
                        / by default.
                      maxLength: 512
                      type: string
                  required:
                  - cron
                  type: object
                maxItems: 16
                type: array
                x-kubernetes-list-type: atomic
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
              suspend:
                description: Suspend freezes the route, the weights and the timers.
                  Serving, healing and drains go on.
                type: boolean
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
            - code
            - language
            type: object
          status:
            default:
              observedGeneration: -1
            description: FunctionAppStatus is what an app is doing, and all that the
              operator needs to carry on after a restart.
            properties:
              additionalRoutes:
                description: AdditionalRoutes are the other routes that it holds.
                items:
                  description: RouteStatus is a route with its defaults filled in.
                  properties:
                    adopt:
                      description: Adopt names the HTTPTrigger, if it is one that
                        the app takes over.
                      maxLength: 253
                      pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                      type: string
                    cors:
                      description: CORS lets pages of other origins call the route.
                      properties:
                        allowCredentials:
                          description: AllowCredentials lets pages send cookies. It
                            excludes the origin "*".
                          type: boolean
                        allowHeaders:
                          description: AllowHeaders are the request headers that pages
                            may set.
                          items:
                            maxLength: 128
                            type: string
                          maxItems: 64
                          type: array
                          x-kubernetes-list-type: set
                        allowMethods:
                          description: AllowMethods are the route's methods by default.
                          items:
                            description: Method is an HTTP method.
                            enum:
                            - GET
                            - HEAD
                            - POST
                            - PUT
                            - PATCH
                            - DELETE
                            - OPTIONS
                            type: string
                          maxItems: 7
                          type: array
                          x-kubernetes-list-type: set
                        allowOrigins:
                          description: AllowOrigins are each like https://shop.example.com,
                            or "*" for all.
                          items:
                            maxLength: 300
                            type: string
                          maxItems: 64
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: set
                        exposeHeaders:
                          description: ExposeHeaders are the response headers that
                            pages may read.
                          items:
                            maxLength: 128
                            type: string
                          maxItems: 64
                          type: array
                          x-kubernetes-list-type: set
                        maxAge:
                          description: MaxAge is how long a browser may remember a
                            preflight.
                          maxLength: 32
                          type: string
                          x-kubernetes-validations:
                          - message: must be a number with a unit (ms, s, m, h or
                              d), such as 90s, 1h30m or 7d
                            rule: self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$')
                      required:
                      - allowOrigins
                      type: object
                    gateway:
                      description: Gateway has Fission make an HTTPRoute for the route,
                        in its own namespace.
                      properties:
                        annotations:
                          additionalProperties:
                            description: AnnotationValue is the value of an annotation.
                            maxLength: 4096
                            type: string
                          description: Annotations are put on the HTTPRoute.
                          maxProperties: 32
                          type: object
                        hostnames:
                          description: Hostnames are the route's host by default.
                            With neither, those of the listeners apply.
                          items:
                            description: HostPattern is a host name, or a pattern
                              such as *.example.com.
                            maxLength: 253
                            pattern: ^([*][.])?[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?$
                            type: string
                          maxItems: 16
                          type: array
                          x-kubernetes-list-type: set
                        parentRefs:
                          description: ParentRefs are the Gateways.
                          items:
                            description: ParentRef names a Gateway, or one of its
                              listeners.
                            properties:
                              name:
                                description: Name is the Gateway's.
                                maxLength: 253
                                pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                                type: string
                              namespace:
                                description: Namespace is Fission's by default.
                                maxLength: 63
                                pattern: ^[a-z0-9]([a-z0-9-]*[a-z0-9])?$
                                type: string
                              port:
                                description: Port picks the listeners on a port.
                                format: int32
                                maximum: 65535
                                minimum: 1
                                type: integer
                              sectionName:
                                description: SectionName picks a listener by name.
                                maxLength: 253
                                pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                                type: string
                            required:
                            - name
                            type: object
                          maxItems: 8
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: atomic
                        path:
                          description: Path is matched as a prefix. It is the route's
                            by default, up to its first parameter.
                          maxLength: 512
                          pattern: ^(/[A-Za-z0-9._~:@+=,-]+)*/?$
                          type: string
                      required:
                      - parentRefs
                      type: object
                    host:
                      description: Host is empty for every host.
                      maxLength: 259
                      type: string
                    ingress:
                      description: Ingress has Fission make an Ingress for the route,
                        in its own namespace.
                      properties:
                        annotations:
                          additionalProperties:
                            description: AnnotationValue is the value of an annotation.
                            maxLength: 4096
                            type: string
                          description: Annotations are put on the Ingress. kubernetes.io/ingress.class
                            chooses the controller.
                          maxProperties: 32
                          type: object
                        host:
                          description: Host is the route's by default. With neither,
                            the Ingress is for every host.
                          maxLength: 253
                          pattern: ^([*][.])?[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?$
                          type: string
                        path:
                          description: Path is the route's by default, up to its first
                            parameter. The ingress controller decides how it is matched.
                          maxLength: 512
                          pattern: ^/[!-~]*$
                          type: string
                        tlsSecret:
                          description: TLSSecret names the Secret with the host's
                            certificate. It must be in Fission's namespace, as the
                            Ingress is.
                          maxLength: 253
                          pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                          type: string
                      type: object
                    methods:
                      description: Methods are the methods that are served.
                      items:
                        description: Method is an HTTP method.
                        enum:
                        - GET
                        - HEAD
                        - POST
                        - PUT
                        - PATCH
                        - DELETE
                        - OPTIONS
                        type: string
                      maxItems: 7
                      type: array
                      x-kubernetes-list-type: set
                    path:
                      description: Path is the path, or the start of it.
                      maxLength: 512
                      type: string
                    prefix:
                      description: Prefix says that paths below Path match too.
                      type: boolean
                    stripPrefix:
                      description: StripPrefix says that the handler sees only what
                        follows Path.
                      type: boolean
                  required:
                  - path
                  type: object
                maxItems: 16
                type: array
                x-kubernetes-list-type: atomic
              analysis:
                description: Analysis is the verdict on the candidate, or on a promoted
                  release that is still watched.
                properties:
                  message:
                    description: Message gives the grounds in plain words.
                    maxLength: 4096
                    type: string
                  verdict:
                    description: Verdict is NoWorse, Worse, TooLittleData or Unavailable.
                    maxLength: 32
                    type: string
                required:
                - verdict
                type: object
              blockedAt:
                description: BlockedAt is when the app began to wait on something
                  outside itself.
                format: date-time
                type: string
              candidate:
                description: Candidate is the revision on its way to replace stable.
                properties:
                  build:
                    description: Build is the build that is under way for the revision,
                      or that was made for it.
                    properties:
                      elapsed:
                        description: Elapsed is how long it has taken. Until it ends,
                          this moves in steps of five seconds.
                        maxLength: 32
                        type: string
                        x-kubernetes-validations:
                        - message: must be a number with a unit (ms, s, m, h or d),
                            such as 90s, 1h30m or 7d
                          rule: self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$')
                      image:
                        description: Image is the builder image.
                        maxLength: 1024
                        type: string
                      key:
                        description: Key identifies all that its output depends on.
                        maxLength: 63
                        type: string
                      name:
                        description: Name is that of its Environment and Package.
                        maxLength: 63
                        type: string
                      stage:
                        description: Stage is StartingBuilder, Queued, Running or
                          Succeeded.
                        maxLength: 32
                        type: string
                      startedAt:
                        description: StartedAt is when its deadline began to run.
                        format: date-time
                        type: string
                    required:
                    - elapsed
                    - image
                    - key
                    - name
                    - stage
                    - startedAt
                    type: object
                  functionName:
                    description: FunctionName is the verified Fission Function that
                      serves the revision.
                    maxLength: 63
                    type: string
                  previewPath:
                    description: PreviewPath reaches the candidate alone.
                    maxLength: 512
                    type: string
                  promoted:
                    description: Promoted is set by a request that finishes the rollout.
                    type: boolean
                  revision:
                    description: Revision names the FunctionRevision.
                    maxLength: 72
                    type: string
                  setback:
                    description: Setback is the last attempt to start an instance,
                      if it failed.
                    properties:
                      attempts:
                        description: Attempts counts the tries in a row.
                        format: int32
                        type: integer
                      file:
                        description: File is the source file at fault.
                        maxLength: 512
                        type: string
                      line:
                        description: Line is the line at fault.
                        format: int32
                        type: integer
                      makeup:
                        description: Makeup is what was tried. Anything else is tried
                          at once.
                        properties:
                          build:
                            description: Build is the key of the build whose output
                              it runs, if its code is built.
                            maxLength: 63
                            type: string
                          builder:
                            description: Builder is the image that makes that output.
                            maxLength: 1024
                            type: string
                          guard:
                            description: Guard identifies the guard and the defaults
                              that the operator supplied.
                            maxLength: 64
                            type: string
                          idleSeconds:
                            description: IdleSeconds is how long after its last call
                              it gives up all pods; 0 for never.
                            format: int32
                            type: integer
                          image:
                            description: Image is the runtime image.
                            maxLength: 1024
                            type: string
                          inputs:
                            description: Inputs identifies the resource versions,
                              never the values, of the Secrets and ConfigMaps that
                              it reads.
                            maxLength: 64
                            type: string
                          maxPods:
                            description: MaxPods caps a Pooled instance.
                            format: int32
                            type: integer
                          pool:
                            description: Pool identifies the pod settings that it
                              shares with other Pooled apps. It is empty for a Dedicated
                              instance.
                            maxLength: 64
                            type: string
                        type: object
                      message:
                        description: Message gives the cause.
                        maxLength: 4096
                        type: string
                      reason:
                        description: Reason is one of the reasons of the Ready condition.
                        maxLength: 64
                        type: string
                      retryAt:
                        description: RetryAt is when the same is tried again. Without
                          it, that takes a retry request.
                        format: date-time
                        type: string
                    required:
                    - makeup
                    - message
                    - reason
                    type: object
                  step:
                    description: Step is the number of canary steps passed.
                    format: int32
                    type: integer
                  stepStartedAt:
                    description: StepStartedAt is when every router had the current
                      step's weight.
                    format: date-time
                    type: string
                  version:
                    description: Version is the revision's spec.version.
                    maxLength: 128
                    type: string
                  weight:
                    description: Weight is the share in percent. Every router has
                      it once Ready's reason is no longer Shifting.
                    format: int32
                    type: integer
                required:
                - revision
                - weight
                type: object
              conditions:
                description: Conditions are Ready, Serving, UpToDate, Reconciling
                  and Stalled.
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
              confirmedRouting:
                description: ConfirmedRouting identifies the state of the app's triggers
                  that every router was last seen to have.
                maxLength: 64
                type: string
              failure:
                description: Failure says why the app is Stalled.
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
              instances:
                description: Instances lists each Function that is starting, serving
                  or on its way out.
                items:
                  description: 'Instance is a revision at work: the Environment, Package
                    and Function of one name.'
                  properties:
                    build:
                      description: Build is the key of the build whose output it runs,
                        if its code is built.
                      maxLength: 63
                      type: string
                    builder:
                      description: Builder is the image that makes that output.
                      maxLength: 1024
                      type: string
                    guard:
                      description: Guard identifies the guard and the defaults that
                        the operator supplied.
                      maxLength: 64
                      type: string
                    idleSeconds:
                      description: IdleSeconds is how long after its last call it
                        gives up all pods; 0 for never.
                      format: int32
                      type: integer
                    image:
                      description: Image is the runtime image.
                      maxLength: 1024
                      type: string
                    inputs:
                      description: Inputs identifies the resource versions, never
                        the values, of the Secrets and ConfigMaps that it reads.
                      maxLength: 64
                      type: string
                    lastRestartAt:
                      description: LastRestartAt is the latest restart of its runtime
                        that has been reported.
                      format: date-time
                      type: string
                    maxPods:
                      description: MaxPods caps a Pooled instance.
                      format: int32
                      type: integer
                    name:
                      description: Name is that of the Environment, the Package and
                        the Function.
                      maxLength: 63
                      type: string
                    pool:
                      description: Pool identifies the pod settings that it shares
                        with other Pooled apps. It is empty for a Dedicated instance.
                      maxLength: 64
                      type: string
                    replicas:
                      description: Replicas is the least number of pods that it runs.
                      format: int32
                      type: integer
                    revision:
                      description: Revision names the FunctionRevision that it runs.
                      maxLength: 72
                      type: string
                    served:
                      description: Served says that it has been verified before, so
                        it must drain before it goes.
                      type: boolean
                    since:
                      description: Since is when that state's timer started.
                      format: date-time
                      type: string
                    state:
                      description: State is Starting, Serving, Leaving, Draining or
                        Removing.
                      maxLength: 32
                      type: string
                    warm:
                      description: Warm says that it lingers after its drain, so that
                        going back is instant.
                      type: boolean
                    warmUntil:
                      description: WarmUntil keeps it warm for longer, while the first
                        calls of the instance that replaced it have not ended.
                      format: date-time
                      type: string
                  required:
                  - name
                  - revision
                  - since
                  - state
                  type: object
                maxItems: 256
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              instancesStarted:
                description: InstancesStarted counts instances, so that no two get
                  the same name.
                format: int64
                type: integer
              observedGeneration:
                description: ObservedGeneration is the generation that this status
                  describes.
                format: int64
                type: integer
              originalUID:
                description: OriginalUID is the UID that the app had before it was
                  first restored from a backup.
                maxLength: 64
                type: string
              path:
                description: Path is where the app answers on Fission's router.
                maxLength: 512
                type: string
              phase:
                description: Phase is Pending, Building, Verifying, Canary, Ready,
                  Failed, Suspended or Deleting.
                maxLength: 32
                type: string
              previous:
                description: Previous is the revision that stable replaced.
                properties:
                  mayReturn:
                    description: MayReturn says that it lost its traffic for failing,
                      and gets it back if stable fails alike.
                    type: boolean
                  revision:
                    description: Revision names the FunctionRevision.
                    maxLength: 72
                    type: string
                  rollback:
                    description: Rollback is the one that stable ended. It holds again
                      if stable is rejected while it is watched.
                    properties:
                      avoids:
                        description: Avoids lists the revisions that were rolled back
                          from. None of them returns because the spec names it again.
                        items:
                          maxLength: 72
                          type: string
                        maxItems: 16
                        type: array
                        x-kubernetes-list-type: atomic
                      insteadOf:
                        description: InsteadOf is the revision that the spec names,
                          or named before it came to name new code.
                        maxLength: 72
                        type: string
                      revision:
                        description: Revision is served in place of the spec's.
                        maxLength: 72
                        type: string
                    required:
                    - revision
                    type: object
                  rolledBack:
                    description: RolledBack says that it gave way to an earlier revision.
                    type: boolean
                  standby:
                    description: Standby is its Function, while that is warm and takes
                      traffic back if analysis rejects stable.
                    maxLength: 63
                    type: string
                required:
                - revision
                type: object
              rejection:
                description: Rejection keeps a failed revision from being tried again
                  unasked.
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
                  revision:
                    description: Revision names the FunctionRevision.
                    maxLength: 72
                    type: string
                  terms:
                    description: Terms identifies the checks and the pin that it was
                      judged under. Changing them lifts the rejection.
                    maxLength: 64
                    type: string
                required:
                - message
                - reason
                - revision
                type: object
              requests:
                description: Requests acknowledges the latest request of each type.
                items:
                  description: HandledRequest acknowledges a request.
                  properties:
                    accepted:
                      description: Accepted is false if the request had no effect.
                      type: boolean
                    message:
                      description: Message says what was done, or why not.
                      maxLength: 4096
                      type: string
                    type:
                      description: Type is promote, promote-full, abort, rollback
                        or retry.
                      maxLength: 32
                      type: string
                    value:
                      description: Value is the annotation's value.
                      maxLength: 512
                      type: string
                  required:
                  - accepted
                  - type
                  - value
                  type: object
                maxItems: 16
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              restoring:
                description: Restoring says that the app came from a backup, and that
                  the revision that served then is not back yet.
                type: boolean
              rollback:
                description: Rollback is set from a rollback request until other code
                  has taken the traffic, or a retry.
                properties:
                  avoids:
                    description: Avoids lists the revisions that were rolled back
                      from. None of them returns because the spec names it again.
                    items:
                      maxLength: 72
                      type: string
                    maxItems: 16
                    type: array
                    x-kubernetes-list-type: atomic
                  insteadOf:
                    description: InsteadOf is the revision that the spec names, or
                      named before it came to name new code.
                    maxLength: 72
                    type: string
                  revision:
                    description: Revision is served in place of the spec's.
                    maxLength: 72
                    type: string
                required:
                - revision
                type: object
              rollout:
                description: Rollout is the rollout under way, or the last one.
                properties:
                  outcome:
                    description: 'Outcome is set at the end: Promoted, Rejected, Aborted
                      or Superseded.'
                    maxLength: 32
                    type: string
                  revision:
                    description: Revision names the FunctionRevision that is rolled
                      out.
                    maxLength: 72
                    type: string
                  since:
                    description: Since is when that stage began, or when the rollout
                      ended.
                    format: date-time
                    type: string
                  stage:
                    description: Stage is the reason on Ready or, once the revision
                      has all traffic, Watching or Draining. It is empty after the
                      end.
                    maxLength: 64
                    type: string
                  startedAt:
                    description: StartedAt is when the revision became the candidate.
                    format: date-time
                    type: string
                  traceID:
                    description: TraceID finds the rollout in the operator's log and
                      among its OpenTelemetry traces.
                    maxLength: 32
                    type: string
                required:
                - revision
                - since
                - startedAt
                - traceID
                type: object
              route:
                description: Route is the route that the app holds.
                properties:
                  adopt:
                    description: Adopt names the HTTPTrigger, if it is one that the
                      app takes over.
                    maxLength: 253
                    pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                    type: string
                  cors:
                    description: CORS lets pages of other origins call the route.
                    properties:
                      allowCredentials:
                        description: AllowCredentials lets pages send cookies. It
                          excludes the origin "*".
                        type: boolean
                      allowHeaders:
                        description: AllowHeaders are the request headers that pages
                          may set.
                        items:
                          maxLength: 128
                          type: string
                        maxItems: 64
                        type: array
                        x-kubernetes-list-type: set
                      allowMethods:
                        description: AllowMethods are the route's methods by default.
                        items:
                          description: Method is an HTTP method.
                          enum:
                          - GET
                          - HEAD
                          - POST
                          - PUT
                          - PATCH
                          - DELETE
                          - OPTIONS
                          type: string
                        maxItems: 7
                        type: array
                        x-kubernetes-list-type: set
                      allowOrigins:
                        description: AllowOrigins are each like https://shop.example.com,
                          or "*" for all.
                        items:
                          maxLength: 300
                          type: string
                        maxItems: 64
                        minItems: 1
                        type: array
                        x-kubernetes-list-type: set
                      exposeHeaders:
                        description: ExposeHeaders are the response headers that pages
                          may read.
                        items:
                          maxLength: 128
                          type: string
                        maxItems: 64
                        type: array
                        x-kubernetes-list-type: set
                      maxAge:
                        description: MaxAge is how long a browser may remember a preflight.
                        maxLength: 32
                        type: string
                        x-kubernetes-validations:
                        - message: must be a number with a unit (ms, s, m, h or d),
                            such as 90s, 1h30m or 7d
                          rule: self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$')
                    required:
                    - allowOrigins
                    type: object
                  gateway:
                    description: Gateway has Fission make an HTTPRoute for the route,
                      in its own namespace.
                    properties:
                      annotations:
                        additionalProperties:
                          description: AnnotationValue is the value of an annotation.
                          maxLength: 4096
                          type: string
                        description: Annotations are put on the HTTPRoute.
                        maxProperties: 32
                        type: object
                      hostnames:
                        description: Hostnames are the route's host by default. With
                          neither, those of the listeners apply.
                        items:
                          description: HostPattern is a host name, or a pattern such
                            as *.example.com.
                          maxLength: 253
                          pattern: ^([*][.])?[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?$
                          type: string
                        maxItems: 16
                        type: array
                        x-kubernetes-list-type: set
                      parentRefs:
                        description: ParentRefs are the Gateways.
                        items:
                          description: ParentRef names a Gateway, or one of its listeners.
                          properties:
                            name:
                              description: Name is the Gateway's.
                              maxLength: 253
                              pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                              type: string
                            namespace:
                              description: Namespace is Fission's by default.
                              maxLength: 63
                              pattern: ^[a-z0-9]([a-z0-9-]*[a-z0-9])?$
                              type: string
                            port:
                              description: Port picks the listeners on a port.
                              format: int32
                              maximum: 65535
                              minimum: 1
                              type: integer
                            sectionName:
                              description: SectionName picks a listener by name.
                              maxLength: 253
                              pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                              type: string
                          required:
                          - name
                          type: object
                        maxItems: 8
                        minItems: 1
                        type: array
                        x-kubernetes-list-type: atomic
                      path:
                        description: Path is matched as a prefix. It is the route's
                          by default, up to its first parameter.
                        maxLength: 512
                        pattern: ^(/[A-Za-z0-9._~:@+=,-]+)*/?$
                        type: string
                    required:
                    - parentRefs
                    type: object
                  host:
                    description: Host is empty for every host.
                    maxLength: 259
                    type: string
                  ingress:
                    description: Ingress has Fission make an Ingress for the route,
                      in its own namespace.
                    properties:
                      annotations:
                        additionalProperties:
                          description: AnnotationValue is the value of an annotation.
                          maxLength: 4096
                          type: string
                        description: Annotations are put on the Ingress. kubernetes.io/ingress.class
                          chooses the controller.
                        maxProperties: 32
                        type: object
                      host:
                        description: Host is the route's by default. With neither,
                          the Ingress is for every host.
                        maxLength: 253
                        pattern: ^([*][.])?[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?$
                        type: string
                      path:
                        description: Path is the route's by default, up to its first
                          parameter. The ingress controller decides how it is matched.
                        maxLength: 512
                        pattern: ^/[!-~]*$
                        type: string
                      tlsSecret:
                        description: TLSSecret names the Secret with the host's certificate.
                          It must be in Fission's namespace, as the Ingress is.
                        maxLength: 253
                        pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                        type: string
                    type: object
                  methods:
                    description: Methods are the methods that are served.
                    items:
                      description: Method is an HTTP method.
                      enum:
                      - GET
                      - HEAD
                      - POST
                      - PUT
                      - PATCH
                      - DELETE
                      - OPTIONS
                      type: string
                    maxItems: 7
                    type: array
                    x-kubernetes-list-type: set
                  path:
                    description: Path is the path, or the start of it.
                    maxLength: 512
                    type: string
                  prefix:
                    description: Prefix says that paths below Path match too.
                    type: boolean
                  stripPrefix:
                    description: StripPrefix says that the handler sees only what
                      follows Path.
                    type: boolean
                required:
                - path
                type: object
              schedules:
                description: Schedules are those in force, with their defaults filled
                  in.
                items:
                  description: Schedule calls an app's stable revision, with no body,
                    through Fission's timer.
                  properties:
                    adopt:
                      description: Adopt names a TimeTrigger of this namespace, which
                        the app takes over in place once a revision is verified.
                      maxLength: 253
                      pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                      type: string
                    cron:
                      description: |-
                        Cron is five fields, or six with seconds first, or one of @hourly, @daily and the like, or @every 5m.
                        It is in the timer's time zone, usually UTC, unless it starts like CRON_TZ=Europe/Berlin.
                      maxLength: 256
                      minLength: 1
                      type: string
                    method:
                      description: Method is POST by default.
                      enum:
                      - GET
                      - HEAD
                      - POST
                      - PUT
                      - PATCH
                      - DELETE
                      - OPTIONS
                      type: string
                    path:
                      description: Path is what the handler sees, with any query;
                        / by default.
                      maxLength: 512
                      type: string
                  required:
                  - cron
                  type: object
                maxItems: 16
                type: array
                x-kubernetes-list-type: atomic
              sourceDigest:
                description: SourceDigest identifies the code last read. A ConfigMap
                  edit changes this, not the generation.
                maxLength: 71
                type: string
              stable:
                description: Stable is the revision that has all traffic but the candidate's.
                properties:
                  build:
                    description: Build is the build that is under way for the revision,
                      or that was made for it.
                    properties:
                      elapsed:
                        description: Elapsed is how long it has taken. Until it ends,
                          this moves in steps of five seconds.
                        maxLength: 32
                        type: string
                        x-kubernetes-validations:
                        - message: must be a number with a unit (ms, s, m, h or d),
                            such as 90s, 1h30m or 7d
                          rule: self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$')
                      image:
                        description: Image is the builder image.
                        maxLength: 1024
                        type: string
                      key:
                        description: Key identifies all that its output depends on.
                        maxLength: 63
                        type: string
                      name:
                        description: Name is that of its Environment and Package.
                        maxLength: 63
                        type: string
                      stage:
                        description: Stage is StartingBuilder, Queued, Running or
                          Succeeded.
                        maxLength: 32
                        type: string
                      startedAt:
                        description: StartedAt is when its deadline began to run.
                        format: date-time
                        type: string
                    required:
                    - elapsed
                    - image
                    - key
                    - name
                    - stage
                    - startedAt
                    type: object
                  functionName:
                    description: FunctionName is the verified Fission Function that
                      serves the revision.
                    maxLength: 63
                    type: string
                  revision:
                    description: Revision names the FunctionRevision.
                    maxLength: 72
                    type: string
                  setback:
                    description: Setback is the last attempt to start an instance,
                      if it failed.
                    properties:
                      attempts:
                        description: Attempts counts the tries in a row.
                        format: int32
                        type: integer
                      file:
                        description: File is the source file at fault.
                        maxLength: 512
                        type: string
                      line:
                        description: Line is the line at fault.
                        format: int32
                        type: integer
                      makeup:
                        description: Makeup is what was tried. Anything else is tried
                          at once.
                        properties:
                          build:
                            description: Build is the key of the build whose output
                              it runs, if its code is built.
                            maxLength: 63
                            type: string
                          builder:
                            description: Builder is the image that makes that output.
                            maxLength: 1024
                            type: string
                          guard:
                            description: Guard identifies the guard and the defaults
                              that the operator supplied.
                            maxLength: 64
                            type: string
                          idleSeconds:
                            description: IdleSeconds is how long after its last call
                              it gives up all pods; 0 for never.
                            format: int32
                            type: integer
                          image:
                            description: Image is the runtime image.
                            maxLength: 1024
                            type: string
                          inputs:
                            description: Inputs identifies the resource versions,
                              never the values, of the Secrets and ConfigMaps that
                              it reads.
                            maxLength: 64
                            type: string
                          maxPods:
                            description: MaxPods caps a Pooled instance.
                            format: int32
                            type: integer
                          pool:
                            description: Pool identifies the pod settings that it
                              shares with other Pooled apps. It is empty for a Dedicated
                              instance.
                            maxLength: 64
                            type: string
                        type: object
                      message:
                        description: Message gives the cause.
                        maxLength: 4096
                        type: string
                      reason:
                        description: Reason is one of the reasons of the Ready condition.
                        maxLength: 64
                        type: string
                      retryAt:
                        description: RetryAt is when the same is tried again. Without
                          it, that takes a retry request.
                        format: date-time
                        type: string
                    required:
                    - makeup
                    - message
                    - reason
                    type: object
                  version:
                    description: Version is the revision's spec.version.
                    maxLength: 128
                    type: string
                  weight:
                    description: Weight is the share in percent. Every router has
                      it once Ready's reason is no longer Shifting.
                    format: int32
                    type: integer
                required:
                - revision
                - weight
                type: object
              suspendedAt:
                description: SuspendedAt is when the timers were frozen.
                format: date-time
                type: string
              url:
                description: URL is set when the operator knows the router's public
                  address.
                maxLength: 2048
                type: string
            type: object
        required:
        - metadata
        - spec
        type: object
        x-kubernetes-validations:
        - message: 'the name must be a DNS label: at most 63 lower-case letters, digits
            and hyphens'
          rule: self.metadata.name.matches('^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$')
    served: true
    storage: true
    subresources:
      status: {}
