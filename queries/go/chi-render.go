package render

import (
	"net/http"

	"github.com/go-chi/render"
)

func Render(w http.ResponseWriter, r *http.Request, v render.Renderer) error {
	v.Render(w, r)
	render.Respond(w, r, v)
	return nil
}

func Bind(r *http.Request, v render.Binder) error {
	if err := render.Decode(r, v); err != nil {
		return err
	}
	return v.Bind(r)
}
