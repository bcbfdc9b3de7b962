package v1alpha1

// Server is a program that serves HTTP on the port in the variable PORT. It runs in place of a function.
type Server struct {
	// Command is the program and its arguments. It runs without a shell, in the code's folder or else in the image's
	// working directory. $PORT in an argument is replaced with the port. Only Go code can leave the command out.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=4096
	// +listType=atomic
	// +optional
	Command []string `json:"command,omitempty"`

	// ReadyPath is a path that must answer a GET with a status below 400 before the program gets calls. If it is not set,
	// the program is ready when its port accepts connections.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:XValidation:rule="self.matches('^/[!-~]*$')",message="must be a path such as /ready"
	// +optional
	ReadyPath string `json:"readyPath,omitempty"`
}
