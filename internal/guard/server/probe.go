package server

import (
	"context"
	"encoding/json"
	"io"
	"net/http"

	"functionapp.dev/operator/internal/guard"
)

const maxOrderBytes = 1 << 20

func (s *server) answerProbe(w http.ResponseWriter, r *http.Request, app *app) {
	var details *guard.Details
	var mirrored *guard.MirrorResult
	switch r.URL.Path {
	case guard.BusyPath:
		waiting, cancel := context.WithCancel(r.Context())
		defer cancel()
		defer context.AfterFunc(s.draining, cancel)()
		s.meter.awaitCall(waiting)
	case guard.DetailsPath:
		details = &guard.Details{Errors: s.pool.Errors(), Shed: s.meter.shedCalls()}
		s.history.addTo(details)
	case guard.MirrorPath:
		if err := s.takeOrder(r); err != nil {
			http.Error(w, "the order cannot be read: "+err.Error(), http.StatusBadRequest)
			return
		}
		mirrored = s.mirror.Result()
	}
	report := s.pool.Report()
	report.Revision, report.Details, report.Mirror = app.Revision, details, mirrored
	s.meter.addTo(&report)
	status := http.StatusServiceUnavailable
	if report.State == guard.Loaded && (report.Workers > 0 || r.URL.Path != guard.ReadyPath) {
		status = http.StatusOK
	}
	writeJSON(w, status, report)
}

// takeOrder leaves the mirror as it is for a probe that only reads.
func (s *server) takeOrder(r *http.Request) error {
	if r.Method != http.MethodPost {
		return nil
	}
	var order guard.MirrorOrder
	if err := json.NewDecoder(io.LimitReader(r.Body, maxOrderBytes)).Decode(&order); err != nil {
		return err
	}
	return s.mirror.Order(order)
}
