package limits

import "net/http"

func limitRate(r *http.Request, w http.ResponseWriter) {
	if r.rateLimit.exceeded {
		w.WriteHeader(429)
	}
}
