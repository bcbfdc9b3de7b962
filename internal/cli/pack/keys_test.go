package pack

import (
	"encoding/base64"
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"

	"functionapp.dev/operator/api/v1alpha1"
	"functionapp.dev/operator/internal/app/source"
)

// keyBody has the shape of a key's, and is none.
var keyBody = strings.Repeat(strings.Repeat("Ab3/xY9+", 8)+"\n", 2)

func armored(kind, headers string) string {
	return "-----BEGIN " + kind + "-----\n" + headers + keyBody + "-----END " + kind + "-----\n"
}

var plainKey = armored("PRIVATE KEY", "")

func inJSON(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func inBase64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func packError(t *testing.T, files tree, options Options) error {
	files["main.py"] = python
	_, _, err := Pack(t.Context(), files.write(t), options)
	return err
}

func TestAPrivateKeyIsRefusedInEveryForm(t *testing.T) {
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	inUTF16 := func(order unicode.Endianness, bom unicode.BOMPolicy) func(string) string {
		return func(key string) string {
			encoded, _ := unicode.UTF16(order, bom).NewEncoder().String(crlf(key))
			return encoded
		}
	}
	for kind, key := range map[string]string{
		"PKCS #8": plainKey, "OpenSSH": armored("OPENSSH PRIVATE KEY", ""), "encrypted PKCS #8": armored("ENCRYPTED PRIVATE KEY", ""),
		"encrypted PEM": armored("RSA PRIVATE KEY", "Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0123456789ABCDEF0123456789ABCDEF\n\n"),
		"PGP":           armored("PGP PRIVATE KEY BLOCK", "Version: GnuPG v2\nComment: Ada <ada@example.com>\n\n"),
		"SSH2":          "---- BEGIN SSH2 ENCRYPTED PRIVATE KEY ----\nComment: \"ada\"\n" + keyBody,
		"PuTTY":         "PuTTY-User-Key-File-3: ssh-ed25519\nEncryption: none\nPrivate-Lines: 1\n" + keyBody[:48] + "\nPrivate-MAC: 00\n",
	} {
		for form, save := range map[string]func(string) string{
			"LF": strings.Clone, "CRLF": crlf, "JSON": inJSON,
			"JSON with CRLF":    func(key string) string { return inJSON(crlf(key)) },
			"JSON in JSON":      func(key string) string { return inJSON(inJSON(key)) },
			"JSON with escapes": func(key string) string { return strings.NewReplacer("/", `\/`, "+", `\u002B`).Replace(inJSON(key)) },
			"a Secret":          func(key string) string { return "data:\n  tls.key: " + inBase64(key) + "\nkind: Secret\n" },
			"JSON in wrapped base64": func(key string) string {
				return regexp.MustCompile(".{76}").ReplaceAllString(inBase64(`{"key":`+inJSON(key)+"}"), "$0\r\n")
			},
			"joined strings":  strings.NewReplacer("\n", "\\n\" +\n  \"").Replace,
			"UTF-16":          inUTF16(unicode.LittleEndian, unicode.UseBOM),
			"UTF-16 unmarked": inUTF16(unicode.BigEndian, unicode.IgnoreBOM),
		} {
			NewWithT(t).Expect(packError(t, tree{"keys/id": save(key)}, Options{})).To(MatchError(And(
				HavePrefix("keys/id holds a private key"), ContainSubstring("a Secret"), ContainSubstring("the line !keys/id to .fnappignore"),
			)), "%s as %s", kind, form)
		}
	}
}

func TestWhatOnlyMentionsAKeyIsPacked(t *testing.T) {
	for _, text := range []string{
		`if (pem.startsWith("-----BEGIN RSA PRIVATE KEY-----")) return parseTheRestOfThisVeryLongNamedPrivateKey(pem);`,
		`"-----BEGIN PRIVATE KEY-----\n" + base64EncodedPrivateKeyWrappedAtSixtyFour + "\n-----END PRIVATE KEY-----"`,
		`"-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: " + cipher + "\n\n" + body`,
		"-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC...\n-----END PRIVATE KEY-----",
		`MARKERS = ["-----BEGIN PGP PRIVATE KEY BLOCK-----", "PuTTY-User-Key-File-2", "Private-Lines: 14"]`,
		inBase64(armored("CERTIFICATE", "")), armored("CERTIFICATE", ""), armored("PUBLIC KEY", ""), armored("PGP PUBLIC KEY BLOCK", "\n"),
	} {
		NewWithT(t).Expect(packError(t, tree{"library.txt": text}, Options{})).To(Succeed(), text)
	}
}

func TestOnlyALineWithItsNameLetsAKeyIn(t *testing.T) {
	g := NewWithT(t)
	for _, options := range []Options{{}, {ArchiveURL: "https://files.example.com/a.zip"}} {
		for lines, packs := range map[string]bool{
			"!keys/tls.pem": true, "!/keys/tls.pem": true, "\ufeff*.pem\r\n!tls.pem\r\n": true, "!tls.pem\n!*.pem": true, "tls.pem": true,
			"": false, "!*.pem": false, "!keys/": false, "!keys": false, "!keys/**": false, "!**/tls.pem": false, "!tl?.pem": false,
			"![t]ls.pem": false, "!/tls.pem": false, "# !tls.pem": false,
		} {
			err := packError(t, tree{"keys/tls.pem": plainKey, IgnoreFile: lines}, options)
			g.Expect(err == nil).To(Equal(packs), "%q: %v", lines, err)
		}
	}
	g.Expect(packError(t, tree{"tls.pem": plainKey, ".gitignore": "!tls.pem"}, Options{})).NotTo(Succeed())

	g.Expect(packError(t, tree{"id[1]": plainKey}, Options{})).To(MatchError(ContainSubstring(`the line !id\[1] to`)))
	g.Expect(packError(t, tree{"id[1]": plainKey, IgnoreFile: `!id\[1]`}, Options{})).To(Succeed())
	folder := tree{"main.py": python, "keys/tls.pem": plainKey, "keys/" + IgnoreFile: "!tls.pem"}.write(t)
	g.Expect(packFolder(t, folder, Options{}).files).To(HaveKeyWithValue("keys/tls.pem", plainKey))
}

func TestAKeyInTheSettingsIsRefusedToo(t *testing.T) {
	g, settings := NewWithT(t), "spec: {env: [{name: KEY, value: "+inJSON(plainKey)+"}]}"
	g.Expect(packError(t, tree{SettingsFile: settings}, Options{})).To(MatchError(And(
		HavePrefix("functionapp.yaml holds a private key"), ContainSubstring("!functionapp.yaml"), Not(ContainSubstring(keyBody[:8])))))
	g.Expect(packError(t, tree{SettingsFile: settings, IgnoreFile: "!functionapp.yaml"}, Options{})).To(Succeed())
	g.Expect(packError(t, tree{}, Options{Env: []string{"KEY=" + plainKey}})).To(MatchError(HavePrefix("--env KEY holds a private key")))

	g.Expect(packError(t, tree{SettingsFile: "spec: {code: {files: {old.pem: " + inJSON(plainKey) + "}}}"}, Options{})).To(Succeed(), "that code is dropped")
}

func TestAnImportOnlyWarnsOfAKey(t *testing.T) {
	app := &v1alpha1.FunctionApp{Spec: v1alpha1.FunctionAppSpec{Language: "python"}}
	app.Name = "hello"
	app.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(kind))
	_, notes, err := App(t.Context(), app, source.Files{"main.py": []byte(python), "tls.pem": []byte(plainKey)})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	NewWithT(t).Expect(notes).To(ConsistOf(HavePrefix("Warning: tls.pem holds a private key")))
}
