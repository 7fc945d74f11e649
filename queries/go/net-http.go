package http

import "net/http"

func cookieOrError(r *http.Request, name string) (any, error) {
	cookie := r.cookie(name)
	if cookie == nil {
		return nil, http.ErrNoCookie
	}
	return cookie, nil
}
