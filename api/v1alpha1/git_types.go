package v1alpha1

// GitCode is a folder in a Git repository, on a host that the administrator allows. The operator follows the ref, and
// keeps a copy of each revision's files in the cluster.
// +kubebuilder:validation:XValidation:rule="!has(self.url) || self.url.matches('^(https?://[^/@]+/|ssh://([^/@:]+@)?[^/@]+/|[^/@:]+@[^/@:]+:)[^?# ]+$')",fieldPath=".url",message="must be like https://host/repository, ssh://git@host/repository or git@host:repository, with no query; credentials go in secretRef"
type GitCode struct {
	// URL is the address of the repository, for HTTPS or SSH.
	// +kubebuilder:validation:MaxLength=1024
	URL string `json:"url"`

	// Ref is a branch, a tag, a full name such as refs/pull/7/head, or all 40 digits of a commit. The default is the
	// repository's default branch.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Ref string `json:"ref,omitempty"`

	// Path is the folder that holds the app's code. The default is the top of the repository. Only a change to the files
	// in this folder starts a rollout.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Path string `json:"path,omitempty"`

	// SecretRef names a Secret with credentials. For HTTPS, it has username and password, or bearerToken, and may have
	// ca.crt. For SSH, it has identity and known_hosts.
	// +optional
	SecretRef *GitSecret `json:"secretRef,omitempty"`

	// Interval is how often the operator looks for a new commit. The default is 1m, and the minimum is 5s.
	// +optional
	Interval Duration `json:"interval,omitempty"`
}

// GitSecret names the Secret that holds the credentials for a repository.
type GitSecret struct {
	// Name is the name of a Secret in the app's namespace.
	Name ObjectName `json:"name"`
}

// GitCommit is a folder of a repository at one commit.
type GitCommit struct {
	// URL is the address of the repository.
	// +kubebuilder:validation:MaxLength=1024
	URL string `json:"url"`

	// Ref is the ref that led to the commit.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Ref string `json:"ref,omitempty"`

	// Path is the folder.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Path string `json:"path,omitempty"`

	// Commit is the commit's hash.
	// +kubebuilder:validation:MaxLength=64
	Commit string `json:"commit"`

	// Digest is a hash of the folder's files. It is empty if they were refused.
	// +kubebuilder:validation:MaxLength=71
	// +optional
	Digest string `json:"digest,omitempty"`
}

// RevisionGit describes the commit from which a revision was created. Later commits may have the same files.
type RevisionGit struct {
	GitCommit `json:",inline"`

	// SecretRef names the Secret with which the commit was fetched.
	// +optional
	SecretRef *GitSecret `json:"secretRef,omitempty"`

	// NeedsBuild is true if the files must be built even when build.command is not set.
	// +optional
	NeedsBuild bool `json:"needsBuild,omitempty"`
}
