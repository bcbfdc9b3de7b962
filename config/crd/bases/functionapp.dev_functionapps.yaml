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
            description: FunctionAppSpec describes the app's code, how it is released,
              and how callers reach it.
            properties:
              additionalRoutes:
                description: AdditionalRoutes are more routes to the same app. They
                  inherit no settings from route.
                items:
                  description: Route defines which requests reach an app.
                  properties:
                    adopt:
                      description: |-
                        Adopt names an existing HTTPTrigger in this namespace. The app takes that trigger over as soon as a revision is
                        verified. If path is not set, the trigger's own path, host and methods are the defaults.
                      maxLength: 253
                      pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                      type: string
                    cors:
                      description: CORS lets web pages from other origins call the
                        route.
                      properties:
                        allowCredentials:
                          description: AllowCredentials lets pages send cookies. It
                            cannot be combined with the origin "*".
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
                          description: AllowMethods are the methods that pages may
                            use. The default is the route's methods.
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
                          description: AllowOrigins are the origins that may call
                            the route, such as https://shop.example.com. "*" allows
                            all origins.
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
                          description: MaxAge is how long a browser may cache the
                            response to a preflight request.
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
                      description: |-
                        Enabled turns the route on or off. It is true by default. If it is false in spec.route, the app has no public route
                        at all.
                      type: boolean
                    gateway:
                      description: Gateway makes Fission create an HTTPRoute for the
                        route, in Fission's namespace.
                      properties:
                        annotations:
                          additionalProperties:
                            description: AnnotationValue is the value of an annotation.
                            maxLength: 4096
                            type: string
                          description: Annotations are added to the HTTPRoute.
                          maxProperties: 32
                          type: object
                        hostnames:
                          description: |-
                            Hostnames are the host names of the HTTPRoute. The default is the route's host. If neither is set, the host names of
                            the listeners apply.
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
                          description: ParentRefs are the Gateways to which the HTTPRoute
                            attaches.
                          items:
                            description: ParentRef names a Gateway, or one of its
                              listeners.
                            properties:
                              name:
                                description: Name is the name of the Gateway.
                                maxLength: 253
                                pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                                type: string
                              namespace:
                                description: Namespace is the namespace of the Gateway.
                                  The default is Fission's namespace.
                                maxLength: 63
                                pattern: ^[a-z0-9]([a-z0-9-]*[a-z0-9])?$
                                type: string
                              port:
                                description: Port selects the Gateway's listeners
                                  on this port.
                                format: int32
                                maximum: 65535
                                minimum: 1
                                type: integer
                              sectionName:
                                description: SectionName selects one of the Gateway's
                                  listeners by name.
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
                          description: Path is the path prefix that the HTTPRoute
                            matches. The default is the route's path, up to its first
                            parameter.
                          maxLength: 512
                          pattern: ^(/[A-Za-z0-9._~:@+=,-]+)*/?$
                          type: string
                      required:
                      - parentRefs
                      type: object
                    host:
                      description: |-
                        Host limits the route to requests with exactly this Host header, so the header must not include a port. An empty
                        host matches every request.
                      maxLength: 253
                      type: string
                      x-kubernetes-validations:
                      - message: must be a host name such as shop.example.com, with
                          no scheme, port or wildcard
                        rule: self.matches('^([A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?)?$')
                    ingress:
                      description: Ingress makes Fission create an Ingress for the
                        route, in Fission's namespace.
                      properties:
                        annotations:
                          additionalProperties:
                            description: AnnotationValue is the value of an annotation.
                            maxLength: 4096
                            type: string
                          description: Annotations are added to the Ingress. Use kubernetes.io/ingress.class
                            to select the ingress controller.
                          maxProperties: 32
                          type: object
                        host:
                          description: Host is the host of the Ingress. The default
                            is the route's host. If neither is set, the Ingress matches
                            every host.
                          maxLength: 253
                          pattern: ^([*][.])?[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?$
                          type: string
                        path:
                          description: |-
                            Path is the path of the Ingress. The default is the route's path, up to its first parameter. The ingress controller
                            decides how the path is matched.
                          maxLength: 512
                          pattern: ^/[!-~]*$
                          type: string
                        tlsSecret:
                          description: |-
                            TLSSecret names the Secret with the host's certificate. The Secret must be in Fission's namespace, because the
                            Ingress is created there.
                          maxLength: 253
                          pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                          type: string
                      type: object
                    methods:
                      description: Methods are the HTTP methods that the route accepts.
                        By default, it accepts all methods.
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
                        Path is the URL path. The default is /<namespace>/<name>. It may contain parameters, written like {id} or
                        {id:[0-9]+}. The handler gets that parameter in the header X-Fission-Params-Id. The path / needs a host, and gives
                        the app every path of that host.
                      maxLength: 512
                      type: string
                      x-kubernetes-validations:
                      - message: 'must be like /shop/cart or /shop/{id}: a slash before
                          each segment, and only letters, digits and ._~:@+=,- outside
                          parameters'
                        rule: self == '/' || self.matches('^(/([A-Za-z0-9._~:@+=,-]|[{][!-~]*[}])+)+/?$')
                      - message: must have no . or .. segment
                        rule: '!self.matches(''/[.][.]?(/|$)'')'
                    prefix:
                      description: Prefix makes the route also match every path below
                        path. The handler sees the whole path of the request.
                      type: boolean
                    stripPrefix:
                      description: StripPrefix removes the route's path from the start
                        of the path that the handler sees. It applies only with prefix.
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
                            ValueFrom takes the value from a Secret, a ConfigMap or a field of the pod. When the Secret or ConfigMap changes,
                            the app gets new pods and loses no calls.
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
                            fieldRef:
                              description: FieldRef selects a field of the pod. A
                                build's variables cannot have one.
                              properties:
                                apiVersion:
                                  description: APIVersion is that of the pod.
                                  enum:
                                  - v1
                                  type: string
                                fieldPath:
                                  description: |-
                                    FieldPath is metadata.name, metadata.namespace, metadata.uid, metadata.labels['KEY'], metadata.annotations['KEY'],
                                    spec.nodeName, spec.serviceAccountName, status.hostIP, status.hostIPs, status.podIP or status.podIPs.
                                  maxLength: 350
                                  type: string
                              required:
                              - fieldPath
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
                          - message: set exactly one of secretKeyRef, configMapKeyRef
                              and fieldRef
                            rule: '[has(self.secretKeyRef), has(self.configMapKeyRef),
                              has(self.fieldRef)].exists_one(set, set)'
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
              canary:
                description: |-
                  Canary gives a new revision only part of the traffic at first. Without a canary, the new revision gets all traffic
                  as soon as it is verified.
                properties:
                  analysis:
                    description: |-
                      Analysis compares the candidate with the stable revision on live traffic, and rolls the candidate back if it is
                      worse.
                    properties:
                      enabled:
                        description: Enabled turns analysis on or off. It is true
                          by default.
                        type: boolean
                      errorTolerance:
                        description: |-
                          ErrorTolerance is how much the candidate's rate of 5xx responses may exceed the stable revision's. The default is
                          0.1%.
                        maxLength: 8
                        type: string
                        x-kubernetes-validations:
                        - message: must be from 0% to 100%, with the percent sign,
                            such as 0.5%
                          rule: self.matches('^(100|[0-9]{1,2}([.][0-9]+)?)%$')
                      latency:
                        description: Latency defines when the candidate counts as
                          too slow.
                        properties:
                          factor:
                            description: Factor is how many times as long as the stable
                              revision the candidate may take to answer. The default
                              is 2.
                            format: int32
                            maximum: 1000
                            minimum: 1
                            type: integer
                          floor:
                            description: |-
                              Floor is the duration below which a call never counts as slow. The default is 100ms. The routers measure only up to
                              10s, so a higher floor turns the latency test off.
                            maxLength: 32
                            type: string
                            x-kubernetes-validations:
                            - message: must be a number with a unit (ms, s, m, h or
                                d), such as 90s, 1h30m or 7d
                              rule: self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$')
                          tolerance:
                            description: Tolerance is the share of the candidate's
                              calls that may be slower than factor and floor allow.
                              The default is 5%.
                            maxLength: 8
                            type: string
                            x-kubernetes-validations:
                            - message: must be from 0% to 100%, with the percent sign,
                                such as 0.5%
                              rule: self.matches('^(100|[0-9]{1,2}([.][0-9]+)?)%$')
                        type: object
                      minCalls:
                        description: |-
                          MinCalls is how many calls the candidate must answer before it can get the verdict NoWorse. The default is 50. The
                          candidate can get the verdict Worse after fewer calls.
                        format: int32
                        minimum: 1
                        type: integer
                      onTooLittleData:
                        description: |-
                          OnTooLittleData says what happens when a step's pause ends and there were too few calls for a verdict. Proceed, the
                          default, goes on to the next step. Hold waits for more calls.
                        enum:
                        - Proceed
                        - Hold
                        type: string
                    type: object
                  mirror:
                    description: |-
                      Mirror first tries the candidate on copies of real calls, whose answers no caller gets. With neither weight nor
                      steps, a candidate that passes gets all traffic.
                    properties:
                      calls:
                        description: Calls is how many calls are compared. The default
                          is 100.
                        format: int32
                        maximum: 1000000
                        minimum: 1
                        type: integer
                      compare:
                        description: Compare is Status, the default, or Body. With
                          Body, status.mirror also says where the two answers differ.
                        enum:
                        - Status
                        - Body
                        type: string
                      ignore:
                        description: Ignore lists the JSON paths of fields that differ
                          anyway, such as $.generatedAt or $.items[*].id.
                        items:
                          maxLength: 200
                          type: string
                          x-kubernetes-validations:
                          - message: must be a path such as $.items[*].id or $["a
                              key"], with * for any key or index
                            rule: self != '' && self != '$' && self.matches(r'^[\pL\pN_$@:-]*([.][\pL\pN_$@:-]+|[.][*]|\[[*]\]|\["([^"\\\n]|\\["\\])*"\])*$')
                        maxItems: 32
                        type: array
                        x-kubernetes-list-type: atomic
                      methods:
                        description: Methods are those of the calls that are copied.
                          The default is GET and HEAD.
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
                        maxItems: 9
                        minItems: 1
                        type: array
                        x-kubernetes-list-type: set
                      timeout:
                        description: |-
                          Timeout is how long the mirror waits for that many calls. The default is 2m. After that,
                          analysis.onTooLittleData says whether the rollout goes on.
                        maxLength: 32
                        type: string
                        x-kubernetes-validations:
                        - message: must be a number with a unit (ms, s, m, h or d),
                            such as 90s, 1h30m or 7d
                          rule: self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$')
                    type: object
                    x-kubernetes-validations:
                    - message: 'ignore needs compare: Body'
                      rule: '!has(self.ignore) || has(self.compare) && self.compare
                        == ''Body'''
                  preview:
                    description: Preview adds an unguessable path that reaches only
                      the candidate. The path is shown in status.candidate.previewPath.
                    type: boolean
                  steps:
                    description: Steps are the stages of the canary, in order. The
                      candidate is promoted after the last step.
                    items:
                      description: CanaryStep is one stage of a canary.
                      properties:
                        pause:
                          description: Pause is how long the step lasts. A step without
                            a pause lasts until you promote the candidate.
                          maxLength: 32
                          type: string
                          x-kubernetes-validations:
                          - message: must be a number with a unit (ms, s, m, h or
                              d), such as 90s, 1h30m or 7d
                            rule: self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$')
                        weight:
                          description: Weight is the percentage of traffic that the
                            candidate gets during this step. At 100, the candidate
                            is promoted.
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
                    description: |-
                      Weight is the percentage of traffic that the candidate gets until you change this field. At 0, the candidate is
                      verified but gets no traffic. At 100, it is promoted.
                    format: int32
                    maximum: 100
                    minimum: 0
                    type: integer
                type: object
                x-kubernetes-validations:
                - message: set exactly one of weight and steps, or only a mirror
                  rule: has(self.weight) != has(self.steps) || has(self.mirror) &&
                    !has(self.weight)
              checks:
                description: Checks are test requests that the revision in this spec
                  must answer correctly before it gets any traffic.
                items:
                  description: Check is a test request that a revision must answer
                    correctly before it gets traffic.
                  properties:
                    body:
                      description: Body is the request body. It is sent as text/plain
                        unless headers sets another Content-Type.
                      maxLength: 65536
                      type: string
                    expect:
                      description: Expect describes the response that passes the check.
                        By default, any status from 200 to 299 passes.
                      properties:
                        bodyContains:
                          description: BodyContains is text that must occur in the
                            first MiB of the response body.
                          maxLength: 4096
                          type: string
                        status:
                          description: Status is the status code that the response
                            must have.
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
                      description: Method is the HTTP method. The default is GET,
                        or POST if there is a body.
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
                      description: Path is the path that the app sees. The default
                        is /.
                      maxLength: 512
                      type: string
                      x-kubernetes-validations:
                      - message: must be a path such as /health; put a query in the
                          field query
                        rule: self.matches('^/[!-~]*$') && !self.matches('[?#]')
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
                description: |-
                  Code is the app's source code. Any change to it starts a rollout, even if version stays the same. An app
                  with a server needs no code.
                properties:
                  archive:
                    description: Archive takes the files from a zip or tar.gz file
                      at a URL.
                    properties:
                      secretRef:
                        description: |-
                          SecretRef names a Secret with credentials for the download. The Secret has either the key token, which is sent as a
                          bearer token, or the keys username and password. The credentials are sent only to the URL's own host.
                        properties:
                          name:
                            description: Name is the name of a Secret in the app's
                              namespace.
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
                        description: URL is the address of the archive. Changing only
                          the URL does not start a rollout.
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
                      the ConfigMap starts a rollout.
                    properties:
                      items:
                        description: |-
                          Items selects keys of the ConfigMap and gives each a file path. Without items, every key becomes a file of that
                          name.
                        items:
                          description: KeyToPath maps one key of a ConfigMap to the
                            path of a source file.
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
                        description: Name is the name of a ConfigMap in the app's
                          namespace.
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
                      the text of each file.
                    maxProperties: 512
                    minProperties: 1
                    type: object
                  inline:
                    description: Inline is the text of the app's only source file.
                    maxLength: 1048576
                    minLength: 1
                    type: string
                type: object
                x-kubernetes-validations:
                - message: set exactly one of inline, files, configMapRef and archive
                  rule: '[has(self.inline), has(self.files), has(self.configMapRef),
                    has(self.archive)].exists_one(set, set)'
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
                        ValueFrom takes the value from a Secret, a ConfigMap or a field of the pod. When the Secret or ConfigMap changes,
                        the app gets new pods and loses no calls.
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
                        fieldRef:
                          description: FieldRef selects a field of the pod. A build's
                            variables cannot have one.
                          properties:
                            apiVersion:
                              description: APIVersion is that of the pod.
                              enum:
                              - v1
                              type: string
                            fieldPath:
                              description: |-
                                FieldPath is metadata.name, metadata.namespace, metadata.uid, metadata.labels['KEY'], metadata.annotations['KEY'],
                                spec.nodeName, spec.serviceAccountName, status.hostIP, status.hostIPs, status.podIP or status.podIPs.
                              maxLength: 350
                              type: string
                          required:
                          - fieldPath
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
                      - message: set exactly one of secretKeyRef, configMapKeyRef
                          and fieldRef
                        rule: '[has(self.secretKeyRef), has(self.configMapKeyRef),
                          has(self.fieldRef)].exists_one(set, set)'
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
              language:
                description: |-
                  Language is python, nodejs, go, php, ruby or perl, in any letter case. The aliases node, javascript and golang also
                  work. The administrator can add variants, such as python-ml. An app with a server and its own runtime.image needs
                  no language.
                maxLength: 63
                minLength: 1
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
              pinnedRevision:
                description: PinnedRevision is the name of a FunctionRevision that
                  gets all traffic, regardless of the code in this spec.
                maxLength: 72
                type: string
              pod:
                description: Pod controls the scheduling, metadata, user and volumes
                  of the app's pods.
                properties:
                  affinity:
                    description: |-
                      Affinity is as in a pod, but its terms cannot name other namespaces. Unless it has a podAntiAffinity, the app's
                      pods prefer different nodes and zones.
                    properties:
                      nodeAffinity:
                        description: Describes node affinity scheduling rules for
                          the pod.
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            description: |-
                              The scheduler will prefer to schedule pods to nodes that satisfy
                              the affinity expressions specified by this field, but it may choose
                              a node that violates one or more of the expressions. The node that is
                              most preferred is the one with the greatest sum of weights, i.e.
                              for each node that meets all of the scheduling requirements (resource
                              request, requiredDuringScheduling affinity expressions, etc.),
                              compute a sum by iterating through the elements of this field and adding
                              "weight" to the sum if the node matches the corresponding matchExpressions; the
                              node(s) with the highest sum are the most preferred.
                            items:
                              description: |-
                                An empty preferred scheduling term matches all objects with implicit weight 0
                                (i.e. it's a no-op). A null preferred scheduling term matches no objects (i.e. is also a no-op).
                              properties:
                                preference:
                                  description: A node selector term, associated with
                                    the corresponding weight.
                                  properties:
                                    matchExpressions:
                                      description: A list of node selector requirements
                                        by node's labels.
                                      items:
                                        description: |-
                                          A node selector requirement is a selector that contains values, a key, and an operator
                                          that relates the key and values.
                                        properties:
                                          key:
                                            description: The label key that the selector
                                              applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              Represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                            type: string
                                          values:
                                            description: |-
                                              An array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty. If the operator is Gt or Lt, the values
                                              array must have a single element, which will be interpreted as an integer.
                                              This array is replaced during a strategic merge patch.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchFields:
                                      description: A list of node selector requirements
                                        by node's fields.
                                      items:
                                        description: |-
                                          A node selector requirement is a selector that contains values, a key, and an operator
                                          that relates the key and values.
                                        properties:
                                          key:
                                            description: The label key that the selector
                                              applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              Represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                            type: string
                                          values:
                                            description: |-
                                              An array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty. If the operator is Gt or Lt, the values
                                              array must have a single element, which will be interpreted as an integer.
                                              This array is replaced during a strategic merge patch.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                  x-kubernetes-map-type: atomic
                                weight:
                                  description: Weight associated with matching the
                                    corresponding nodeSelectorTerm, in the range 1-100.
                                  format: int32
                                  type: integer
                              required:
                              - preference
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            description: |-
                              If the affinity requirements specified by this field are not met at
                              scheduling time, the pod will not be scheduled onto the node.
                              If the affinity requirements specified by this field cease to be met
                              at some point during pod execution (e.g. due to an update), the system
                              may or may not try to eventually evict the pod from its node.
                            properties:
                              nodeSelectorTerms:
                                description: Required. A list of node selector terms.
                                  The terms are ORed.
                                items:
                                  description: |-
                                    A null or empty node selector term matches no objects. The requirements of
                                    them are ANDed.
                                    The TopologySelectorTerm type implements a subset of the NodeSelectorTerm.
                                  properties:
                                    matchExpressions:
                                      description: A list of node selector requirements
                                        by node's labels.
                                      items:
                                        description: |-
                                          A node selector requirement is a selector that contains values, a key, and an operator
                                          that relates the key and values.
                                        properties:
                                          key:
                                            description: The label key that the selector
                                              applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              Represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                            type: string
                                          values:
                                            description: |-
                                              An array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty. If the operator is Gt or Lt, the values
                                              array must have a single element, which will be interpreted as an integer.
                                              This array is replaced during a strategic merge patch.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchFields:
                                      description: A list of node selector requirements
                                        by node's fields.
                                      items:
                                        description: |-
                                          A node selector requirement is a selector that contains values, a key, and an operator
                                          that relates the key and values.
                                        properties:
                                          key:
                                            description: The label key that the selector
                                              applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              Represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                            type: string
                                          values:
                                            description: |-
                                              An array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty. If the operator is Gt or Lt, the values
                                              array must have a single element, which will be interpreted as an integer.
                                              This array is replaced during a strategic merge patch.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                  x-kubernetes-map-type: atomic
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - nodeSelectorTerms
                            type: object
                            x-kubernetes-map-type: atomic
                        type: object
                      podAffinity:
                        description: Describes pod affinity scheduling rules (e.g.
                          co-locate this pod in the same node, zone, etc. as some
                          other pod(s)).
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            description: |-
                              The scheduler will prefer to schedule pods to nodes that satisfy
                              the affinity expressions specified by this field, but it may choose
                              a node that violates one or more of the expressions. The node that is
                              most preferred is the one with the greatest sum of weights, i.e.
                              for each node that meets all of the scheduling requirements (resource
                              request, requiredDuringScheduling affinity expressions, etc.),
                              compute a sum by iterating through the elements of this field and adding
                              "weight" to the sum if the node has pods which matches the corresponding podAffinityTerm; the
                              node(s) with the highest sum are the most preferred.
                            items:
                              description: The weights of all of the matched WeightedPodAffinityTerm
                                fields are added per-node to find the most preferred
                                node(s)
                              properties:
                                podAffinityTerm:
                                  description: Required. A pod affinity term, associated
                                    with the corresponding weight.
                                  properties:
                                    labelSelector:
                                      description: |-
                                        A label query over a set of resources, in this case pods.
                                        If it's null, this PodAffinityTerm matches with no Pods.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  operator represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: |-
                                                  values is an array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. This array is replaced during a strategic
                                                  merge patch.
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          description: |-
                                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      description: |-
                                        MatchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration. The keys are used to lookup values from the
                                        incoming pod labels, those key-value labels are merged with `labelSelector` as `key in (value)`
                                        to select the group of existing pods which pods will be taken into consideration
                                        for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                        pod labels will be ignored. The default value is empty.
                                        The same key is forbidden to exist in both matchLabelKeys and labelSelector.
                                        Also, matchLabelKeys cannot be set when labelSelector isn't set.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      description: |-
                                        MismatchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration. The keys are used to lookup values from the
                                        incoming pod labels, those key-value labels are merged with `labelSelector` as `key notin (value)`
                                        to select the group of existing pods which pods will be taken into consideration
                                        for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                        pod labels will be ignored. The default value is empty.
                                        The same key is forbidden to exist in both mismatchLabelKeys and labelSelector.
                                        Also, mismatchLabelKeys cannot be set when labelSelector isn't set.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      description: |-
                                        A label query over the set of namespaces that the term applies to.
                                        The term is applied to the union of the namespaces selected by this field
                                        and the ones listed in the namespaces field.
                                        null selector and null or empty namespaces list means "this pod's namespace".
                                        An empty selector ({}) matches all namespaces.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  operator represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: |-
                                                  values is an array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. This array is replaced during a strategic
                                                  merge patch.
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          description: |-
                                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      description: |-
                                        namespaces specifies a static list of namespace names that the term applies to.
                                        The term is applied to the union of the namespaces listed in this field
                                        and the ones selected by namespaceSelector.
                                        null or empty namespaces list and null namespaceSelector means "this pod's namespace".
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      description: |-
                                        This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                        the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                        whose value of the label with key topologyKey matches that of any node on which any of the
                                        selected pods is running.
                                        Empty topologyKey is not allowed.
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                weight:
                                  description: |-
                                    weight associated with matching the corresponding podAffinityTerm,
                                    in the range 1-100.
                                  format: int32
                                  type: integer
                              required:
                              - podAffinityTerm
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            description: |-
                              If the affinity requirements specified by this field are not met at
                              scheduling time, the pod will not be scheduled onto the node.
                              If the affinity requirements specified by this field cease to be met
                              at some point during pod execution (e.g. due to a pod label update), the
                              system may or may not try to eventually evict the pod from its node.
                              When there are multiple elements, the lists of nodes corresponding to each
                              podAffinityTerm are intersected, i.e. all terms must be satisfied.
                            items:
                              description: |-
                                Defines a set of pods (namely those matching the labelSelector
                                relative to the given namespace(s)) that this pod should be
                                co-located (affinity) or not co-located (anti-affinity) with,
                                where co-located is defined as running on a node whose value of
                                the label with key <topologyKey> matches that of any node on which
                                a pod of the set of pods is running
                              properties:
                                labelSelector:
                                  description: |-
                                    A label query over a set of resources, in this case pods.
                                    If it's null, this PodAffinityTerm matches with no Pods.
                                  properties:
                                    matchExpressions:
                                      description: matchExpressions is a list of label
                                        selector requirements. The requirements are
                                        ANDed.
                                      items:
                                        description: |-
                                          A label selector requirement is a selector that contains values, a key, and an operator that
                                          relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that
                                              the selector applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              operator represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists and DoesNotExist.
                                            type: string
                                          values:
                                            description: |-
                                              values is an array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty. This array is replaced during a strategic
                                              merge patch.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      description: |-
                                        matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                        map is equivalent to an element of matchExpressions, whose key field is "key", the
                                        operator is "In", and the values array contains only "value". The requirements are ANDed.
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                matchLabelKeys:
                                  description: |-
                                    MatchLabelKeys is a set of pod label keys to select which pods will
                                    be taken into consideration. The keys are used to lookup values from the
                                    incoming pod labels, those key-value labels are merged with `labelSelector` as `key in (value)`
                                    to select the group of existing pods which pods will be taken into consideration
                                    for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                    pod labels will be ignored. The default value is empty.
                                    The same key is forbidden to exist in both matchLabelKeys and labelSelector.
                                    Also, matchLabelKeys cannot be set when labelSelector isn't set.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                mismatchLabelKeys:
                                  description: |-
                                    MismatchLabelKeys is a set of pod label keys to select which pods will
                                    be taken into consideration. The keys are used to lookup values from the
                                    incoming pod labels, those key-value labels are merged with `labelSelector` as `key notin (value)`
                                    to select the group of existing pods which pods will be taken into consideration
                                    for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                    pod labels will be ignored. The default value is empty.
                                    The same key is forbidden to exist in both mismatchLabelKeys and labelSelector.
                                    Also, mismatchLabelKeys cannot be set when labelSelector isn't set.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                namespaceSelector:
                                  description: |-
                                    A label query over the set of namespaces that the term applies to.
                                    The term is applied to the union of the namespaces selected by this field
                                    and the ones listed in the namespaces field.
                                    null selector and null or empty namespaces list means "this pod's namespace".
                                    An empty selector ({}) matches all namespaces.
                                  properties:
                                    matchExpressions:
                                      description: matchExpressions is a list of label
                                        selector requirements. The requirements are
                                        ANDed.
                                      items:
                                        description: |-
                                          A label selector requirement is a selector that contains values, a key, and an operator that
                                          relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that
                                              the selector applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              operator represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists and DoesNotExist.
                                            type: string
                                          values:
                                            description: |-
                                              values is an array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty. This array is replaced during a strategic
                                              merge patch.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      description: |-
                                        matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                        map is equivalent to an element of matchExpressions, whose key field is "key", the
                                        operator is "In", and the values array contains only "value". The requirements are ANDed.
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                namespaces:
                                  description: |-
                                    namespaces specifies a static list of namespace names that the term applies to.
                                    The term is applied to the union of the namespaces listed in this field
                                    and the ones selected by namespaceSelector.
                                    null or empty namespaces list and null namespaceSelector means "this pod's namespace".
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                topologyKey:
                                  description: |-
                                    This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                    the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                    whose value of the label with key topologyKey matches that of any node on which any of the
                                    selected pods is running.
                                    Empty topologyKey is not allowed.
                                  type: string
                              required:
                              - topologyKey
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      podAntiAffinity:
                        description: Describes pod anti-affinity scheduling rules
                          (e.g. avoid putting this pod in the same node, zone, etc.
                          as some other pod(s)).
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            description: |-
                              The scheduler will prefer to schedule pods to nodes that satisfy
                              the anti-affinity expressions specified by this field, but it may choose
                              a node that violates one or more of the expressions. The node that is
                              most preferred is the one with the greatest sum of weights, i.e.
                              for each node that meets all of the scheduling requirements (resource
                              request, requiredDuringScheduling anti-affinity expressions, etc.),
                              compute a sum by iterating through the elements of this field and subtracting
                              "weight" from the sum if the node has pods which matches the corresponding podAffinityTerm; the
                              node(s) with the highest sum are the most preferred.
                            items:
                              description: The weights of all of the matched WeightedPodAffinityTerm
                                fields are added per-node to find the most preferred
                                node(s)
                              properties:
                                podAffinityTerm:
                                  description: Required. A pod affinity term, associated
                                    with the corresponding weight.
                                  properties:
                                    labelSelector:
                                      description: |-
                                        A label query over a set of resources, in this case pods.
                                        If it's null, this PodAffinityTerm matches with no Pods.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  operator represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: |-
                                                  values is an array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. This array is replaced during a strategic
                                                  merge patch.
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          description: |-
                                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      description: |-
                                        MatchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration. The keys are used to lookup values from the
                                        incoming pod labels, those key-value labels are merged with `labelSelector` as `key in (value)`
                                        to select the group of existing pods which pods will be taken into consideration
                                        for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                        pod labels will be ignored. The default value is empty.
                                        The same key is forbidden to exist in both matchLabelKeys and labelSelector.
                                        Also, matchLabelKeys cannot be set when labelSelector isn't set.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      description: |-
                                        MismatchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration. The keys are used to lookup values from the
                                        incoming pod labels, those key-value labels are merged with `labelSelector` as `key notin (value)`
                                        to select the group of existing pods which pods will be taken into consideration
                                        for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                        pod labels will be ignored. The default value is empty.
                                        The same key is forbidden to exist in both mismatchLabelKeys and labelSelector.
                                        Also, mismatchLabelKeys cannot be set when labelSelector isn't set.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      description: |-
                                        A label query over the set of namespaces that the term applies to.
                                        The term is applied to the union of the namespaces selected by this field
                                        and the ones listed in the namespaces field.
                                        null selector and null or empty namespaces list means "this pod's namespace".
                                        An empty selector ({}) matches all namespaces.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  operator represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: |-
                                                  values is an array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty. This array is replaced during a strategic
                                                  merge patch.
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          description: |-
                                            matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                            map is equivalent to an element of matchExpressions, whose key field is "key", the
                                            operator is "In", and the values array contains only "value". The requirements are ANDed.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      description: |-
                                        namespaces specifies a static list of namespace names that the term applies to.
                                        The term is applied to the union of the namespaces listed in this field
                                        and the ones selected by namespaceSelector.
                                        null or empty namespaces list and null namespaceSelector means "this pod's namespace".
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      description: |-
                                        This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                        the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                        whose value of the label with key topologyKey matches that of any node on which any of the
                                        selected pods is running.
                                        Empty topologyKey is not allowed.
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                weight:
                                  description: |-
                                    weight associated with matching the corresponding podAffinityTerm,
                                    in the range 1-100.
                                  format: int32
                                  type: integer
                              required:
                              - podAffinityTerm
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            description: |-
                              If the anti-affinity requirements specified by this field are not met at
                              scheduling time, the pod will not be scheduled onto the node.
                              If the anti-affinity requirements specified by this field cease to be met
                              at some point during pod execution (e.g. due to a pod label update), the
                              system may or may not try to eventually evict the pod from its node.
                              When there are multiple elements, the lists of nodes corresponding to each
                              podAffinityTerm are intersected, i.e. all terms must be satisfied.
                            items:
                              description: |-
                                Defines a set of pods (namely those matching the labelSelector
                                relative to the given namespace(s)) that this pod should be
                                co-located (affinity) or not co-located (anti-affinity) with,
                                where co-located is defined as running on a node whose value of
                                the label with key <topologyKey> matches that of any node on which
                                a pod of the set of pods is running
                              properties:
                                labelSelector:
                                  description: |-
                                    A label query over a set of resources, in this case pods.
                                    If it's null, this PodAffinityTerm matches with no Pods.
                                  properties:
                                    matchExpressions:
                                      description: matchExpressions is a list of label
                                        selector requirements. The requirements are
                                        ANDed.
                                      items:
                                        description: |-
                                          A label selector requirement is a selector that contains values, a key, and an operator that
                                          relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that
                                              the selector applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              operator represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists and DoesNotExist.
                                            type: string
                                          values:
                                            description: |-
                                              values is an array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty. This array is replaced during a strategic
                                              merge patch.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      description: |-
                                        matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                        map is equivalent to an element of matchExpressions, whose key field is "key", the
                                        operator is "In", and the values array contains only "value". The requirements are ANDed.
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                matchLabelKeys:
                                  description: |-
                                    MatchLabelKeys is a set of pod label keys to select which pods will
                                    be taken into consideration. The keys are used to lookup values from the
                                    incoming pod labels, those key-value labels are merged with `labelSelector` as `key in (value)`
                                    to select the group of existing pods which pods will be taken into consideration
                                    for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                    pod labels will be ignored. The default value is empty.
                                    The same key is forbidden to exist in both matchLabelKeys and labelSelector.
                                    Also, matchLabelKeys cannot be set when labelSelector isn't set.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                mismatchLabelKeys:
                                  description: |-
                                    MismatchLabelKeys is a set of pod label keys to select which pods will
                                    be taken into consideration. The keys are used to lookup values from the
                                    incoming pod labels, those key-value labels are merged with `labelSelector` as `key notin (value)`
                                    to select the group of existing pods which pods will be taken into consideration
                                    for the incoming pod's pod (anti) affinity. Keys that don't exist in the incoming
                                    pod labels will be ignored. The default value is empty.
                                    The same key is forbidden to exist in both mismatchLabelKeys and labelSelector.
                                    Also, mismatchLabelKeys cannot be set when labelSelector isn't set.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                namespaceSelector:
                                  description: |-
                                    A label query over the set of namespaces that the term applies to.
                                    The term is applied to the union of the namespaces selected by this field
                                    and the ones listed in the namespaces field.
                                    null selector and null or empty namespaces list means "this pod's namespace".
                                    An empty selector ({}) matches all namespaces.
                                  properties:
                                    matchExpressions:
                                      description: matchExpressions is a list of label
                                        selector requirements. The requirements are
                                        ANDed.
                                      items:
                                        description: |-
                                          A label selector requirement is a selector that contains values, a key, and an operator that
                                          relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that
                                              the selector applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              operator represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists and DoesNotExist.
                                            type: string
                                          values:
                                            description: |-
                                              values is an array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty. This array is replaced during a strategic
                                              merge patch.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      description: |-
                                        matchLabels is a map of {key,value} pairs. A single {key,value} in the matchLabels
                                        map is equivalent to an element of matchExpressions, whose key field is "key", the
                                        operator is "In", and the values array contains only "value". The requirements are ANDed.
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                namespaces:
                                  description: |-
                                    namespaces specifies a static list of namespace names that the term applies to.
                                    The term is applied to the union of the namespaces listed in this field
                                    and the ones selected by namespaceSelector.
                                    null or empty namespaces list and null namespaceSelector means "this pod's namespace".
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                topologyKey:
                                  description: |-
                                    This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                    the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                    whose value of the label with key topologyKey matches that of any node on which any of the
                                    selected pods is running.
                                    Empty topologyKey is not allowed.
                                  type: string
                              required:
                              - topologyKey
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                    type: object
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
                  labels:
                    additionalProperties:
                      description: LabelValue is the value of a label.
                      maxLength: 63
                      pattern: ^([A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?)?$
                      type: string
                    description: Labels are added to the pods that run the code. They
                      cannot be labels that Fission or the operator selects on.
                    maxProperties: 32
                    type: object
                  nodeSelector:
                    additionalProperties:
                      description: LabelValue is the value of a label.
                      maxLength: 63
                      pattern: ^([A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?)?$
                      type: string
                    description: NodeSelector holds labels that the node must have.
                    maxProperties: 32
                    type: object
                  priorityClassName:
                    description: PriorityClassName names a PriorityClass. The administrator
                      must allow it.
                    maxLength: 253
                    pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                    type: string
                  runtimeClassName:
                    description: RuntimeClassName names a RuntimeClass. The administrator
                      must allow it.
                    maxLength: 253
                    pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                    type: string
                  securityContext:
                    description: SecurityContext sets the user that the code runs
                      as, and what it may write.
                    properties:
                      fsGroup:
                        description: FSGroup is the group that owns the volumes, and
                          that the user is added to.
                        format: int64
                        maximum: 2147483647
                        minimum: 0
                        type: integer
                      readOnlyRootFilesystem:
                        description: ReadOnlyRootFilesystem keeps the code from writing
                          to its image. It can still write to /tmp.
                        type: boolean
                      runAsGroup:
                        description: RunAsGroup is the id of the user's group.
                        format: int64
                        maximum: 2147483647
                        minimum: 0
                        type: integer
                      runAsNonRoot:
                        description: RunAsNonRoot runs the code as a user other than
                          root, which is 65532 unless runAsUser or the platform names
                          one.
                        type: boolean
                      runAsUser:
                        description: RunAsUser is the user's id.
                        format: int64
                        maximum: 2147483647
                        minimum: 1
                        type: integer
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
                  volumeMounts:
                    description: VolumeMounts say where the code finds the volumes.
                    items:
                      description: VolumeMount puts one of the app's volumes into
                        the container that runs the code.
                      properties:
                        mountPath:
                          description: MountPath is the absolute path at which the
                            code finds the volume.
                          maxLength: 1024
                          type: string
                        name:
                          description: Name is the name of an entry of volumes. Each
                            volume can be mounted once.
                          maxLength: 63
                          type: string
                        readOnly:
                          description: ReadOnly keeps the code from writing to the
                            volume.
                          type: boolean
                        subPath:
                          description: SubPath mounts only this file or folder of
                            the volume.
                          maxLength: 1024
                          type: string
                      required:
                      - mountPath
                      - name
                      type: object
                    maxItems: 16
                    type: array
                    x-kubernetes-list-map-keys:
                    - mountPath
                    x-kubernetes-list-type: map
                  volumes:
                    description: Volumes are the pods' volumes. A build does not get
                      them.
                    items:
                      description: Volume is a volume of the app's pods. It has exactly
                        one source.
                      properties:
                        configMap:
                          description: ConfigMap is as in a pod. When the ConfigMap
                            changes, the app gets new pods and loses no calls.
                          properties:
                            defaultMode:
                              description: |-
                                defaultMode is optional: mode bits used to set permissions on created files by default.
                                Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                Defaults to 0644.
                                Directories within the path are not affected by this setting.
                                This might be in conflict with other options that affect the file
                                mode, like fsGroup, and the result can be other mode bits set.
                              format: int32
                              type: integer
                            items:
                              description: |-
                                items if unspecified, each key-value pair in the Data field of the referenced
                                ConfigMap will be projected into the volume as a file whose name is the
                                key and content is the value. If specified, the listed keys will be
                                projected into the specified paths, and unlisted keys will not be
                                present. If a key is specified which is not present in the ConfigMap,
                                the volume setup will error unless it is marked optional. Paths must be
                                relative and may not contain the '..' path or start with '..'.
                              items:
                                description: Maps a string key to a path within a
                                  volume.
                                properties:
                                  key:
                                    description: key is the key to project.
                                    type: string
                                  mode:
                                    description: |-
                                      mode is Optional: mode bits used to set permissions on this file.
                                      Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                      YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                      If not specified, the volume defaultMode will be used.
                                      This might be in conflict with other options that affect the file
                                      mode, like fsGroup, and the result can be other mode bits set.
                                    format: int32
                                    type: integer
                                  path:
                                    description: |-
                                      path is the relative path of the file to map the key to.
                                      May not be an absolute path.
                                      May not contain the path element '..'.
                                      May not start with the string '..'.
                                    type: string
                                required:
                                - key
                                - path
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            name:
                              default: ""
                              description: |-
                                Name of the referent.
                                This field is effectively required, but due to backwards compatibility is
                                allowed to be empty. Instances of this type with an empty value here are
                                almost certainly wrong.
                                More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                              type: string
                            optional:
                              description: optional specify whether the ConfigMap
                                or its keys must be defined
                              type: boolean
                          type: object
                          x-kubernetes-map-type: atomic
                        csi:
                          description: CSI is as in a pod. The administrator must
                            allow its driver.
                          properties:
                            driver:
                              description: |-
                                driver is the name of the CSI driver that handles this volume.
                                Consult with your admin for the correct name as registered in the cluster.
                              type: string
                            fsType:
                              description: |-
                                fsType to mount. Ex. "ext4", "xfs", "ntfs".
                                If not provided, the empty value is passed to the associated CSI driver
                                which will determine the default filesystem to apply.
                              type: string
                            nodePublishSecretRef:
                              description: |-
                                nodePublishSecretRef is a reference to the secret object containing
                                sensitive information to pass to the CSI driver to complete the CSI
                                NodePublishVolume and NodeUnpublishVolume calls.
                                This field is optional, and  may be empty if no secret is required. If the
                                secret object contains more than one secret, all secret references are passed.
                              properties:
                                name:
                                  default: ""
                                  description: |-
                                    Name of the referent.
                                    This field is effectively required, but due to backwards compatibility is
                                    allowed to be empty. Instances of this type with an empty value here are
                                    almost certainly wrong.
                                    More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                  type: string
                              type: object
                              x-kubernetes-map-type: atomic
                            readOnly:
                              description: |-
                                readOnly specifies a read-only configuration for the volume.
                                Defaults to false (read/write).
                              type: boolean
                            volumeAttributes:
                              additionalProperties:
                                type: string
                              description: |-
                                volumeAttributes stores driver-specific properties that are passed to the CSI
                                driver. Consult your driver's documentation for supported values.
                              type: object
                          required:
                          - driver
                          type: object
                        emptyDir:
                          description: EmptyDir is as in a pod.
                          properties:
                            medium:
                              description: |-
                                medium represents what type of storage medium should back this directory.
                                The default is "" which means to use the node's default medium.
                                Must be an empty string (default) or Memory.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#emptydir
                              type: string
                            sizeLimit:
                              anyOf:
                              - type: integer
                              - type: string
                              description: |-
                                sizeLimit is the total amount of local storage required for this EmptyDir volume.
                                The size limit is also applicable for memory medium.
                                The maximum usage on memory medium EmptyDir would be the minimum value between
                                the SizeLimit specified here and the sum of memory limits of all containers in a pod.
                                The default is nil which means that the limit is undefined.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#emptydir
                              pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                              x-kubernetes-int-or-string: true
                          type: object
                        hostPath:
                          description: HostPath is always refused, because it opens
                            the node to the app.
                          properties:
                            path:
                              description: |-
                                path of the directory on the host.
                                If the path is a symlink, it will follow the link to the real path.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#hostpath
                              type: string
                            type:
                              description: |-
                                type for HostPath Volume
                                Defaults to ""
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#hostpath
                              type: string
                          required:
                          - path
                          type: object
                        name:
                          description: Name is what volumeMounts call the volume.
                          maxLength: 59
                          pattern: ^[a-z0-9]([a-z0-9-]*[a-z0-9])?$
                          type: string
                        persistentVolumeClaim:
                          description: |-
                            PersistentVolumeClaim is as in a pod. An update runs two revisions at once, so the claim must be ReadWriteMany, or
                            be ReadOnlyMany and mounted read-only.
                          properties:
                            claimName:
                              description: |-
                                claimName is the name of a PersistentVolumeClaim in the same namespace as the pod using this volume.
                                More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#persistentvolumeclaims
                              type: string
                            readOnly:
                              description: |-
                                readOnly Will force the ReadOnly setting in VolumeMounts.
                                Default false.
                              type: boolean
                          required:
                          - claimName
                          type: object
                        projected:
                          description: |-
                            Projected is as in a pod. Its sources may be secret, configMap, downwardAPI and serviceAccountToken. The
                            administrator must allow a token's audience.
                          properties:
                            defaultMode:
                              description: DefaultMode holds the files' permission
                                bits.
                              format: int32
                              maximum: 511
                              minimum: 0
                              type: integer
                            sources:
                              description: Sources are what the folder holds.
                              items:
                                description: VolumeProjection is one source of a projected
                                  volume. Exactly one field is set.
                                properties:
                                  configMap:
                                    description: ConfigMap projects the keys of a
                                      ConfigMap.
                                    properties:
                                      items:
                                        description: |-
                                          items if unspecified, each key-value pair in the Data field of the referenced
                                          ConfigMap will be projected into the volume as a file whose name is the
                                          key and content is the value. If specified, the listed keys will be
                                          projected into the specified paths, and unlisted keys will not be
                                          present. If a key is specified which is not present in the ConfigMap,
                                          the volume setup will error unless it is marked optional. Paths must be
                                          relative and may not contain the '..' path or start with '..'.
                                        items:
                                          description: Maps a string key to a path
                                            within a volume.
                                          properties:
                                            key:
                                              description: key is the key to project.
                                              type: string
                                            mode:
                                              description: |-
                                                mode is Optional: mode bits used to set permissions on this file.
                                                Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                                YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                                If not specified, the volume defaultMode will be used.
                                                This might be in conflict with other options that affect the file
                                                mode, like fsGroup, and the result can be other mode bits set.
                                              format: int32
                                              type: integer
                                            path:
                                              description: |-
                                                path is the relative path of the file to map the key to.
                                                May not be an absolute path.
                                                May not contain the path element '..'.
                                                May not start with the string '..'.
                                              type: string
                                          required:
                                          - key
                                          - path
                                          type: object
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      name:
                                        default: ""
                                        description: |-
                                          Name of the referent.
                                          This field is effectively required, but due to backwards compatibility is
                                          allowed to be empty. Instances of this type with an empty value here are
                                          almost certainly wrong.
                                          More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                        type: string
                                      optional:
                                        description: optional specify whether the
                                          ConfigMap or its keys must be defined
                                        type: boolean
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  downwardAPI:
                                    description: DownwardAPI projects fields of the
                                      pod.
                                    properties:
                                      items:
                                        description: Items is a list of DownwardAPIVolume
                                          file
                                        items:
                                          description: DownwardAPIVolumeFile represents
                                            information to create the file containing
                                            the pod field
                                          properties:
                                            fieldRef:
                                              description: 'Required: Selects a field
                                                of the pod: only annotations, labels,
                                                name, namespace and uid are supported.'
                                              properties:
                                                apiVersion:
                                                  description: Version of the schema
                                                    the FieldPath is written in terms
                                                    of, defaults to "v1".
                                                  type: string
                                                fieldPath:
                                                  description: Path of the field to
                                                    select in the specified API version.
                                                  type: string
                                              required:
                                              - fieldPath
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            mode:
                                              description: |-
                                                Optional: mode bits used to set permissions on this file, must be an octal value
                                                between 0000 and 0777 or a decimal value between 0 and 511.
                                                YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                                If not specified, the volume defaultMode will be used.
                                                This might be in conflict with other options that affect the file
                                                mode, like fsGroup, and the result can be other mode bits set.
                                              format: int32
                                              type: integer
                                            path:
                                              description: 'Required: Path is  the
                                                relative path name of the file to
                                                be created. Must not be absolute or
                                                contain the ''..'' path. Must be utf-8
                                                encoded. The first item of the relative
                                                path must not start with ''..'''
                                              type: string
                                            resourceFieldRef:
                                              description: |-
                                                Selects a resource of the container: only resources limits and requests
                                                (limits.cpu, limits.memory, requests.cpu and requests.memory) are currently supported.
                                              properties:
                                                containerName:
                                                  description: 'Container name: required
                                                    for volumes, optional for env
                                                    vars'
                                                  type: string
                                                divisor:
                                                  anyOf:
                                                  - type: integer
                                                  - type: string
                                                  description: Specifies the output
                                                    format of the exposed resources,
                                                    defaults to "1"
                                                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                                  x-kubernetes-int-or-string: true
                                                resource:
                                                  description: 'Required: resource
                                                    to select'
                                                  type: string
                                              required:
                                              - resource
                                              type: object
                                              x-kubernetes-map-type: atomic
                                          required:
                                          - path
                                          type: object
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    type: object
                                  secret:
                                    description: Secret projects the keys of a Secret.
                                    properties:
                                      items:
                                        description: |-
                                          items if unspecified, each key-value pair in the Data field of the referenced
                                          Secret will be projected into the volume as a file whose name is the
                                          key and content is the value. If specified, the listed keys will be
                                          projected into the specified paths, and unlisted keys will not be
                                          present. If a key is specified which is not present in the Secret,
                                          the volume setup will error unless it is marked optional. Paths must be
                                          relative and may not contain the '..' path or start with '..'.
                                        items:
                                          description: Maps a string key to a path
                                            within a volume.
                                          properties:
                                            key:
                                              description: key is the key to project.
                                              type: string
                                            mode:
                                              description: |-
                                                mode is Optional: mode bits used to set permissions on this file.
                                                Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                                YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                                If not specified, the volume defaultMode will be used.
                                                This might be in conflict with other options that affect the file
                                                mode, like fsGroup, and the result can be other mode bits set.
                                              format: int32
                                              type: integer
                                            path:
                                              description: |-
                                                path is the relative path of the file to map the key to.
                                                May not be an absolute path.
                                                May not contain the path element '..'.
                                                May not start with the string '..'.
                                              type: string
                                          required:
                                          - key
                                          - path
                                          type: object
                                        type: array
                                        x-kubernetes-list-type: atomic
                                      name:
                                        default: ""
                                        description: |-
                                          Name of the referent.
                                          This field is effectively required, but due to backwards compatibility is
                                          allowed to be empty. Instances of this type with an empty value here are
                                          almost certainly wrong.
                                          More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                                        type: string
                                      optional:
                                        description: optional field specify whether
                                          the Secret or its key must be defined
                                        type: boolean
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  serviceAccountToken:
                                    description: ServiceAccountToken projects a token
                                      of the service account fission-fetcher, which
                                      all apps of a namespace share.
                                    properties:
                                      audience:
                                        description: |-
                                          audience is the intended audience of the token. A recipient of a token
                                          must identify itself with an identifier specified in the audience of the
                                          token, and otherwise should reject the token. The audience defaults to the
                                          identifier of the apiserver.
                                        type: string
                                      expirationSeconds:
                                        description: |-
                                          expirationSeconds is the requested duration of validity of the service
                                          account token. As the token approaches expiration, the kubelet volume
                                          plugin will proactively rotate the service account token. The kubelet will
                                          start trying to rotate the token if the token is older than 80 percent of
                                          its time to live or if the token is older than 24 hours.Defaults to 1 hour
                                          and must be at least 10 minutes.
                                        format: int64
                                        type: integer
                                      path:
                                        description: |-
                                          path is the path relative to the mount point of the file to project the
                                          token into.
                                        type: string
                                    required:
                                    - path
                                    type: object
                                type: object
                              maxItems: 16
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - sources
                          type: object
                        secret:
                          description: Secret is as in a pod. When the Secret changes,
                            the app gets new pods and loses no calls.
                          properties:
                            defaultMode:
                              description: |-
                                defaultMode is Optional: mode bits used to set permissions on created files by default.
                                Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                YAML accepts both octal and decimal values, JSON requires decimal values
                                for mode bits. Defaults to 0644.
                                Directories within the path are not affected by this setting.
                                This might be in conflict with other options that affect the file
                                mode, like fsGroup, and the result can be other mode bits set.
                              format: int32
                              type: integer
                            items:
                              description: |-
                                items If unspecified, each key-value pair in the Data field of the referenced
                                Secret will be projected into the volume as a file whose name is the
                                key and content is the value. If specified, the listed keys will be
                                projected into the specified paths, and unlisted keys will not be
                                present. If a key is specified which is not present in the Secret,
                                the volume setup will error unless it is marked optional. Paths must be
                                relative and may not contain the '..' path or start with '..'.
                              items:
                                description: Maps a string key to a path within a
                                  volume.
                                properties:
                                  key:
                                    description: key is the key to project.
                                    type: string
                                  mode:
                                    description: |-
                                      mode is Optional: mode bits used to set permissions on this file.
                                      Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                      YAML accepts both octal and decimal values, JSON requires decimal values for mode bits.
                                      If not specified, the volume defaultMode will be used.
                                      This might be in conflict with other options that affect the file
                                      mode, like fsGroup, and the result can be other mode bits set.
                                    format: int32
                                    type: integer
                                  path:
                                    description: |-
                                      path is the relative path of the file to map the key to.
                                      May not be an absolute path.
                                      May not contain the path element '..'.
                                      May not start with the string '..'.
                                    type: string
                                required:
                                - key
                                - path
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            optional:
                              description: optional field specify whether the Secret
                                or its keys must be defined
                              type: boolean
                            secretName:
                              description: |-
                                secretName is the name of the secret in the pod's namespace to use.
                                More info: https://kubernetes.io/docs/concepts/storage/volumes#secret
                              type: string
                          type: object
                      required:
                      - name
                      type: object
                    maxItems: 16
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                type: object
              progressDeadline:
                description: |-
                  ProgressDeadline is how long a revision may take to start. The default is 10m, plus the app's own loadTimeout. Time
                  does not count while the rollout is paused, or while the app is blocked by something outside it.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be longer than zero
                  rule: self.matches('[1-9]')
                - message: must be a number with a unit (ms, s, m, h or d), such as
                    90s, 1h30m or 7d
                  rule: self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h|d))+$')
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
              revisionHistoryLimit:
                description: RevisionHistoryLimit is how many retired revisions are
                  kept. The default is 10.
                format: int32
                maximum: 100
                minimum: 0
                type: integer
              route:
                description: Route defines which requests reach the app. By default,
                  the app gets every method on /<namespace>/<name>.
                properties:
                  adopt:
                    description: |-
                      Adopt names an existing HTTPTrigger in this namespace. The app takes that trigger over as soon as a revision is
                      verified. If path is not set, the trigger's own path, host and methods are the defaults.
                    maxLength: 253
                    pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                    type: string
                  cors:
                    description: CORS lets web pages from other origins call the route.
                    properties:
                      allowCredentials:
                        description: AllowCredentials lets pages send cookies. It
                          cannot be combined with the origin "*".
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
                        description: AllowMethods are the methods that pages may use.
                          The default is the route's methods.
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
                        description: AllowOrigins are the origins that may call the
                          route, such as https://shop.example.com. "*" allows all
                          origins.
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
                        description: MaxAge is how long a browser may cache the response
                          to a preflight request.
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
                    description: |-
                      Enabled turns the route on or off. It is true by default. If it is false in spec.route, the app has no public route
                      at all.
                    type: boolean
                  gateway:
                    description: Gateway makes Fission create an HTTPRoute for the
                      route, in Fission's namespace.
                    properties:
                      annotations:
                        additionalProperties:
                          description: AnnotationValue is the value of an annotation.
                          maxLength: 4096
                          type: string
                        description: Annotations are added to the HTTPRoute.
                        maxProperties: 32
                        type: object
                      hostnames:
                        description: |-
                          Hostnames are the host names of the HTTPRoute. The default is the route's host. If neither is set, the host names of
                          the listeners apply.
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
                        description: ParentRefs are the Gateways to which the HTTPRoute
                          attaches.
                        items:
                          description: ParentRef names a Gateway, or one of its listeners.
                          properties:
                            name:
                              description: Name is the name of the Gateway.
                              maxLength: 253
                              pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                              type: string
                            namespace:
                              description: Namespace is the namespace of the Gateway.
                                The default is Fission's namespace.
                              maxLength: 63
                              pattern: ^[a-z0-9]([a-z0-9-]*[a-z0-9])?$
                              type: string
                            port:
                              description: Port selects the Gateway's listeners on
                                this port.
                              format: int32
                              maximum: 65535
                              minimum: 1
                              type: integer
                            sectionName:
                              description: SectionName selects one of the Gateway's
                                listeners by name.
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
                        description: Path is the path prefix that the HTTPRoute matches.
                          The default is the route's path, up to its first parameter.
                        maxLength: 512
                        pattern: ^(/[A-Za-z0-9._~:@+=,-]+)*/?$
                        type: string
                    required:
                    - parentRefs
                    type: object
                  host:
                    description: |-
                      Host limits the route to requests with exactly this Host header, so the header must not include a port. An empty
                      host matches every request.
                    maxLength: 253
                    type: string
                    x-kubernetes-validations:
                    - message: must be a host name such as shop.example.com, with
                        no scheme, port or wildcard
                      rule: self.matches('^([A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?)?$')
                  ingress:
                    description: Ingress makes Fission create an Ingress for the route,
                      in Fission's namespace.
                    properties:
                      annotations:
                        additionalProperties:
                          description: AnnotationValue is the value of an annotation.
                          maxLength: 4096
                          type: string
                        description: Annotations are added to the Ingress. Use kubernetes.io/ingress.class
                          to select the ingress controller.
                        maxProperties: 32
                        type: object
                      host:
                        description: Host is the host of the Ingress. The default
                          is the route's host. If neither is set, the Ingress matches
                          every host.
                        maxLength: 253
                        pattern: ^([*][.])?[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?$
                        type: string
                      path:
                        description: |-
                          Path is the path of the Ingress. The default is the route's path, up to its first parameter. The ingress controller
                          decides how the path is matched.
                        maxLength: 512
                        pattern: ^/[!-~]*$
                        type: string
                      tlsSecret:
                        description: |-
                          TLSSecret names the Secret with the host's certificate. The Secret must be in Fission's namespace, because the
                          Ingress is created there.
                        maxLength: 253
                        pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                        type: string
                    type: object
                  methods:
                    description: Methods are the HTTP methods that the route accepts.
                      By default, it accepts all methods.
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
                      Path is the URL path. The default is /<namespace>/<name>. It may contain parameters, written like {id} or
                      {id:[0-9]+}. The handler gets that parameter in the header X-Fission-Params-Id. The path / needs a host, and gives
                      the app every path of that host.
                    maxLength: 512
                    type: string
                    x-kubernetes-validations:
                    - message: 'must be like /shop/cart or /shop/{id}: a slash before
                        each segment, and only letters, digits and ._~:@+=,- outside
                        parameters'
                      rule: self == '/' || self.matches('^(/([A-Za-z0-9._~:@+=,-]|[{][!-~]*[}])+)+/?$')
                    - message: must have no . or .. segment
                      rule: '!self.matches(''/[.][.]?(/|$)'')'
                  prefix:
                    description: Prefix makes the route also match every path below
                      path. The handler sees the whole path of the request.
                    type: boolean
                  stripPrefix:
                    description: StripPrefix removes the route's path from the start
                      of the path that the handler sees. It applies only with prefix.
                    type: boolean
                type: object
                x-kubernetes-validations:
                - message: set ingress or gateway, not both; an additional route can
                    have the other
                  rule: '!(has(self.ingress) && has(self.gateway))'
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
              scaling:
                description: Scaling sets the number of pods. Changing it creates
                  no new revision and loses no calls.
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
                    - message: must be a number with a unit (ms, s, m, h or d), such
                        as 90s, 1h30m or 7d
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
              schedules:
                description: Schedules call the stable revision at set times. They
                  work even if the app has no route.
                items:
                  description: Schedule makes Fission's timer call an app's stable
                    revision at set times. The request has no body.
                  properties:
                    adopt:
                      description: |-
                        Adopt names an existing TimeTrigger in this namespace. The app takes that trigger over as soon as a revision is
                        verified.
                      maxLength: 253
                      pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                      type: string
                    cron:
                      description: |-
                        Cron says when to call the app. It is a cron expression with five fields, or with six if the first is seconds. It
                        may also be a shorthand such as @hourly or @daily, or an interval such as @every 5m. Times are in the time zone of
                        Fission's timer, which is usually UTC, unless the value has a prefix such as CRON_TZ=Europe/Berlin.
                      maxLength: 256
                      minLength: 1
                      type: string
                    method:
                      description: Method is the HTTP method of the call. The default
                        is POST.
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
                      description: Path is the path that the handler sees, and may
                        include a query. The default is /.
                      maxLength: 512
                      type: string
                  required:
                  - cron
                  type: object
                maxItems: 16
                type: array
                x-kubernetes-list-type: atomic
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
              suspend:
                description: |-
                  Suspend freezes the app's route, its traffic weights and the timers of its rollout. The app keeps serving, and the
                  operator still repairs its objects and drains old pods.
                type: boolean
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
            type: object
            x-kubernetes-validations:
            - fieldPath: .language
              message: only an app with a server can leave it out
              reason: FieldValueRequired
              rule: has(self.language) || has(self.server)
            - fieldPath: .code
              message: only an app with a server can leave it out
              reason: FieldValueRequired
              rule: has(self.code) || has(self.server)
          status:
            default:
              observedGeneration: -1
            description: |-
              FunctionAppStatus is the observed state of an app. It also holds what the operator needs to resume a rollout after a
              restart.
            properties:
              additionalRoutes:
                description: AdditionalRoutes are the app's other routes, as they
                  are currently in effect.
                items:
                  description: RouteStatus is a route with its defaults filled in.
                  properties:
                    adopt:
                      description: Adopt is the name of the existing HTTPTrigger that
                        the app takes over, if there is one.
                      maxLength: 253
                      pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                      type: string
                    cors:
                      description: CORS lets web pages from other origins call the
                        route.
                      properties:
                        allowCredentials:
                          description: AllowCredentials lets pages send cookies. It
                            cannot be combined with the origin "*".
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
                          description: AllowMethods are the methods that pages may
                            use. The default is the route's methods.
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
                          description: AllowOrigins are the origins that may call
                            the route, such as https://shop.example.com. "*" allows
                            all origins.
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
                          description: MaxAge is how long a browser may cache the
                            response to a preflight request.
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
                      description: Gateway makes Fission create an HTTPRoute for the
                        route, in Fission's namespace.
                      properties:
                        annotations:
                          additionalProperties:
                            description: AnnotationValue is the value of an annotation.
                            maxLength: 4096
                            type: string
                          description: Annotations are added to the HTTPRoute.
                          maxProperties: 32
                          type: object
                        hostnames:
                          description: |-
                            Hostnames are the host names of the HTTPRoute. The default is the route's host. If neither is set, the host names of
                            the listeners apply.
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
                          description: ParentRefs are the Gateways to which the HTTPRoute
                            attaches.
                          items:
                            description: ParentRef names a Gateway, or one of its
                              listeners.
                            properties:
                              name:
                                description: Name is the name of the Gateway.
                                maxLength: 253
                                pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                                type: string
                              namespace:
                                description: Namespace is the namespace of the Gateway.
                                  The default is Fission's namespace.
                                maxLength: 63
                                pattern: ^[a-z0-9]([a-z0-9-]*[a-z0-9])?$
                                type: string
                              port:
                                description: Port selects the Gateway's listeners
                                  on this port.
                                format: int32
                                maximum: 65535
                                minimum: 1
                                type: integer
                              sectionName:
                                description: SectionName selects one of the Gateway's
                                  listeners by name.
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
                          description: Path is the path prefix that the HTTPRoute
                            matches. The default is the route's path, up to its first
                            parameter.
                          maxLength: 512
                          pattern: ^(/[A-Za-z0-9._~:@+=,-]+)*/?$
                          type: string
                      required:
                      - parentRefs
                      type: object
                    host:
                      description: Host is the route's host. It is empty if the route
                        matches every host.
                      maxLength: 259
                      type: string
                    ingress:
                      description: Ingress makes Fission create an Ingress for the
                        route, in Fission's namespace.
                      properties:
                        annotations:
                          additionalProperties:
                            description: AnnotationValue is the value of an annotation.
                            maxLength: 4096
                            type: string
                          description: Annotations are added to the Ingress. Use kubernetes.io/ingress.class
                            to select the ingress controller.
                          maxProperties: 32
                          type: object
                        host:
                          description: Host is the host of the Ingress. The default
                            is the route's host. If neither is set, the Ingress matches
                            every host.
                          maxLength: 253
                          pattern: ^([*][.])?[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?$
                          type: string
                        path:
                          description: |-
                            Path is the path of the Ingress. The default is the route's path, up to its first parameter. The ingress controller
                            decides how the path is matched.
                          maxLength: 512
                          pattern: ^/[!-~]*$
                          type: string
                        tlsSecret:
                          description: |-
                            TLSSecret names the Secret with the host's certificate. The Secret must be in Fission's namespace, because the
                            Ingress is created there.
                          maxLength: 253
                          pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                          type: string
                      type: object
                    methods:
                      description: Methods are the HTTP methods that the route accepts.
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
                      description: Path is the route's path. If prefix is true, it
                        is the prefix.
                      maxLength: 512
                      type: string
                    prefix:
                      description: Prefix is true if the route also matches every
                        path below path.
                      type: boolean
                    stripPrefix:
                      description: StripPrefix is true if the handler sees only the
                        part of a request's path that follows path.
                      type: boolean
                  required:
                  - path
                  type: object
                maxItems: 16
                type: array
                x-kubernetes-list-type: atomic
              analysis:
                description: |-
                  Analysis is the latest verdict on the candidate, or on a newly promoted revision that the operator is still
                  watching.
                properties:
                  message:
                    description: Message explains the verdict.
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
                description: BlockedAt is when the app became blocked by something
                  outside it, such as a missing Secret or a full quota.
                format: date-time
                type: string
              candidate:
                description: Candidate is the new revision that is being rolled out
                  to replace the stable revision.
                properties:
                  build:
                    description: Build describes the revision's build, whether it
                      is running or finished.
                    properties:
                      architecture:
                        description: Architecture is the processor architecture that
                          the build runs on.
                        maxLength: 63
                        type: string
                      elapsed:
                        description: Elapsed is how long the build has taken. While
                          the build runs, this is updated in steps of five seconds.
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
                        description: Key is a hash of everything that the build's
                          output depends on.
                        maxLength: 63
                        type: string
                      name:
                        description: Name is the name of the build's Environment and
                          Package.
                        maxLength: 63
                        type: string
                      stage:
                        description: Stage is StartingBuilder, Queued, Running or
                          Succeeded.
                        maxLength: 32
                        type: string
                      startedAt:
                        description: StartedAt is the time from which the build's
                          deadline is counted.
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
                    description: FunctionName is the name of the verified Fission
                      Function that serves the revision.
                    maxLength: 63
                    type: string
                  previewPath:
                    description: PreviewPath is a path that reaches only the candidate.
                      It is set if spec.canary.preview is true.
                    maxLength: 512
                    type: string
                  promoted:
                    description: Promoted is true if a request has told the operator
                      to finish the rollout.
                    type: boolean
                  revision:
                    description: Revision is the name of the FunctionRevision.
                    maxLength: 72
                    type: string
                  setback:
                    description: Setback describes the last attempt to start an instance
                      of the revision, if that attempt failed.
                    properties:
                      attempts:
                        description: Attempts is the number of consecutive failed
                          attempts.
                        format: int32
                        type: integer
                      file:
                        description: File is the source file that contains the error.
                        maxLength: 512
                        type: string
                      line:
                        description: Line is the number of the line that contains
                          the error.
                        format: int32
                        type: integer
                      makeup:
                        description: |-
                          Makeup is the image and the other inputs of the failed attempt. If any of them changes, the operator tries again at
                          once.
                        properties:
                          architecture:
                            description: Architecture is the processor architecture
                              of the build's output, and so of the nodes that the
                              instance runs on.
                            maxLength: 63
                            type: string
                          build:
                            description: Build is the key of the build whose output
                              the instance runs. It is empty if the code is not built.
                            maxLength: 63
                            type: string
                          builder:
                            description: Builder is the builder image that produces
                              the build's output.
                            maxLength: 1024
                            type: string
                          concurrency:
                            description: Concurrency is how many calls one of the
                              instance's pods runs at a time. 0 means the language's
                              default.
                            format: int32
                            type: integer
                          guard:
                            description: |-
                              Guard is a hash of the guard, which is the operator's program in front of the code, and of the defaults that the operator
                              supplied.
                            maxLength: 64
                            type: string
                          idleSeconds:
                            description: IdleSeconds is how long after its last call
                              the instance scales to zero pods. 0 means never.
                            format: int32
                            type: integer
                          image:
                            description: Image is the runtime image.
                            maxLength: 1024
                            type: string
                          inputs:
                            description: |-
                              Inputs is a hash of the resource versions of the Secrets and ConfigMaps that the instance reads. It never depends on
                              their values.
                            maxLength: 64
                            type: string
                          maxPods:
                            description: MaxPods is the maximum number of pods of
                              a Pooled instance.
                            format: int32
                            type: integer
                          pool:
                            description: |-
                              Pool is a hash of the pod settings that the instance shares with other Pooled apps. It is empty for a Dedicated
                              instance.
                            maxLength: 64
                            type: string
                        type: object
                      message:
                        description: Message describes the cause.
                        maxLength: 4096
                        type: string
                      reason:
                        description: Reason is one of the reasons of the Ready condition.
                        maxLength: 64
                        type: string
                      retryAt:
                        description: |-
                          RetryAt is when the operator will try again with the same inputs. If it is not set, the operator waits for a retry
                          request.
                        format: date-time
                        type: string
                    required:
                    - makeup
                    - message
                    - reason
                    type: object
                  step:
                    description: Step is the number of canary steps that the candidate
                      has passed.
                    format: int32
                    type: integer
                  stepStartedAt:
                    description: StepStartedAt is when all routers had applied the
                      weight of the current step.
                    format: date-time
                    type: string
                  version:
                    description: Version is the revision's spec.version.
                    maxLength: 128
                    type: string
                  weight:
                    description: |-
                      Weight is the percentage of traffic that the revision gets. While the reason of the Ready condition is Shifting,
                      some routers may not have applied it yet.
                    format: int32
                    type: integer
                required:
                - revision
                - weight
                type: object
              conditions:
                description: Conditions are Ready, Serving, UpToDate, Reconciling,
                  Stalled and ScalingLimited.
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
                description: ConfirmedRouting identifies the last state of the app's
                  triggers that every router is known to have applied.
                maxLength: 64
                type: string
              errors:
                description: |-
                  Errors are the commonest exceptions, timeouts and crashes of each revision. One that has not been seen for an hour
                  is dropped.
                items:
                  description: ErrorStatus counts one kind of error of one revision.
                  properties:
                    count:
                      description: Count is how often the error has been seen. It
                        is updated at most twice a minute.
                      format: int64
                      type: integer
                    file:
                      description: File is the innermost of the app's own source files
                        that the error came through.
                      maxLength: 256
                      type: string
                    lastSeen:
                      description: LastSeen is when the last of those errors happened.
                      format: date-time
                      type: string
                    line:
                      description: Line is the number of the line in that file.
                      format: int32
                      type: integer
                    message:
                      description: Message is that of one such error, with the values
                        of Secrets redacted.
                      maxLength: 512
                      type: string
                    revision:
                      description: Revision is the name of the FunctionRevision.
                      maxLength: 72
                      type: string
                    type:
                      description: |-
                        Type is the exception's class. It is Timeout for a call that was stopped, and Exit, OutOfMemory or Hang for a
                        worker that was replaced.
                      maxLength: 128
                      type: string
                  required:
                  - count
                  - lastSeen
                  - revision
                  - type
                  type: object
                maxItems: 15
                type: array
                x-kubernetes-list-type: atomic
              failure:
                description: Failure says why the app is Stalled.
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
              instances:
                description: Instances lists the app's Fission Functions that are
                  starting, serving or being removed.
                items:
                  description: |-
                    Instance is one deployment of a revision. It consists of a Fission Environment, Package and Function that have the
                    same name.
                  properties:
                    architecture:
                      description: Architecture is the processor architecture of the
                        build's output, and so of the nodes that the instance runs
                        on.
                      maxLength: 63
                      type: string
                    awakeUntil:
                      description: AwakeUntil is until when an instance that may sleep
                        keeps a pod, because of a wake request.
                      format: date-time
                      type: string
                    build:
                      description: Build is the key of the build whose output the
                        instance runs. It is empty if the code is not built.
                      maxLength: 63
                      type: string
                    builder:
                      description: Builder is the builder image that produces the
                        build's output.
                      maxLength: 1024
                      type: string
                    concurrency:
                      description: Concurrency is how many calls one of the instance's
                        pods runs at a time. 0 means the language's default.
                      format: int32
                      type: integer
                    desiredReplicas:
                      description: |-
                        DesiredReplicas is the number of pods that the instance's calls need, within maxReplicas and the quota. It is set
                        only while that is more than the app's minReplicas.
                      format: int32
                      type: integer
                    guard:
                      description: |-
                        Guard is a hash of the guard, which is the operator's program in front of the code, and of the defaults that the operator
                        supplied.
                      maxLength: 64
                      type: string
                    idleSeconds:
                      description: IdleSeconds is how long after its last call the
                        instance scales to zero pods. 0 means never.
                      format: int32
                      type: integer
                    image:
                      description: Image is the runtime image.
                      maxLength: 1024
                      type: string
                    inputs:
                      description: |-
                        Inputs is a hash of the resource versions of the Secrets and ConfigMaps that the instance reads. It never depends on
                        their values.
                      maxLength: 64
                      type: string
                    lastRestartAt:
                      description: LastRestartAt is the time of the latest restart
                        of the instance's runtime, or of one of its workers, that
                        the operator has reported.
                      format: date-time
                      type: string
                    maxPods:
                      description: MaxPods is the maximum number of pods of a Pooled
                        instance.
                      format: int32
                      type: integer
                    name:
                      description: Name is the name of the instance's Environment,
                        Package and Function.
                      maxLength: 63
                      type: string
                    pool:
                      description: |-
                        Pool is a hash of the pod settings that the instance shares with other Pooled apps. It is empty for a Dedicated
                        instance.
                      maxLength: 64
                      type: string
                    replicas:
                      description: Replicas is the minimum number of pods that the
                        instance runs.
                      format: int32
                      type: integer
                    revision:
                      description: Revision is the name of the FunctionRevision that
                        the instance runs.
                      maxLength: 72
                      type: string
                    served:
                      description: Served is true if the instance has ever been verified.
                        Such an instance must drain before it is deleted.
                      type: boolean
                    since:
                      description: Since is when the timer for the current state started.
                      format: date-time
                      type: string
                    state:
                      description: State is Starting, Serving, Leaving, Draining or
                        Removing.
                      maxLength: 32
                      type: string
                    warm:
                      description: Warm is true if the instance keeps its pods for
                        a while after it has drained, so that a rollback to it is
                        immediate.
                      type: boolean
                    warmUntil:
                      description: |-
                        WarmUntil extends the time for which the instance is kept warm, while the first calls to its replacement are still
                        running.
                      format: date-time
                      type: string
                    wholeApp:
                      description: WholeApp is true if the code routes its own paths,
                        as a Flask app or a server does.
                      type: boolean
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
                description: InstancesStarted counts the instances that the app has
                  ever started, so that each gets a unique name.
                format: int64
                type: integer
              mirror:
                description: Mirror is what copies of real calls have shown of the
                  candidate, or of the last one.
                properties:
                  calls:
                    description: Calls counts the calls whose two answers were compared.
                    format: int32
                    type: integer
                  differences:
                    description: |-
                      Differences says where the answers differed: in the status, in a body that is not JSON, or at a JSON path. It
                      never holds a value.
                    items:
                      maxLength: 200
                      type: string
                    maxItems: 10
                    type: array
                    x-kubernetes-list-type: atomic
                  different:
                    description: Different counts the calls that both answered, but
                      differently.
                    format: int32
                    type: integer
                  failed:
                    description: Failed counts the calls that the candidate failed
                      and the stable revision answered.
                    format: int32
                    type: integer
                  revision:
                    description: Revision is the name of the FunctionRevision that
                      gets the copies.
                    maxLength: 72
                    type: string
                  startedAt:
                    description: StartedAt is when the mirror began.
                    format: date-time
                    type: string
                  verdict:
                    description: Verdict is set when the mirror ends. It is NoWorse,
                      Worse or TooLittleData.
                    maxLength: 32
                    type: string
                required:
                - calls
                - different
                - failed
                - revision
                - startedAt
                type: object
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
                description: Path is the app's path on Fission's router.
                maxLength: 512
                type: string
              phase:
                description: Phase is Pending, Building, Verifying, Canary, Ready,
                  Failed, Suspended or Deleting.
                maxLength: 32
                type: string
              previous:
                description: Previous is the revision that the stable revision replaced.
                properties:
                  mayReturn:
                    description: |-
                      MayReturn is true if this revision lost its traffic because its calls failed. It gets the traffic back if the stable
                      revision fails in the same way.
                    type: boolean
                  revision:
                    description: Revision is the name of the FunctionRevision.
                    maxLength: 72
                    type: string
                  rollback:
                    description: |-
                      Rollback is the rollback that ended when the stable revision took the traffic. It takes effect again if the stable
                      revision is rejected while the operator is still watching it.
                    properties:
                      avoids:
                        description: |-
                          Avoids lists the revisions that were rolled back. While this rollback lasts, none of them is deployed again, even if
                          the spec describes it.
                        items:
                          maxLength: 72
                          type: string
                        maxItems: 16
                        type: array
                        x-kubernetes-list-type: atomic
                      insteadOf:
                        description: |-
                          InsteadOf is the revision that the rollback overrides. The spec describes that revision, unless it has since been
                          changed to new code.
                        maxLength: 72
                        type: string
                      revision:
                        description: Revision is the revision that the app serves
                          instead of the one that the spec describes.
                        maxLength: 72
                        type: string
                    required:
                    - revision
                    type: object
                  rolledBack:
                    description: RolledBack is true if this revision was replaced
                      by going back to an earlier revision.
                    type: boolean
                  standby:
                    description: |-
                      Standby is the name of the previous revision's Function, while its pods are kept warm. That Function gets the
                      traffic back if analysis rejects the stable revision.
                    maxLength: 63
                    type: string
                required:
                - revision
                type: object
              rejection:
                description: Rejection records a revision that failed, so that the
                  operator does not try it again on its own.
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
                  revision:
                    description: Revision is the name of the FunctionRevision.
                    maxLength: 72
                    type: string
                  terms:
                    description: |-
                      Terms is a hash of spec.checks and spec.pinnedRevision at the time of the rejection. Changing either field lifts the
                      rejection.
                    maxLength: 64
                    type: string
                required:
                - message
                - reason
                - revision
                type: object
              requests:
                description: Requests holds the operator's answer to the latest request
                  of each type.
                items:
                  description: HandledRequest records the operator's answer to a request.
                  properties:
                    accepted:
                      description: Accepted is false if the request had no effect.
                      type: boolean
                    message:
                      description: Message says what the operator did, or why it did
                        nothing.
                      maxLength: 4096
                      type: string
                    type:
                      description: Type is promote, promote-full, abort, rollback,
                        retry or wake.
                      maxLength: 32
                      type: string
                    value:
                      description: Value is the value of the annotation that made
                        the request.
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
                description: Restoring is true if the app was restored from a backup
                  and the revision that was serving then is not back yet.
                type: boolean
              restrictedByDefault:
                description: |-
                  RestrictedByDefault is true once the cluster has refused one of the app's pods under the restricted Pod Security
                  level, although the namespace has no label that says so. The app's pods then meet that level.
                type: boolean
              rollback:
                description: |-
                  Rollback records an accepted rollback request. It stays set until other code has taken the traffic, or until you
                  request a retry.
                properties:
                  avoids:
                    description: |-
                      Avoids lists the revisions that were rolled back. While this rollback lasts, none of them is deployed again, even if
                      the spec describes it.
                    items:
                      maxLength: 72
                      type: string
                    maxItems: 16
                    type: array
                    x-kubernetes-list-type: atomic
                  insteadOf:
                    description: |-
                      InsteadOf is the revision that the rollback overrides. The spec describes that revision, unless it has since been
                      changed to new code.
                    maxLength: 72
                    type: string
                  revision:
                    description: Revision is the revision that the app serves instead
                      of the one that the spec describes.
                    maxLength: 72
                    type: string
                required:
                - revision
                type: object
              rollout:
                description: Rollout describes the current rollout or, if there is
                  none, the last one.
                properties:
                  outcome:
                    description: Outcome is set when the rollout ends. It is Promoted,
                      Rejected, Aborted or Superseded.
                    maxLength: 32
                    type: string
                  revision:
                    description: Revision is the name of the FunctionRevision that
                      is rolled out.
                    maxLength: 72
                    type: string
                  since:
                    description: Since is when the current stage began, or when the
                      rollout ended.
                    format: date-time
                    type: string
                  stage:
                    description: |-
                      Stage is the current stage of the rollout. It is the reason of the Ready condition until the revision has all
                      traffic, and then Watching or Draining. It is empty after the rollout has ended.
                    maxLength: 64
                    type: string
                  startedAt:
                    description: StartedAt is when the revision became the candidate.
                    format: date-time
                    type: string
                  traceID:
                    description: TraceID identifies the rollout in the operator's
                      log and in its OpenTelemetry traces.
                    maxLength: 32
                    type: string
                required:
                - revision
                - since
                - startedAt
                - traceID
                type: object
              route:
                description: Route is the app's main route, as it is currently in
                  effect.
                properties:
                  adopt:
                    description: Adopt is the name of the existing HTTPTrigger that
                      the app takes over, if there is one.
                    maxLength: 253
                    pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                    type: string
                  cors:
                    description: CORS lets web pages from other origins call the route.
                    properties:
                      allowCredentials:
                        description: AllowCredentials lets pages send cookies. It
                          cannot be combined with the origin "*".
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
                        description: AllowMethods are the methods that pages may use.
                          The default is the route's methods.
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
                        description: AllowOrigins are the origins that may call the
                          route, such as https://shop.example.com. "*" allows all
                          origins.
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
                        description: MaxAge is how long a browser may cache the response
                          to a preflight request.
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
                    description: Gateway makes Fission create an HTTPRoute for the
                      route, in Fission's namespace.
                    properties:
                      annotations:
                        additionalProperties:
                          description: AnnotationValue is the value of an annotation.
                          maxLength: 4096
                          type: string
                        description: Annotations are added to the HTTPRoute.
                        maxProperties: 32
                        type: object
                      hostnames:
                        description: |-
                          Hostnames are the host names of the HTTPRoute. The default is the route's host. If neither is set, the host names of
                          the listeners apply.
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
                        description: ParentRefs are the Gateways to which the HTTPRoute
                          attaches.
                        items:
                          description: ParentRef names a Gateway, or one of its listeners.
                          properties:
                            name:
                              description: Name is the name of the Gateway.
                              maxLength: 253
                              pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                              type: string
                            namespace:
                              description: Namespace is the namespace of the Gateway.
                                The default is Fission's namespace.
                              maxLength: 63
                              pattern: ^[a-z0-9]([a-z0-9-]*[a-z0-9])?$
                              type: string
                            port:
                              description: Port selects the Gateway's listeners on
                                this port.
                              format: int32
                              maximum: 65535
                              minimum: 1
                              type: integer
                            sectionName:
                              description: SectionName selects one of the Gateway's
                                listeners by name.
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
                        description: Path is the path prefix that the HTTPRoute matches.
                          The default is the route's path, up to its first parameter.
                        maxLength: 512
                        pattern: ^(/[A-Za-z0-9._~:@+=,-]+)*/?$
                        type: string
                    required:
                    - parentRefs
                    type: object
                  host:
                    description: Host is the route's host. It is empty if the route
                      matches every host.
                    maxLength: 259
                    type: string
                  ingress:
                    description: Ingress makes Fission create an Ingress for the route,
                      in Fission's namespace.
                    properties:
                      annotations:
                        additionalProperties:
                          description: AnnotationValue is the value of an annotation.
                          maxLength: 4096
                          type: string
                        description: Annotations are added to the Ingress. Use kubernetes.io/ingress.class
                          to select the ingress controller.
                        maxProperties: 32
                        type: object
                      host:
                        description: Host is the host of the Ingress. The default
                          is the route's host. If neither is set, the Ingress matches
                          every host.
                        maxLength: 253
                        pattern: ^([*][.])?[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?$
                        type: string
                      path:
                        description: |-
                          Path is the path of the Ingress. The default is the route's path, up to its first parameter. The ingress controller
                          decides how the path is matched.
                        maxLength: 512
                        pattern: ^/[!-~]*$
                        type: string
                      tlsSecret:
                        description: |-
                          TLSSecret names the Secret with the host's certificate. The Secret must be in Fission's namespace, because the
                          Ingress is created there.
                        maxLength: 253
                        pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                        type: string
                    type: object
                  methods:
                    description: Methods are the HTTP methods that the route accepts.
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
                    description: Path is the route's path. If prefix is true, it is
                      the prefix.
                    maxLength: 512
                    type: string
                  prefix:
                    description: Prefix is true if the route also matches every path
                      below path.
                    type: boolean
                  stripPrefix:
                    description: StripPrefix is true if the handler sees only the
                      part of a request's path that follows path.
                    type: boolean
                required:
                - path
                type: object
              schedules:
                description: |-
                  Schedules are the schedules that are currently in effect, with their defaults filled in and the outcome of
                  their runs.
                items:
                  description: ScheduleStatus is a schedule that is in effect, with
                    the outcome of its runs.
                  properties:
                    adopt:
                      description: |-
                        Adopt names an existing TimeTrigger in this namespace. The app takes that trigger over as soon as a revision is
                        verified.
                      maxLength: 253
                      pattern: ^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$
                      type: string
                    cron:
                      description: |-
                        Cron says when to call the app. It is a cron expression with five fields, or with six if the first is seconds. It
                        may also be a shorthand such as @hourly or @daily, or an interval such as @every 5m. Times are in the time zone of
                        Fission's timer, which is usually UTC, unless the value has a prefix such as CRON_TZ=Europe/Berlin.
                      maxLength: 256
                      minLength: 1
                      type: string
                    lastStatus:
                      description: LastStatus is the HTTP status with which the app
                        answered the last run.
                      format: int32
                      type: integer
                    method:
                      description: Method is the HTTP method of the call. The default
                        is POST.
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
                      description: Path is the path that the handler sees, and may
                        include a query. The default is /.
                      maxLength: 512
                      type: string
                    since:
                      description: Since is when a run first got that status.
                      format: date-time
                      type: string
                  required:
                  - cron
                  type: object
                maxItems: 16
                type: array
                x-kubernetes-list-type: atomic
              sourceDigest:
                description: |-
                  SourceDigest is a hash of the code that the operator last read. Editing code in a ConfigMap changes this field, but
                  not the app's generation.
                maxLength: 71
                type: string
              stable:
                description: Stable is the revision that gets all traffic, except
                  for the candidate's share.
                properties:
                  build:
                    description: Build describes the revision's build, whether it
                      is running or finished.
                    properties:
                      architecture:
                        description: Architecture is the processor architecture that
                          the build runs on.
                        maxLength: 63
                        type: string
                      elapsed:
                        description: Elapsed is how long the build has taken. While
                          the build runs, this is updated in steps of five seconds.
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
                        description: Key is a hash of everything that the build's
                          output depends on.
                        maxLength: 63
                        type: string
                      name:
                        description: Name is the name of the build's Environment and
                          Package.
                        maxLength: 63
                        type: string
                      stage:
                        description: Stage is StartingBuilder, Queued, Running or
                          Succeeded.
                        maxLength: 32
                        type: string
                      startedAt:
                        description: StartedAt is the time from which the build's
                          deadline is counted.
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
                    description: FunctionName is the name of the verified Fission
                      Function that serves the revision.
                    maxLength: 63
                    type: string
                  revision:
                    description: Revision is the name of the FunctionRevision.
                    maxLength: 72
                    type: string
                  setback:
                    description: Setback describes the last attempt to start an instance
                      of the revision, if that attempt failed.
                    properties:
                      attempts:
                        description: Attempts is the number of consecutive failed
                          attempts.
                        format: int32
                        type: integer
                      file:
                        description: File is the source file that contains the error.
                        maxLength: 512
                        type: string
                      line:
                        description: Line is the number of the line that contains
                          the error.
                        format: int32
                        type: integer
                      makeup:
                        description: |-
                          Makeup is the image and the other inputs of the failed attempt. If any of them changes, the operator tries again at
                          once.
                        properties:
                          architecture:
                            description: Architecture is the processor architecture
                              of the build's output, and so of the nodes that the
                              instance runs on.
                            maxLength: 63
                            type: string
                          build:
                            description: Build is the key of the build whose output
                              the instance runs. It is empty if the code is not built.
                            maxLength: 63
                            type: string
                          builder:
                            description: Builder is the builder image that produces
                              the build's output.
                            maxLength: 1024
                            type: string
                          concurrency:
                            description: Concurrency is how many calls one of the
                              instance's pods runs at a time. 0 means the language's
                              default.
                            format: int32
                            type: integer
                          guard:
                            description: |-
                              Guard is a hash of the guard, which is the operator's program in front of the code, and of the defaults that the operator
                              supplied.
                            maxLength: 64
                            type: string
                          idleSeconds:
                            description: IdleSeconds is how long after its last call
                              the instance scales to zero pods. 0 means never.
                            format: int32
                            type: integer
                          image:
                            description: Image is the runtime image.
                            maxLength: 1024
                            type: string
                          inputs:
                            description: |-
                              Inputs is a hash of the resource versions of the Secrets and ConfigMaps that the instance reads. It never depends on
                              their values.
                            maxLength: 64
                            type: string
                          maxPods:
                            description: MaxPods is the maximum number of pods of
                              a Pooled instance.
                            format: int32
                            type: integer
                          pool:
                            description: |-
                              Pool is a hash of the pod settings that the instance shares with other Pooled apps. It is empty for a Dedicated
                              instance.
                            maxLength: 64
                            type: string
                        type: object
                      message:
                        description: Message describes the cause.
                        maxLength: 4096
                        type: string
                      reason:
                        description: Reason is one of the reasons of the Ready condition.
                        maxLength: 64
                        type: string
                      retryAt:
                        description: |-
                          RetryAt is when the operator will try again with the same inputs. If it is not set, the operator waits for a retry
                          request.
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
                    description: |-
                      Weight is the percentage of traffic that the revision gets. While the reason of the Ready condition is Shifting,
                      some routers may not have applied it yet.
                    format: int32
                    type: integer
                required:
                - revision
                - weight
                type: object
              suspendedAt:
                description: SuspendedAt is when spec.suspend stopped the rollout's
                  timers.
                format: date-time
                type: string
              url:
                description: URL is the app's public address. It is set only if the
                  operator knows the router's public address.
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
