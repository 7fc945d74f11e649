function signedIn(req) {
  if (!req.user) req.res.redirect("/login");
}
