package v1alpha1

// Method is an HTTP method.
// +kubebuilder:validation:Enum=GET;HEAD;POST;PUT;PATCH;DELETE;OPTIONS
type Method string

// Route says which requests reach an app.
// +kubebuilder:validation:XValidation:rule="!(has(self.ingress) && has(self.gateway))",message="set ingress or gateway, not both; an additional route can have the other"
type Route struct {
	// Enabled is true by default. With false in spec.route, the app has no public route at all.
	// +optional
	Enabled *bool `json:"enabled,omitempty"`

	// Path is /<namespace>/<name> by default. A parameter, written {id} or {id:[0-9]+},
	// reaches the handler as the header X-Fission-Params-Id.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:XValidation:rule="self.matches('^(/([A-Za-z0-9._~:@+=,-]|[{][!-~]*[}])+)+/?$')",message="must be like /shop/cart or /shop/{id}: a slash before each segment, and only letters, digits and ._~:@+=,- outside parameters"
	// +kubebuilder:validation:XValidation:rule="!self.matches('/[.][.]?(/|$)')",message="must have no . or .. segment"
	// +optional
	Path string `json:"path,omitempty"`

	// Host must equal a request's Host header, which therefore must have no port. Empty matches every host.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^([A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?)?$')",message="must be a host name such as shop.example.com, with no scheme, port or wildcard"
	// +optional
	Host string `json:"host,omitempty"`

	// Methods are all methods by default.
	// +kubebuilder:validation:MaxItems=7
	// +listType=set
	// +optional
	Methods []Method `json:"methods,omitempty"`

	// Prefix also matches everything under the path. The handler then sees the whole path.
	// +optional
	Prefix *bool `json:"prefix,omitempty"`

	// StripPrefix, with prefix, shows the handler only what follows the path.
	// +optional
	StripPrefix *bool `json:"stripPrefix,omitempty"`

	// Adopt names an HTTPTrigger of this namespace, which the app takes over in place once a revision
	// is verified. Without path, the trigger's own path, host and methods are the defaults.
	// +optional
	Adopt ObjectName `json:"adopt,omitempty"`

	Exposure `json:",inline"`
}

// Exposure opens a route to browsers, and to callers outside the cluster.
type Exposure struct {
	// CORS lets pages of other origins call the route.
	// +optional
	CORS *CORS `json:"cors,omitempty"`

	// Ingress has Fission make an Ingress for the route, in its own namespace.
	// +optional
	Ingress *Ingress `json:"ingress,omitempty"`

	// Gateway has Fission make an HTTPRoute for the route, in its own namespace.
	// +optional
	Gateway *Gateway `json:"gateway,omitempty"`
}

// CORS is a route's policy on cross-origin requests. Fission's router answers the preflights.
type CORS struct {
	// AllowOrigins are each like https://shop.example.com, or "*" for all.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=300
	// +listType=set
	AllowOrigins []string `json:"allowOrigins"`

	// AllowMethods are the route's methods by default.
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

	// AllowCredentials lets pages send cookies. It excludes the origin "*".
	// +optional
	AllowCredentials bool `json:"allowCredentials,omitempty"`

	// MaxAge is how long a browser may remember a preflight.
	// +optional
	MaxAge Duration `json:"maxAge,omitempty"`
}

// HostPattern is a host name, or a pattern such as *.example.com.
// +kubebuilder:validation:MaxLength=253
// +kubebuilder:validation:Pattern=`^([*][.])?[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?$`
type HostPattern string

