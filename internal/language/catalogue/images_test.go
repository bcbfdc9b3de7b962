package catalogue

import (
	"flag"
	"io"
	"testing"

	. "github.com/onsi/gomega"

	"functionapp.dev/operator/api/v1alpha1"
)

func configured(args ...string) (Images, error) {
	var images Images
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	images.BindFlags(flags)
	if err := flags.Parse(args); err != nil {
		return images, err
	}
	return images, images.Validate()
}

func TestStockImagesAreTheDefault(t *testing.T) {
	python, _ := Find("python")
	NewWithT(t).Expect(Images{}.Choose("Python", nil)).To(Equal(Choice{python.Image, python.BuilderImage}))
}

func TestAdministratorReplacesImagesAndAddsVariants(t *testing.T) {
	g := NewWithT(t)
	images, err := configured("--runtime-image=Python=own", "--builder-image=python=",
		"--runtime-image=node-debian=deb", "--runtime-image=python-ml=ml", "--builder-image=python-ml=ml-builder")
	g.Expect(err).NotTo(HaveOccurred())

	g.Expect(images.Choose("python", nil)).To(Equal(Choice{Runtime: "own"}))
	g.Expect(images.Choose("PY-ML", nil)).To(Equal(Choice{"ml", "ml-builder"}))
	g.Expect(images.Choose("nodejs-debian", nil)).To(Equal(Choice{Runtime: "deb"}))
	_, failure := images.Choose("python-gpu", nil)
	g.Expect(failure.Reason).To(Equal(v1alpha1.ReasonUnknownLanguage))
	g.Expect(failure.Message).To(ContainSubstring("python, python-ml"))
}

func TestFlagsThatMakeNoSenseAreRefused(t *testing.T) {
	for arg, complaint := range map[string]string{
		"--runtime-image=cobol=x":     "one of",
		"--runtime-image=python":      "LANGUAGE=IMAGE",
		"--runtime-image=python=":     "names no image",
		"--builder-image=python-ml=x": "no --runtime-image",
	} {
		_, err := configured(arg)
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(complaint)), arg)
	}
}

func TestAnAppsOwnImageMustBeAllowed(t *testing.T) {
	g := NewWithT(t)
	images := Images{Allowed: []string{"example.com/team/", "localhost", "example.org/one:v1"}}
	for image, allowed := range map[v1alpha1.Image]bool{
		"example.com/team/python:1": true, "example.com/team@sha256:00": true, "localhost/x": true, "example.org/one:v1": true,
		"example.com/team-b/python": false, "localhost:5000/x": false, "localhost.example.com/x": false, "example.org/one:v2": false,
	} {
		choice, failure := images.Choose("python", &v1alpha1.Runtime{Image: image})
		_, ofBuilder := images.Choose("python", &v1alpha1.Runtime{BuilderImage: image})
		if allowed {
			g.Expect([]*v1alpha1.Failure{failure, ofBuilder}).To(HaveEach(BeNil()), string(image))
			g.Expect(choice.Runtime).To(BeEquivalentTo(image))
		} else {
			g.Expect([]*v1alpha1.Failure{failure, ofBuilder}).To(HaveEach(HaveField("Reason", v1alpha1.ReasonImageNotAllowed)), string(image))
		}
	}
}
