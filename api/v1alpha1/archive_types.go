package v1alpha1

// ArchiveCode is a zip or tar.gz of up to 128 MiB, on a host that the
// administrator allows. It is fetched once, and kept in the cluster.
type ArchiveCode struct {
	// URL is where the archive is. Changing it alone rolls nothing out.
	// +kubebuilder:validation:MaxLength=4096
	// +kubebuilder:validation:XValidation:rule="self.matches('^(?i)https?://[^/?#@ ]+([/?][^ ]*)?$')",message="must be an http or https URL with no space, user name or password; credentials go in secretRef"
	URL string `json:"url"`

	// SHA256 is the archive's checksum, as sha256sum prints it.
	// +kubebuilder:validation:MaxLength=71
	// +kubebuilder:validation:XValidation:rule="self.matches('^(?i)(sha256:)?[0-9a-f]{64}$')",message="must be 64 hexadecimal digits, as sha256sum prints them"
	SHA256 string `json:"sha256"`

	// SecretRef names a Secret with the key token, which is sent as a bearer
	// token, or with username and password. They go to the URL's own host alone.
	// +optional
	SecretRef *ArchiveSecret `json:"secretRef,omitempty"`
}

// ArchiveSecret names the credentials for an archive's host.
type ArchiveSecret struct {
	// Name is that of a Secret in the app's namespace.
	Name ObjectName `json:"name"`
}

// RevisionArchive is an archive as it was when a revision was made of it.
type RevisionArchive struct {
	ArchiveCode `json:",inline"`

	// Root is the archive's single top-level folder, if the code is what is inside that.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Root string `json:"root,omitempty"`

	// NeedsBuild says that the files call for a build, even without build.command.
	// +optional
	NeedsBuild bool `json:"needsBuild,omitempty"`
}

// StoredCode is a zip in Fission's storage service.
type StoredCode struct {
	// URL is its address inside the cluster.
	// +kubebuilder:validation:MaxLength=2048
	URL string `json:"url"`

	// SHA256 is its checksum.
	// +kubebuilder:validation:MaxLength=64
	SHA256 string `json:"sha256"`
}
