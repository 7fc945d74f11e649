package jwtmiddleware

import "net/http"

func authenticate(r *http.Request, w http.ResponseWriter) {
	if r.Header.Get("Authorization") == "" {
		w.WriteHeader(400)
	} else if r.caller == nil {
		w.WriteHeader(401)
	}
}
