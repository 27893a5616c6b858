package server

// Patterns returns every route that the server has.
func (s *Server) Patterns() []string { return s.routes.patterns }
