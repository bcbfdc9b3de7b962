package git

import (
	"bytes"
	"errors"
	"io"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/pktline"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/sideband"

	"functionapp.dev/operator/internal/app/source"
	"functionapp.dev/operator/internal/artifact/archive"
)

var errPackTooLarge = refuse("the commit is larger than the limit of %d MiB; %s", archive.MaxBytes>>20, wholeCommit)

const wholeCommit = "all its folders count, so move large files out of the repository, or use code.archive"

// requestPack asks for a commit without its history, and returns the packfile.
func requestPack(server connection, commit string) (io.Reader, error) {
	refs, err := listRefs(server, func(_, hash string) bool { return hash == commit })
	if err != nil {
		return nil, err
	}
	request, err := newRequest(refs, commit)
	if err != nil {
		return nil, err
	}
	var body bytes.Buffer
	if err := errors.Join(request.Encode(&body), pktline.NewEncoder(&body).EncodeString("done\n")); err != nil {
		return nil, err
	}
	response, err := server.request(&body)
	if err != nil {
		return nil, err
	}
	response = &limitedReader{response, archive.MaxBytes}
	// The lines before the packfile say where the history is cut, and end with NAK: we have nothing in common.
	lines := pktline.NewScanner(response)
	for lines.Scan() {
		if !bytes.HasPrefix(lines.Bytes(), []byte("NAK")) {
			continue
		} else if request.Capabilities.Supports(capability.Sideband64k) {
			return sideband.NewDemuxer(sideband.Sideband64k, response), nil
		}
		return response, nil
	}
	if err := lines.Err(); err != nil && !isA[*pktline.ErrorLine](err) {
		return nil, err
	}
	return nil, serverErrorf("the server does not send commit %s; if it exists, give it a tag, or set uploadpack.allowReachableSHA1InWant on the server",
		source.ShortCommit(commit))
}

func newRequest(refs Refs, commit string) (*packp.UploadRequest, error) {
	if !refs.capabilities.Supports(capability.Shallow) {
		return nil, serverError("the server cannot send a commit without its history")
	}
	request := packp.NewUploadRequest()
	request.Wants, request.Depth = []plumbing.Hash{plumbing.NewHash(commit)}, packp.DepthCommits(1)
	// A server may send only what a ref points to, and an annotated tag points to an object of its own.
	for _, found := range refs.targets {
		request.Wants[0] = plumbing.NewHash(found.object)
	}
	for _, wanted := range []capability.Capability{capability.Shallow, capability.MultiACKDetailed, capability.OFSDelta, capability.Sideband64k, capability.NoProgress} {
		if refs.capabilities.Supports(wanted) {
			if err := request.Capabilities.Set(wanted); err != nil {
				return nil, err
			}
		}
	}
	return request, nil
}

// limitedReader ends a download that passes the limit.
type limitedReader struct {
	io.Reader
	left int
}

func (l *limitedReader) Read(to []byte) (int, error) {
	if l.left <= 0 {
		return 0, errPackTooLarge
	}
	n, err := l.Reader.Read(to)
	l.left -= n
	return n, err
}
