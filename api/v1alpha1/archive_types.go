package v1alpha1

// ArchiveCode is a zip or tar.gz file of up to 128 MiB, on a host that the administrator allows. The operator
// downloads it once and keeps a copy in the cluster.
type ArchiveCode struct {
	// URL is the address of the archive. Changing only the URL does not start a rollout.
	// +kubebuilder:validation:MaxLength=4096
	// +kubebuilder:validation:XValidation:rule="self.matches('^(?i)https?://[^/?#@ ]+([/?][^ ]*)?$')",message="must be an http or https URL with no space, user name or password; credentials go in secretRef"
	URL string `json:"url"`

	// SHA256 is the archive's checksum, as sha256sum prints it.
	// +kubebuilder:validation:MaxLength=71
	// +kubebuilder:validation:XValidation:rule="self.matches('^(?i)(sha256:)?[0-9a-f]{64}$')",message="must be 64 hexadecimal digits, as sha256sum prints them"
	SHA256 string `json:"sha256"`

	// SecretRef names a Secret with credentials for the download. The Secret has either the key token, which is sent as a
	// bearer token, or the keys username and password. The credentials are sent only to the URL's own host.
	// +optional
	SecretRef *ArchiveSecret `json:"secretRef,omitempty"`
}

// ArchiveSecret names the Secret that holds the credentials for an archive's host.
type ArchiveSecret struct {
	// Name is the name of a Secret in the app's namespace.
	Name ObjectName `json:"name"`
}

// RevisionArchive describes the archive from which a revision was created.
type RevisionArchive struct {
	ArchiveCode `json:",inline"`

	// Root is the archive's only top-level folder. It is set if the code is inside that folder.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Root string `json:"root,omitempty"`

	// NeedsBuild is true if the files must be built even when build.command is not set.
	// +optional
	NeedsBuild bool `json:"needsBuild,omitempty"`
}

// StoredCode is a zip file in Fission's storage service.
type StoredCode struct {
	// URL is the address of the zip file inside the cluster.
	// +kubebuilder:validation:MaxLength=2048
	URL string `json:"url"`

	// SHA256 is the checksum of the zip file.
	// +kubebuilder:validation:MaxLength=64
	SHA256 string `json:"sha256"`
}
