package server

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/felixge/httpsnoop"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

const healthTimeout = 5 * time.Second

// addMonitoring adds the routes for those who run the server. They tell nothing about any team.
func (s *Server) addMonitoring() {
	s.rawRoute("GET /healthz", "Check that the database and the file store answer", s.health, public)

	exporter := promhttp.HandlerFor(s.metrics.registry, promhttp.HandlerOpts{})
	s.rawRoute("GET /metrics", "Get metrics for Prometheus", func(w http.ResponseWriter, r *http.Request) error {
		exporter.ServeHTTP(w, r)
		return nil
	}, public)

	document := sync.OnceValues(func() ([]byte, error) { return json.Marshal(s.api.OpenAPI()) })
	route(s, "GET /api/openapi.json", "Get this description of the API", func(context.Context, *nothing) (*body[json.RawMessage], error) {
		return answer[json.RawMessage](document())
	}, public)
}

func (s *Server) health(w http.ResponseWriter, r *http.Request) error {
	ctx, cancel := context.WithTimeout(r.Context(), healthTimeout)
	defer cancel()
	if err := s.library.Ping(ctx); err != nil {
		visitOf(ctx).failure = err
		http.Error(w, "the database or the file store does not answer", http.StatusServiceUnavailable)
	} else {
		_, _ = w.Write([]byte("ok\n"))
	}
	return nil
}

type metrics struct {
	registry *prometheus.Registry
	requests *prometheus.CounterVec
	seconds  *prometheus.HistogramVec
}

func newMetrics() *metrics {
	m := &metrics{
		prometheus.NewRegistry(),
		prometheus.NewCounterVec(prometheus.CounterOpts{Name: "tenon_http_requests_total", Help: "Requests answered."}, []string{"route", "status"}),
		prometheus.NewHistogramVec(prometheus.HistogramOpts{Name: "tenon_http_request_duration_seconds", Help: "Time to answer."}, []string{"route"}),
	}
	m.registry.MustRegister(m.requests, m.seconds, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

// observe labels by the route's pattern, so that no client can add a series.
func (m *metrics) observe(pattern string, served httpsnoop.Metrics) {
	pattern = cmp.Or(pattern, "none")
	m.requests.WithLabelValues(pattern, strconv.Itoa(served.Code)).Inc()
	m.seconds.WithLabelValues(pattern).Observe(served.Duration.Seconds())
}
