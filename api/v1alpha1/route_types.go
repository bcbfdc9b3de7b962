package v1alpha1

// Method is an HTTP method.
// +kubebuilder:validation:Enum=GET;HEAD;POST;PUT;PATCH;DELETE;OPTIONS
type Method string

// Route defines which requests reach an app.
// +kubebuilder:validation:XValidation:rule="!(has(self.ingress) && has(self.gateway))",message="set ingress or gateway, not both; an additional route can have the other"
type Route struct {
	// Enabled turns the route on or off. It is true by default. If it is false in spec.route, the app has no public route
	// at all.
	// +optional
	Enabled *bool `json:"enabled,omitempty"`

	// Path is the URL path. The default is /<namespace>/<name>. It may contain parameters, written like {id} or
	// {id:[0-9]+}. The handler gets that parameter in the header X-Fission-Params-Id. The path / needs a host, and gives
	// the app every path of that host.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:XValidation:rule="self == '/' || self.matches('^(/([A-Za-z0-9._~:@+=,-]|[{][!-~]*[}])+)+/?$')",message="must be like /shop/cart or /shop/{id}: a slash before each segment, and only letters, digits and ._~:@+=,- outside parameters"
	// +kubebuilder:validation:XValidation:rule="!self.matches('/[.][.]?(/|$)')",message="must have no . or .. segment"
	// +optional
	Path string `json:"path,omitempty"`

	// Host limits the route to requests with exactly this Host header, so the header must not include a port. An empty
	// host matches every request.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^([A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?)?$')",message="must be a host name such as shop.example.com, with no scheme, port or wildcard"
	// +optional
	Host string `json:"host,omitempty"`

	// Methods are the HTTP methods that the route accepts. By default, it accepts all methods.
	// +kubebuilder:validation:MaxItems=7
	// +listType=set
	// +optional
	Methods []Method `json:"methods,omitempty"`

	// Prefix makes the route also match every path below path. The handler sees the whole path of the request.
	// +optional
	Prefix *bool `json:"prefix,omitempty"`

	// StripPrefix removes the route's path from the start of the path that the handler sees. It applies only with prefix.
	// +optional
	StripPrefix *bool `json:"stripPrefix,omitempty"`

	// Adopt names an existing HTTPTrigger in this namespace. The app takes that trigger over as soon as a revision is
	// verified. If path is not set, the trigger's own path, host and methods are the defaults.
	// +optional
	Adopt ObjectName `json:"adopt,omitempty"`

	Exposure `json:",inline"`
}

// Exposure makes a route available to browsers and to callers outside the cluster.
type Exposure struct {
	// CORS lets web pages from other origins call the route.
	// +optional
	CORS *CORS `json:"cors,omitempty"`

	// Ingress makes Fission create an Ingress for the route, in Fission's namespace.
	// +optional
	Ingress *Ingress `json:"ingress,omitempty"`

	// Gateway makes Fission create an HTTPRoute for the route, in Fission's namespace.
	// +optional
	Gateway *Gateway `json:"gateway,omitempty"`
}

// CORS is a route's policy for cross-origin requests. Fission's router answers the preflight requests.
type CORS struct {
	// AllowOrigins are the origins that may call the route, such as https://shop.example.com. "*" allows all origins.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=300
	// +listType=set
	AllowOrigins []string `json:"allowOrigins"`

	// AllowMethods are the methods that pages may use. The default is the route's methods.
	// +kubebuilder:validation:MaxItems=7
	// +listType=set
	// +optional
	AllowMethods []Method `json:"allowMethods,omitempty"`

	// AllowHeaders are the request headers that pages may set.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=128
	// +listType=set
	// +optional
	AllowHeaders []string `json:"allowHeaders,omitempty"`

	// ExposeHeaders are the response headers that pages may read.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=128
	// +listType=set
	// +optional
	ExposeHeaders []string `json:"exposeHeaders,omitempty"`

	// AllowCredentials lets pages send cookies. It cannot be combined with the origin "*".
	// +optional
	AllowCredentials bool `json:"allowCredentials,omitempty"`

	// MaxAge is how long a browser may cache the response to a preflight request.
	// +optional
	MaxAge Duration `json:"maxAge,omitempty"`
}

// HostPattern is a host name, or a pattern such as *.example.com.
// +kubebuilder:validation:MaxLength=253
// +kubebuilder:validation:Pattern=`^([*][.])?[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?$`
type HostPattern string

