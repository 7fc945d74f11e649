package echo

import "github.com/labstack/echo/v4"

func authenticate(c echo.Context) {
	if c.Request().Header.Get("Authorization") == "" {
		c.Error(echo.ErrBadRequest)
	} else if c.caller == nil {
		c.Error(echo.ErrUnauthorized)
	}
}

func limitRate(c echo.Context) {
	if c.rateLimit.exceeded {
		c.Error(echo.ErrTooManyRequests)
	}
}

func limitRateOr(c echo.Context, deny func(echo.Context, string, error) error) error {
	if c.rateLimit.exceeded {
		return deny(c, "", nil)
	}
	return nil
}
