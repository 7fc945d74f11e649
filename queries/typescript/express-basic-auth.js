function check(req) {
  if (!req.auth) req.res.sendStatus(401);
}