// Ingress configures the Ingress that sends a route's traffic to Fission's router.
type Ingress struct {
	// Host is the host of the Ingress. The default is the route's host. If neither is set, the Ingress matches every host.
	// +optional
	Host HostPattern `json:"host,omitempty"`

	// Path is the path of the Ingress. The default is the route's path, up to its first parameter. The ingress controller
	// decides how the path is matched.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:Pattern=`^/[!-~]*$`
	// +optional
	Path string `json:"path,omitempty"`

	// TLSSecret names the Secret with the host's certificate. The Secret must be in Fission's namespace, because the
	// Ingress is created there.
	// +optional
	TLSSecret ObjectName `json:"tlsSecret,omitempty"`

	// Annotations are added to the Ingress. Use kubernetes.io/ingress.class to select the ingress controller.
	// +kubebuilder:validation:MaxProperties=32
	// +optional
	Annotations map[string]AnnotationValue `json:"annotations,omitempty"`
}

// Gateway configures the HTTPRoute that sends a route's traffic from Gateways to Fission's router. Certificates are
// configured on the listeners of the Gateways.
type Gateway struct {
	// ParentRefs are the Gateways to which the HTTPRoute attaches.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=8
	// +listType=atomic
	ParentRefs []ParentRef `json:"parentRefs"`

	// Hostnames are the host names of the HTTPRoute. The default is the route's host. If neither is set, the host names of
	// the listeners apply.
	// +kubebuilder:validation:MaxItems=16
	// +listType=set
	// +optional
	Hostnames []HostPattern `json:"hostnames,omitempty"`

	// Path is the path prefix that the HTTPRoute matches. The default is the route's path, up to its first parameter.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:Pattern=`^(/[A-Za-z0-9._~:@+=,-]+)*/?$`
	// +optional
	Path string `json:"path,omitempty"`

	// Annotations are added to the HTTPRoute.
	// +kubebuilder:validation:MaxProperties=32
	// +optional
	Annotations map[string]AnnotationValue `json:"annotations,omitempty"`
}

// ParentRef names a Gateway, or one of its listeners.
type ParentRef struct {
	// Name is the name of the Gateway.
	Name ObjectName `json:"name"`

	// Namespace is the namespace of the Gateway. The default is Fission's namespace.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([a-z0-9-]*[a-z0-9])?$`
	// +optional
	Namespace string `json:"namespace,omitempty"`

	// SectionName selects one of the Gateway's listeners by name.
	// +optional
	SectionName ObjectName `json:"sectionName,omitempty"`

	// Port selects the Gateway's listeners on this port.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	// +optional
	Port int32 `json:"port,omitempty"`
}

// RouteStatus is a route with its defaults filled in.
type RouteStatus struct {
	// Path is the route's path. If prefix is true, it is the prefix.
	// +kubebuilder:validation:MaxLength=512
	Path string `json:"path"`

	// Host is the route's host. It is empty if the route matches every host.
	// +kubebuilder:validation:MaxLength=259
	// +optional
	Host string `json:"host,omitempty"`

	// Methods are the HTTP methods that the route accepts.
	// +kubebuilder:validation:MaxItems=7
	// +listType=set
	// +optional
	Methods []Method `json:"methods,omitempty"`

	// Prefix is true if the route also matches every path below path.
	// +optional
	Prefix bool `json:"prefix,omitempty"`

	// StripPrefix is true if the handler sees only the part of a request's path that follows path.
	// +optional
	StripPrefix bool `json:"stripPrefix,omitempty"`

	// Adopt is the name of the existing HTTPTrigger that the app takes over, if there is one.
	// +optional
	Adopt ObjectName `json:"adopt,omitempty"`

	Exposure `json:",inline"`
}

// Routes returns all of the app's current routes, starting with the main one.
func (s *FunctionAppStatus) Routes() []RouteStatus {
	if s.Route == nil {
		return nil
	}
	return append([]RouteStatus{*s.Route}, s.AdditionalRoutes...)
}

// Schedule makes Fission's timer call an app's stable revision at set times. The request has no body.
type Schedule struct {
	// Cron says when to call the app. It is a cron expression with five fields, or with six if the first is seconds. It
	// may also be a shorthand such as @hourly or @daily, or an interval such as @every 5m. Times are in the time zone of
	// Fission's timer, which is usually UTC, unless the value has a prefix such as CRON_TZ=Europe/Berlin.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	Cron string `json:"cron"`

	// Method is the HTTP method of the call. The default is POST.
	// +optional
	Method Method `json:"method,omitempty"`

	// Path is the path that the handler sees, and may include a query. The default is /.
	// +kubebuilder:validation:MaxLength=512
	// +optional
	Path string `json:"path,omitempty"`

	// Adopt names an existing TimeTrigger in this namespace. The app takes that trigger over as soon as a revision is
	// verified.
	// +optional
	Adopt ObjectName `json:"adopt,omitempty"`
}
