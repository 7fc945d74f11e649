function limit(req, statusCode) {
  if (req.rateLimit.exceeded) req.res.sendStatus(statusCode);
}

function limitWith(req, handler, statusCode) {
  if (req.rateLimit.exceeded) handler(req, req.res, req.next, { statusCode, message: "Too many requests" });
}