// Ingress leads from an ingress controller to Fission's router.
type Ingress struct {
	// Host is the route's by default. With neither, the Ingress is for every host.
	// +optional
	Host HostPattern `json:"host,omitempty"`

	// Path is the route's by default, up to its first parameter. The ingress controller decides how it is matched.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:Pattern=`^/[!-~]*$`
	// +optional
	Path string `json:"path,omitempty"`

	// TLSSecret names the Secret with the host's certificate. It must be in Fission's namespace, as the Ingress is.
	// +optional
	TLSSecret ObjectName `json:"tlsSecret,omitempty"`

	// Annotations are put on the Ingress. kubernetes.io/ingress.class chooses the controller.
	// +kubebuilder:validation:MaxProperties=32
	// +optional
	Annotations map[string]AnnotationValue `json:"annotations,omitempty"`
}

// Gateway leads from Gateways of the Gateway API to Fission's router. Their listeners hold the certificates.
type Gateway struct {
	// ParentRefs are the Gateways.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=8
	// +listType=atomic
	ParentRefs []ParentRef `json:"parentRefs"`

	// Hostnames are the route's host by default. With neither, those of the listeners apply.
	// +kubebuilder:validation:MaxItems=16
	// +listType=set
	// +optional
	Hostnames []HostPattern `json:"hostnames,omitempty"`

	// Path is matched as a prefix. It is the route's by default, up to its first parameter.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:Pattern=`^(/[A-Za-z0-9._~:@+=,-]+)*/?$`
	// +optional
	Path string `json:"path,omitempty"`

	// Annotations are put on the HTTPRoute.
	// +kubebuilder:validation:MaxProperties=32
	// +optional
	Annotations map[string]AnnotationValue `json:"annotations,omitempty"`
}

// ParentRef names a Gateway, or one of its listeners.
type ParentRef struct {
	// Name is the Gateway's.
	Name ObjectName `json:"name"`

	// Namespace is Fission's by default.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([a-z0-9-]*[a-z0-9])?$`
	// +optional
	Namespace string `json:"namespace,omitempty"`

	// SectionName picks a listener by name.
	// +optional
	SectionName ObjectName `json:"sectionName,omitempty"`

	// Port picks the listeners on a port.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	// +optional
	Port int32 `json:"port,omitempty"`
}

// RouteStatus is a route with its defaults filled in.
type RouteStatus struct {
	// Path is the path, or the start of it.
	// +kubebuilder:validation:MaxLength=512
	Path string `json:"path"`

	// Host is empty for every host.
	// +kubebuilder:validation:MaxLength=259
	// +optional
	Host string `json:"host,omitempty"`

	// Methods are the methods that are served.
	// +kubebuilder:validation:MaxItems=7
	// +listType=set
	// +optional
	Methods []Method `json:"methods,omitempty"`

	// Prefix says that paths below Path match too.
	// +optional
	Prefix bool `json:"prefix,omitempty"`

	// StripPrefix says that the handler sees only what follows Path.
	// +optional
	StripPrefix bool `json:"stripPrefix,omitempty"`

	// Adopt names the HTTPTrigger, if it is one that the app takes over.
	// +optional
	Adopt ObjectName `json:"adopt,omitempty"`

	Exposure `json:",inline"`
}

// Routes returns all routes that the app holds, its main one first.
func (s *FunctionAppStatus) Routes() []RouteStatus {
	if s.Route == nil {
		return nil
	}
	return append([]RouteStatus{*s.Route}, s.AdditionalRoutes...)
}

// Schedule calls an app's stable revision, with no body, through Fission's timer.
type Schedule struct {
	// Cron is five fields, or six with seconds first, or one of @hourly, @daily and the like, or @every 5m.
	// It is in the timer's time zone, usually UTC, unless it starts like CRON_TZ=Europe/Berlin.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=256
	Cron string `json:"cron"`

	// Method is POST by default.
	// +optional
	Method Method `json:"method,omitempty"`

	// Path is what the handler sees, with any query; / by default.
	// +kubebuilder:validation:MaxLength=512
	// +optional
	Path string `json:"path,omitempty"`

	// Adopt names a TimeTrigger of this namespace, which the app takes over in place once a revision is verified.
	// +optional
	Adopt ObjectName `json:"adopt,omitempty"`
}
